"""The base of every block of parameters."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]


class Settings(BaseModel):
    """Frozen, and strict: an unknown name or a value of the wrong type is an error, never a default."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", allow_inf_nan=False)


def chosen_by(key: str, classes: Mapping[str, type[Settings]]) -> BeforeValidator:
    """Validates a block as the class that its `key` names."""

    def validate(block: Any) -> Any:
        if not isinstance(block, dict):
            return block
        if str(block.get(key)) not in classes:
            raise ValueError(f"{key} must be one of {', '.join(classes)}, not {block.get(key)!r}")
        return classes[block[key]].model_validate(block)

    return BeforeValidator(validate)


@AfterValidator
def distinct(values: list[int]) -> list[int]:
    if len(set(values)) < len(values):
        raise ValueError("a number is listed twice")
    return values
