"""Conditions such as `moderated!=-1`, which say what rows to keep."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from antilogy.formats.tables.cells import Row
from antilogy.formats.tables.columns import Column
from antilogy.formats.tables.names import folded

_OPERATOR = re.compile(r"!=|==?")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")


class Condition(NamedTuple):
    column: Column
    value: str | Decimal
    is_negated: bool

    def holds(self, row: Row) -> bool:
        return (_comparable(self.column.text(row)) == self.value) != self.is_negated


def parse_condition(text: str, names: Sequence[str], find: Callable[[str], Column]) -> Condition:
    """Split at the first operator, unless that is part of a name such as `Rate it (1=bad)`."""
    operators, known = list(_OPERATOR.finditer(text)), set(map(folded, names))
    operator = next((at for at in operators if folded(text[: at.start()]) in known), operators[0])
    name, value = text[: operator.start()], text[operator.end() :]
    return Condition(find(name), _comparable(value), operator[0] == "!=")


def meets(row: Row, conditions: Sequence[Condition]) -> bool:
    """All must hold, except that several values for one column are alternatives."""
    wanted = {rule.column for rule in conditions if not rule.is_negated}
    met = {rule.column for rule in conditions if not rule.is_negated and rule.holds(row)}
    return met == wanted and all(rule.holds(row) for rule in conditions if rule.is_negated)


def _comparable(text: str) -> str | Decimal:
    """Case and spacing make no difference, and 1 equals 1.0."""
    text = folded(text)
    return Decimal(text) if _NUMBER.fullmatch(text) else text
