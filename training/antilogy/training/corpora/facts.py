"""Pairs of facts that clash or only look alike, made by filling in sentence templates."""

import random
from pathlib import Path
from typing import Annotated

from pydantic import Field

from antilogy.core.replies import Verdict
from antilogy.core.requests import Text
from antilogy.training.corpora.examples import Group, Split, Statement
from antilogy.training.corpora.native import Row

_Form = Annotated[Text, Field(pattern=r"\{s\}.*\{v\}|\{v\}.*\{s\}")]


class _TemplateRow(Row[Group]):
    context: Text
    subjects: tuple[Text, Text]
    forms: list[_Form] = Field(min_length=1)
    values: list[Annotated[list[Text], Field(min_length=1)]] = Field(min_length=2)
    """Each inner list says one value in several ways. The values exclude each other."""
    weaker: Text | None = None
    """It follows from the first subject with the first value."""
    beside: Text | None = None
    """It shares words with that sentence, and is about something else."""
    polar: bool = False
    """Whether the first two values are opposites, of which the first is the positive one."""

    def example(self) -> Group:
        rng = random.Random(self.model_dump_json())
        wordings = [(form, value) for form in self.forms for value in self.values[0]]
        form, value = rng.choice(wordings)

        def near(subject: int, index: int) -> Statement:
            """Mostly in the first sentence's form, so that wording gives no verdict away."""
            own_form = rng.choice([form, *self.forms])
            return self._filled(own_form, subject, index, rng.choice(self.values[index]))

        other = 1 if self.polar else rng.randrange(1, len(self.values))
        partners: list[tuple[Statement, Verdict]] = [
            (near(0, other), "opposed"),
            (near(1, other), "unrelated"),
        ]
        if restated := [wording for wording in wordings if wording != (form, value)]:
            converted = [wording for wording in restated if wording[1] != value]
            new_form, new_value = rng.choice(converted or restated)
            partners.append((self._filled(new_form, 0, 0, new_value), "aligned"))
        if not self.polar:
            partners.append((near(0, rng.randrange(1, len(self.values))), "opposed"))
            extras: list[tuple[str | None, Verdict]] = [
                (self.weaker, "aligned"),
                (self.beside, "unrelated"),
            ]
            partners += [(Statement(text, None), verdict) for text, verdict in extras if text]
        return Group.of_pairs(
            self.context, self._filled(form, 0, 0, value), partners, in_context=self.polar
        )

    def _filled(self, form: str, subject: int, index: int, value: str) -> Statement:
        text = form.replace("{s}", self.subjects[subject]).replace("{v}", value)
        polarity = (1 if index == 0 else -1) if self.polar else None
        return Statement(text[0].upper() + text[1:], None, str(subject), polarity=polarity)


def templates(folder: Path, split: Split) -> list[Group]:
    return _TemplateRow.read(folder, split)
