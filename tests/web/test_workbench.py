"""Reading, correcting and auditing the camps."""

import io
import re
from collections import Counter

import openpyxl
import pytest
from playwright.sync_api import expect

from support.pages import (
    CONTEXT,
    button,
    download,
    downloaded,
    downloaded_rows,
    examples,
    expect_counts,
    expect_refusals,
    job_path,
    link,
    overflows,
    read_rows,
    rows_of,
    sort,
    start_audit,
)

TEXTS = [f"{text} {n}" for n in range(40) for text in ("It is good", "It is bad", "Cars keep a")]
LONG_TABLE = "ward,text\n" + "".join(f"{'NS'[n % 2]},{text}\n" for n, text in enumerate(TEXTS))


def charted(page):
    """What each of the chart's colours adds up to."""
    totals = Counter()
    for title in page.locator(".chart rect title").all_text_contents():
        count, camp = title.split()
        totals[camp] += int(count)
    return [totals[camp] for camp in ("for", "against", "neutral")]


def expect_rows(page, indexes):
    expect(page.locator(".statements .words")).to_have_text([TEXTS[each] for each in indexes])


def test_one_key_corrects_a_row_and_everything_follows(page, http):
    before, shown = examples(http, "doge"), sort(page)
    expect(shown.locator(".camp.for")).to_contain_text("It is goodStands for 2 statements")
    assert charted(page) == [2, 1, 2]
    read_rows(page).first.focus()
    page.keyboard.type("ax")
    expect_counts(page, 1, 1, 2)
    expect(shown.locator(".counts")).to_contain_text("You corrected 1, left out 1.")
    assert charted(page) == [1, 1, 2]
    table = [(row["camp"], row["model_camp"]) for row in downloaded_rows(page)]
    assert table[:3] == [("against", "for"), ("", "against"), ("for", "for")]
    book = openpyxl.load_workbook(io.BytesIO(download(page, "Excel").path().read_bytes()))
    assert book.active["C2"].value == "against"
    name, report = downloaded(page, "Report")
    assert (name, "not audited" in report) == ("comments.camps.html", True)
    assert "It is bad" not in report

    page.keyboard.press("u")
    expect_counts(page, 1, 2, 2)
    page.reload()
    expect(shown.locator(".statements .state")).to_have_text(["✎ Corrected"])
    link(shown, "Overview").click()
    expect(shown.locator(".camp.against blockquote")).to_have_text(["It is bad", "It is good"])
    assert examples(http, "doge") == before


def test_a_failed_save_is_shown_and_loses_nothing(page, console_errors):
    shown = sort(page)
    row = read_rows(page).first
    button(row, "Against").click()
    expect_counts(page, 1, 2, 2)
    page.route("**/rows/0?*", lambda route: route.fulfill(status=503), times=1)
    button(row, "Neutral").click()
    expect(shown.locator(".undo")).to_contain_text("Row 1 was not saved.")
    expect(row).to_contain_class("unsaved")
    expect(button(row, "Against")).to_have_attribute("aria-pressed", "true")
    assert downloaded_rows(page)[0]["camp"] == "against"
    button(row, "Neutral").click()
    expect_counts(page, 1, 1, 3)
    button(shown, "Undo").click()
    expect_counts(page, 1, 2, 2)
    expect_refusals(console_errors, 503)


def test_rows_come_by_the_page_and_are_filtered_searched_and_sorted(page, http):
    shown, job = sort(page, LONG_TABLE), job_path(page)

    def found(query):
        return [row["index"] for row in http.get(f"{job}/rows?limit=50&{query}").json()["items"]]

    shown.get_by_label("Compare groups by").select_option("ward")
    link(shown, "S").click()
    expect_rows(page, range(1, 100, 2))
    button(shown, "Show more").click()
    expect_rows(page, range(1, 120, 2))
    shown.get_by_label("Search").fill("BAD 1")
    shown.locator("[name=order]").select_option("doubt")
    expect_rows(page, found("group=S&q=bad 1&order=doubt"))
    shown.locator("[name=camp]").select_option("for")
    expect_rows(page, wanted := found("group=S&q=bad 1&order=doubt&camp=for"))
    page.reload()
    expect(shown.get_by_label("Search")).to_have_value("BAD 1")
    expect_rows(page, wanted)

    link(shown, "Overview").click()
    shown.locator(".camp.for figcaption a").first.click()
    quote = http.get(job).json()["summary"]["camps"]["for"]["representatives"][0]
    expect_rows(page, found(f"representative={quote['index']}"))


def test_an_audit_is_blind_survives_a_reload_and_narrows(page, http):
    shown, job = sort(page, LONG_TABLE), job_path(page)
    card = shown.locator(".audit")

    def label(start, end):
        for place in range(start, end):
            expect(card.locator(".toolbar")).to_contain_text(f"{place + 1} of")
            assert "odel" not in card.inner_text()
            page.keyboard.press("f" if "good" in card.locator("blockquote").inner_text() else "a")

    def width(count):
        expect(shown.locator(".audited")).to_contain_text(f"Audited on {count} rows")
        each = http.get(job).json()["summary"]["estimates"]["for"]
        ends = shown.locator(".audited .for td").nth(1).inner_text().removesuffix("%").split("–")
        assert int(ends[0]) <= 100 * each["low"] < 100 * each["high"] <= int(ends[1])
        return each["high"] - each["low"]

    link(shown, "Label a random sample").click()
    card.get_by_label("Rows to label").fill("10")
    button(card, "Start the audit").click()
    label(0, 4)
    expect(card).to_contain_text("5 of 10")
    page.keyboard.press("u")
    expect(shown.locator(".undo:visible")).to_contain_text("has no label")
    page.reload()
    label(3, 10)
    early = width(10)
    card.get_by_label("More rows to label").fill("15")
    button(card, "Extend the audit").click()
    label(10, 25)
    assert width(25) < early
    assert "audited on 25 rows" in downloaded(page, "Report")[1]


def test_nothing_in_an_audit_depends_on_the_models_answer(page, http):
    shown = sort(page)
    read_rows(page).first.focus()
    page.keyboard.type("aaaaa")  # With the model's answers on show, so these are no audit labels.
    expect_counts(page, 0, 5, 0)
    card = start_audit(page, 4)
    for place in (2, 3, 4):
        page.keyboard.press("n")
        expect(card).to_contain_text(f"{place} of 4")
        expect(shown.locator(".undo:visible .status")).to_have_text(re.compile(r"\d is neutral.$"))
        expect(shown.locator(".counts")).to_have_text(re.compile(r"^The counts are hidden\D*$"))
        expect(shown.locator(".chart svg")).to_have_count(0)
    page.keyboard.press("n")
    expect_counts(page, 0, 1, 4)
    expect(shown.locator(".audited")).to_contain_text("Every row was checked")


def test_a_half_rounds_up_on_the_screen_as_in_the_report(page):
    shown = sort(page, "text\n" + "It is good\n" * 57 + "It is bad\n" * 143)
    expect(shown.locator("[aria-label=Camps] tr")).to_contain_text(["29%", "72%", "0%"])
    assert "29%" in downloaded(page, "Report")[1]


def test_a_neutrals_reason_can_be_corrected_each_way(page, http):
    sort(page)
    row = read_rows(page).last
    reasons = {"Off topic": "off_topic", "Neutral": "no_side", "No answer": "no_answer"}
    for name in (*reasons, "Neutral"):
        button(row, name).click()
        expect(row.locator("[aria-pressed=true]")).to_have_text([name])
        assert rows_of(http, page)[-1]["reason"] == reasons[name]


def test_a_pin_or_a_bar_stays_whatever_becomes_of_the_rows_label(page, http):
    shown = sort(page, "text\nIt is good\nThe park is good\nIt is bad\n")
    expect(shown.locator(".heading")).to_contain_text("Expires")
    button(shown.locator(".camp.against"), "Bar").click()
    expect(shown.locator(".heading")).to_contain_text("Kept until you delete it")
    expect_counts(page, 2, 1, 0)

    rows = read_rows(page)
    for name, counts in (("For", (3, 0, 0)), ("Leave out", (2, 0, 0)), ("Reset", (2, 1, 0))):
        button(rows.last, name).click()
        expect_counts(page, *counts)
        expect(button(rows.last, "Bar")).to_have_attribute("aria-pressed", "true")
    button(rows.nth(1), "Pin").click()
    expect(shown.locator(".undo")).to_contain_text("Row 2 is pinned")
    button(rows.nth(1), "Pin").click()
    expect(shown.locator(".undo")).to_contain_text("Row 2 may be quoted")
    assert [row["correction"] for row in rows_of(http, page)] == [None, None, {"quote": False}]
    card = start_audit(page, 3)
    for step in ("2 of 3", "3 of 3", "You have audited"):
        page.keyboard.press("f")
        expect(card).to_contain_text(step)
    assert rows_of(http, page)[2]["correction"] == {"camp": "for", "quote": False}


def test_a_row_says_which_layer_decided_it(page):
    def learned(route):
        found = route.fetch().json()
        found["items"][0]["decided_by"] = "learned"
        route.fulfill(json=found)

    sort(page)
    page.route("**/rows?*", learned)
    expect(read_rows(page).first).to_contain_text("Learned from your labels")


def test_a_quotation_is_corrected_by_touch_and_teaches_only_when_asked(phone, http):
    context = f"{CONTEXT} by touch"
    shown = sort(phone, context=context)
    expect(shown.locator(".teaching")).to_contain_text("An admin can read it")
    shown.get_by_label("Teach the model").tap()
    camp = shown.locator(".camp.against")
    camp.get_by_text("Correct its camp").tap()
    button(camp, "Neutral").tap()
    expect(camp).to_contain_text("No statement is in this camp.")
    assert examples(http, "doge")[0] == {"context": context, "text": "It is bad", "camp": "neutral"}
    button(shown, "Undo").tap()
    expect(camp).to_contain_text("It is bad")
    assert context not in [each["context"] for each in examples(http, "doge")]
    read_rows(phone)
    assert not overflows(phone)


def test_back_returns_to_the_same_row_of_a_long_list(page):
    shown, rows = sort(page, LONG_TABLE), read_rows(page)
    button(shown, "Show more").click()
    rows.nth(80).evaluate("(row) => row.scrollIntoView({block: 'center'})")
    place = rows.nth(80).bounding_box()
    for leave in (link(shown, "Label a random sample"), link(page, "Results")):
        leave.dispatch_event("click")
        expect(rows).to_have_count(0)
        page.go_back()
        expect(rows.nth(80)).to_be_in_viewport()
        assert rows.nth(80).bounding_box() == pytest.approx(place, abs=1)
