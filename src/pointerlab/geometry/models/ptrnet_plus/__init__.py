"""Our own geometry model. It has a network for each problem."""

from typing import ClassVar, Literal, Self

from pydantic import PositiveInt, model_validator

from pointerlab.geometry.models.config import GeometryConfig


class PlusConfig(GeometryConfig):
    width: PositiveInt = 64
    inputs: Literal["frame", "raw", "best"] = "frame"
    """`frame`: features relative to the edge. `raw`: coordinates. `best`: one feature and no network."""
    direct: bool = True
    """Hull and Delaunay: a weighted sum of the features is added to the network's score."""
    even_spread: bool = True
    """Hull: the points are first stretched to the same spread in every direction."""
    rounds: PositiveInt = 16
    """TSP: how often cities and edges exchange their states."""

    network, problems = "{problem}:Network", ("hull", "delaunay", "tsp")
    teacher = "ils"  # Exact tours would take longer to find than to learn.
    recipe: ClassVar = {"width": 32, "instances": 64_000} | {
        "optimiser": "soap",
        "learning_rate": 0.004,
        "batch_size": 16,
        "clip": 1.0,
    }

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if self.inputs == "best" and not self.direct:
            raise ValueError("with no network, the direct sum is all there is")
        return self


CONFIG = PlusConfig
