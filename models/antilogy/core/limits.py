"""How much a request may hold. Each field declares its limit, and a setting gives the number."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import AliasChoices, BaseModel

from antilogy.core.errors import Remedy, TooLargeError
from antilogy.core.settings import Settings

_Path = tuple[str | None, ...]
"""The way to a field. None stands for every item of a list."""


@dataclass(frozen=True)
class Limit:
    """Goes in a field's `Annotated`."""

    unit: str
    """`characters` for a text. Any other is for a list."""
    setting: str
    job_setting: str | None = None
    """What applies instead inside one row of a job."""
    measure: Callable[[Any], int] = len


ANY_LIST = Limit("entries", "max_statements", "max_job_rows")
"""For a list that declares no limit of its own."""


def check(
    request: type[BaseModel], fields: object, settings: Settings, *, remedy: str = "to /jobs"
) -> None:
    """On the raw fields, ahead of costlier work. Those of a wrong type are left to validation."""
    for field, size, limit in _sizes(request, fields):
        enforce(settings, limit.setting, field, size, limit.unit, remedy=remedy)


def check_in_job(row: type[BaseModel], fields: object, settings: Settings) -> None:
    for field, size, limit in _sizes(row, fields):
        enforce(settings, limit.job_setting or limit.setting, field, size, limit.unit)


def enforce(
    settings: Settings,
    setting: str,
    field: str | None,
    size: int,
    unit: str,
    *,
    remedy: str = "in parts",
) -> None:
    """With no field, the limit is on the whole request."""
    if size > (most := getattr(settings, setting)):
        cause = f"has {size:,} {unit}, and the limit is {most:,}."
        raise TooLargeError(
            cause if field else f"The input {cause}",
            Remedy("shorten", f"Send it {remedy}, or raise ANTILOGY_{setting.upper()}."),
            field=field,
        )


def _sizes(request: type[BaseModel], fields: object) -> Iterator[tuple[str, int, Limit]]:
    for path, limit in _declared(request):
        for field, value in _values_at(path, fields, ""):
            if isinstance(value, str if limit.unit == "characters" else list):
                yield field, limit.measure(value), limit


@cache
def _declared(model: type[BaseModel]) -> list[tuple[_Path, Limit]]:
    """A list comes before its items, so that an over-long one is never walked."""
    found = []
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        for key in alias.choices if isinstance(alias, AliasChoices) else [name]:
            found += _limits_in(field.annotation, field.metadata, (str(key),))
    return list(dict.fromkeys(found))


def _limits_in(kind: Any, notes: Sequence[object], path: _Path) -> list[tuple[_Path, Limit]]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _limits_in(arguments[0], [*notes, *arguments[1:]], path)
    own = [(path, note) for note in notes if isinstance(note, Limit)]
    if origin is list:
        return [*(own or [(path, ANY_LIST)]), *_limits_in(arguments[0], [], (*path, None))]
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return [((*path, *inner), limit) for inner, limit in _declared(kind)]
    return own + [found for member in arguments for found in _limits_in(member, [], path)]


def _values_at(path: _Path, value: object, field: str) -> Iterator[tuple[str, object]]:
    if not path:
        yield field.removeprefix("."), value
    elif path[0] is None and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _values_at(path[1:], item, f"{field}[{index}]")
    elif isinstance(value, dict) and path[0] in value:
        yield from _values_at(path[1:], value[path[0]], f"{field}.{path[0]}")
