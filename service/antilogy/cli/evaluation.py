"""The command that measures a model."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

from antilogy.cli.options import Data, Key, Url, open_client, open_store
from antilogy.core.errors import InvalidInputError
from antilogy.core.extras import needs_extra

if TYPE_CHECKING:
    from antilogy.client import Client
    from antilogy.training.evaluation.suite import Section, Suite

_NAME = "evaluated"


class _Subject(NamedTuple):
    client: "Client"
    model: str
    is_trained: bool = True


def evaluate(
    model: Annotated[
        str, Argument(help="A registered model, a checkpoint folder or a hub encoder.")
    ],
    data: Data,
    corpus: Annotated[
        list[str] | None, Option(help="NAME or FORMAT=FOLDER. Default: the benchmarks in --data.")
    ] = None,
    split: Annotated[Literal["test", "validation"], Option()] = "test",
    cases: Annotated[Path | None, Option(help="A folder of everyday cases.")] = None,
    report: Annotated[Path | None, Option(help="Write an HTML page with plots here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    url: Url = None,
    api_key: Key = None,
) -> None:
    """Measure a model through the serving path, with 95% bootstrap intervals."""
    with needs_extra("train", "Evaluation"):
        from antilogy.training.evaluation.report import cells, page
        from antilogy.training.evaluation.suite import Suite
    if report and (report.is_dir() or not report.parent.is_dir()):
        raise InvalidInputError(f"Cannot write {report}. Name a file in a folder that exists.")
    sections = []
    with _subject(model, url, api_key) as subject:
        for section in _sections(Suite(data, corpus or [], split, cases), subject):
            sections.append(section)
            if as_json:
                lines = [json.dumps({"data": section.name, **f._asdict()}) for f in section.figures]
            else:
                lines = [
                    section.name,
                    *("  {:<24}{:>6}  ({})".format(*cells(f)) for f in section.figures),
                ]
            print(*lines, sep="\n", flush=True)
    if report:
        report.write_text(page(model, sections), encoding="utf-8")


@contextmanager
def _subject(model: str, url: str | None, api_key: str | None) -> Iterator[_Subject]:
    # A benchmark's documents are what they are, so in process no length is refused.
    settings: dict[str, Any] = {} if url else {"max_document_characters": sys.maxsize}
    with TemporaryDirectory() as scratch:
        is_trained = True
        if not url and not _is_registered(model):
            folder = Path(model)
            is_trained = folder.is_dir() and any(
                (folder / name).exists() for name in ("manifest.json", "unfinished.pt")
            )
            if not is_trained:
                with needs_extra("train", "A baseline"):
                    from antilogy.training.evaluation.baseline import write_baseline
                write_baseline(model, folder := Path(scratch))
            # Built beside the temporary files, so that a trial leaves no gigabyte behind.
            settings |= {"checkpoints": {_NAME: folder}, "home": scratch}
            settings |= {"database_url": f"sqlite:///{scratch}/db", "artifacts": f"{scratch}/kept"}
            model = _NAME
        with open_client(url, api_key, **settings) as client:
            yield _Subject(client, model, is_trained)


def _is_registered(reference: str) -> bool:
    name = reference.partition("@")[0].partition(":")[0]
    with open_store() as store:
        return any(model.name == name for model in store.registry.models())


def _sections(suite: "Suite", subject: _Subject) -> Iterator["Section"]:
    from antilogy.training.evaluation.dichotomy import DogeJudge
    from antilogy.training.evaluation.structure import EcaseJudge

    client, model, is_trained = subject
    try:
        client.embeddings("Which task?", ["This one."], model=model)
    except InvalidInputError:  # It is a model for the other task.
        return suite.ecase(EcaseJudge(client, model))
    return suite.doge(DogeJudge(client, model, has_heads=is_trained))
