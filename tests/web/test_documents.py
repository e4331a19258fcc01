import json
import re
import time

import pytest
from playwright.sync_api import expect

from antilogy.formats.graphs import FORMATS
from support.pages import (
    DOCUMENT,
    analyse,
    button,
    correct_link,
    downloaded,
    downloaded_rows,
    examples,
    expect_refusals,
    file,
    job_path,
    link,
    result,
    rows_of,
    submit,
)
from support.servers import wait_until

LONG_DOCUMENT = "\n\n".join(f"The park {n} is a good park for the cars we keep." for n in range(40))
THESIS = 30
# Each of the first 28 answers the thesis or, in a chain, the one before. The rest have no link.
LINKS = [(n, n - 1 if n % 7 else THESIS, "support" if n != 9 else "attack") for n in range(28)]


@pytest.fixture
def long_map():
    """The tiny model knows no long argument, so a job's row gets this graph on its way."""

    def with_graph(route):
        found = route.fetch().json()
        row = found["items"][0] if "items" in found else found
        relations = [{"source": s, "target": t, "type": k, "probability": 0.9} for s, t, k in LINKS]
        for each in row["propositions"]:
            each["role"] = "premise" if each["id"] < len(LINKS) else "none"
        row["propositions"][THESIS]["role"] = "claim"
        row |= {"relations": relations, "theses": [THESIS]}
        route.fulfill(json=found)

    def opened(page):
        page.route("**/jobs/*/rows**", with_graph)
        return analyse(page, LONG_DOCUMENT)

    return opened


def test_text_and_map_are_linked_on_hover_and_focus(page):
    shown = analyse(page)
    expect(shown.locator(".link strong")).to_have_text(["+ supports 0", "× attacks 0"])
    shown.locator("mark[data-id='2']").hover()
    expect(shown.locator(".node.lit")).to_contain_text("but it costs")
    page.mouse.move(0, 0)
    expect(shown.locator(".lit")).to_have_count(0)
    shown.locator(".node").first.focus()
    page.keyboard.press("ArrowDown")
    expect(shown.locator("mark.lit")).to_contain_text("because it is good")


def test_highlights_count_code_points_in_the_text_as_sent(page, http):
    text = "We should build 🌳🌳 the park.\r\n\r\nIt is 𝕘ood. But it costs."
    sent = text.replace("\r\n", "\n")
    found = http.post("/argument-structure", json={"text": sent}).json()["propositions"]
    marks = analyse(page, text).locator(".text mark").all_text_contents()
    assert marks == [f"{each['id']}{each['text']}" for each in found]
    assert downloaded(page, "brat .txt") == ("argument.txt", sent)


def test_the_threshold_is_the_models_own_until_it_is_moved(page, http):
    usual = http.post("/argument-structure", json={"text": DOCUMENT}).json()["threshold"]
    shown = analyse(page)
    slider = shown.get_by_label("Threshold")
    assert float(slider.input_value()) == pytest.approx(usual)
    expect(shown).to_contain_text(f"The model’s default, {round(100 * usual, 1):g}%")
    slider.press("End")
    expect(shown.locator(".map")).to_contain_text("No links were found")
    assert json.loads(downloaded(page, "JSON")[1])["relations"] == []
    button(shown, "Use the default").click()
    expect(shown.locator(".link")).to_have_count(2)


def test_every_graph_format_can_be_downloaded(page, http):
    labels = analyse(page).get_by_label("Download this map").locator("button").all_inner_texts()
    files = dict(downloaded(page, label) for label in labels)
    assert files.pop("argument.txt") == DOCUMENT
    job = http.get(job_path(page)).json()
    for name, each in FORMATS.items():
        direct = http.post(f"/argument-structure?format={name}", json={"text": DOCUMENT})
        saved = files[f"argument{each.suffix}"]
        if name == "json":  # A job's model has no precision.
            assert json.loads(saved) == direct.json() | {"model": job["model"]}
        else:
            assert saved == direct.text


def test_corrections_add_up_survive_a_reload_are_downloaded_and_undone(page, http):
    before, shown = examples(http, "ecase"), analyse(page)
    drawn = shown.locator(".link strong")
    correct_link(page, "Change the link from 2 to 0", "none")
    expect(drawn).to_have_text(["+ supports 0"])
    correct_link(page, "Add a link", "attack", source=2, target=1)
    expect(drawn).to_have_text(["+ supports 0", "× attacks 1"])
    page.reload()
    expect(drawn).to_have_text(["+ supports 0", "× attacks 1"])
    relations = json.loads(downloaded(page, "JSON")[1])["relations"]
    assert sorted((each["source"], each["target"]) for each in relations) == [(1, 0), (2, 1)]
    assert "2 attacks 1" in downloaded(page, "Report")[1]
    button(shown, "Undo: 2 has no link to 0").click()
    expect(drawn).to_have_text(["+ supports 0", "× attacks 1", "× attacks 0"])
    assert examples(http, "ecase") == before

    page.get_by_label("Teach the model").check()
    expect(shown.locator(".undo")).to_contain_text("now teach the model")
    taught, *others = examples(http, "ecase")
    assert (taught["text"], len(taught["relations"]), others) == (DOCUMENT, 1, before)


def test_a_thesis_is_chosen_saved_downloaded_taught_and_undone(page, http):
    shown = analyse(page)
    thesis = shown.locator(".node.thesis")
    button(shown.locator(".node[data-id='2']"), "Make this the thesis").click()
    expect(shown.locator(".undo")).to_contain_text("the thesis is 2. Removed: 2 attacks 0.")
    page.reload()
    expect(thesis).to_contain_text("but it costs")
    assert json.loads(downloaded(page, "JSON")[1])["theses"] == [2]
    assert downloaded(page, "Outline")[1].startswith("## Thesis\n\n- (2) but it costs")
    assert downloaded_rows(page)[0]["theses"] == "[2]"
    assert "2 thesis" in downloaded(page, "Report")[1]
    page.get_by_label("Teach the model").check()
    expect(shown.locator(".undo")).to_contain_text("now teach the model")
    taught = examples(http, "ecase")[0]
    assert (taught["theses"], taught["relations"][0]["type"]) == ([2], "none")

    button(shown, "Choose the thesis").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option(label="There is none")
    button(page.get_by_role("dialog"), "Make this the thesis").click()
    expect(thesis).to_have_count(0)
    button(shown.locator(".undo"), "Undo").click()
    expect(thesis).to_contain_text("but it costs")
    button(shown, "Undo: The thesis is 2").click()
    expect(thesis).to_contain_text("We should build")
    expect(shown.locator(".link")).to_have_count(2)
    assert rows_of(http, page)[0]["correction"] is None


def test_a_link_that_closes_a_circle_asks_before_it_replaces_another(page, http):
    shown = analyse(page)
    correct_link(page, "Add a link", "attack", source=0, target=1)
    asking = page.get_by_role("dialog", name="This link would close a circle")
    expect(asking).to_contain_text("this has to go: 1 supports 0.")
    button(asking, "Cancel").click()
    assert rows_of(http, page)[0]["correction"] is None
    button(page, "Save correction").click()
    button(asking, "Replace it").click()
    expect(shown.locator(".undo")).to_contain_text("1 supports 0. The map now has no thesis.")


def test_the_report_and_the_table_obey_the_threshold_in_every_document(page):
    submit(page, "document", [file(DOCUMENT, "a.txt"), file(DOCUMENT, "b.txt")])
    shown = result(page, ".link")
    correct_link(page, "Change the link from 1 to 0", "attack")
    expect(shown.locator(".undo")).to_contain_text("Saved")
    shown.get_by_label("Threshold").press("End")
    expect(shown.locator(".link")).to_have_count(1)
    assert [len(json.loads(row["relations"])) for row in downloaded_rows(page)] == [1, 0]
    assert re.findall(r"(\d) relations?\.", downloaded(page, "Report")[1]) == ["1", "0"]
    link(shown, "Next").click()
    expect(shown.locator(".map")).to_contain_text("No links were found")


def test_a_threshold_that_fails_or_is_no_number_gives_way_to_the_one_shown(page, console_errors):
    shown, address = analyse(page), page.url
    slider = shown.get_by_label("Threshold")
    page.route("**/argument-structure", lambda route: route.abort(), times=1)
    slider.press("End")
    expect(shown).to_contain_text("The threshold was not changed.")
    expect(slider).to_have_attribute("aria-valuetext", re.compile("The model’s default"))
    for bad in ("abc", "7", "-1"):
        page.goto(f"{address}?threshold={bad}")
        expect(page).to_have_url(address)
        expect(shown.locator(".link")).to_have_count(2)
        expect(slider).to_have_attribute("aria-valuetext", re.compile("The model’s default"))
    expect_refusals(console_errors, "ERR_FAILED")


def test_on_a_phone_a_failure_a_save_and_undo_are_in_view(phone, long_map, console_errors):
    shown = long_map(phone)
    bar = shown.locator(".undo")
    phone.route("**/rows/0", lambda route: route.abort(), times=1)
    shown.locator("mark[data-id='9']").tap()
    button(shown.locator(".peek"), "Make this the thesis").tap()
    expect(bar).to_contain_text("Your correction was not saved.")
    expect(bar).to_be_in_viewport(ratio=1)
    button(bar, "Try again").click()
    expect(bar).to_contain_text("Saved your correction: the thesis is 9.")
    expect(button(bar, "Undo")).to_be_in_viewport(ratio=1)
    expect_refusals(console_errors, "ERR_FAILED")


def test_a_long_map_opens_at_its_thesis_folds_and_keeps_its_place(page, long_map):
    shown = long_map(page)
    nodes = shown.locator(".node")
    expect(nodes.first).to_contain_text("ThesisThe park 30")
    expect(nodes.first).to_be_in_viewport()
    expect(shown.locator(".link").first).to_be_in_viewport()
    expect(shown.locator(".unlinked")).to_have_text("11 passages with no link")
    expect(button(shown, "4 supporting, and 24 deeper with 1 attack, beneath 30")).to_be_visible()
    expect(button(shown, "1 supporting, and 5 deeper with 1 attack, beneath 7")).to_be_visible()
    while (folded := shown.locator(".map > ul .fold[aria-expanded=false]")).count():
        folded.first.click()
    labels = shown.locator(".link button").evaluate_all("all => all.map((each) => each.ariaLabel)")
    assert sorted(labels) == sorted(f"Change the link from {s} to {t}" for s, t, _ in LINKS)

    button(shown, "Change the link from 22 to 21").click()
    scrolled = "() => [...document.querySelectorAll('.pane')].map((each) => each.scrollTop)"
    places = page.evaluate(scrolled)
    button(page, "Save correction").click()
    expect(shown).to_contain_text("Saved your correction")
    assert page.evaluate(scrolled) == places
    assert min(places) > 0


def test_on_a_phone_a_tap_says_how_a_proposition_is_linked_and_leads_there(phone, long_map):
    shown = long_map(phone)
    shown.locator("mark[data-id='9']").tap()
    card = shown.locator(".peek")
    expect(card).to_contain_text("9 attacks 8: The park 8")
    expect(card).to_be_in_viewport(ratio=1)

    start = phone.evaluate("scrollY")
    touch, now = phone.context.new_cdp_session(phone), time.time()
    moves = [("Move", y) for y in range(170, 400, 20)]
    for step, (kind, y) in enumerate([("Start", 150), *moves, ("End", None)]):
        # The finger rests before it lifts, or the page would glide on.
        moment = now + (step / 100 if y else 1)
        event = {"touchPoints": [{"x": 150, "y": y}] if y else [], "timestamp": moment}
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", **event})
    wait_until(lambda: phone.evaluate("scrollY") < start)
    expect(shown.locator("mark.lit")).to_have_attribute("data-id", "9")

    button(card, "Show in the map").click()
    expect(shown.locator(".node.lit")).to_contain_text("The park 9")
    expect(shown.locator(".node.lit")).to_be_in_viewport()


def test_several_documents_are_read_one_after_another(page):
    submit(page, "document", [file(DOCUMENT, "a.txt"), file("The road is bad.", "b.txt")])
    shown = result(page, ".map")
    link(shown, "Next").click()
    expect(shown.get_by_label("Documents")).to_contain_text("b.txt 2 of 2")
    expect(shown.locator(".pane.text")).to_contain_text("The road is bad.")


def test_each_paragraph_of_a_document_has_its_own_direction(page):
    shown = analyse(page, "It is dear.\n\nهذا مكلف.")
    expect(shown.locator("h2")).to_have_text("It is dear.")
    english, arabic = (page.locator(f'.text mark[data-id="{n}"]').bounding_box() for n in (0, 1))
    pane = page.locator(".pane.text").bounding_box()
    assert english["x"] < pane["x"] + pane["width"] / 2 < arabic["x"]
