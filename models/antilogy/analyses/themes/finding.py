"""Finds the themes in a bounded sample of the remarks, and then codes every statement."""

import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from antilogy.analyses.analysis import Answers
from antilogy.analyses.themes import remarks, rivals, wording
from antilogy.analyses.themes.codebook import Codebook, Found, Given, Match, code
from antilogy.analyses.themes.remarks import Remark, Statement
from antilogy.analyses.words import terms
from antilogy.core.batching import batches
from antilogy.core.replies import CAMPS, CampName, Theme, ThemeSummary
from antilogy.doge.duplicates import duplicates
from antilogy.doge.placement import Placement

_SAMPLE = 2000
_STATEMENTS_AT_ONCE = 256
_TYPICAL = 30  # For each camp of each theme.
_WORDED = 500

Coding = list[tuple[int, int, int, float]]
"""A statement's themes, each with the fields of a `Mention`."""


class Summarised(NamedTuple):
    summary: ThemeSummary
    codings: list[Coding | None]
    """For each statement in turn. None for a non-answer."""
    originals: dict[int, int]
    """For each duplicate, the statement that it repeats."""


@dataclass
class _Tally:
    """What has been coded with one theme so far."""

    camps: Counter[CampName | None] = field(default_factory=Counter)
    distinct: int = 0
    typical: dict[CampName | None, list[Match]] = field(default_factory=lambda: defaultdict(list))
    texts: list[str] = field(default_factory=list)

    def add(self, match: Match, camp: CampName | None, *, is_copy: bool) -> None:
        self.camps[camp] += 1
        self.distinct += not is_copy
        if is_copy and self.texts:
            return
        self.texts += [match.remark.text] * (len(self.texts) < _WORDED)
        self.typical[camp].append(match)
        if len(self.typical[camp]) > 4 * _TYPICAL:
            self.typical[camp] = heapq.nlargest(_TYPICAL, self.typical[camp], wording.quotability)

    def described(
        self, id: int, given: str | None, keywords: list[str], *, has_camps: bool
    ) -> Theme:
        camps = {m.remark.number: camp for camp, matches in self.typical.items() for m in matches}
        matches = (match for matches in self.typical.values() for match in matches)
        typical = sorted(matches, key=wording.quotability, reverse=True)
        label, label_index = (
            (given, None) if given else wording.label(typical, self.texts, keywords)
        )
        return Theme(
            id=id,
            label=label,
            label_index=label_index,
            keywords=keywords,
            count=self.camps.total(),
            distinct=max(self.distinct, min(1, self.camps.total())),
            camps={camp: self.camps[camp] for camp in CAMPS} if has_camps else None,
            quotes=wording.quotes(typical, camps),
        )


def close_calls(answers: Answers) -> Iterator[rivals.Rivals]:
    if remarks.given_themes(answers) and (sample := _sample(answers, _originals(answers))):
        codebook = _given(answers, sample)
        for block in batches(remarks.statements_of(answers), _STATEMENTS_AT_ONCE):
            yield from rivals.among(codebook, [r for each in block for r in each.remarks])


def summarise(answers: Answers) -> Summarised:
    options, originals = answers.options, _originals(answers)
    sample = _sample(answers, originals)
    codebook = _codebook(answers, sample, Counter(originals.values())) if sample else None
    tallies: dict[int, _Tally] = defaultdict(_Tally)
    codings: list[Coding | None] = []
    for statement, matches in _coded(codebook, answers):
        if statement.is_non_answer:
            originals.pop(statement.number, None)
        for match in matches:
            tallies[match.theme].add(match, statement.camp, is_copy=statement.number in originals)
        coding = [(m.theme, m.remark.start, m.remark.end, round(m.probability, 4)) for m in matches]
        codings.append(None if statement.is_non_answer else coding)
    by_size = sorted(tallies, key=lambda theme: -tallies[theme].camps.total())
    ids = {
        theme: id
        for id, theme in enumerate(range(len(options.themes)) if options.themes else by_size)
    }
    keywords = _keyword_finder(sample, codebook.space.setting if codebook else set())
    summary = ThemeSummary(
        themes=[
            tallies[theme].described(
                id,
                options.themes and options.themes[id],
                keywords(tallies[theme].texts),
                has_camps=options.context is not None,
            )
            for theme, id in ids.items()
        ],
        unthemed=codings.count([]),
        non_answers=codings.count(None),
        duplicates=len(originals),
    )
    renumbered = [each and [(ids[m[0]], *m[1:]) for m in each] for each in codings]
    return Summarised(summary, renumbered, originals)


def _originals(answers: Answers) -> dict[int, int]:
    cuts = remarks.cuts_of(answers)
    return duplicates((number, cut.camp or "", text) for number, text, cut in cuts if text)


def _sample(answers: Answers, originals: Mapping[int, int]) -> list[Remark]:
    """Random, and the same for the same texts in any order. A much copied one is likelier."""
    statements, copies = remarks.statements_of(answers), Counter(originals.values())

    def priority(remark: Remark) -> float:
        return (1 + copies[remark.number]) / (1 + zlib.crc32(remark.text.encode()))

    distinct = (r for each in statements if each.number not in originals for r in each.remarks)
    return heapq.nlargest(_SAMPLE, distinct, priority)


def _codebook(answers: Answers, sample: Sequence[Remark], copies: Mapping[int, int]) -> Codebook:
    if answers.options.themes is None:
        return Found(sample, copies, remarks.references_of(answers), answers.options.count)
    return _given(answers, sample)


def _given(answers: Answers, sample: Sequence[Remark]) -> Given:
    stances = [each.stance for *_, each in answers.results(Placement, remarks.GIVEN_THEMES)]
    return Given(sample, answers.options.themes, remarks.references_of(answers), stances)


def _coded(codebook: Codebook | None, answers: Answers) -> Iterator[tuple[Statement, list[Match]]]:
    decided = answers.results(rivals.Decided, remarks.RIVALS)
    overruled = {(number, start) for _, (number, start, *_), each in decided if each.is_overruled}
    for block in batches(remarks.statements_of(answers), _STATEMENTS_AT_ONCE):
        own = [remark for each in block for remark in each.remarks]
        found = code(codebook, own, overruled) if codebook else {}
        yield from ((each, found.get(each.number, [])) for each in block)


def _keyword_finder(
    sample: Sequence[Remark], setting: set[str]
) -> Callable[[Sequence[str]], list[str]]:
    everywhere = Counter(term for each in sample for term in terms(each.text))
    return lambda texts: wording.keywords(texts, everywhere, len(sample), setting)
