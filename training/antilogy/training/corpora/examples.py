"""What every corpus is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from antilogy.core.replies import Reason, RelationType, Verdict
from antilogy.core.text import Span

Split = Literal["train", "validation", "test"]


class Statement(NamedTuple):
    text: str
    camp: int | None
    """FOR, AGAINST or NEUTRAL, where it is known."""
    point: str | None = None
    """Statements of one group that share this make the same point."""
    reason: Reason | None = None
    """Why a neutral statement takes no side, where that is known."""
    is_bare: bool = False
    """It names no subject, as in "I object", and so has the same camp under any context."""
    polarity: int | None = None
    """1 for the positive one of two opposites, such as "it rose", and -1 for the negative one."""


class LabelledPair(NamedTuple):
    """Two statements of a group, by index."""

    x: int
    y: int
    verdict: Verdict
    same_point: bool | None = None


@dataclass(frozen=True)
class Group:
    """A context and the statements made about it."""

    context: str
    statements: tuple[Statement, ...]
    rephrasings: tuple[str, ...] = ()
    """Other forms of the context, under which the camps are the same."""
    reversals: tuple[str, ...] = ()
    """Contexts under which the two sides change places."""
    pairs: tuple[LabelledPair, ...] = ()
    """These restate or contradict each other, or do neither, whatever their camps."""
    verdicts: tuple[LabelledPair, ...] = ()
    """These are known only by their verdict, and not by the reason for it."""
    is_evidence: bool = False
    """Whether the statements are findings that support or refute the context, as a claim."""
    in_context: bool = True
    """False where only `pairs` are learnt, and no statement is read under the context."""

    @classmethod
    def of_pairs(
        cls,
        context: str,
        first: Statement,
        partners: Sequence[tuple[Statement, Verdict]],
        *,
        in_context: bool,
    ) -> "Group":
        """One statement, paired with each of the others."""
        statements = (first, *(partner for partner, _ in partners))
        pairs = (LabelledPair(0, y, verdict) for y, (_, verdict) in enumerate(partners, 1))
        return cls(context, statements, pairs=tuple(pairs), in_context=in_context)


class Link(NamedTuple):
    source: int
    target: int
    type: RelationType


@dataclass(frozen=True)
class Document:
    text: str
    spans: tuple[Span, ...]
    links: tuple[Link, ...]
    kinds: tuple[str, ...] | None = None
    """Each proposition's type, in the corpus's own words."""
    marks_attacks: bool = True
    """False where an unlinked pair may be an attack that nobody was asked to mark."""
    unsure: frozenset[int] = frozenset()
    """Propositions whose targets are not known."""
    unlinked: tuple[tuple[int, int], ...] | None = None
    """In a partly labelled document, the pairs that are known to have no link."""
    theses: frozenset[int] | None = None
    """Every statement of a main claim, where the corpus marks them."""

    def __post_init__(self) -> None:
        for link in self.links:
            if not (0 <= link.source < len(self.spans) and 0 <= link.target < len(self.spans)):
                raise ValueError(f"the link {link.source} → {link.target} names no proposition")

    @property
    def propositions(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


def grouped(rows: Iterable[tuple[str, Statement]]) -> list[Group]:
    """Collect (context, statement) rows by context, without blanks or repeats."""
    by_context: dict[str, dict[Statement, None]] = {}
    for context, statement in rows:
        if statement.text.strip():
            by_context.setdefault(context, {})[statement] = None
    return [Group(context, tuple(statements)) for context, statements in by_context.items()]
