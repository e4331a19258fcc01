"""Words pydantic's complaints so that each names the field and the remedy."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from antilogy.core.errors import InvalidInputError
from antilogy.core.text import storable

M = TypeVar("M", bound=BaseModel)

_MOST_SHOWN = 5
_LONGEST_NAME = 60
_REMEDIES = {
    "missing": "is missing; add it",
    "extra_forbidden": "is not a known field; remove it or check its spelling",
    "too_short": "has too few items",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
}


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    """Never quotes a value, which may be private or very long."""
    shown = [_one(error) for error in errors[:_MOST_SHOWN]]
    if len(errors) > _MOST_SHOWN:
        shown.append(f"And {len(errors) - _MOST_SHOWN} more")
    return storable(". ".join(shown))


def _one(error: Mapping[str, Any]) -> str:
    path = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part[:_LONGEST_NAME]}"
        for part in error["loc"]
    ).removeprefix(".")
    message = _REMEDIES.get(error["type"], error["msg"])
    message = message.removeprefix("Value error, ").replace("Input should", "must", 1)
    if error["type"] == "too_short":
        message += f"; send at least {error['ctx']['min_length']}"
    if path:
        return f"{path} {message}"
    return f"The input {message}" if message.startswith("must") else message


def validated(kind: type[M], fields: object, *place: str) -> M:
    """`place` is where the fields stand in what the user sent."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        placed = [{**each, "loc": (*place, *each["loc"])} for each in error.errors()]
        raise InvalidInputError(f"{explain(placed)}.") from None
