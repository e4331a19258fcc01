"""Describes a theme in its writers' own words: a label, keywords and quotations."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import product

from antilogy.analyses.themes.codebook import Match
from antilogy.analyses.themes.remarks import Remark
from antilogy.analyses.themes.schema import Quote
from antilogy.core.records import Fields
from antilogy.core.replies import CampName
from antilogy.text.clauses import proposition_spans
from antilogy.text.words import Term, stems, terms

QUOTES, KEYWORDS = 3, 6
LABEL_CHARACTERS = 100
NAME_SEPARATOR, _NAME_KEYWORDS = ", ", 3
_BRIEF_LABEL, _BRIEF_QUOTE = 50, 250
_FULL_QUOTE_WORDS = 4
_SAME_QUOTE = 0.85
_FRAGMENT = 0.2  # Out of its sentence, an item of a list may have lost its "no".
_PHRASE_BONUS = 1.6
_LEANS_ON_ANOTHER = re.compile(r"\W*(?:and|but|or|so|also|it|they|this|that|these|he|she)\b", re.I)


def keywords(
    own: Sequence[str], everywhere: Counter[Term], total: int, setting: Set[str] = frozenset()
) -> list[str]:
    """The terms that many of its remarks use, and few of the `total` that `everywhere` counts."""
    spellings: dict[Term, Counter[str]] = defaultdict(Counter)
    for text in own:
        for term, spelling in terms(text).items():
            if not set(term) <= setting:
                spellings[term][spelling] += 1

    def weight(term: Term) -> float:
        uses = spellings[term].total()
        lift = (uses / len(own)) / (max(everywhere[term], 1) / (total + 1))
        return uses * math.log(lift) * _PHRASE_BONUS ** (len(term) - 1) if lift > 1 else 0

    least = max(2, min(3, len(own) / 4), len(own) / 20)
    shared = [term for term in spellings if spellings[term].total() >= least]
    chosen: list[Term] = []
    for term in sorted(shared or spellings, key=lambda term: (-weight(term), term)):
        is_new = not any(_share_a_word(term, other) for other in chosen)
        if len(chosen) < KEYWORDS and is_new and (weight(term) or not chosen):
            chosen.append(term)
    return [_cased(spellings[term].most_common(1)[0][0], own) for term in chosen]


def name(keywords: Sequence[str]) -> str:
    """One person's sentence above a count would read as what they all said."""
    joined = NAME_SEPARATOR.join(keywords[:_NAME_KEYWORDS])
    return joined[:1].upper() + joined[1:]


def with_name(theme: Fields) -> Fields:
    """A theme of a summary. One that has no name yet gets the user's label, or its keywords."""
    found = name(theme["keywords"]) if theme["label_index"] is not None else ""
    return theme | {"name": theme.get("name") or found or theme["label"]}


def keywords_in_name(theme: Fields) -> list[str]:
    """None, where a person or the second reader has named it."""
    is_found = theme["label_index"] is not None and not theme.get("named_by")
    return theme["name"].split(NAME_SEPARATOR) if is_found else []


def safe_name(theme: Fields, may_show: Callable[[str], bool]) -> str:
    """That of a theme that is named by its keywords, less those that are personal details."""
    return name([*filter(may_show, keywords_in_name(theme))]) or f"Theme {theme['id']}"


def _cased(keyword: str, texts: Sequence[str]) -> str:
    """As it is mostly written inside a sentence, so that a name keeps its capitals."""
    inside = re.compile(rf"(?<=[\w,] ){re.escape(keyword)}\b", re.IGNORECASE)
    forms = Counter([keyword, *(form for text in texts for form in inside.findall(text))])
    return forms.most_common(1)[0][0]


def _share_a_word(x: Term, y: Term) -> bool:
    """Stemming leaves "tax" apart from "taxpay", or "wind" from "windkraft"."""
    return any(a.startswith(b) or b.startswith(a) for a, b in product(x, y))


def label(
    typical: Sequence[Match], texts: Sequence[str], keywords: Sequence[str]
) -> tuple[str, int]:
    """A typical remark that is short, stands alone and names the subject, and its statement."""
    wanted = [stems(keyword) for keyword in keywords]
    uses = Counter(word for text in texts for word in stems(text))

    def merit(text: str, fit: float) -> float:
        own = stems(text)
        named = sum(1 / rank for rank, keyword in enumerate(wanted, 1) if keyword & own)
        brevity = min(1, _BRIEF_LABEL / len(text)) ** 0.5 * min(1, len(own) / 3)
        # A label with words that are its writer's alone says more than the theme does.
        usual = sum((uses[word] / len(texts)) ** 0.5 for word in sorted(own)) / max(1, len(own))
        alone = 1 / (1 + bool(_LEANS_ON_ANOTHER.match(text)))
        whole = 1 / (1 + (len(text) > LABEL_CHARACTERS))
        return float(fit * brevity * (1 + named / 2) * usual * alone * whole)

    options = [
        (
            merit(text, match.fit) * (len(text) / len(match.remark.text)) ** 0.5,
            text,
            -match.remark.number,
        )
        for match in typical
        for text in _short_parts(match.remark.text)
    ]
    _, text, negated = max(options)
    return shortened(text), -negated


def _short_parts(text: str) -> Iterable[str]:
    """The whole if it is short, and otherwise the clauses."""
    if len(text) <= LABEL_CHARACTERS:
        return [text]
    return [text[start:end] for start, end in proposition_spans(text)]


def shortened(text: str) -> str:
    """At a space, in a script that has them."""
    if len(text) <= LABEL_CHARACTERS:
        return text
    space = text.rfind(" ", _BRIEF_LABEL, LABEL_CHARACTERS)
    return text[: space if space > 0 else LABEL_CHARACTERS]


def quotability(match: Match) -> float:
    """A good quotation is typical, says something, and is short enough to read."""
    return match.fit * math.sqrt(match.probability) * readability(match.remark, _BRIEF_QUOTE)


def readability(remark: Remark, brief: int) -> float:
    """It is 1 for a remark that says something, stands alone and has at most `brief` characters."""
    fullness = min(1, len(stems(remark.text)) / _FULL_QUOTE_WORDS)
    leans = remark.start and _LEANS_ON_ANOTHER.match(remark.text)
    alone = _FRAGMENT if remark.is_item else 1 / (1 + bool(leans))
    return fullness * alone * math.sqrt(min(1, brief / len(remark.text)))


def quotes(typical: Sequence[Match], camps: Mapping[int, CampName | None]) -> list[Quote]:
    """From the most quotable down, without near repeats. Each side that is there is heard."""
    sides = (
        [m for m in typical if camps[m.remark.number] == side][:1] for side in ("for", "against")
    )
    chosen = [match for side in sides for match in side]
    for match in typical:
        is_new = all(match.remark.vector @ other.remark.vector < _SAME_QUOTE for other in chosen)
        if len(chosen) < QUOTES and is_new:
            chosen.append(match)
    remarks = (match.remark for match in sorted(chosen, key=quotability, reverse=True))
    return [
        Quote(index=number, start=start, end=end, text=text, camp=camps[number])
        for number, start, end, text, *_ in remarks
    ]
