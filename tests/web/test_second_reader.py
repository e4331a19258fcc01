"""The second reader in the page, with a stand-in for the LLM."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from support import jobs, servers
from support.llm import Raw, agreeable, stand_in
from support.pages import (
    CONTEXT,
    button,
    choose,
    expect_counts,
    file,
    find_themes,
    job_path,
    link,
    overflows,
    panel,
    places,
    read_rows,
    result,
    rows_of,
    sort,
    start_audit,
    submit,
)

SUBJECTS, ENDS = ("It", "it", "The park", "the park"), ("", ".", " .")
TABLE = "text\n" + "".join(f"{subject} is good{end}\n" for subject in SUBJECTS for end in ENDS)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def _servers(tiny_models, tmp_path_factory):
    settings = {"checkpoints": tiny_models, "home": tmp_path_factory.mktemp("reader")}
    with stand_in() as llm, servers.api_server(**settings, **llm.settings) as http:
        yield llm, http


@pytest.fixture
def llm(_servers):
    llm = _servers[0]
    llm.answer, llm.asked = agreeable, []
    llm.released.clear()
    yield llm
    llm.released.set()


@pytest.fixture
def served(_servers):
    return _servers[1]


def ask(page, opener, sent):
    button(page, opener).click()
    expect(page.get_by_role("dialog")).to_contain_text(sent)
    button(page, "Send them").click()


def expect_moved(page, http, answered):
    """The stand-in's rows are against, and so are any that were learned from them."""
    jobs.ended(http, job_path(page))
    moved = Counter(row["decided_by"] for row in rows_of(http, page) if row["camp"] == "against")
    assert moved["second_reader"] == answered == moved.total() - moved["learned"]
    expect_counts(page, 12 - moved.total(), moved.total(), 0)
    return moved.total()


def test_it_is_not_offered_where_none_is_set(page):
    assert "second reader" not in sort(page).inner_text().lower()
    expect(panel(page, "table").get_by_label("second reader")).to_be_hidden()


def test_a_form_says_what_would_go_where_and_the_result_serves_meanwhile(open_page, served, llm):
    page, llm.answer = open_page(served), llm.hang
    form = panel(page, "table")
    choose(form, file("text\nIt is bad\n", "other.csv"))
    form.get_by_label("second reader").check()
    choose(form, file(TABLE))
    expect(form).to_contain_text(f"This sends up to 4 rows to {llm.host}, for the model stand-in.")
    expect(form.get_by_label("second reader")).not_to_be_checked()
    form.get_by_label("second reader").check()
    submit(page, "table", context=CONTEXT)
    shown = result(page, ".reading:has-text('0 of 4')")
    expect_counts(page, 12, 0, 0)
    controls = shown.locator(".heading button, .workbench :is(a, button):not(details *)")
    before = places(controls)
    llm.released.set()
    expect(shown.locator(".reading")).to_contain_text("has answered 4 rows")
    assert places(controls) == before
    button(shown, "Show its answers").click()
    expect_moved(page, served, 4)
    expect(read_rows(page).filter(has_text="Decided by the second reader")).to_have_count(4)
    assert len(llm.asked) == 4


def test_it_fails_is_asked_again_is_audited_and_is_withdrawn(open_page, served, llm):
    page, llm.answer = open_page(served), lambda _: Raw(401)
    shown = sort(page, TABLE)
    link(shown, "Second reader").click()
    button(shown, "Ask…").click()
    page.get_by_label("Share of the rows").fill("50")
    expect(page.get_by_role("dialog")).to_contain_text(f"This sends 6 rows to {llm.host}")
    assert llm.asked == []
    button(page, "Send them").click()
    expect(shown.locator(".reader .notice")).to_contain_text("It gave no answer to 6 texts")
    llm.answer = agreeable
    ask(page, "Ask again…", "This sends 6 rows")
    expect(shown.locator(".reader")).to_contain_text("its answer stands for 6 rows")
    moved = expect_moved(page, served, 6)

    card = start_audit(page, 12)
    for step in (*(f"{place} of 12" for place in range(2, 13)), "You have audited"):
        page.keyboard.press("f")
        expect(card).to_contain_text(step)
    link(shown, "Second reader").click()
    expect(shown.locator(".reader")).to_contain_text(
        f"{1 - moved / 12:.0%} with it, and on 100% without. It did harm"
    )
    button(shown, "Withdraw").click()
    button(page.get_by_role("dialog"), "Withdraw").click()
    expect(shown.locator(".reader")).to_contain_text("its answer stands for 0 rows")


def test_its_names_are_marked_and_stay_text_and_it_can_be_stopped(open_page, served, llm):
    def answer(asked):
        return (
            {"name": MARKUP, "description": MARKUP} if "name" in asked.fields else llm.hang(asked)
        )

    phone, llm.answer = open_page(served, "phone"), answer
    shown = find_themes(phone)
    link(shown, "Second reader").tap()
    ask(phone, "Ask…", "a few quotations of 2 themes")
    expect(shown.locator(".reading")).to_contain_text("2 of")
    button(shown, "Stop").tap()
    expect(shown.locator(".reader")).to_contain_text("It named 2 themes.")
    link(shown, "Overview").tap()
    expect(shown.locator("article h3 .by-llm")).to_have_count(2)
    expect(shown.locator("article").first).to_contain_text(f"Written by an LLM: {MARKUP}")
    expect(shown.locator("img")).to_have_count(0)
    assert not overflows(phone)
