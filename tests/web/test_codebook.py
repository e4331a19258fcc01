"""The tiny encoder finds texts alike as far as they share words."""

import json

from playwright.sync_api import expect

from support.pages import (
    PARK,
    ROAD,
    button,
    choose,
    downloaded,
    downloaded_rows,
    file,
    find_themes,
    link,
    overflows,
    panel,
    read_rows,
    result,
    rows_of,
    submit,
)

MARKUP = "<b id=made>Parks</b>"


def act(card, action, **fields):
    """Opens one of a theme's dialogs, fills it in and accepts it."""
    card.get_by_role("button", name=f"{action}:").click()
    dialog = card.page.get_by_role("dialog")
    for label, value in fields.items():
        field = dialog.get_by_label(label.replace("_", " "))
        if isinstance(value, int):
            field.select_option(index=value)
        else:
            field.fill(value)
    dialog.locator(".primary").click()
    expect(card.page.locator(".undo .status")).to_contain_text("“")


def test_undo_takes_back_each_kind_of_step_in_turn(page, http):
    shown = find_themes(page)
    cards, counts = shown.locator("article"), shown.locator(".ranking b")
    found = cards.locator("h3").all_inner_texts()
    button(read_rows(page).first, "Leave out").click()
    link(shown, "Overview").click()
    act(cards.first, "Rename", Name="Parks")
    act(cards.last, "Nest", Part_of=1)
    expect(counts).to_have_text(["6"])
    expect(shown.locator(".nested h3")).to_have_text(found[1:])
    act(cards.last, "Remove")
    expect(cards).to_have_count(1)
    page.reload()
    expect(counts).to_have_text(["3"])
    for outcome in (["6"], ["3", "3"]):
        page.keyboard.press("u")
        expect(counts).to_have_text(outcome)
    page.keyboard.press("u")
    expect(cards.locator("h3")).to_have_text(found)
    assert rows_of(http, page)[0]["status"] == "excluded"
    page.keyboard.press("u")
    expect(counts).to_have_text(["4", "3"])
    expect(button(shown, "Undo")).to_have_attribute("aria-disabled", "true")


def test_a_theme_that_lumps_two_subjects_is_split(page):
    shown = find_themes(page)
    cards = shown.locator("article")
    act(cards.last, "Merge")
    expect(cards).to_have_count(1)
    act(cards.first, "Split", How_many="2")
    expect(shown.locator(".nested")).to_contain_text(["4 statements", "3 statements"])
    expect(shown.locator(".counts h4").first).to_have_text("1 theme and 2 sub-themes")
    page.keyboard.press("u")
    expect(cards).to_have_count(1)


def test_a_theme_is_added_from_a_search_and_gains_rows_that_resemble_it(phone, http):
    shown = find_themes(phone)
    read_rows(phone)
    shown.get_by_label("Search").fill("we ")
    button(shown, "New theme from these rows").tap()
    dialog = phone.get_by_role("dialog")
    dialog.get_by_label("Name").fill(MARKUP)
    dialog.get_by_label(PARK[3]).uncheck()
    expect(dialog).to_contain_text("2 rows ticked.")
    button(dialog, "Add the theme").tap()
    expect(shown.locator(".resembling h3")).to_contain_text(MARKUP)
    offered = shown.locator(".statements > li").first
    expect(offered).to_be_visible()
    expect(shown.locator(".resembling h3")).to_be_in_viewport()
    button(offered, "Belongs").tap()
    expect(button(offered, "Belongs")).to_have_attribute("aria-pressed", "true")
    members = {row["text"] for row in rows_of(http, phone) if len(row["themes"]) == 2}
    assert members == {PARK[2], ROAD[2], offered.locator(".words").inner_text()}
    expect(phone.locator("#made")).to_have_count(0)
    assert not overflows(phone)


def test_rows_without_a_theme_are_one_click_away_and_a_few_make_a_theme(page, console_errors):
    shown = find_themes(page)
    act(shown.locator("article").last, "Remove")
    link(shown.locator(".view"), "3 statements without a theme").click()
    expect(shown.locator(".words")).to_have_text(ROAD)
    button(shown, "New theme from these rows").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("Roads")
    for text in ROAD[1:]:
        dialog.get_by_label(text).check()
    page.route("**/themes?*", lambda route: route.abort(), times=1)
    button(dialog, "Add the theme").click()
    expect(dialog.get_by_role("alert")).to_contain_text("It was not added.")
    button(dialog, "Add the theme").click()
    expect(shown.locator(".undo")).to_contain_text("“Roads” was added, with 2 rows.")
    expect(shown.locator(".words").first).to_have_text(ROAD[0])
    page.keyboard.press("u")
    expect(shown.locator(".ranking b")).to_have_text(["4"])
    assert "ERR_FAILED" in console_errors.pop()


def test_a_codebook_codes_another_table_directly_or_from_its_file(page):
    shown = find_themes(page)
    act(shown.locator("article").first, "Rename", Name="Parks")
    expect(shown.locator("h3").first).to_have_text("Parks")
    name, saved = downloaded(page, "Save the codebook")
    assert (name, json.loads(saved)[0]["label"]) == ("comments.codebook.json", "Parks")
    names, table = shown.locator("h3").all_inner_texts(), file("\n".join(["text", *ROAD, *PARK]))

    button(shown, "Use it on another table").click()
    form = page.locator("#themes-panel")
    expect(form.locator(".codebook")).to_contain_text("the 2 themes of comments.csv")
    choose(form, table)
    form.locator(".primary").click()
    expect(result(page, ".findings").locator("h3")).to_have_text(names)

    button(panel(page, "themes"), "Do not use them").click()
    form.get_by_text("Choose the themes yourself").click()
    form.get_by_label("saved codebook").set_input_files(file('{"label": 1}', "other.json"))
    expect(form).to_contain_text("It is no codebook.")
    form.get_by_label("saved codebook").set_input_files(file(saved, name))
    submit(page, "themes")
    expect(result(page, ".findings").locator("h3")).to_have_text(names)


def test_a_theme_has_one_name_on_the_screen_in_the_table_and_in_the_report(page):
    shown = find_themes(page)
    names = shown.locator("article h3").all_inner_texts()
    expect(shown.locator(".ranking a")).to_have_text(names)
    assert {row["theme_name"] for row in downloaded_rows(page)} == set(names)
    assert all(name in downloaded(page, "Report")[1] for name in names)


def test_groups_are_charted_in_order_and_a_difference_opens_its_rows(phone):
    rows = [f"Ward 10,{text}" for text in PARK * 5] + [f"Ward 2,{text}" for text in ROAD * 5]
    submit(phone, "themes", file("\n".join(["ward,text", *rows])))
    shown = result(phone, ".findings")
    link(shown, "Groups").tap()
    shown.get_by_label("Compare groups by").select_option("ward")
    chart = shown.get_by_role("table", name="Themes by group")
    expect(chart.locator("thead a")).to_have_text(["Ward 2", "Ward 10"])
    expect(chart.locator("td")).to_contain_text(["0%", "100% ▲", "100% ▲", "0%"])
    assert not overflows(phone)
    difference = shown.locator(
        ".differences li", has_text="more often than the others: 100% against 0%"
    )
    link(difference, "Ward 2").tap()
    expect(shown.locator(".words")).to_have_text(ROAD * 5)
