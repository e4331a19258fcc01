"""The requests on which a reduced precision is fitted, and then compared with fp32.

The texts are model-written, and are in no training or test data. A change to them needs a new
version in `runtime/build.py`.
"""

from collections.abc import Iterator

from antilogy.core.requests import StatementPair
from antilogy.core.text import joined
from antilogy.doge.model import Doge
from antilogy.ecase.model import Ecase
from antilogy.encoder.model import Encoder
from antilogy.runtime.numerics import softmax
from antilogy.runtime.sequences import Plan, together
from antilogy.verifier.model import Verifier

_DEBATES = (
    (
        "The ferry should run through the winter.",
        "Islanders have hospital appointments in January too.",
        "Last February it carried, on average, four passengers a crossing.",
        "I'd happily pay £2 more if that's what it takes!",
        "The timetable is posted by the slipway.",
    ),
    (
        "Should exams be replaced by coursework?",
        "NOBODY CAN TELL WHO REALLY WROTE AN ESSAY ANY MORE",
        "One bad morning should not decide a life, and three hours show little of two years' work.",
        "my son did both and hated them equally",
        "Marks for coursework follow parents' income more closely than exam marks do.",
    ),
    (
        "The drug shortens recovery after knee surgery.",
        "Median time to walking unaided was 11 days, against 16 with placebo (p = 0.003).",
        "However, a third of the treated group withdrew because of nausea.",
        "A larger trial in 14 centres found no difference at six weeks.",
        "These results suggest a modest benefit in patients under 60.",
    ),
    (
        "A man is standing by a car with its bonnet open. The car has broken down.",
        "He is showing the new engine to an admiring crowd.",
        "Steam is pouring out, and he has a phone to his ear.",
        "The car is green.",
        "The car is not green.",
    ),
    (
        "Debt collectors and text messages",
        "Collectors must not be allowed to text, because many people are charged for each one.",
        "Frankly, I prefer a text to being rung at work.",
        "If the rule is adopted, consumers will need an easy way to opt out; otherwise it fails.",
        "Thank you for the chance to comment.",
    ),
    (
        "The harvest failed. A year later, bread costs more.",
        "The country had filled its silos in the good years.",
        "Mills had to import wheat at twice the usual price.",
        "Oh sure, blame the weather, never the supermarkets.",
        "It depends on what is meant by bread.",
    ),
)


def pairs(model: Doge) -> Iterator[Plan[list[float]]]:
    for context, *statements in _DEBATES:
        for x, y in (statements[:2], statements[2:]):
            plan = model.plan_pair(StatementPair(context=context, x=x, y=y))
            yield plan.then(lambda reply: [*dict(reply.probabilities).values(), reply.score / 2])


def documents(model: Ecase) -> Iterator[Plan[list[float]]]:
    for debate, following in zip(_DEBATES, (*_DEBATES[1:], ()), strict=True):
        for texts in (debate[::-1], debate + following[:2]):
            plan = model.plan_scores(*joined(list(texts)))
            yield plan.then(lambda scores: softmax(scores.candidates.logits).ravel().tolist())


def cosines(model: Encoder) -> Iterator[Plan[list[float]]]:
    for debate in _DEBATES:
        plan = together(map(model.plan_vector, debate))
        yield plan.then(lambda vectors: [float(x @ y) for x in vectors for y in vectors])


def inferences(model: Verifier) -> Iterator[Plan[list[float]]]:
    for context, *statements in _DEBATES:
        for premise, hypothesis in (
            (statements[0], context),
            (" ".join(statements), statements[1]),
        ):
            plan = model.plan_inference(premise, hypothesis)
            yield plan.then(lambda found: [found.entails, found.contradicts])
