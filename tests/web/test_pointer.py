"""No control moves or changes its meaning under the pointer."""

import pytest
from playwright.sync_api import expect

from support.pages import (
    button,
    expect_counts,
    find_themes,
    job_path,
    link,
    places,
    read_rows,
    rows_of,
    sort,
    start_audit,
)


def press_twice(page, control, *, between):
    """A double click or tap on one spot, whose first half has had its effect before the second."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    spot = {"x": box["x"] + box["width"] / 4, "y": box["y"] + box["height"] / 2}
    browser, start = page.context.new_cdp_session(page), page.evaluate("Date.now()") / 1000
    for count in (1, 2):
        moment = {"timestamp": start + count / 4}
        if page.evaluate("navigator.maxTouchPoints"):
            for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, **moment}
                browser.send("Input.dispatchTouchEvent", event)
        else:
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "button": "left", "clickCount": count, **spot, **moment}
                browser.send("Input.dispatchMouseEvent", event)
        between()


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_a_rows_buttons_stay_where_they_are_whatever_is_pressed(open_page, http, device):
    page = open_page(http, device)
    shown, row = sort(page), read_rows(page).nth(1)
    row.evaluate("(row) => row.scrollIntoView({block: 'center'})")
    before = places(row.get_by_role("button"))
    steps = {"For": "You corrected 1.", "Leave out": "You left out 1.", "Reset": "checked no row"}
    for name, outcome in steps.items():
        button(row, name).click()
        expect(shown.locator(".counts")).to_contain_text(outcome)
        after = places(row.get_by_role("button"))
        assert after == [pytest.approx(place, abs=1) for place in before]


def test_a_double_tap_on_against_saves_against_once(phone, http):
    sort(phone)
    rows = read_rows(phone)
    against = button(rows.first, "Against")
    against.scroll_into_view_if_needed()
    before = against.bounding_box()
    press_twice(phone, against, between=lambda: expect_counts(phone, 1, 2, 2))
    assert against.bounding_box() == pytest.approx(before, abs=1)
    rows.last.press("x")  # Saves are made in turn, so this one comes after any second.
    expect(rows.last).to_contain_text("Left out")
    row = rows_of(http, phone)[0]
    assert (row["camp"], row["revision"]) == ("against", 1)


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_a_double_press_in_an_audit_labels_one_row(open_page, http, device):
    page = open_page(http, device)
    sort(page)
    card = start_audit(page, 3)
    press_twice(page, button(card, "For"), between=lambda: expect(card).to_contain_text("2 of 3"))
    button(card, "Against").focus()
    for _ in range(2):  # A held key repeats.
        page.keyboard.down("Enter")
        expect(card).to_contain_text("3 of 3")
    page.keyboard.up("Enter")
    link(page, "Overview").click()
    expect(page.locator(".thirds")).to_be_visible()
    assert len(http.post(f"{job_path(page)}/audit", json={"count": 3}).json()["labels"]) == 2


def test_a_double_click_keeps_a_result(page, http):
    shown = sort(page)
    before = places(shown.locator(".heading button"))
    keep = button(shown, "Keep")
    press_twice(page, keep, between=lambda: expect(shown).to_contain_text("Kept until you delete"))
    assert http.get(job_path(page)).json()["keep"]
    assert places(shown.locator(".heading button")) == before


def test_arrow_keys_add_no_theme_and_a_double_click_removes_one(page, http):
    counts, row = find_themes(page).locator(".ranking b"), read_rows(page).last
    adder = row.get_by_label("Add a theme")
    for key in ("ArrowDown", "ArrowUp", "ArrowDown"):
        adder.press(key)
    expect(button(row, "Add")).to_be_visible()
    assert rows_of(http, page)[-1]["correction"] is None
    adder.press("Enter")
    expect(counts).to_have_text(["5", "3"])
    chips = row.locator("[data-theme]")
    before = places(chips)
    press_twice(page, chips.first, between=lambda: expect(counts).to_have_text(["5", "2"]))
    assert places(chips) == before
    button(row, "Pin").click()
    expect(button(row, "Pin")).to_have_attribute("aria-pressed", "true")
    assert len(rows_of(http, page)[-1]["themes"]) == 1
