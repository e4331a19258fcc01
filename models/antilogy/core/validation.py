"""Words pydantic's complaints so that each names the field and the remedy."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from antilogy.core.errors import InvalidInputError, Remedy
from antilogy.core.text import storable

M = TypeVar("M", bound=BaseModel)

_MOST_SHOWN = 5
_LONGEST_NAME = 60
_MESSAGES = {
    "missing": "is missing; add it",
    "extra_forbidden": "is not a known field; remove it or check its spelling",
    "too_short": "has too few items",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
}
_EMPTY = ("missing", "blank", "too_short")


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    """Never quotes a value, which may be private or very long."""
    shown = [" ".join(filter(None, _field_and_cause(error))) for error in errors[:_MOST_SHOWN]]
    if len(errors) > _MOST_SHOWN:
        shown.append(f"And {len(errors) - _MOST_SHOWN} more")
    return storable(". ".join(shown))


def invalid_input(errors: Sequence[Mapping[str, Any]]) -> InvalidInputError:
    """Its detail lists the faults, and its field and cause are those of the first."""
    field, cause = map(storable, _field_and_cause(errors[0]))
    remedy = Remedy("fill", "Fill it in.") if errors[0]["type"] in _EMPTY else None
    return InvalidInputError(f"{cause}.", remedy, field=field or None, detail=f"{explain(errors)}.")


def _field_and_cause(error: Mapping[str, Any]) -> tuple[str, str]:
    path = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part[:_LONGEST_NAME]}"
        for part in error["loc"]
    ).removeprefix(".")
    message = _MESSAGES.get(error["type"], error["msg"])
    message = message.removeprefix("Value error, ").replace("Input should", "must", 1)
    if error["type"] == "too_short":
        message += f"; send at least {error['ctx']['min_length']}"
    return path, f"The input {message}" if not path and message.startswith("must") else message


def validated(kind: type[M], fields: object, *place: str) -> M:
    """`place` is where the fields stand in what the user sent."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        placed = [{**fault, "loc": (*place, *fault["loc"])} for fault in error.errors()]
        raise invalid_input(placed) from None
