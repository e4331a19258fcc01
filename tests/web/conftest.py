from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from support import servers
from support.pages import BROWSER_ARGUMENTS

_PATIENCE_MILLISECONDS = 120_000
_DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="package")
def tabs():
    """One for each device, since a new tab costs more than most tests.

    Playwright holds an event loop open, which other folders' tests must not inherit.
    """
    chromium = servers.program("chromium-headless-shell")
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_ARGUMENTS)
        pages = {name: browser.new_page(**options) for name, options in _DEVICES.items()}
        for page in pages.values():
            page.set_default_timeout(_PATIENCE_MILLISECONDS)
        yield pages
        browser.close()


@pytest.fixture
def console_errors():
    """A test that provokes a refusal, which the browser logs, takes it off this list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(tabs, console_errors):
    def note(message):
        if message.type == "error":
            console_errors.append(message.text)

    listeners = {"console": note, "pageerror": lambda error: console_errors.append(str(error))}

    def opened(server, device="desktop", address=""):
        page = tabs[device]
        stack.callback(_leave, page)
        for event, handle in listeners.items():
            page.on(event, handle)
            stack.callback(page.remove_listener, event, handle)
        page.goto(f"{server.base_url}{address}")
        return page

    with ExitStack() as stack:
        yield opened


def _leave(page):
    page.unroute_all(behavior="ignoreErrors")
    page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")


@pytest.fixture
def page(open_page, http):
    return open_page(http)


@pytest.fixture
def phone(open_page, http):
    return open_page(http, "phone")
