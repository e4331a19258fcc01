"""The probes: model-written examples of every class, which nothing is trained or calibrated on."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from antilogy.core.errors import DataError
from antilogy.core.labels import (
    DocumentExample,
    Extent,
    LabelledRelation,
    PairExample,
    StanceExample,
)
from antilogy.core.replies import CAMPS
from antilogy.runtime.manifest import FamilyName
from antilogy.training.corpora import native
from antilogy.training.corpora.catalogue import WRITTEN
from antilogy.training.corpora.examples import Document, Group
from antilogy.training.doge.metrics import even_mix
from antilogy.training.evaluation.marks import Question

FOLDER = WRITTEN / "probes"
STRAYS = "strays under the examples' contexts"
_FACT_CLASSES = {"opposed": "clashing facts", "unrelated": "look-alike facts"}


def probes(task: FamilyName) -> list[Question]:
    if task not in ("doge", "ecase"):
        raise DataError(f"There are no probes for the {task}. Name a doge or an ecase model.")
    if task == "ecase":
        return questions_of(native.documents(FOLDER / "documents", "test"))
    groups = native.groups(FOLDER / "groups", "test")
    return [*questions_of([*groups, *native.pairs(FOLDER / "pairs", "test")]), *_plain_cases()]


def _plain_cases() -> Iterator[Question]:
    """Each kind is a class of its own, since a loss on it would be lost among the others."""
    for name in ("bare opinions", "implied stances"):
        for question in _stances(native.groups(FOLDER / name.replace(" ", "-"), "test")):
            yield question._replace(only_class=name)
    for example in _pairs(native.pairs(FOLDER / "facts", "test")):
        if example.relation in _FACT_CLASSES:
            yield Question(example, only_class=_FACT_CLASSES[example.relation])


def strays(contexts: Sequence[str]) -> list[Question]:
    """Half of the off-topic probes and non-answers, moved under these contexts in turn.

    Examples that all take a side can teach a model that anything said under their context does.
    """
    groups = native.groups(FOLDER / "groups", "test")
    texts = [s.text for g in groups for s in g.statements if s.reason in ("off_topic", "no_answer")]
    return [
        Question(StanceExample(context=context, text=text, camp="neutral"), only_class=STRAYS)
        for context, text in zip(cycle(contexts), texts[::2])
    ]


def questions_of(corpus: Sequence[Group | Document]) -> list[Question]:
    groups = [each for each in corpus if isinstance(each, Group)]
    documents = [each for each in corpus if isinstance(each, Document) and len(each.spans) > 1]
    return [*_stances(groups), *map(Question, _pairs(groups)), *map(_document, documents)]


def _stances(groups: Sequence[Group]) -> Iterator[Question]:
    for group in groups:
        for text, camp, _, reason, *_ in group.statements:
            if camp is not None:
                example = StanceExample(context=group.context, text=text, camp=CAMPS[camp])
                yield Question(example, reason)


def _pairs(groups: Sequence[Group]) -> Iterator[PairExample]:
    for mix in even_mix(groups, 1):
        for context, x, y, verdict in mix:
            yield PairExample(context=context, x=x, y=y, relation=verdict)


def _document(document: Document) -> Question:
    links = {(link.source, link.target): link for link in document.links}
    example = DocumentExample(
        text=document.text,
        propositions=[Extent(start=start, end=end) for start, end in document.spans],
        relations=[LabelledRelation(**link._asdict()) for link in links.values()],
        complete=True,
    )
    return Question(example, theses=document.theses)
