"""Subtitles (WebVTT and SubRip), with their cues joined into each speaker's turns."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from antilogy.core.batching import runs
from antilogy.formats.documents.document import Document, DocumentBuilder
from antilogy.formats.input_file import InputFile
from antilogy.text.scripts import final_stop

_TIME = r"((?:\d{1,3}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_START = re.compile(rf"WEBVTT\b|(?:\d+\s*[\r\n])?{_TIMING.pattern}")
_NOT_SPOKEN = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_MARKUP = re.compile(r"</?(?:[bciuv]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r">>+\s*|[-–]\s*(?=[^\W\d]|\[)")
_LABEL = re.compile(r"([^\W\d][^:?!]{0,59}):(?:\s+|$)")
_LONGEST_NAME_WORDS = 4
_PAUSE_SECONDS = 2  # Where nobody is named, this much silence after a sentence ends a turn.


class Turn(NamedTuple):
    speaker: str
    start: str
    text: str


class _Line(NamedTuple):
    start: str
    end: str
    text: str
    speaker: str = ""
    opens_turn: bool = False


def is_transcript(file: InputFile) -> bool:
    return file.suffix in (".vtt", ".srt") or bool(_START.match(file.start()))


def read_transcript(file: InputFile) -> Document:
    builder = DocumentBuilder()
    for speaker, _, text in turns(file):
        builder.add(f"{speaker}: {text}" if speaker else text)
    return builder.document()


def turns(file: InputFile) -> list[Turn]:
    lines = [first for first, *_ in runs(_lines(file), _is_shown_again)]
    if not lines:
        raise file.error("it holds no subtitles with their times")
    found = (
        Turn(run[0].speaker, run[0].start, " ".join(line.text for line in run if line.text))
        for run in runs(_with_speakers(lines), _goes_on)
    )
    return [turn for turn in found if turn.text]


def _lines(file: InputFile) -> Iterator[_Line]:
    rows = [row.strip() for row in file.lines()]
    timing = None
    for before, row, after in zip(["", *rows], rows, [*rows[1:], ""], strict=False):
        if found := _TIMING.match(row):
            timing = found
        elif not before and _NOT_SPOKEN.match(row):
            timing = None
        elif timing and not (_TIMING.match(after) and (row.isdecimal() or not before)):  # An id.
            pieces = ["", *_VOICE.split(row)]
            for voice, marked in zip(pieces[::2], pieces[1::2], strict=True):
                if text := " ".join(html.unescape(_MARKUP.sub("", marked)).split()):
                    yield _Line(timing[1], timing[2], text, html.unescape(voice).strip())


def _is_shown_again(before: _Line, line: _Line) -> bool:
    """Rolling captions repeat each line above the next. After a dash, someone else says it too."""
    is_same = (line.speaker, line.text) == (before.speaker, before.text)
    return is_same and not line.text.startswith(("-", "–"))


def _with_speakers(lines: list[_Line]) -> Iterator[_Line]:
    """A line that names nobody is the last speaker's, unless a dash or ">>" opens it."""
    has_voices = any(line.speaker for line in lines)
    labelled = {line.start for line in lines if _LABEL.match(line.text)}
    # Meeting programs label every cue, with whatever name a person typed.
    is_always_labelled = len(labelled) > 0.8 * len({line.start for line in lines})
    speaker, start = "", ""
    for line in lines:
        change = None if has_voices else _NEW_SPEAKER.match(line.text)
        text = line.text[change.end() :] if change else line.text
        speaker = line.speaker or ("" if change else speaker)
        label = None if has_voices else _LABEL.match(text)
        if label and (_is_name(label[1]) or (is_always_labelled and line.start != start)):
            speaker, text = label[1].strip(), text[label.end() :]
        start = line.start
        yield line._replace(text=text, speaker=speaker, opens_turn=bool(change) and not speaker)


def _is_name(label: str) -> bool:
    words = label.partition("(")[0].split()
    return len(words) <= _LONGEST_NAME_WORDS and not (words[0][0].islower() or words[-1].islower())


def _goes_on(before: _Line, line: _Line) -> bool:
    if line.speaker != before.speaker or line.opens_turn:
        return False
    is_pause = _seconds(line.start) - _seconds(before.end) >= _PAUSE_SECONDS
    return bool(line.speaker) or not (is_pause and final_stop(before.text))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return float(sum(float(part) * 60**place for place, part in enumerate(parts)))
