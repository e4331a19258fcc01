"""The rows of labels that Qualtrics and SurveyMonkey put under the header."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from antilogy.formats.tables.cells import Row, cell_text, figure_columns, is_figure
from antilogy.formats.tables.names import folded, squeezed
from antilogy.formats.tables.prompts import is_prompt

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_QUESTION_CODE = re.compile(r"(?:Q|QID|V)\d+(?:[._#]\w+)*")
# SurveyMonkey's labels for a question that has only one column.
_OPEN_ENDED, _CLOSED = "open-ended response", "response"


class Labelled(NamedTuple):
    names: list[str]
    aliases: list[str]
    label_rows: int


def read_labels(header: Row, below: Sequence[Row]) -> Labelled | None:
    """The columns' names, if the rows under this header are labels and not answers."""
    if not below:
        return None
    pairs = [(cell_text(a), cell_text(b)) for a, b in zip_longest(header, below[0])]
    if _is_import_ids(below[0]):
        return Labelled([name for name, _ in pairs], [], 1)
    has_ids = len(below) > 1 and _is_import_ids(below[1])
    if has_ids or _is_qualtrics(pairs, below[1:]):
        names = [question.strip() or code for code, question in pairs]
        return Labelled(names, [code for code, _ in pairs], 1 + has_ids)
    return Labelled(_surveymonkey_names(pairs), [], 1) if _is_surveymonkey(pairs) else None


def _is_import_ids(row: Row) -> bool:
    return any(_IMPORT_ID.match(cell_text(cell)) for cell in row)


def _is_qualtrics(pairs: Sequence[tuple[str, str]], answers: Sequence[Row]) -> bool:
    """Workbooks and older exports have the row of questions, but no row of import ids."""
    is_repeated_header = all(code == label for code, label in pairs)
    if is_repeated_header or any(is_figure(label) for _, label in pairs):
        return False
    figures = figure_columns(answers)
    for index, (code, label) in enumerate(pairs):
        # `StartDate` over `Start Date`, or `Progress` over `Progress` over figures.
        is_respelled = folded(code) != folded(label) or index in figures
        if code and squeezed(code) == squeezed(label) and is_respelled:
            return True
    asked = [label for code, label in pairs if _QUESTION_CODE.fullmatch(code)]
    if "ResponseID" in asked:
        return True
    has_words_over_figures = any(label for at, (_, label) in enumerate(pairs) if at in figures)
    return has_words_over_figures and all(asked) and any(map(is_prompt, asked))


def _is_surveymonkey(pairs: Sequence[tuple[str, str]]) -> bool:
    """The respondent's details come first, and have no labels."""
    labels = {folded(label) for _, label in pairs}
    if _OPEN_ENDED in labels:
        return True
    starts_with_ids = [squeezed(name) for name, _ in pairs[:2]] == ["respondentid", "collectorid"]
    has_questions = any(is_prompt(name) and folded(label) == _CLOSED for name, label in pairs)
    return not pairs[0][1] and bool(pairs[0][0]) and (starts_with_ids or has_questions)


def _surveymonkey_names(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """A question with several columns is written only over the first."""
    names, question = [], ""
    for name, label in pairs:
        question = name or question
        if folded(label) in ("", _OPEN_ENDED, _CLOSED):
            names.append(question if label else name)
        else:
            names.append(f"{question} - {label}" if question else label)
    return names
