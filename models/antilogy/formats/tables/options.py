"""What a user may say about how to read a table."""

import codecs
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from antilogy.core.errors import Remedy
from antilogy.core.requests import Frozen, Text
from antilogy.core.text import storable

_LAST_HEADER_ROW = 10_000

NO_SHEET = Remedy("unset", "Leave out --sheet.", "sheet")
NO_HEADER_ROW = Remedy("unset", "Leave out --header-row.", "header_row")


def choose(option: str, choices: Iterable[str] = ()) -> Remedy:
    """The remedy for a sheet or a column that cannot be guessed."""
    text = f"Name one with --{option}, or with `{option}` in a job's options."
    return Remedy("set", text, option, tuple(map(storable, choices)))


def _number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _one_as_many(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _text_encoding(name: str) -> str:
    try:
        "a".encode(name)  # Unlike a lookup, this refuses codecs such as base64.
    except (LookupError, ValueError):
        raise ValueError("is not a known encoding; try utf-8, cp1250 or mac-roman") from None
    return codecs.lookup(name).name


def _condition(text: str) -> str:
    if "=" not in text.lstrip(" !="):
        raise ValueError("must be COLUMN=VALUE or COLUMN!=VALUE")
    return text


NameOrNumber = Annotated[Text, BeforeValidator(_number_as_text)]
_Conditions = tuple[Annotated[Text, AfterValidator(_condition)], ...]


class HiddenRows(StrEnum):
    SKIP = "skip"
    READ = "read"


class TableOptions(Frozen):
    sheet: NameOrNumber | None = Field(
        default=None,
        description="A sheet's name, or its number from 1. In JSON, the key of the list of rows.",
    )
    header_row: StrictInt | None = Field(
        default=None,
        ge=0,
        le=_LAST_HEADER_ROW,
        description="The header's row, from 1, or 0 if there is no header.",
    )
    encoding: Annotated[Text, AfterValidator(_text_encoding)] | None = Field(
        default=None, description="A text file's encoding, such as cp1250 or mac-roman."
    )
    hidden_rows: HiddenRows | None = Field(
        default=None, description="Whether the rows that a sheet hides, as a filter does, count."
    )
    where: Annotated[_Conditions, BeforeValidator(_one_as_many)] = Field(
        default=(), description="Keep only the rows with COLUMN=VALUE, or with COLUMN!=VALUE."
    )


class ColumnChoice(TableOptions):
    column: Annotated[tuple[NameOrNumber, ...], BeforeValidator(_one_as_many)] = Field(
        default=(),
        description="The column with the text: its name, number, unique start or dotted path. "
        "Repeat it for several questions.",
    )
