"""The typed client."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from antilogy.client.transports import InProcess, OverHttp, Transport
from antilogy.core.replies import BatchReply, DichotomyReply, EmbeddingsReply, StructureReply
from antilogy.core.settings import load_settings
from antilogy.inference import tasks


class Client:
    """`Client()` runs the models in this process, and `Client(url)` calls a server.

    Threads may share one, and their requests are then batched together. Every failure is an
    `AntilogyError`, with the `code` and `detail` that the HTTP route would give.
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
        self._transport: Transport = (
            InProcess(load_settings(**settings)) if url is None else OverHttp(url, api_key, timeout)
        )

    def dichotomy(
        self, context: str, x: str, y: str, *, model: str | None = None
    ) -> DichotomyReply:
        """How opposed are `x` and `y`, given the context?"""
        return self._ask(tasks.DICHOTOMY, context=context, x=x, y=y, model=model)

    def dichotomy_batch(
        self, items: Iterable[Mapping[str, Any]], *, model: str | None = None
    ) -> BatchReply:
        """Each item has `context`, `x`, `y` and perhaps an `id`."""
        return self._ask(tasks.BATCH, items=items, model=model)

    def embeddings(
        self, context: str, texts: Iterable[str], *, model: str | None = None
    ) -> EmbeddingsReply:
        """Each text's vector and stance under the context."""
        return self._ask(tasks.EMBEDDINGS, context=context, texts=texts, model=model)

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
        return self._ask(tasks.STRUCTURE, text=text, propositions=propositions, **options)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, kind: tasks.Kind[tasks.R], **fields: object) -> tasks.R:
        given = {name: _plain(value) for name, value in fields.items() if value is not None}
        return self._transport.ask(kind, given)


def _plain(value: object) -> object:
    """Lists and dicts from any iterable or mapping. A string is never split into letters."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # numpy and pandas, arrays and single numbers alike
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value
