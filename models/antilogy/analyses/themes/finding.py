"""Finds the themes in a bounded sample of the remarks, and then codes every statement."""

import heapq
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from antilogy.analyses.rounds import Answers, Round
from antilogy.analyses.themes import close_calls, points, remarks, wording
from antilogy.analyses.themes.codebook import Codebook, FoundThemes, GivenThemes, Match, code
from antilogy.analyses.themes.examples import TaughtThemes
from antilogy.analyses.themes.remarks import CutStatement, Remark
from antilogy.analyses.themes.schema import Theme, ThemeOptions, ThemeSummary
from antilogy.analyses.themes.tree import ThemeTree
from antilogy.core.batching import batches
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS, CampName
from antilogy.text.duplicates import duplicates
from antilogy.text.words import terms

_SAMPLE = 2000
_MOSTLY_LISTS = 0.35  # Of other comments, about a fifth look like lists.
_STATEMENTS_AT_ONCE = 256
_TYPICAL = 30  # For each camp of each theme.
_WORDED = 500

Coding = list[tuple[int, int, int, float]]
"""A statement's themes, each with the fields of a `Mention`."""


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
            name=given or wording.name(keywords) or label,
            label=label,
            label_index=label_index,
            keywords=keywords,
            count=self.camps.total(),
            distinct=max(self.distinct, min(1, self.camps.total())),
            camps={camp: self.camps[camp] for camp in CAMPS} if has_camps else None,
            quotes=wording.quotes(typical, camps),
        )


def _close_calls(answers: Answers[ThemeOptions]) -> Iterator[close_calls.CloseCall]:
    if remarks.given_themes(answers) and isinstance(codebook := _fitted(answers)[-1], GivenThemes):
        for block in batches(remarks.statements_of(answers), _STATEMENTS_AT_ONCE):
            yield from close_calls.among(codebook, _remarks(block))


DECIDE = Round(
    close_calls.CloseCall, close_calls.Decided, close_calls.decide, "decide", _close_calls
)


def _pairings(answers: Answers[ThemeOptions]) -> Iterator[points.Pairing]:
    """A sample of the remarks of each theme, from the largest down.

    Small ones are read too, since the reviewer may merge them into a main theme.
    """
    if not answers.options.points:
        return
    originals, sample, codebook = _fitted(answers)
    sizes, samples, copies = Counter[int](), defaultdict(list), Counter(originals.values())
    for statement, matches in _coded(codebook, sample, answers):
        sizes.update(match.theme for match in matches)
        for theme, remark, *_ in matches if statement.number not in originals else ():
            samples[theme].append(_quoted_whole(remark, statement))
            if len(samples[theme]) > 2 * points.SAMPLE:
                samples[theme] = _drawn(samples[theme], points.SAMPLE, copies)
    left = points.MOST
    for theme, _ in sizes.most_common():
        if points.FEWEST <= len(drawn := _drawn(samples[theme], points.SAMPLE, copies)) <= left:
            left -= len(drawn)
            yield from points.pairings(theme, drawn)


def _quoted_whole(remark: Remark, statement: CutStatement) -> Remark:
    """An item of a list is read alone, but a report quotes its sentence."""
    whole = next(own for own in statement.said if own.start <= remark.start < own.end)
    return remark._replace(start=whole.start, end=whole.end)


READ_POINTS = Round(
    points.Pairing, points.Reading, points.read, "read points", _pairings, jobs_only=True
)


class Coded(NamedTuple):
    summary: ThemeSummary
    codings: dict[int, Coding | None]
    """By statement. A non-answer has None."""
    originals: dict[int, int]
    """For each duplicate, the statement that it repeats."""
    readings: dict[int, list[Fields]]
    """For each statement that was read against a point of a theme."""


def summarise(answers: Answers[ThemeOptions]) -> Coded:
    options, (originals, sample, codebook) = answers.options, _fitted(answers)
    tallies: dict[int, _Tally] = defaultdict(_Tally)
    codings: dict[int, Coding | None] = {}
    trimmed = 0
    for statement, matches in _coded(codebook, sample, answers):
        trimmed += statement.is_trimmed
        if is_non_answer := statement.is_non_answer and not matches:
            originals.pop(statement.number, None)
        for match in matches:
            tallies[match.theme].add(match, statement.camp, is_copy=statement.number in originals)
        coding = [(m.theme, m.remark.start, m.remark.end, round(m.probability, 4)) for m in matches]
        codings[statement.number] = None if is_non_answer else coding
    by_size = sorted(tallies, key=lambda theme: -tallies[theme].camps.total())
    ids = {
        theme: id
        for id, theme in enumerate(range(len(options.themes)) if options.themes else by_size)
    }
    given, parents = options.codebook, options.parents
    everywhere = Counter(term for remark in sample for term in terms(remark.text))
    setting = codebook.space.setting if codebook else set()
    summary = ThemeSummary(
        themes=[
            tallies[theme].described(
                id,
                given[id].label if given else None,
                wording.keywords(tallies[theme].texts, everywhere, len(sample), setting),
                has_camps=options.context is not None,
            )
            for theme, id in ids.items()
        ],
        unthemed=sum(coding == [] for coding in codings.values()),
        non_answers=sum(coding is None for coding in codings.values()),
        duplicates=len(originals),
        trimmed=trimmed,
    )
    for theme, entry in zip(summary.themes, given, strict=False):
        theme.description, theme.parent = entry.description, parents.get(theme.id)
    renumbered = {n: own and [(ids[m[0]], *m[1:]) for m in own] for n, own in codings.items()}
    return Coded(summary, renumbered, originals, _readings(answers, ids))


def _readings(answers: Answers[ThemeOptions], ids: Mapping[int, int]) -> dict[int, list[Fields]]:
    found = defaultdict(list)
    for _, row, reading in answers.results(READ_POINTS):
        place = {"theme": ids[row.theme], "point": row.point, "start": row.start, "end": row.end}
        found[row.number].append(place | reading.model_dump())
    return dict(found)


def _fitted(answers: Answers[ThemeOptions]) -> tuple[dict[int, int], list[Remark], Codebook | None]:
    """The statement that each duplicate repeats, a sample of the rest, and that one's codebook."""
    options, cuts = answers.options, answers.results(remarks.CUT)
    originals = duplicates(
        (number, cut.camp or "", cut.own_words(row.text)) for number, row, cut in cuts if cut.spans
    )
    if not (sample := _sample(answers, originals)):
        return originals, sample, None
    references, copies = remarks.references_of(answers), Counter(originals.values())
    if options.themes is None:
        return originals, sample, FoundThemes(sample, copies, references, options.count)
    stances = [theme.stance for *_, theme in answers.results(remarks.PLACE_THEMES)]
    return originals, sample, GivenThemes(sample, options.theme_texts, references, stances)


def _sample(answers: Answers[ThemeOptions], originals: Mapping[int, int]) -> list[Remark]:
    statements = remarks.statements_of(answers)
    kept = (statement for statement in statements if statement.number not in originals)
    distinct = (remark for statement in kept for remark in statement.remarks)
    copies = Counter(originals.values())
    sample = _drawn(distinct, _SAMPLE, copies)
    if sum(remark.is_list for remark in sample) <= _MOSTLY_LISTS * len(sample):
        return sample
    # People were asked for lists, and whole lists would be grouped by their mixture of subjects.
    return _drawn((part for remark in sample for part in remark.items or [remark]), _SAMPLE, copies)


def _drawn(among: Iterable[Remark], count: int, copies: Counter[int]) -> list[Remark]:
    """Random, and the same for the same texts in any order. A much copied one is likelier."""

    def priority(remark: Remark) -> float:
        return (1 + copies[remark.number]) / (1 + zlib.crc32(remark.text.encode()))

    return heapq.nlargest(count, among, priority)


def _coded(
    codebook: Codebook | None, sample: list[Remark], answers: Answers[ThemeOptions]
) -> Iterator[tuple[CutStatement, list[Match]]]:
    decided = answers.results(DECIDE)
    overruled = {(call.number, call.start) for _, call, found in decided if found.is_overruled}
    options, tree, taught = answers.options, ThemeTree.given(answers.options), None
    if codebook and options.examples:
        taught = TaughtThemes(options, codebook, remarks.references_of(answers), sample)
    for block in batches(remarks.statements_of(answers), _STATEMENTS_AT_ONCE):
        found = code(codebook, _remarks(block), overruled) if codebook else {}
        found = taught.recoded(block, found) if taught else found
        yield from ((own, _with_parents(found.get(own.number, []), tree)) for own in block)


def _with_parents(matches: list[Match], tree: ThemeTree) -> list[Match]:
    by_theme = {match.theme: match for match in matches}
    for match in matches:
        for id in tree.lineage(match.theme):
            by_theme.setdefault(id, match._replace(theme=id))
    return list(by_theme.values())


def _remarks(statements: list[CutStatement]) -> list[Remark]:
    return [remark for statement in statements for remark in statement.remarks]
