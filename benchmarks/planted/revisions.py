"""Revises a real document by program: some edits change its meaning, others only its wording."""

import random
import re
import textwrap
from typing import NamedTuple

from antilogy.text.sentences import sentence_spans

MONTHS = "January|February|March|April|June|July|August|September|October|November|December"
CHANGES = {
    "figure": [
        (r"(?<=[a-z] )\d{1,3}(?=[ ,])", lambda found: str(int(found[0]) + 15)),
        (r"\b(?:two|three|four|six|thirty)\b", "nine"),
        (r"(?<=\w )(?:years|months|days)\b", "weeks"),
    ],
    "date": [
        (rf"\b(?:{MONTHS})\b", "May"),
        (r"\b(?:19|20)\d\d\b", lambda found: str(int(found[0]) + 1)),
    ],
    "duty": [
        (r"\b(?:must|shall)\b(?! not)", "may"),
        (r"\bmust\b(?! not)", "need not"),
        (r"\b[Yy]ou may\b(?! not)", "you are required to"),
        (r"\bmay\b(?! not)", "must"),
    ],
    "negation": [
        (r"(?<=[a-z]) not\b(?! only)", ""),
        (r"\b(is|are|was|were)\b(?! not?\b)", r"\1 not"),
        (r"\bwithout\b", "with"),
    ],
}
REWORDINGS = [
    (rf"\b{old}\b", new)
    for old, new in {
        "However": "Nevertheless",
        "must(?! not)": "shall",
        "may not": "must not",
        "does not": "doesn't",
        "in order to": "so as to",
        "prior to": "before",
        "such as": "like",
        "provided that": "as long as",
        "pursuant to": "under",
        "additional": "further",
        "permitted": "allowed",
        "concerning": "regarding",
        "stated": "said",
        "obtain": "get",
        "therefore": "thus",
        "two": "2",
        "You may(?! not)": "You are allowed to",
        "also": "likewise",
        "(?<= of )(?:the|this) (?=\\w)": "that same ",
    }.items()
]
EACH_KIND, REWORDED = 2, 6


class Edit(NamedTuple):
    kind: str
    """A key of `CHANGES`, or `rewording`."""
    sentence: tuple[int, int]
    """In the original."""


def revised(text, seed):
    """The new version, wrapped anew and with one paragraph moved to its end, and the edits."""
    rng = random.Random(seed)
    spans = [span for span in sentence_spans(text) if len(text[slice(*span)].split()) >= 8]
    sentences = {span: " ".join(text[slice(*span)].split()) for span in spans}
    edits, replacements = [], {}
    for kind, rules in [*CHANGES.items()] * EACH_KIND + [("rewording", REWORDINGS)] * REWORDED:
        for pattern, new in rng.sample(rules, len(rules)):
            free = [span for span in spans if span not in replacements]
            if fitting := [span for span in free if re.search(pattern, sentences[span])]:
                span = rng.choice(fitting)
                replacements[span] = re.sub(pattern, new, sentences[span], count=1)
                edits.append(Edit(kind, span))
                break
    for (start, end), sentence in sorted(replacements.items(), reverse=True):
        text = text[:start] + sentence + text[end:]
    paragraphs = re.split(r"\n\s*\n", text)
    paragraphs.append(paragraphs.pop(rng.randrange(len(paragraphs))))
    return "\n\n".join(map(_rewrapped, paragraphs)), edits


def _rewrapped(paragraph):
    is_prose = len(paragraph.split()) > 30 and paragraph.rstrip().endswith(".")
    words = " ".join(paragraph.split())
    return textwrap.fill(words, 90, break_on_hyphens=False) if is_prose else paragraph
