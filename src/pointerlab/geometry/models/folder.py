"""What a geometry model's folder says of it, and the model that this describes."""

from pkgutil import resolve_name
from typing import Annotated

from pydantic import Field, PositiveInt

from pointerlab.common.settings import Settings
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.config import AnyGeometryConfig
from pointerlab.geometry.problems.base import ProblemName


class GeometryDescription(Settings):
    model: AnyGeometryConfig
    problem: ProblemName
    sizes: Annotated[list[PositiveInt], Field(min_length=2, max_length=2)]
    """The least and the most points that it was trained on."""

    def build(self) -> GeometryModel:
        self.model.check_fit(self.problem, set(self.sizes))
        model: GeometryModel = resolve_name(self.model.network_path(self.problem))(self.model, self.sizes[0])
        return model
