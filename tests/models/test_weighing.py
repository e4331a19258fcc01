"""From given probabilities to a claim's evidence."""

from antilogy.analyses.evidence.claims import claims_in
from antilogy.analyses.evidence.verifying import (
    VERIFY,
    Leaning,
    Read,
    Reading,
    _enough,
    read_by_claim,
)
from antilogy.analyses.evidence.weighing import _evidence
from antilogy.analyses.passages import windows
from antilogy.analyses.rounds import AnsweredRow, Answers
from antilogy.analyses.sources import Place
from antilogy.formats.documents import Document
from antilogy.verifier.model import Inference

PROVES, REFUTES = Inference(entails=0.99), Inference(contradicts=0.99)


def weighed(draft, source, *readings, first_stance=0):
    """The draft's last claim. Each passage has an inference and a score. doge doubts a clash."""
    *_, last = claims_in(draft)
    claim = last.hypothesis
    places = [[Place(0, "a", Document(text=source), window)] for window in windows(source)]
    reads = [
        Read(Reading(0, claim, place.reading, [at], score), inference, Leaning(clashes=0.3), [at])
        for at, ((place,), (inference, score)) in enumerate(zip(places, readings, strict=True))
    ]
    reads[0].leaning.stance = first_stance
    return _evidence(last, reads, places, 5)


def test_a_distant_proof_does_not_hide_the_passage_that_answers_the_claim():
    claim, source = "Pay was kept.", "Staff asked to keep their pay. Pay was cut."
    assert weighed(claim, source, (PROVES, 0.7), (REFUTES, 0.95)).verdict == "contradicted"
    assert weighed(claim, source, (PROVES, 0.95), (REFUTES, 0.7)).verdict == "supported"


def test_a_far_worse_match_is_cited_only_if_it_is_the_surest():
    source, likely = "Pay was cut. Staff were upset. Wages shrank.", Inference(entails=0.985)
    found = weighed("Pay fell.", source, (likely, 0.95), (likely, 0.6), (PROVES, 0.6))
    assert [passage.text for passage in found.supporting] == ["Wages shrank.", "Pay was cut."]


def test_a_pronoun_is_not_proved_by_a_passage_about_something_else():
    draft = "The council built a pool. It has a roof. It closes at six."
    verdicts = [
        weighed(draft, f"The {subject} closes at six.", (PROVES, 0.9)).verdict
        for subject in ("pool", "library")
    ]
    assert verdicts == ["supported", "unsettled"]


def test_a_passage_that_hardly_bears_on_a_claim_does_not_refute_it():
    claim, source = "Disputes go to Boston.", "Local law applies."
    verdicts = [weighed(claim, source, (REFUTES, score)).verdict for score in (0.45, 0.55)]
    assert verdicts == ["not_addressed", "contradicted"]


def test_a_nearer_passage_that_agrees_outweighs_a_clash_in_other_words():
    def verdict(second, stance):
        readings = (Inference(), 0.9), (REFUTES, 0.8)
        source = f"Beaches are shrinking. {second}"
        return weighed("The sea is rising.", source, *readings, first_stance=stance).verdict

    assert verdict("Atolls grow.", 0.9) == "unsettled"
    assert verdict("Atolls grow.", 0) == verdict("The sea is not rising.", 0.9) == "contradicted"


def test_items_are_not_cited_for_what_their_lead_in_says():
    source = "The panel had two members:\n\n- Ann chaired it.\n- Bob took the notes."
    found = weighed("The panel had six members.", source, *[(REFUTES, 0.9)] * 3)
    assert [passage.text for passage in found.contradicting] == ["The panel had two members:"]


def test_a_pair_is_cited_only_if_it_is_nearly_as_sure_as_all_the_passages():
    pairs = [([0, 1], Inference(entails=0.6)), ([0, 2], REFUTES)]
    assert _enough(pairs, PROVES) is None
    assert _enough([*pairs, ([1, 2], Inference(entails=0.9))], PROVES) == [1, 2]
    assert _enough(pairs, REFUTES) == [0, 2]


def test_one_passage_is_cited_for_what_it_nearly_proves_and_its_neighbours_confirm():
    found = [([0], Inference(entails=0.9)), ([1], Inference()), ([0, 1], PROVES)]
    rows = [
        AnsweredRow(0, Reading(0, "Pay fell.", str(at), at, 0.9), None, inference.model_dump())
        for at, inference in found
    ]
    answers = Answers(None, lambda name: rows if name == VERIFY.name else [])
    assert [read.cited for read in read_by_claim(answers)[0]] == [[0], [1], [0]]
