"""Training on a Ray cluster. Nothing here imports Ray until a cluster is named."""

ADDRESS_VARIABLE = "POINTERLAB_CLUSTER"
