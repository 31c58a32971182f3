"""Put the model that the argument names into the package."""

from pointerlab.pipeline.bundle import bundle
from pointerlab.runner.stage import run_stage

if __name__ == "__main__":
    run_stage(bundle)
