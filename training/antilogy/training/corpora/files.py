"""Opens corpus files as people save them, and names the file in every error."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import ParseError

from antilogy.core.decoding import decode
from antilogy.core.errors import DataError
from antilogy.training.corpora.examples import Split

T = TypeVar("T")


@contextmanager
def reading(place: Path | str) -> Iterator[None]:
    """Turn whatever a malformed file causes into an error that names it."""
    try:
        yield
    except OSError as error:
        raise DataError(f"Cannot read {error.filename or place}: {error.strerror}.") from error
    except KeyError as error:
        raise DataError(f"{place}: {error} is missing or unknown.") from error
    except (ValueError, TypeError, IndexError, AttributeError, ParseError, csv.Error) as error:
        raise DataError(f"{place} is not in the expected format: {error}.") from error


def read_text(path: Path) -> str:
    """Line ends stay as they are, since offsets may count them."""
    with reading(path):
        return decode(path.read_bytes())


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(read_text(path))


def read_json_lines(path: Path, parse: Callable[[Any], T]) -> list[T]:
    rows = []
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            with reading(f"{path}, line {number}"):
                rows.append(parse(json.loads(line)))
    return rows


def read_table(path: Path, parse: Callable[[dict[str, str]], T]) -> list[T]:
    """CSV with commas, semicolons or tabs. Headers are given in lower case."""
    text = read_text(path).lstrip()
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    with reading(path):
        header = [name.strip().lower() for name in next(reader, [])]
        lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    rows = []
    for number, cells in lines:
        with reading(f"{path}, line {number}"):
            if len(cells) != len(header):
                raise ValueError(f"it has {len(cells)} cells, and the header {len(header)}")
            rows.append(parse(dict(zip(header, cells, strict=True))))
    return rows


def listed(folder: Path, pattern: str) -> list[Path]:
    """The matching files in order, less the hidden ones that archivers and editors leave."""
    paths = sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))
    if not paths:
        raise DataError(f"{folder} holds no {pattern}. docs/corpora.md shows each layout.")
    return paths


def read_split(folder: Path, split: Split, parse: Callable[[Any], T]) -> list[T]:
    """`train.jsonl`, `news.train.jsonl` and the like. Only the test split may be absent."""
    pattern = f"*{split}.jsonl"
    paths = [] if split == "test" and not any(folder.glob(pattern)) else listed(folder, pattern)
    return [row for path in paths for row in read_json_lines(path, parse)]
