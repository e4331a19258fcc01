"""Teaching a result, and auditing its themes."""

import re

import pytest
from playwright.sync_api import expect

from support.pages import (
    PARK,
    ROAD,
    button,
    expect_refusals,
    find_themes,
    job_path,
    link,
    overflows,
    places,
    rows_of,
    sort,
)

TABLE = "text\n" + "".join(f"It is {word} {n}\n" for n in range(20) for word in ("good", "bad"))
COMMENTS = [f"{text} {n}" for n in range(4) for text in (*PARK, *ROAD)]


def teach(page):
    link(page, "Teach").click()
    expect(page.locator(".teach .sheet")).to_be_focused()
    return page.locator(".teach blockquote")


def press(page, text, *keys):
    """Gives the row that the keys were for, once the next is on show."""
    before = text.inner_text()
    for key in keys:
        page.keyboard.press(key)
    expect(text).not_to_have_text(before)
    return before


def labels(http, page):
    return {row["text"]: row["correction"] for row in rows_of(http, page) if row["correction"]}


def test_a_few_labels_recode_the_rest_and_can_be_withdrawn_and_undone(page, http):
    shown, text = sort(page, TABLE), teach(page)
    skipped = press(page, text, "s")
    given = [press(page, text, "f" if "bad" in text.inner_text() else "a") for _ in range(10)]
    expect(shown.locator(".lesson")).to_contain_text("Learned from 10 rows.")
    assert skipped not in given
    assert labels(http, page).keys() == set(given)
    moved = [row for row in rows_of(http, page) if row["camp"] != row["model_camp"]]
    assert {row["decided_by"] for row in moved} == {"person", "learned"}

    page.keyboard.press("u")
    expect(text).to_have_text(given[-1])
    expect(shown.locator(".lesson")).to_contain_text("Learned from 9 rows.")
    button(shown, "Withdraw what was learned").click()
    expect(shown.locator(".undo")).to_contain_text("went back to the model")
    assert {row["decided_by"] for row in rows_of(http, page)} == {"person", "model"}
    page.reload()
    expect(text).to_be_visible()
    page.keyboard.press("u")
    expect(shown.locator(".lesson")).to_contain_text("Learned from 9 rows.")


def test_enter_accepts_and_a_row_that_was_not_saved_stays(page, http, console_errors):
    shown, text = sort(page, TABLE), teach(page)
    first = text.inner_text()
    page.route("**/rows/*", lambda route: route.fulfill(status=503), times=1)
    page.keyboard.press("Enter")
    expect(shown.locator(".undo")).to_contain_text("was not saved")
    expect(text).to_have_text(first)
    button(shown, "Try again").click()
    expect(text).not_to_have_text(first)
    expect(shown.locator(".counts")).to_contain_text("You confirmed 1.")
    link(shown, "Overview").click()
    link(shown, "Teach").click()
    expect(shown.locator(".lesson")).to_contain_text("Learned from 1 row.")
    expect_refusals(console_errors, 503)


def test_it_says_what_moved_and_when_labels_have_stopped_helping(page):
    def settled(route):
        job = route.fetch().json()
        job["summary"]["learning"] = {"taught": 80, "settled": True, "curve": []}
        route.fulfill(json=job)

    shown = sort(page, TABLE)
    teach(page)
    moves = [{"from": "for", "to": "against", "count": 2}]
    reply = {"taught": 80, "changed": 2, "moves": moves, "rows": [1, 3], "settled": True}
    page.route("**/learn", lambda route: route.fulfill(json=reply))
    page.route("**/jobs/*", settled)
    button(shown, "Code the other rows again").click()
    expect(shown.locator(".lesson")).to_contain_text("More labels have stopped helping.")
    expect(shown.locator(".moves li")).to_have_text(["2 rows from for to against"])
    shown.get_by_text("Some of the rows that moved").click()
    expect(shown.locator(".learning blockquote")).to_have_text(["It is bad 0", "It is bad 1"])


def test_keys_switch_a_rows_themes_off_and_on(page, http):
    find_themes(page, COMMENTS)
    text = teach(page)
    names = {t["name"]: t["id"] for t in http.get(job_path(page)).json()["summary"]["themes"]}
    own = {row["text"]: row["model_themes"] for row in rows_of(http, page)}
    accepted, cleared = press(page, text, "Enter"), press(page, text, "1", "Enter")
    name, other = next(pair for pair in names.items() if pair[1] not in own[text.inner_text()])
    page.keyboard.type(f"/{name}\n")
    added = press(page, text, "Enter")
    given = {words: correction["themes"] for words, correction in labels(http, page).items()}
    assert given == {
        accepted: own[accepted],
        cleared: own[cleared][1:],
        added: [*own[added], other],
    }


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_no_button_moves_while_a_row_is_labelled(open_page, http, device):
    page = open_page(http, device)
    find_themes(page, COMMENTS)
    text, sheet = teach(page), page.locator(".sheet")
    expect(sheet.locator(".own")).to_be_in_viewport(ratio=1)
    sheet.evaluate("(sheet) => sheet.scrollIntoView()")
    fixed = sheet.locator(":is(.actions, .all) button")
    before = places(fixed)
    for chip in sheet.locator(".all button").all():
        chip.click()
        assert places(fixed) == before
    for _ in range(5):
        press(page, text, "Enter")
    expect(page.locator(".lesson")).to_contain_text("Learned from 5 rows.")
    assert places(fixed) == before
    assert not overflows(page)


def test_an_audit_of_themes_is_blind_and_gives_each_an_interval(page, http):
    shown = find_themes(page, COMMENTS)
    link(shown, "Audit").click()
    shown.get_by_label("Rows to label").fill("10")
    button(shown, "Start the audit").click()
    for place in range(10):
        expect(shown.locator(".audit .toolbar")).to_have_text(f"{place + 1} of 10")
        expect(shown.locator(".own button, .all [aria-pressed=true], .ranking")).to_have_count(0)
        page.keyboard.type(
            "/park\n\n" if "park" in shown.locator("blockquote").inner_text() else "\n"
        )
    expect(shown.locator(".audited")).to_contain_text("Audited on 10 rows")
    summary = http.get(job_path(page)).json()["summary"]
    expect(shown.locator(".audited")).to_contain_text(
        f"agreed with you on {summary['agreement']:.0%}"
    )
    link(shown, "Overview").click()
    first = shown.locator("article").first
    expect(first).to_contain_text("Audited:")
    low, high = map(int, re.search(r"\((\d+)\D(\d+)%\)", first.inner_text()).groups())
    estimate = summary["themes"][0]["estimate"]
    assert low <= 100 * estimate["low"] < 100 * estimate["high"] <= high
