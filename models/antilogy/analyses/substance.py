"""Whether a text makes a point, or is a non-answer or a bare cheer, and which words carry it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from antilogy.analyses.vectors import stacked
from antilogy.core.text import word_set
from antilogy.runtime.sequences import Array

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
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_FUNCTION_WORDS = word_set(
    "a about above across actually after again against all almost along already also although "
    "always am among an and another any anyone anything are around as at away back be because "
    "become been before being between both but by can cannot could did do does doing done dont "
    "down during each either else enough especially etc even ever every everyone everything far "
    "few for from get gets getting give go goes going got had has have having he her here hers him "
    "his how however i if in instead into is it its itself just keep least less let like lot lots "
    "made make makes making many may me might more most much must my need needed needs never no "
    "nor not nothing now of off often on once one only onto or other others our ours out over own "
    "per please put quite rather really said same say says shall she should since so some someone "
    "something still such take than that the their theirs them themselves then there these they "
    "thing things think this those though through to too toward towards under until up upon us "
    "very via want was way we well were what when where whether which while who whom whose why "
    "will with within without would yes yet you your"
)


class Emptiness(NamedTuple):
    """The vectors of `EMPTY_TEXTS`."""

    vectors: Array

    @classmethod
    def read(cls, vectors: Iterator[Array]) -> "Emptiness":
        return cls(stacked(vectors, len(EMPTY_TEXTS)))

    def of(self, vector: Array) -> float:
        """The cosine with the nearest."""
        return float((self.vectors @ vector).max())

    def is_empty(self, text: str, vector: Array) -> bool:
        return not any(content_words(text)) or self.of(vector) >= _LIKE_AN_EMPTY_TEXT

    def is_non_answer(self, text: str, vector: Array) -> bool:
        is_nearest = int((self.vectors @ vector).argmax()) < len(_NON_ANSWERS)
        return not any(map(str.isalpha, text)) or (is_nearest and self.is_empty(text, vector))


def content_words(text: str) -> list[str]:
    """In lower case and in order, with an empty string wherever a phrase is broken."""
    words, end = [], 0
    for match in _WORD.finditer(text):
        word = match[0].lower().replace("’", "'")
        bare = word.partition("'")[0]
        if text[end : match.start()] not in ("", " ", "-"):
            words.append("")
        is_content = len(bare) > 1 and bare not in _FUNCTION_WORDS and not word.endswith("n't")
        words.append(bare if is_content else "")
        end = match.end()
    return words


def stem(word: str) -> str:
    """Crude, and enough to make one of "school" and "schools", or "addict" and "addiction"."""
    return word[:6].rstrip("s")


def stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(text) if word}
