"""How far a training has come, and what it has measured."""

import uuid

from pydantic import BaseModel, Field


class Point(BaseModel):
    step: int
    unix_milliseconds: int
    values: dict[str, float]


class Progress(BaseModel):
    attempt: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Names one training from start to end, however many processes it takes."""
    step: int = 0
    cpu_seconds: float = 0
    losses: list[Point] = []
    dev: list[Point] = []

    @property
    def best(self) -> Point:
        """Of equally good checkpoints, the latest."""
        return max(reversed(self.dev), key=lambda point: point.values["merit"])
