"""Says what to install when an optional dependency is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from antilogy.core.errors import SetupError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            f"{purpose} needs {error.name}. Install Antilogy with its [{extra}] extra: "
            f"in a checkout, pip install '.[{extra}]'"
        ) from error
