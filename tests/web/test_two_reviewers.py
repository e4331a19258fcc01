"""Someone else changes a row that the page is showing."""

from playwright.sync_api import expect

from support.pages import (
    analyse,
    button,
    correct_link,
    expect_counts,
    expect_refusals,
    find_themes,
    job_path,
    read_rows,
    rows_of,
    sort,
    start_audit,
)


def other_saves(http, page, index, **correction):
    http.put(f"{job_path(page)}/rows/{index}", json=correction).raise_for_status()


def test_of_two_camps_the_first_stands_until_the_second_is_insisted_on(page, http, console_errors):
    shown, row = sort(page), read_rows(page).first
    other_saves(http, page, 0, camp="neutral", quote=False)
    button(row, "Against").click()
    expect(shown.locator(".undo")).to_contain_text("Row 1 was not saved. It was changed meanwhile")
    expect(button(row, "Neutral")).to_have_attribute("aria-pressed", "true")
    expect_counts(page, 1, 1, 3)
    button(shown, "Save mine instead").click()
    expect_counts(page, 1, 2, 2)
    assert rows_of(http, page)[0]["correction"] == {"camp": "against", "quote": False}

    other_saves(http, page, 0, camp="for")
    button(shown, "Undo").click()
    expect(shown.locator(".undo")).to_contain_text("It was not undone.")
    assert rows_of(http, page)[0]["correction"] == {"camp": "for"}
    expect_refusals(console_errors, 409)


def test_a_quotation_that_has_been_moved_is_not_moved_again_unasked(page, http):
    camp = sort(page).locator(".camp.against")
    other_saves(http, page, 1, camp="neutral")
    camp.get_by_text("Correct its camp").click()
    button(camp, "For").click()
    expect(button(page, "Save mine instead")).to_be_visible()
    assert rows_of(http, page)[1]["camp"] == "neutral"


def test_two_peoples_links_and_thesis_add_up(page, http, console_errors):
    shown = analyse(page)
    other_saves(http, page, 0, relations=[{"source": 2, "target": 0, "type": "none"}])
    correct_link(page, "Change the link from 1 to 0", "attack")
    expect(shown.locator(".link strong")).to_have_text(["× attacks 0"])
    expect(shown.locator(".files li")).to_contain_text(["2 has no link to 0", "1 attacks 0"])
    other_saves(http, page, 0, **rows_of(http, page)[0]["correction"], theses=[2])
    correct_link(page, "Change the link from 1 to 0", "support")
    expect(shown.locator(".files li")).to_contain_text(["thesis is 2", "no link", "1 supports 0"])
    expect_refusals(console_errors, 409)


def test_two_peoples_themes_add_up(page, http, console_errors):
    shown, row = find_themes(page), read_rows(page).last
    other_saves(http, page, 6, themes=[])
    row.get_by_label("Add a theme").select_option(index=1)
    expect(shown.locator(".ranking b")).to_have_text(["5", "2"])
    expect_refusals(console_errors, 409)


def test_a_row_that_another_auditor_has_labelled_is_passed_over(page, http, console_errors):
    sort(page)
    card, job = start_audit(page, 3), job_path(page)
    first = http.post(f"{job}/audit", json={"count": 3}).json()["items"][0]["index"]
    http.put(f"{job}/rows/{first}?blind=true", json={"camp": "neutral"}).raise_for_status()
    button(card, "For").click()
    expect(card).to_contain_text("2 of 3")
    expect(button(page, "Save mine instead")).to_be_visible()
    assert rows_of(http, page)[first]["camp"] == "neutral"
    expect_refusals(console_errors, 409)
