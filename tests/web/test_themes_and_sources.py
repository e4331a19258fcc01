"""The tiny encoder finds texts alike as far as they share words."""

from playwright.sync_api import expect

from support.pages import (
    CONTEXT,
    PARK,
    ROAD,
    button,
    downloaded,
    downloaded_rows,
    file,
    find_themes,
    job_path,
    link,
    read_rows,
    result,
    submit,
)

SOURCES = [file("Cars cars. The park is good.", "a.txt"), file("The park is bad.", "b.txt")]


def test_themes_are_renamed_merged_separated_and_recoded(page):
    shown = find_themes(page)
    cards, counts = shown.locator("article"), shown.locator(".ranking b")
    expect(counts).to_have_text(["4", "3"])
    cards.first.get_by_text("Rename").click()
    page.keyboard.type("Parks\n")
    expect(cards.first.get_by_role("heading")).to_have_text("Parks")
    cards.last.get_by_text("Merge").click()
    button(page.get_by_role("dialog"), "Merge").click()
    expect(counts).to_have_text(["7"])
    assert {row["theme_label"] for row in downloaded_rows(page)} == {"Parks"}
    button(shown, "Separate").click()
    expect(counts).to_have_text(["4", "3"])

    read_rows(page).last.get_by_label("Add a theme").select_option(label="Parks")
    expect(counts).to_have_text(["5", "3"])
    link(shown, "Parks").click()
    expect(shown.locator(".words")).to_have_text([*PARK, ROAD[-1]])
    button(shown, "Remove the theme Parks").first.click()
    expect(counts).to_have_text(["4", "3"])
    page.keyboard.press("u")
    expect(counts).to_have_text(["5", "3"])


def test_a_themes_name_and_its_merge_change_apart(page, http):
    shown = find_themes(page)
    cards, counts = shown.locator("article"), shown.locator(".ranking b")
    http.put(f"{job_path(page)}/themes/1", json={"merge_into": 0}).raise_for_status()
    cards.last.get_by_text("Rename").click()
    page.keyboard.type("Roads\n")
    expect(cards).to_contain_text(["Includes Roads"])
    expect(counts).to_have_text(["7"])
    button(shown, "Separate").click()
    expect(cards.last.get_by_role("heading")).to_have_text("Roads")
    cards.last.get_by_text("Rename").click()
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(cards.last.get_by_role("heading")).not_to_have_text("Roads")


def test_claims_get_verdicts_with_their_passages(page):
    submit(page, "evidence", SOURCES, claims=f"{CONTEXT}\n\nKeep a road")
    shown = result(page, ".findings")
    expect(shown.locator(".badge")).to_have_text(["Disputed", "Not addressed"])
    expect(shown.locator(".passage strong")).to_have_text(["The park is good.", "The park is bad."])
    expect(shown.locator(".passage bdi")).to_have_text(["a.txt", "b.txt"])
    button(shown, "Not addressed: 1").click()
    expect(shown.locator("article h3")).to_have_text(["Keep a road"])
    assert "The park is bad." in downloaded(page, "Report")[1]


def test_a_pasted_text_contradicts_a_file(page):
    submit(page, "contradictions", SOURCES[:1], text="The park is bad.")
    shown = result(page, ".findings")
    expect(shown.locator(".passage strong")).to_have_text(["The park is good.", "The park is bad."])
    expect(shown.locator(".passage bdi")).to_have_text(["a.txt", "Pasted text.txt"])


def test_a_draft_is_marked_in_place_and_a_mark_opens_its_passage(page):
    submit(page, "evidence", SOURCES[1:], draft="😀 Why? The park is good. Keep a road")
    shown = result(page, ".draft")
    expect(shown.locator(".draft mark")).to_have_text(["The park is good.✗", "Keep a road–"])
    shown.locator(".draft mark").first.click()
    expect(shown.locator("article .passage strong")).to_have_text(["The park is bad."])
    button(shown, "Dismiss this passage").click()
    expect(shown.locator(".badge")).to_have_text(["Not addressed"])
    shown.get_by_label("Verdict", exact=True).select_option("supported")
    expect(shown.locator(".draft mark").first).to_have_text("The park is good.✓")
    report = downloaded(page, "Report")[1]
    assert ("Checked by a reviewer" in report, "The park is bad." in report) == (True, False)


def test_a_change_is_marked_and_can_be_dismissed_and_restored(page):
    old = "Cars cars. Costs costs. The park costs 40 a day."
    new = old.replace("40", "45")
    submit(page, "contradictions", [file(f"{old} Build a bus.", "old.txt")], text=new)
    shown = result(page, ".findings")
    expect(shown.locator("section", has_text="Only in old.txt").last).to_contain_text("a bus.")
    expect(shown.locator("mark")).to_have_text(["40", "45"])
    button(shown, "Dismiss").click()
    expect(shown.get_by_role("heading", name="0 findings, and 1 dismissed")).to_be_visible()
    assert downloaded_rows(page) == []
    page.reload()
    button(shown, "Restore").click()
    expect(shown.locator("mark")).to_have_text(["40", "45"])
