import pytest
from playwright.sync_api import expect, sync_playwright

from support import servers

_ARGUMENTS = [
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_PATIENCE_MILLISECONDS = 120_000


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop open, which other modules' tests must not inherit."""
    chromium = servers.program("chromium")
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=_ARGUMENTS)
        context = launched.new_context()  # Its tabs share a cache, but no session storage.
        context.set_default_timeout(_PATIENCE_MILLISECONDS)
        yield context
        launched.close()


@pytest.fixture
def console_errors():
    """A test that provokes a refusal, which the browser logs, takes it off this list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, http, console_errors):
    def note(message):
        if message.type == "error":
            console_errors.append(message.text)

    with browser.new_page() as opened:
        opened.on("console", note)
        opened.on("pageerror", lambda error: console_errors.append(str(error)))
        opened.goto(str(http.base_url))
        yield opened
