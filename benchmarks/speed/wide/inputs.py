"""Tables and documents of real sentences, and models that cost next to nothing."""

import csv
import json
import random
import re
import shutil
import textwrap
import zlib
from html import escape

import docx
from openpyxl import Workbook

from antilogy.core.batching import batches
from antilogy.runtime.backbone import TOKENIZER, sha256
from antilogy.runtime.checkpoint import MANIFEST
from antilogy.training.corpora import catalogue
from speed.metered import TINY
from support import pdfs

CONTEXT = "Debt collectors should be regulated more strictly."
_WARDS = [f"Ward {number}" for number in range(12)]
_RATINGS = ["Strongly agree", "Agree", "Neutral", "Disagree", None, 1, 2, 3, 4, 5]
_SPECIAL_TOKENS = 5


def read_sentences(data):
    documents = catalogue.read("cdcp", data, "train")
    return sorted({text.strip() for document in documents for text in document.propositions})


def tiny_settings(folder, sentences):
    """The tests' checkpoints spell words out. These read one as a token, as real ones mostly do."""
    words = set(re.findall(r"[^\W_]+", " ".join(sentences).lower()))
    sources = TINY | {"doge": TINY["encoder"].with_name("doge")}  # It has the relevance heads.
    for name, source in sources.items():
        copy = shutil.copytree(source, folder / name)
        tokenizer, manifest = (json.loads((copy / f).read_bytes()) for f in (TOKENIZER, MANIFEST))
        known = tokenizer["model"]["vocab"]
        ids = range(_SPECIAL_TOKENS, len(known))
        hashed = {word: ids[zlib.crc32(word.encode()) % len(ids)] for word in sorted(words)}
        tokenizer["model"]["vocab"] = hashed | known
        (copy / TOKENIZER).write_text(json.dumps(tokenizer))
        manifest["files"][TOKENIZER] = sha256(copy / TOKENIZER)
        manifest["settings"] |= {"two_levels": True} if name == "ecase" else {}
        (copy / MANIFEST).write_text(json.dumps(manifest))
    checkpoints = ",".join(f"{name}={folder / name}" for name in sources)
    return {"checkpoints": checkpoints, "home": folder / "home", "threads": 1, "precision": "fp32"}


class Inputs:
    """Every size that it is given is the usual one, which it multiplies by its scale."""

    def __init__(self, folder, sentences, scale):
        folder.mkdir(exist_ok=True)
        self.folder, self.scale, self._sentences = folder, scale, sentences

    def comments(self, count, seed=0, sentences=(1, 1, 2, 3)):
        rng = random.Random(seed)
        return [
            " ".join(rng.sample(self._sentences, rng.choice(sentences)))
            for _ in range(count * self.scale)
        ]

    def claims(self, count):
        return self.comments(count, seed=1, sentences=[1])

    def pairs(self, count):
        sides = zip(self.claims(count), self.comments(count, sentences=[1]), strict=True)
        return [{"context": CONTEXT, "x": x, "y": y} for x, y in sides]

    def text(self, characters, seed=0):
        paragraphs = self.comments(characters // 200, seed, sentences=range(2, 8))
        return "\n\n".join(paragraphs)[: characters * self.scale]

    def sources(self, characters, count=2):
        return [{"id": n, "text": self.text(characters // count, seed=n)} for n in range(count)]

    def versions(self, characters):
        old = self.text(characters // 2)
        return [{"id": "old", "text": old}, {"id": "new", "text": old.replace(" should ", " may ")}]

    def table(self, rows, suffix=".csv", columns=3):
        """A survey: an id, a ward, a comment and any number of ratings."""

        def write(path):
            rng, extra = random.Random(0), columns - 3
            heading = ["id", "ward", "comment", *(f"Q{number}" for number in range(extra))]
            cells = [
                [number, rng.choice(_WARDS), text, *rng.choices(_RATINGS, k=extra)]
                for number, text in enumerate(self.comments(rows))
            ]
            _TABLE_WRITERS[suffix](path, heading, cells)

        return self._file(f"survey-{rows}-{columns}{suffix}", write)

    def document(self, characters, suffix=".txt", seed=0):
        def write(path):
            _DOCUMENT_WRITERS[suffix](path, self.text(characters, seed).split("\n\n"))

        return self._file(f"document-{characters}-{seed}{suffix}", write)

    def _file(self, name, write):
        if not (path := self.folder / name).exists():
            write(path)
        return path


def _csv(path, heading, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([heading, *rows])


def _json(path, heading, rows):
    path.write_text(json.dumps([dict(zip(heading, row, strict=True)) for row in rows]))


def _workbook(path, heading, rows):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (heading, *rows):
        sheet.append(row)
    book.save(path)


def _plain(path, paragraphs):
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")


def _web_page(path, paragraphs):
    _plain(path, ["<!doctype html>", *(f"<p>{escape(text)}</p>" for text in paragraphs)])


def _word(path, paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(path)


def _pdf(path, paragraphs):
    plain = (re.sub(r"[^ -~]|[()\\]", "", text) for text in paragraphs)
    lines = [line for text in plain for line in (*textwrap.wrap(text, 90), "")]
    path.write_bytes(pdfs.pdf(*map(pdfs.column, batches(lines, 48))))


_TABLE_WRITERS = {".csv": _csv, ".json": _json, ".xlsx": _workbook}
_DOCUMENT_WRITERS = {".txt": _plain, ".html": _web_page, ".docx": _word, ".pdf": _pdf}
