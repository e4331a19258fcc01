"""Sorts the values of a survey's column as a reader expects: ages, numbered wards and scales."""

import re
from collections.abc import Iterable

_LAST = re.compile(
    r"other|none|n/?a|unknown|not (?:sure|applicable|stated|known)|unsure"
    r"|(?:i )?(?:don't know|prefer not to \w+)"
)
_BELOW = r"under|below|less than|fewer than|younger than|up to|before|[<≤]=?"
_ABOVE = r"over|above|more than|older than|after|[>≥]=?"
_BOUND = re.compile(rf"(?:({_BELOW})|({_ABOVE}))?\s*[$€£]?(?:an? (?=\w+$)|(?=-?\d))")
_NUMBER = re.compile(r"((?:^-)?\d{1,30}(?:,\d{3})*(?:\.\d+)?k?)")
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_UNIT = re.compile(rf"\b({'|'.join(_DAYS)})s?$")
_SCALES = [
    [set(step.split("/")) for step in scale.split(", ")]
    for scale in (
        "strongly agree, agree, somewhat agree/tend to agree, neutral/neither agree nor disagree, "
        "somewhat disagree/tend to disagree, disagree, strongly disagree",
        "strongly support, support, somewhat support, neutral/neither support nor oppose, "
        "somewhat oppose, oppose/object, strongly oppose/strongly object",
        "very satisfied, satisfied, fairly satisfied/somewhat satisfied, "
        "neutral/neither satisfied nor dissatisfied, fairly dissatisfied/somewhat dissatisfied, "
        "dissatisfied, very dissatisfied",
        "extremely likely/very likely, likely, neutral/neither likely nor unlikely, unlikely, "
        "extremely unlikely/very unlikely",
        "excellent, very good, good, fair/average/neither good nor poor, poor, very poor",
        "always, daily, often, weekly, sometimes, monthly, occasionally, yearly, rarely, never",
        "very low, low, medium/middle/moderate, high, very high",
        "yes, maybe, no",
        "monday/mon, tuesday/tue, wednesday/wed, thursday/thu, friday/fri, "
        "saturday/sat, sunday/sun",
        "january/jan, february/feb, march/mar, april/apr, may, june/jun, july/jul, august/aug, "
        "september/sep, october/oct, november/nov, december/dec",
    )
]


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Numbers by value, an English scale by its steps, and answers such as "Other" last."""
    folded = {name: " ".join(name.casefold().replace("’", "'").split()) for name in sorted(names)}
    last = [name for name, text in folded.items() if _LAST.fullmatch(text)]
    others = [name for name in folded if name not in last]
    for scale in _SCALES:
        steps = {text: place for place, step in enumerate(scale) for text in step}
        if all(folded[name] in steps for name in others):
            return sorted(others, key=lambda name: steps[folded[name]]) + last
    return sorted(others, key=lambda name: _key(folded[name])) + last


def _key(text: str) -> list[tuple[str, float, int]]:
    """Each run of words, with the number after it. "Under 18" is just before 18."""
    shift, scale = 0, 1
    if bound := _BOUND.match(text):
        shift = bool(bound[2]) - bool(bound[1])
        scale = _DAYS[unit[1]] if (unit := _UNIT.search(text)) else 1
        text = "1" * text[bound.end()].isalpha() + text[bound.end() :]  # As in "over a year".
    parts = _NUMBER.split(text)
    numbers = (float(n.replace(",", "").replace("k", "e3")) * scale for n in parts[1::2])
    return [
        *((words, n, shift) for words, n in zip(parts[::2], numbers, strict=False)),
        (parts[-1], 0, 0),
    ]
