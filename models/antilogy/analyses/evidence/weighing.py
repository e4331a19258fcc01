"""From what the two models made of a claim's passages, to its evidence and its verdict."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from antilogy.analyses.clashes import LIKELY, clash
from antilogy.analyses.evidence.claims import Claim, Claims, claims_of
from antilogy.analyses.evidence.replies import ClaimEvidence, Finding, RelatedPassage, verdict_of
from antilogy.analyses.evidence.verifying import (
    FURTHEST_BEHIND,
    RELATED,
    Read,
    Reading,
    read_by_claim,
)
from antilogy.analyses.passages import plain, reports_a_view
from antilogy.analyses.retrieval import search_terms
from antilogy.analyses.rounds import Answers
from antilogy.analyses.sources import Place, passages_of
from antilogy.core.replies import Passage
from antilogy.text.differences import has_other_duration

# These were chosen on the development halves of benchmarks/sources.py.
_LITERAL_SHARE = 0.6
"""Of a claim's words and figures. A passage that has fewer must entail it beyond doubt."""
_BEYOND_DOUBT = 0.98
_LONG_CLAIM_TERMS = 8
_CLASH_WITH_PROOF = 0.5
"""What doge must give a contradiction, where another passage proves the claim."""
_CLOSE_MATCH = 0.85


class Proof(NamedTuple):
    """A passage that settles a claim one way."""

    copies: list[Place]
    probability: float
    score: float
    """How well it matches the claim."""
    together: bool


def results(answers: Answers[Claims]) -> Iterator[ClaimEvidence]:
    places, read = list(passages_of(answers).values()), read_by_claim(answers)
    for number, claim in enumerate(claims_of(answers.options)):
        yield _evidence(claim, read[number], places, answers.options.top_k)


def _evidence(
    claim: Claim, reads: list[Read], places: Sequence[list[Place]], count: int
) -> ClaimEvidence:
    supporting, contradicting = (_findings(side, count) for side in _proofs(claim, reads, places))
    cited = [*supporting, *contradicting]
    related: list[RelatedPassage] = []
    for reading, _, leaning, _ in reads:
        passage = places[reading.passages[0]][0].cited()
        is_new = not any(_overlap(passage, other) for other in (*cited, *related))
        if is_new and len(reading.passages) == 1 and reading.score >= RELATED:
            related.append(RelatedPassage(stance=leaning.stance, **dict(passage)))
    for id, numbered in enumerate([*cited, *related]):
        numbered.id = id
    return ClaimEvidence(
        claim=claim.text,
        start=claim.start,
        end=claim.end,
        read_as=None if claim.hypothesis.split() == claim.text.split() else claim.hypothesis,
        verdict=verdict_of(supporting, contradicting, related),
        supporting=supporting,
        contradicting=contradicting,
        related=related[:count],
    )


def _overlap(one: Passage, other: Passage) -> bool:
    return one.source == other.source and one.start < other.end and other.start < one.end


def _proofs(
    claim: Claim, reads: list[Read], places: Sequence[list[Place]]
) -> tuple[list[Proof], list[Proof]]:
    """For and against. Passages count together only where none is enough by itself."""

    def proofs(read: Read, probability: float) -> list[Proof]:
        score, together = read.reading.score, len(read.cited) > 1
        return [Proof(places[at], probability, score, together) for at in read.cited]

    def against(probability: Callable[[Read], float]) -> list[Proof]:
        leaning = [] if _alone(proving) else reads  # Beside a proof, `strong` is the test.
        weighed = ((read, probability(read)) for read in reads if _may_refute(read, leaning))
        return [proof for read, found in weighed if found > LIKELY for proof in proofs(read, found)]

    entailing = (r for r in reads if _proves(r) and _has_its_subject(claim, r, places))
    proving = [proof for read in entailing for proof in proofs(read, read.inference.entails)]
    if not reports_a_view(claim.hypothesis):
        proving = [proof for proof in proving if not _is_denied(proof, reads, places)]
    nearest = max((proof.score for proof in _alone(proving)), default=inf)
    strong, refuting = _alone(against(partial(_refutes_proof, nearest))), against(_refutes)
    if _alone(proving):
        return _unrivalled(_alone(proving), strong), _unrivalled(strong, _alone(proving))
    is_sure = any(proof.probability >= _BEYOND_DOUBT for proof in proving)
    if proving and not (strong if is_sure else _alone(refuting)):
        return proving, []
    return [], _alone(refuting) or refuting


def _alone(proofs: list[Proof]) -> list[Proof]:
    return [proof for proof in proofs if not proof.together]


def _unrivalled(proofs: list[Proof], rivals: list[Proof]) -> list[Proof]:
    """Within a source, which seldom contradicts itself, a far better match prevails."""

    def yields_to(proof: Proof, other: Proof) -> bool:
        is_same_source = proof.copies[0].source == other.copies[0].source
        return is_same_source and proof.score < _CLOSE_MATCH * other.score

    return [proof for proof in proofs if not any(yields_to(proof, other) for other in rivals)]


def _is_literal(reading: Reading, fewest_terms: int = 0) -> bool:
    terms = search_terms(reading.hypothesis)
    shared = terms & search_terms(reading.premise)
    return len(shared) >= _LITERAL_SHARE * len(terms) and len(terms) >= fewest_terms


def _proves(read: Read) -> bool:
    """The verifier is too ready to agree with a likely claim that a passage never mentions."""
    entails, reading = read.inference.entails, read.reading
    if entails <= LIKELY or has_other_duration(reading.premise, reading.hypothesis):
        return False
    return entails >= _BEYOND_DOUBT or _is_literal(reading)


def _has_its_subject(claim: Claim, read: Read, places: Sequence[list[Place]]) -> bool:
    """To the verifier, whatever closes at six proves "It closes at six"."""
    own = search_terms(claim.hypothesis)
    named = search_terms(claim.antecedent) - own
    if not named or len(own) >= _LONG_CLAIM_TERMS:
        return True
    cited = (places[at][0].cited() for at in read.cited)
    around = " ".join(f"{passage.section or ''} {passage.before}" for passage in cited)
    return not named.isdisjoint(search_terms(f"{around} {read.reading.premise}"))


def _may_refute(read: Read, reads: list[Read]) -> bool:
    """Among many passages on a subject one will seem to clash, though nearer ones agree."""
    nearer = (other for other in reads if other.reading.score >= read.reading.score)
    is_outweighed = any(other.leaning.stance > LIKELY for other in nearer)
    return read.reading.score >= RELATED and (_is_literal(read.reading) or not is_outweighed)


def _refutes(read: Read) -> float:
    """A passage with most of a long claim's words is no look-alike, whatever doge makes of it."""
    contradicts = read.inference.contradicts
    if contradicts > LIKELY and _is_literal(read.reading, _LONG_CLAIM_TERMS):
        return contradicts
    return clash(contradicts, read.leaning.clashes)


def _refutes_proof(nearest_proof: float, read: Read) -> float:
    """A passage that matches the claim far better than any proof is no look-alike."""
    if nearest_proof < _CLOSE_MATCH * read.reading.score:
        return _refutes(read)
    return clash(read.inference.contradicts, read.leaning.clashes, _CLASH_WITH_PROOF)


def _is_denied(proof: Proof, reads: list[Read], places: Sequence[list[Place]]) -> bool:
    """Whether the sentences that follow it, and lean on it, take it back."""
    place = proof.copies[0]
    longer = (
        places[reading.passages[0]][0]
        for reading, inference, *_ in reads
        if len(reading.passages) == 1 and inference.contradicts > LIKELY
    )
    return any(other.overlaps(place) and other.position > place.position for other in longer)


def _findings(proofs: list[Proof], count: int) -> list[Finding]:
    """One side's. The copies of a passage come after every other passage, if there is room."""
    is_joint = any(proof.together for proof in proofs)
    surest = max((proof.probability for proof in proofs), default=0)
    sure = [proof for proof in proofs if proof.probability >= surest - FURTHEST_BEHIND]
    closest = _unrivalled(sure, sure)
    copies = [
        (copy, proof.probability, place)
        for proof in sure
        if proof.probability == surest or proof in closest
        for copy, place in enumerate(proof.copies[: 1 if is_joint else count])
    ]
    if not is_joint:  # An item is read with its lead-in, which may be all that counts.
        lead_ins = {(place.source, plain(place.last_sentence.text)) for *_, place in copies}
        copies = [c for c in copies if (c[2].source, c[2].window.lead_in) not in lead_ins]
    kept: list[tuple[int, float, Place]] = []
    for found in sorted(copies, key=lambda found: _length(found[2]), reverse=is_joint):
        if not any(found[2].overlaps(place) for *_, place in kept):
            kept.append(found)
    chosen = kept if is_joint else sorted(kept, key=lambda found: (found[0], -found[1]))[:count]
    return [
        Finding(probability=probability, together=is_joint, **dict(place.cited()))
        for _, probability, place in sorted(
            chosen, key=lambda found: (-found[1], found[2].position)
        )
    ]


def _length(place: Place) -> tuple[int, int]:
    """Of passages that overlap the shortest is cited, but a reported view goes with its answer."""
    return -place.window.end * reports_a_view(place.text), len(place.text)
