"""The claims to check: those that were sent, or the facts that a draft states."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

from pydantic import Field, StrictInt, model_validator

from antilogy.analyses.passages import (
    Sentence,
    labelled,
    placed_sentences,
    plain,
    refers_back,
)
from antilogy.core.limits import Limit
from antilogy.core.requests import Request, Text
from antilogy.text.facts import Fact, facts_in, has_verb

_Listed = Annotated[
    list[Text], Field(min_length=1, fail_fast=True), Limit("claims", "max_claims", "max_job_claims")
]


class Claims(Request):
    claims: _Listed | None = Field(default=None, description="What to check.")
    draft: Text | None = Field(
        default=None, description="A text to check fact by fact, in place of claims."
    )
    top_k: Annotated[StrictInt, Field(ge=1, le=50)] = Field(
        default=5, description="How many passages to give at most, on each side."
    )

    @model_validator(mode="after")
    def _claims_or_draft(self) -> Self:
        if (self.claims is None) == (self.draft is None):
            raise ValueError("send exactly one of claims and draft")
        return self


class Claim(NamedTuple):
    text: str
    hypothesis: str
    """What the verifier is asked: the text, with whatever it needs to stand alone."""
    query: str
    """What is searched for by meaning. Words and figures are those of the hypothesis."""
    start: int | None = None
    end: int | None = None
    antecedent: str = ""
    """If the hypothesis still opens with a pronoun, the statements that it may refer to."""


def claims_of(options: Claims) -> list[Claim]:
    if options.draft:
        return list(claims_in(options.draft))
    return [Claim(text, text, text) for text in options.claims or ()]


def claims_in(draft: str) -> Iterator[Claim]:
    previous = antecedent = ""
    for sentence in filter(_is_claim, placed_sentences(draft)):
        opens_block = not draft[sentence.placed.block.start : sentence.start].strip()
        for fact in _facts(draft, sentence, "" if opens_block else previous):
            start, end = sentence.start + fact.start, sentence.start + fact.end
            hypothesis = plain(fact.statement)
            if not refers_back(hypothesis):
                previous = antecedent = ""
            query = f"{previous} {hypothesis}".strip()
            yield Claim(draft[start:end], hypothesis, query, start, end, antecedent)
            previous, antecedent = hypothesis, f"{antecedent} {hypothesis}"


def _is_claim(sentence: Sentence) -> bool:
    is_title = sentence.placed.block.kind == "heading" and not has_verb(sentence.text)
    return sentence.asserts and not is_title and not sentence.text.endswith(":")


def _facts(draft: str, sentence: Sentence, previous: str) -> Iterator[Fact]:
    """A cell, or an item that is no sentence, says nothing without what introduces it."""
    text = draft[sentence.start : sentence.end]
    is_whole = sentence.placed.block.kind != "cell" and has_verb(text) and not text[0].islower()
    if sentence.lead_in and not is_whole:
        return iter([Fact(0, len(text), labelled(sentence.lead_in, text))])
    return facts_in(text, previous)
