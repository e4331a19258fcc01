"""What differs between writing systems: stops, spaces between words, width and direction."""

import regex

FULL_STOPS = (".", "!", "。", "！", "।", "॥", "۔")
QUESTION_MARKS = ("?", "？", "؟")
UNSPACED = r"[\p{L}&&[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]]"
"""The letters of scripts that put no spaces between words, such as Chinese, Japanese and Thai."""

# German closes a quotation with the marks that open one elsewhere, and French spaces its marks.
CLOSER = r"""(?:["'”’)\]」』）】\u200e\u200f]|(?:[“‘«‹]|\s?[»›])(?![\w¿¡]))"""
"""A quotation mark, a bracket or a mark of direction that belongs to the stop before it."""

_ENDING = regex.compile(rf"([{''.join(FULL_STOPS + QUESTION_MARKS)}…])(?:{CLOSER}|[*_])*\Z")
_LONGEST_ENDING = 8
_UNSPACED_LETTER = regex.compile(UNSPACED, regex.VERSION1)
_LETTERS_A_WORD = 2
_WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]")
_DIRECTED = regex.compile(r"(?P<leftward>[\p{Bidi_Class=R}\p{Bidi_Class=AL}])|\p{Bidi_Class=L}")


def final_stop(text: str) -> str:
    """The mark that ends the text's last sentence, or nothing if that is unfinished."""
    found = _ENDING.search(text[-_LONGEST_ENDING:])
    return found[1] if found else ""


def unspaced_letters(text: str) -> int:
    return 0 if text.isascii() else len(_UNSPACED_LETTER.findall(text))


def word_count(text: str) -> int:
    """An estimate, where the script puts no spaces between words."""
    return max(len(text.split()), unspaced_letters(text) // _LETTERS_A_WORD)


def length_in_print(text: str) -> int:
    """A Chinese character takes the room of two Latin ones."""
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))


def is_right_to_left(text: str) -> bool:
    """The first letter decides, as it does under HTML's `dir="auto"`."""
    first = _DIRECTED.search(text)
    return bool(first and first["leftward"])
