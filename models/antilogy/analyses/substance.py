"""Whether a text makes a point, or is a non-answer or a bare cheer."""

from functools import cache
from typing import NamedTuple

from antilogy.runtime.sequences import Array
from antilogy.text.words import content_words, stems

_NON_ANSWERS = (
    "N/A", "None", "Nothing", "No comment", "Not applicable", "Nothing to add", "No idea",
    "I don't know", "Not sure", "No opinion", "See above", "See attached", "As before", "Ditto",
    "Please see my previous answer", "Please find my response in the attached file", "Test", "asdf",
    "xxx", "-", "?", "Prefer not to say", "No further comments", "I can't think of anything",
    "No thanks", "Skip this question", "Hello", "Thank you", "Sent from my phone",
)  # fmt: skip
_BARE_OPINIONS = (
    "Yes", "No", "Great!", "Terrible.", "I agree", "I disagree", "I fully support this proposal",
    "I strongly object to this plan", "What a good idea", "This is a stupid idea", "I love it",
    "I hate it", "About time too", "Please don't do this", "Just get on with it", "Well said",
    "This is ridiculous", "Keep up the good work", "Something needs to be done",
    "Dear Sir or Madam,", "Thank you for the opportunity to comment.", "Yours sincerely",
)  # fmt: skip
EMPTY_TEXTS = (*_NON_ANSWERS, *_BARE_OPINIONS)
"""Model-written. They are encoded with the user's texts, which are then compared with them."""

_LIKE_AN_EMPTY_TEXT = 0.6


@cache
def empty_words() -> frozenset[str]:
    """Not at import, since stemming loads the language model."""
    return frozenset().union(*map(stems, EMPTY_TEXTS))


def subject_words(text: str) -> set[str]:
    """The stems that could name a subject. "I fully support this great idea" has none."""
    return stems(text) - empty_words()


class EmptyTexts(NamedTuple):
    """The vectors of `EMPTY_TEXTS`, to compare a text's with."""

    vectors: Array

    def is_empty(self, text: str, vector: Array) -> bool:
        nearest = float((self.vectors @ vector).max())
        return not any(content_words(text)) or nearest >= _LIKE_AN_EMPTY_TEXT

    def is_non_answer(self, text: str, vector: Array) -> bool:
        is_nearest = int((self.vectors @ vector).argmax()) < len(_NON_ANSWERS)
        return not any(map(str.isalpha, text)) or (is_nearest and self.is_empty(text, vector))
