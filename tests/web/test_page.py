"""What holds on every screen."""

import html

import pytest
from playwright.sync_api import expect

from support.pages import (
    CONTEXT,
    DOCUMENT,
    analyse,
    button,
    compare,
    link,
    overflows,
    panel,
    read_rows,
    sort,
)

MARKUP = "<img src=x onerror=alert(1)><b id=made>It is good</b>"
SIGNS = {
    "table": ".workbench",
    "themes": ".workbench",
    "evidence": ".findings",
    "contradictions": ".result > h3",
    "document": ".map .node, .map .unlinked",
    "pair": ".verdict",
}


def test_the_keyboard_is_enough(page):
    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(30):
            if target.evaluate("(element) => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def enter(target):
        tab_to(target)
        page.keyboard.press("Enter")

    enter(link(page, "Argument map"))
    tab_to(page.locator("#document-panel [name=text]"))
    page.keyboard.type(DOCUMENT)
    enter(button(page, "Map the argument"))
    tab_to(page.locator(".node").first)
    expect(page.locator("mark.lit")).to_contain_text(CONTEXT)
    enter(button(page, "Change the link from 1 to 0"))
    page.keyboard.press("ArrowDown")
    enter(button(page, "Save correction"))
    expect(page.locator("#results-panel")).to_contain_text("Saved your correction: 1 attacks 0")
    expect(button(page, "Change the link from 1 to 0")).to_be_focused()


@pytest.mark.parametrize("screen", SIGNS)
def test_every_example_works_and_fits_a_phone(phone, screen):
    samples = panel(phone, screen).locator(".samples button").all()
    assert samples
    for sample in samples:
        panel(phone, screen)
        assert not overflows(phone)
        with phone.expect_response(lambda response: response.request.method == "POST"):
            sample.tap()
        expect(phone.locator("main > :visible").locator(SIGNS[screen]).first).to_be_visible()
        assert not overflows(phone)


def test_markup_stays_text_and_long_words_wrap(phone):
    text = f"{MARKUP} {'w' * 80}"
    screens = {
        "q": lambda: compare(phone, x=text),
        ".pane.text": lambda: analyse(phone, text),
        "blockquote": lambda: sort(phone, f"id,text\n1,<p>{html.escape(text)}</p>\n", text),
        ".words": lambda: read_rows(phone),
        ".jobs a:has-text('made')": lambda: panel(phone, "results"),
    }
    for place, run in screens.items():
        expect(run().locator(place).first).to_contain_text("<img")
        expect(phone.locator("main img, #made")).to_have_count(0)
        assert not overflows(phone)


def test_the_page_works_behind_a_path_prefix(page, http):
    root, asked = str(http.base_url).rstrip("/"), []

    def strip(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/prefix/", "/")))

    page.goto("about:blank")
    page.route("**/*", strip)
    page.goto(f"{root}/prefix/")
    expect(analyse(page).locator(".link")).to_have_count(2)
    assert [url for url in asked if not url.startswith(f"{root}/prefix/")] == []
    assert link(page, "API docs").evaluate("(link) => link.href") == f"{root}/prefix/docs"
