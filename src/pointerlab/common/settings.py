"""The base of every block of parameters."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Frozen, and strict: an unknown name or a value of the wrong type is an error, never a default."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)
