"""The routes for labelled examples."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Path

from antilogy.analyses.samples import AGAINST, CONTEXT, FOR, PROPOSITIONS
from antilogy.api.context import LARGEST_ID, Anyone, Components, Cursor, PageSize, Service, router
from antilogy.api.gate import Caller
from antilogy.api.routes.inference import body_with, within_limits
from antilogy.core.errors import InvalidInputError
from antilogy.core.labels import (
    CorrectionLookup,
    CorrectionReply,
    Example,
    ExampleCorrection,
    ExamplesReply,
    ExamplesRequest,
    StoredExample,
    StoredVerdict,
)
from antilogy.core.records import Page
from antilogy.inference.families import FAMILIES

routes = router("Examples")

_STATEMENTS = {"context": CONTEXT, "x": FOR, "y": AGAINST}
_PAIR = _STATEMENTS | {"relation": "opposed"}
_STANCE = {"context": CONTEXT, "text": FOR, "camp": "for"}
_DOCUMENT = {
    "propositions": PROPOSITIONS,
    "relations": [{"source": 2, "target": 0, "type": "attack"}],
}
_SAMPLES = {
    "a_pair_and_a_stance": {"model": "doge", "examples": [_PAIR, _STANCE]},
    "a_partly_labelled_document": {"model": "ecase", "examples": [_DOCUMENT]},
}
_CORRECTIONS: dict[str, dict[str, Any]] = {
    "a_verdict": {"model": "doge", "example": _PAIR},
    "its_withdrawal": {"model": "doge", "example": _PAIR, "withdrawn": True},
}
_LOOKUPS = {"a_pair": {"model": "doge", "pair": _STATEMENTS}}


@routes.post(
    "/examples", status_code=201, dependencies=[within_limits(ExamplesRequest, "in parts")]
)
def add_examples(
    request: Annotated[ExamplesRequest, body_with(_SAMPLES)], service: Service, caller: Anyone
) -> ExamplesReply:
    """Pairs and stances for a DoGE model, or documents for an ECASE one."""
    named = {f"examples[{index}]": example for index, example in enumerate(request.examples)}
    model = _learner(service, request.model, named)
    return ExamplesReply(ids=service.store.examples.add(model, caller.owner, request.examples))


@routes.put("/corrections", dependencies=[within_limits(ExampleCorrection, "in parts")])
def set_correction(
    request: Annotated[ExampleCorrection, body_with(_CORRECTIONS)], service: Service, caller: Anyone
) -> CorrectionReply:
    """Set or withdraw this key's one example for these texts. It is safe to repeat."""
    model = _learner(service, request.model, {"example": request.example})
    examples, withdrawn = service.store.examples, request.withdrawn
    return CorrectionReply(
        id=examples.correct(model, caller.owner, request.example, withdrawn=withdrawn)
    )


@routes.post("/corrections/lookup", dependencies=[within_limits(CorrectionLookup, "in parts")])
def look_up_correction(
    request: Annotated[CorrectionLookup, body_with(_LOOKUPS)], service: Service, caller: Anyone
) -> StoredVerdict:
    """This key's correction of a pair. The texts go in a body, which keeps them out of logs."""
    model = service.store.registry.resolve(request.model).name
    return service.store.examples.verdict(model, caller.owner, request.pair)


@routes.get("/examples")
def list_examples(
    service: Service,
    caller: Anyone,
    model: str | None = None,
    limit: PageSize = 100,
    cursor: Cursor = None,
) -> Page[StoredExample]:
    """Newest first. An admin key sees everyone's, and another key its own."""
    name = service.store.registry.resolve(model).name if model else None
    return service.store.examples.page(name, _whose(caller), limit, cursor)


@routes.delete("/examples/{id}", status_code=204)
def delete_example(
    id: Annotated[int, Path(ge=0, le=LARGEST_ID)], service: Service, caller: Anyone
) -> None:
    """Versions that have learnt from it stay as they are."""
    service.store.examples.delete(id, _whose(caller))


def _learner(service: Components, reference: str, examples: Mapping[str, Example]) -> str:
    """The model's name, if it can learn from all of these."""
    registry = service.store.registry
    model = registry.describe(registry.resolve(reference).name)
    family = next(kind for name, kind in FAMILIES.items() if name == model.task)
    for field, example in examples.items():
        if not isinstance(example, family.examples):
            raise InvalidInputError(
                f"{field} is not for {model.name}, which learns from {family.learns_from}."
            )
    return model.name


def _whose(caller: Caller) -> str | None:
    return None if caller.is_admin else caller.owner
