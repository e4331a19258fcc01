"""The command that measures a model."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

from antilogy.cli.options import ApiKey, Data, Url, open_client, open_store, warn
from antilogy.core.errors import InvalidInputError, SetupError, needs_extra
from antilogy.core.settings import load_settings

if TYPE_CHECKING:
    from antilogy.client import Client
    from antilogy.training.evaluation.dichotomy import DogeJudge
    from antilogy.training.evaluation.suite import Section, Suite

_NAME = "evaluated"
# A benchmark's documents are what they are, so in process no length is refused.
_UNLIMITED: dict[str, Any] = {"max_document_characters": sys.maxsize}


class _Subject(NamedTuple):
    client: "Client"
    model: str
    folder: Path | None
    """Its checkpoint, unless it is on a server."""
    is_trained: bool = True


def evaluate(
    model: Annotated[
        str, Argument(help="A registered model, a checkpoint folder or a hub encoder.")
    ],
    data: Data,
    corpus: Annotated[
        list[str] | None,
        Option(help="NAME, FORMAT=FOLDER or checks. Default: the benchmarks in --data."),
    ] = None,
    split: Annotated[Literal["test", "validation"], Option()] = "test",
    cases: Annotated[Path | None, Option(help="A folder of everyday cases.")] = None,
    backbone: Annotated[
        bool, Option(help="Measure the untuned NLI backbone on `checks` too.")
    ] = True,
    second_reader: Annotated[
        bool, Option("--second-reader", help="Measure only what your LLM adds on `checks`.")
    ] = False,
    report: Annotated[Path | None, Option(help="Write an HTML page with plots here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    url: Url = None,
    api_key: ApiKey = None,
) -> None:
    """Measure a model through the serving path, with 95% bootstrap intervals."""
    with needs_extra("train", "Evaluation"):
        from antilogy.training.evaluation.report import json_lines, lines, page
        from antilogy.training.evaluation.suite import Suite
    if report and (report.is_dir() or not report.parent.is_dir()):
        raise InvalidInputError(f"Cannot write {report}. Name a file in a folder that exists.")
    suite, sections = Suite(data, corpus or [], split, cases), []
    with ExitStack() as stack:
        if url:
            subject = _Subject(stack.enter_context(open_client(url, api_key)), model, None)
        else:
            subject = _local(model, stack)
        if second_reader:
            measured = _with_second_reader(data, subject, stack)
        else:
            measured = _sections(suite, subject, stack, with_backbone=backbone)
        for section in measured:
            sections.append(section)
            print(*(json_lines if as_json else lines)(section), sep="\n", flush=True)
    if report:
        report.write_text(page(model, sections), encoding="utf-8")


def _local(model: str, stack: ExitStack) -> _Subject:
    name = model.partition("@")[0].partition(":")[0]
    with open_store() as store:
        if any(known.name == name for known in store.registry.models()):
            folder = store.registry.artifacts.get(store.registry.resolve(model).digest).folder
            return _Subject(
                stack.enter_context(open_client(None, None, **_UNLIMITED)), model, folder
            )
    folder = Path(model)
    is_trained = any((folder / name).exists() for name in ("manifest.json", "unfinished.pt"))
    if not is_trained:
        with needs_extra("train", "A baseline"):
            from antilogy.training.evaluation.baseline import write_baseline
        folder = Path(stack.enter_context(TemporaryDirectory()))
        write_baseline(model, None, folder, nli=False)
    return _Subject(_client_for(folder, stack), _NAME, folder, is_trained)


def _client_for(folder: Path, stack: ExitStack) -> "Client":
    """It builds the model among temporary files, so that a trial leaves no gigabyte behind."""
    scratch = stack.enter_context(TemporaryDirectory())
    settings = _UNLIMITED | {"checkpoints": {_NAME: folder}, "home": scratch}
    settings |= {"database_url": f"sqlite:///{scratch}/db", "artifacts": f"{scratch}/kept"}
    return stack.enter_context(open_client(None, None, **settings))


def _sections(
    suite: "Suite", subject: _Subject, stack: ExitStack, *, with_backbone: bool
) -> Iterator["Section"]:
    from antilogy.training.evaluation.dichotomy import DogeJudge
    from antilogy.training.evaluation.structure import EcaseJudge

    client, model, folder, is_trained = subject
    try:
        client.embeddings("Which task?", ["This one."], model=model)
    except InvalidInputError:  # It is a model for the other task.
        return suite.ecase(EcaseJudge(client, model))
    is_wanted = with_backbone and is_trained and suite.has_checks
    backbone = _backbone(folder, stack) if is_wanted else None
    return suite.doge(DogeJudge(client, model, has_heads=is_trained), backbone)


def _with_second_reader(data: Path, subject: _Subject, stack: ExitStack) -> Iterator["Section"]:
    from antilogy.analyses.llm import Llm
    from antilogy.training.evaluation import camps, second_reader, testsets

    llm = stack.enter_context(closing(Llm(load_settings())))
    whole = testsets.checks(data / testsets.CHECKS)
    files = {name: camps.sampled(groups) for name, groups in whole.items()}
    rows = sum(len(group.statements) for groups in files.values() for group in groups)
    warn(f"{rows:,} rows of public text go to {llm.host}, each once.")
    return second_reader.sections(subject.client, subject.model, llm, files)


def _backbone(folder: Path | None, stack: ExitStack) -> "DogeJudge | None":
    """A server's model is compared with the backbone of the bundled one."""
    from antilogy.runtime.checkpoint import Checkpoint
    from antilogy.store.store import BUNDLED
    from antilogy.training.evaluation.baseline import write_baseline
    from antilogy.training.evaluation.dichotomy import DogeJudge

    backbone = Checkpoint.open(folder or BUNDLED / "doge").manifest.backbone
    scratch = Path(stack.enter_context(TemporaryDirectory()))
    try:
        if not write_baseline(backbone.source, backbone.revision, scratch, nli=True):
            return None
    except SetupError as error:  # A full fine-tune outlives its backbone.
        warn(f"The backbone is not measured. {error.detail}")
        return None
    return DogeJudge(_client_for(scratch, stack), _NAME, has_heads=True)
