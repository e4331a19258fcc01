"""Removes the numbers that count a page's lines, as in a manuscript or a court's transcript."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

from antilogy.formats.documents.pdf.lines import DOUBLE_SPACING, NUMBER, Line, Page, usual_size

_NUMBERED = re.compile(r"([0-9]{1,5}) +(\S.*)")


def without_line_numbers(pages: list[Page]) -> list[Page]:
    """One page of them shows where they stand, even on a page that has too few to tell."""
    pages = [_without_typed_numbers(page) for page in pages]
    found = (numbers for page in pages for numbers in _line_numbers(page))
    strips = {(round(numbers[-1].left), round(numbers[-1].right)) for numbers in found}

    def is_number(line: Line) -> bool:
        return bool(NUMBER.fullmatch(line.text)) and any(
            line.left < right and left < line.right for left, right in strips
        )

    return [replace(page, lines=[x for x in page.lines if not is_number(x)]) for page in pages]


def _without_typed_numbers(page: Page) -> Page:
    """For numbers that only a space parts from their lines."""
    numbered = {line: found for line in page.lines if (found := _NUMBERED.match(line.text))}
    numbers = [int(found[1]) for found in numbered.values()]
    bare = {line: replace(line, text=found[2]) for line, found in numbered.items()}
    counts_up = len(numbers) > 2 and all(after == before + 1 for before, after in pairwise(numbers))
    if counts_up and len(bare) > len(page.lines) / 2 and _is_running_text([*bare.values()]):
        return replace(page, lines=[bare.get(line, line) for line in page.lines])
    return page


def _line_numbers(page: Page) -> list[list[Line]]:
    lines = sorted(page.lines, key=lambda line: line.baseline)
    numbers = [line for line in lines if NUMBER.fullmatch(line.text)]
    prose = [line for line in lines if line.text.count(" ") >= 2]
    if len(prose) < (len(lines) - len(numbers)) / 3 or not _is_running_text(prose):
        return []
    # The medians pass over a head or a title that reaches into the margin.
    left = median(sorted(line.left for line in prose)[: len(prose) // 2 + 1])
    right = median(sorted(line.right for line in prose)[len(prose) // 2 :])
    strips: list[list[Line]] = []
    for number in numbers:
        if number.right < left or number.left > right:
            beside = (s for s in strips if s[-1].left < number.right and number.left < s[-1].right)
            if strip := next(beside, None):
                strip.append(number)
            else:
                strips.append([number])
    return [strip for strip in strips if _counts_lines(strip, prose)]


def _is_running_text(prose: list[Line]) -> bool:
    """And not a numbered table."""
    has_sentences = any(line.is_finished or ". " in line.text for line in prose)
    runs_on = any(line.starts_small for line in prose)
    return has_sentences and runs_on


def _counts_lines(numbers: list[Line], prose: list[Line]) -> bool:
    """The numbers of paragraphs stand further apart, and those of a list cover less of the page."""
    steps = [int(after.text) - int(before.text) for before, after in pairwise(numbers)]
    if sum(steps) < 2 or (step := median(steps)) not in (1, 2, 5, 10):
        return False
    spacing = median(after.baseline - before.baseline for before, after in pairwise(numbers)) / step
    height = numbers[-1].baseline - numbers[0].baseline + step * spacing
    return (
        steps.count(int(step)) >= 0.8 * len(steps)
        and spacing <= DOUBLE_SPACING * usual_size(prose)
        and sum(0 <= numbers[-1].baseline - line.baseline <= height for line in prose)
        > len(prose) / 2
    )
