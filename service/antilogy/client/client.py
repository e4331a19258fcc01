"""The typed client."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Self, TypeVar

from antilogy.analyses.contradictions.replies import ContradictionsReply
from antilogy.analyses.counterarguments.replies import CounterargumentsReply
from antilogy.analyses.embeddings.replies import EmbeddingsReply
from antilogy.analyses.evidence.replies import EvidenceReply
from antilogy.analyses.polarization.replies import PolarizationReply
from antilogy.analyses.themes.schema import ThemesReply
from antilogy.client.frames import is_tabular, rows_of
from antilogy.client.jobs import JobResult, Transport, awaited, succeeded
from antilogy.client.over_http import OverHttp
from antilogy.core.errors import Failure, TooLargeError, error_from
from antilogy.core.records import Job, Progress
from antilogy.core.replies import BatchReply, DichotomyReply, Reply, StructureReply
from antilogy.core.requests import BLANK_CELL
from antilogy.core.settings import load_settings

if TYPE_CHECKING:
    from antilogy.analyses.reading import Files

R = TypeVar("R", bound=Reply)


class Client:
    """`Client()` runs the models in this process, and `Client(url)` calls a server.

    Threads may share one, and their requests are then batched together. Input that is too large
    for a direct route goes as a job. Every failure is an `AntilogyError`, with the `code` and
    `detail` that the HTTP route would give.

    A pandas or polars column or frame may stand for any list. Its missing values are blank cells.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = 130,
        **settings: Any,
    ) -> None:
        """In process, `settings` such as `backend="torch"` override the ANTILOGY_ variables."""
        if url is not None and settings:
            raise TypeError(f"A server has its own settings. Remove {', '.join(settings)}.")
        self._transport: Transport
        if url is None:
            from antilogy.client.in_process import InProcess  # A server's client needs no runtime.

            self._transport = InProcess(load_settings(**settings))
        else:
            self._transport = OverHttp(url, api_key, timeout)

    def dichotomy(
        self, context: str, x: str, y: str, *, model: str | None = None
    ) -> DichotomyReply:
        """How opposed are `x` and `y`, given the context?"""
        return self._ask("dichotomy", DichotomyReply, context=context, x=x, y=y, model=model)

    def dichotomy_batch(
        self, items: Iterable[Mapping[str, Any]], *, model: str | None = None
    ) -> BatchReply:
        """Each item has `context`, `x`, `y` and perhaps an `id`."""
        return self._ask("dichotomy/batch", BatchReply, items=items, model=model)

    def embeddings(
        self, context: str, texts: Iterable[str], *, model: str | None = None
    ) -> EmbeddingsReply:
        """Each text's vector and stance under the context."""
        return self._ask("embeddings", EmbeddingsReply, context=context, texts=texts, model=model)

    def argument_structure(
        self,
        text: str | None = None,
        *,
        propositions: Iterable[str] | None = None,
        heads: Iterable[int] | None = None,
        threshold: float | None = None,
        model: str | None = None,
    ) -> StructureReply:
        """The graph of a document, given as raw `text` or as `propositions`."""
        options = {"heads": heads, "threshold": threshold, "model": model}
        return self._ask(
            "argument-structure", StructureReply, text=text, propositions=propositions, **options
        )

    def polarization(
        self,
        context: str,
        statements: Iterable[str],
        *,
        model: str | None = None,
        second_reader: bool | Mapping[str, float] | None = None,
    ) -> PolarizationReply:
        """The camps, their representatives, and how divided they are."""
        options = {"context": context, "model": model, "second_reader": second_reader}
        return self._ask("polarization", PolarizationReply, statements=statements, **options)

    def counterarguments(
        self,
        context: str,
        statement: str,
        candidates: Iterable[str],
        *,
        top_k: int = 5,
        ids: Iterable[str | int] | None = None,
        model: str | None = None,
    ) -> CounterargumentsReply:
        """The candidates that most oppose the statement, best first. There may be none."""
        search = {"statement": statement, "candidates": candidates, "top_k": top_k, "ids": ids}
        return self._ask(
            "counterarguments", CounterargumentsReply, context=context, model=model, **search
        )

    def themes(
        self,
        statements: Iterable[str],
        *,
        context: str | None = None,
        count: int | None = None,
        themes: Iterable[str | Mapping[str, Any]] | None = None,
        model: str | None = None,
        second_reader: bool | Mapping[str, float] | None = None,
    ) -> ThemesReply:
        """What the statements are about, or which of your own `themes` each raises."""
        options = {"context": context, "count": count, "themes": themes, "model": model}
        return self._ask(
            "themes", ThemesReply, statements=statements, second_reader=second_reader, **options
        )

    def evidence(
        self,
        claims: Iterable[str] | None = None,
        sources: Iterable[Mapping[str, Any]] = (),
        *,
        draft: str | None = None,
        top_k: int = 5,
        model: str | None = None,
    ) -> EvidenceReply:
        """The passages for and against each claim, or each fact that a `draft` states.

        Each source has an `id` and a `text`.
        """
        options = {"claims": claims, "draft": draft, "top_k": top_k, "model": model}
        return self._ask("evidence", EvidenceReply, sources=sources, **options)

    def contradictions(
        self,
        sources: Iterable[Mapping[str, Any]],
        *,
        context: str | None = None,
        top_k: int = 50,
        within: bool = False,
        model: str | None = None,
    ) -> ContradictionsReply:
        """Passages of different sources that contradict each other; with `within`, of one too."""
        options = {"context": context, "top_k": top_k, "within": within, "model": model}
        return self._ask("contradictions", ContradictionsReply, sources=sources, **options)

    def ask(self, route: str, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Call any inference route by its name, and get its reply as plain JSON values."""
        task = route.removesuffix("/batch")
        given = {
            name: _field(task, name, value) for name, value in fields.items() if value is not None
        }
        has_blanks = any(isinstance(rows, list) and BLANK_CELL in rows for rows in given.values())
        if has_blanks or "second_reader" in given:  # The direct routes take neither.
            return self._as_job(route, given)
        try:
            return self._transport.ask(route, given)
        except TooLargeError:
            return self._as_job(route, given)

    def job(
        self,
        task: str,
        input: Mapping[str, Any],
        *,
        progress: Callable[[Progress], object] | None = None,
    ) -> AbstractContextManager[JobResult]:
        """Run a job to its end, and delete it after the `with` block. Rows may be an iterator."""
        fields = {
            name: map(_plain, value) if isinstance(value, Iterator) else _field(task, name, value)
            for name, value in input.items()
            if value is not None
        }
        return awaited(self._transport, self._transport.start(task, fields), progress)

    def job_from_files(
        self,
        task: str,
        files: "Files",
        options: Mapping[str, Any],
        *,
        accepted: Callable[[JobResult], object],
        progress: Callable[[Progress], object] | None = None,
    ) -> AbstractContextManager[JobResult]:
        """The same for the command line's files. It is internal, like `Files`."""
        job = self._transport.upload(task, files, {**options})
        return awaited(self._transport, job, progress, accepted)

    def jobs(self) -> Iterator[Job]:
        """This key's, newest first."""
        page = self._transport.page(None)
        yield from page.items
        while page.next_cursor:
            page = self._transport.page(int(page.next_cursor))
            yield from page.items

    def open_job(self, id: str) -> JobResult:
        """An earlier job, such as one from the web page. It waits for one that is running."""
        return JobResult(self._transport, succeeded(self._transport, self._transport.job(id)))

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, route: str, reply: type[R], **fields: object) -> R:
        return reply.model_validate(self.ask(route, fields))

    def _as_job(self, route: str, fields: dict[str, object]) -> dict[str, Any]:
        is_single = route in ("dichotomy", "argument-structure")
        if is_single:
            fields = {"model": fields.pop("model", None), "items": [fields]}
        with self.job(route.removesuffix("/batch"), fields) as result:
            for index, row in enumerate(result.rows() if result.job.progress.failed else ()):
                if error := row.get("error"):
                    place = "" if is_single else f"At index {index}: "
                    raise error_from(Failure(**error | {"detail": place + error["detail"]}))
            whole = result.whole()
        return whole | whole["results"][0] if is_single else whole


def _field(task: str, name: str, value: object) -> object:
    return _plain(rows_of(value, task, name) if is_tabular(value) else value)


def _plain(value: object) -> object:
    """Lists and dicts from any iterable or mapping. A string is never split into letters."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # numpy's arrays and single numbers alike
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value
