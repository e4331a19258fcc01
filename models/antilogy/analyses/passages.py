"""Cuts a source into passages: each sentence, with what it has to be read with."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from antilogy.core.text import Span
from antilogy.formats.documents import Block, PlacedBlock, placed_blocks
from antilogy.text.clauses import LONGEST, length_cuts
from antilogy.text.facts import has_verb
from antilogy.text.frames import unframed, without_sides
from antilogy.text.references import is_reference
from antilogy.text.scripts import QUESTION_MARKS, final_stop, word_count
from antilogy.text.sentences import sentence_spans, spans_between

MOST_SENTENCES = 3
HEADING_SEPARATOR = " › "
_FRAGMENT_WORDS = 3
_LONGEST_LABEL_WORDS = 8
_REFERS_BACK = re.compile(
    r"""
    [\W\d]*+
    (?:(?:\w++\s){0,2}\w++:[\W]++)?                # "Fact:", or a speaker's name
    (?:
        (?:its|their|his|her|such|both(?!\s\S+\sand\b)|the\s(?:former|latter))\b
      | (?:\w+\s){1,2}of\s(?:them|these|those|it)\b
      | (?:\S++\s){1,5}(?:do|does|did|doing)\sso\b
      | (?:                                         # "However,", "In 2019", "Last year"
          (?:and|but|yet|so|then|however|instead|overall|also|now|today|later|meanwhile),?\s
        | (?:in|by|on|at|since|until|after|before|last|next|this)(?:\s[\w-]+){1,2}?,?\s
        )?
        (?:
            (?:they|he|she|these|that)\b
          | those\b(?!\swho\b)
          | this\b(?!\s(?:paper|article|report|study|document|policy|agreement|contract
                         |licen[cs]e|year|month|week|morning|spring|summer|autumn|winter)\b)
          | it\b(?!\s(?:\w+\s){1,3}(?:that|whether)\b)  # Not "It was agreed that".
        )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_REPORTED_VIEW = re.compile(
    r"\b(?:(?:alleg|argu|assum|believ)e[sd]?|(?:claim|insist|think|say)(?:s|ed)?|said|thought"
    r"|myths?|rumou?rs?|beliefs?)\b",
    re.IGNORECASE,
)
_REPLY = re.compile(
    r"\W*(?:but|however|yet|actually|in (?:fact|reality|truth)|(?:the )?(?:fact|reality|truth))\b",
    re.IGNORECASE,
)
_BARE_DENIAL = re.compile(
    r"\W*(?:no|not (?:so|true)|false|untrue|wrong|nonsense)\W*", re.IGNORECASE
)
_INLINE_MARKS = re.compile(r"\*\*|__|`|\[\^?\d{1,3}\]|\[(?=[^][]{1,300}\]\()|\]\([^()\s]*+\)")
_SAYS_NOTHING = re.compile(r"\W*|\W*[a-zA-Z][.)]")
_NUMBERING = re.compile(r"^(?:\d{1,3}[.)]|(?:\d{1,3}\.)+\d{1,3})\.?\s+")


class Window(NamedTuple):
    """`text[start:end]` is a passage, and `text[before:after]` adds a sentence on each side."""

    before: int
    start: int
    end: int
    after: int
    last: int
    """Where its last sentence starts. Those before are there because that one leans on them."""
    section: str
    lead_in: str
    """What introduces a list's item, or the names of a cell's row and column."""


class Sentence(NamedTuple):
    start: int
    end: int
    text: str
    placed: PlacedBlock
    lead_in: str

    @property
    def asserts(self) -> bool:
        """A question does not, nor a heading or a lead-in that only names what follows."""
        if self.placed.block.kind == "heading":
            return not (_is_question(self.text) or _is_label(self.text))
        is_label = self.text.endswith(":") and _is_label(self.text)
        return not (_is_question(self.text) or is_label or self.placed.block.kind == "header")


def sentences_of(text: str) -> list[Span]:
    """One that runs on, as a table or a transcript may, is cut at its pauses."""
    return [
        piece
        for start, end in sentence_spans(text)
        for piece in (
            spans_between(text, length_cuts(text, start, end))
            if len(" ".join(text[start:end].split())) > 2 * LONGEST
            else [(start, end)]
        )
    ]


def placed_sentences(text: str, blocks: Sequence[Block] = ()) -> Iterator[Sentence]:
    """In order, with none that crosses from one block to the next, and no list of references."""
    text = unframed(text)
    ends, passed, row_title = [end for _, end in sentences_of(text)], 0, ""
    for placed in placed_blocks(text, blocks):
        first, last = placed.block.start, placed.block.end
        if placed.block.kind != "cell" or not placed.row:
            row_title = placed.column
        if is_reference(text[first:last], [*placed.headings[-1:], *placed.lead_in[:1]]):
            continue
        cuts = [first]
        while passed < len(ends) and ends[passed] < last:
            cuts += [ends[passed]] * (ends[passed] > first)
            passed += 1
        lead_in = _lead_in(placed, row_title)
        for start, end in spans_between(text, [*cuts, last]):
            if not _SAYS_NOTHING.fullmatch(sentence := plain(text[start:end])):
                yield Sentence(start, end, sentence, placed, lead_in)


def windows(text: str, blocks: Sequence[Block] = ()) -> Iterator[Window]:
    """In the order of their ends."""
    sentences = list(placed_sentences(text, blocks))
    for last, sentence in enumerate(sentences):
        if not sentence.asserts:
            continue
        first = last
        while (
            first
            and last - first + 1 < MOST_SENTENCES
            and _leans(*sentences[first - 1 : first + 1])
        ):
            first -= 1
        before = _neighbour(sentences[first], sentences[max(first - 1, 0)])
        after = _neighbour(sentence, sentences[min(last + 1, len(sentences) - 1)])
        yield Window(
            *(before.start, sentences[first].start, sentence.end, after.end, sentence.start),
            section=HEADING_SEPARATOR.join(map(plain, sentence.placed.headings)),
            lead_in=sentence.lead_in,
        )


def plain(text: str) -> str:
    """Without Markdown's marks, footnote numbers, a clause's number or line breaks."""
    return _NUMBERING.sub("", " ".join(_INLINE_MARKS.sub("", without_sides(text)).split()))


def labelled(label: str, text: str) -> str:
    if not label:
        return text
    return f"{label} {text}" if final_stop(label) or label[-1] in ":;," else f"{label}: {text}"


def refers_back(sentence: str) -> bool:
    return bool(_REFERS_BACK.match(sentence))


def reports_a_view(sentence: str) -> bool:
    return bool(_REPORTED_VIEW.search(sentence))


def _lead_in(placed: PlacedBlock, row_title: str) -> str:
    """`row_title` is the header over the cells that name the rows, such as "Ward"."""
    row = placed.row and f"{row_title} {placed.row}"
    label = ", ".join(filter(None, map(plain, (row, placed.column))))
    for words in reversed(placed.lead_in):
        last_sentence = _last_sentence(words)
        label = labelled(last_sentence, label) if label else last_sentence
    return label


@lru_cache(maxsize=16)  # Every item of a list asks.
def _last_sentence(text: str) -> str:
    return plain(text[max(sentence_spans(text), default=(0, 0))[0] :])


def _neighbour(sentence: Sentence, other: Sentence) -> Sentence:
    """The other, if the two are prose of one section. Or else the sentence itself."""
    kinds = {sentence.placed.block.kind, other.placed.block.kind}
    is_prose = sentence.placed is other.placed or kinds <= {"paragraph", "item"}
    return other if is_prose and sentence.placed.headings == other.placed.headings else sentence


def _leans(previous: Sentence, sentence: Sentence) -> bool:
    if _neighbour(sentence, previous) is sentence or _is_question(sentence.text):
        return False
    if previous.text.endswith(":"):
        return not sentence.lead_in and (not previous.asserts or _is_fragment(sentence.text))
    is_reply = reports_a_view(previous.text) and _REPLY.match(sentence.text)
    is_answer = _is_question(previous.text) or is_reply or _BARE_DENIAL.fullmatch(sentence.text)
    return bool(is_answer) or refers_back(sentence.text)


def _is_question(sentence: str) -> bool:
    return final_stop(sentence) in QUESTION_MARKS


def _is_label(line: str) -> bool:
    is_sentence = has_verb(line.rstrip(":")) and not line.startswith("Wh")
    return not is_sentence and word_count(line) <= _LONGEST_LABEL_WORDS


def _is_fragment(sentence: str) -> bool:
    return word_count(sentence) <= _FRAGMENT_WORDS
