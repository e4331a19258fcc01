import csv
import html
import io
import json
import math
import re

import pytest
from playwright.sync_api import expect

from antilogy.formats.graphs import FORMATS
from support import servers

CONTEXT = "We should build the park"
DOCUMENT = "We should build the park because it is good but it costs"
TABLE = "id,text\n1,It is good\n2,It is bad\n3,It is good\n4,\n5,Cars keep a park\n"
MARKUP = "<img src=x onerror=alert(1)><b id=made>It is good</b>"
FLOWS = ("pair", "document", "table")


def panel(page, flow):
    page.click(f"#{flow}-tab")
    return page.locator(f"#{flow}-panel")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def submit(page, flow, **fields):
    opened = panel(page, flow)
    for name, value in fields.items():
        opened.locator(f"[name={name}]").fill(value)
    opened.locator(".primary").click()
    return opened


def compare(page, x="It is good", y="It is bad"):
    return submit(page, "pair", context=CONTEXT, x=x, y=y)


def analyse(page, text=DOCUMENT):
    opened = submit(page, "document", text=text)
    expect(opened.locator(".status")).to_contain_text("Found")
    return opened


def sort(page, table=TABLE):
    file = {"name": "comments.csv", "mimeType": "text/csv", "buffer": table.encode()}
    panel(page, "table").locator("[name=file]").set_input_files(file)
    return submit(page, "table", context=CONTEXT)


def downloaded(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.suggested_filename, started.value.path().read_bytes().decode("utf-8-sig")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def examples(http, model):
    return [each["example"] for each in http.get(f"/examples?model={model}").json()["items"]]


def expect_refusals(errors, status):
    assert errors
    assert all(f"status of {status}" in each for each in errors)
    errors.clear()


def keep_running(page):
    """The tiny model is too quick to be watched, so the job's status is held back."""

    def running(route):
        if route.request.method != "GET":
            return route.fallback()
        progress = {"done": 2, "total": 5, "failed": 0}
        return route.fulfill(json={"status": "running", "progress": progress, "finished_at": None})

    page.route("**/jobs/*", running)


def test_a_pair_gets_a_verdict_stances_and_an_angle(page, http):
    pair = {"context": CONTEXT, "x": "It is good", "y": "It is bad"}
    reply = http.post("/dichotomy", json=pair).json()
    shown = compare(page)
    expect(shown.locator(".verdict")).to_have_text("Opposed")
    expect(shown.locator(".status")).to_contain_text("Verdict: opposed")
    expect(shown.locator("tr.opposed")).to_contain_text(f"{reply['probabilities']['opposed']:.0%}")
    expect(shown).to_contain_text(f"Stance of A: +{reply['stance']['x']:.2f}")
    expect(shown).to_contain_text(f"Stance of B: −{-reply['stance']['y']:.2f}")
    degrees = math.degrees(math.acos(1 - reply["score"]))
    expect(shown.get_by_role("img")).to_have_accessible_name(f"A and B are {degrees:.0f}° apart")


def test_warnings_and_truncation_are_shown(page):
    shown = compare(page, x="Это очень хороший парк для нашего города", y="It is bad. " * 600)
    expect(shown.locator(".notice")).to_contain_text(["English", "was shortened"])


def test_an_error_shows_its_detail_in_place_of_the_old_result(page, console_errors):
    expect(compare(page).locator(".result")).to_be_visible()
    shown = compare(page, x="  ")
    expect(shown.get_by_role("alert")).to_contain_text("is blank; send some text")
    expect(shown.locator(".result")).to_be_hidden()
    expect_refusals(console_errors, 422)


def test_a_newer_request_abandons_the_older(page):
    held = []
    page.route("**/dichotomy", lambda route: route.fallback() if held else held.append(route))
    compare(page)
    with page.expect_event("requestfailed") as abandoned:
        shown = compare(page, y="The park is good")
    assert abandoned.value.post_data_json["y"] == "It is bad"
    expect(shown.locator("q")).to_have_text(["It is good", "The park is good"])
    expect(shown.locator(".outcome > .problem")).to_be_empty()


def test_a_corrected_verdict_is_saved_replaced_and_withdrawn(page, http):
    before, shown = examples(http, "doge"), compare(page)
    shown.get_by_text("Correct this verdict").click()
    for label in ("aligned", "unrelated"):
        button(shown, label.capitalize()).click()
        expect(shown.locator(".saved")).to_contain_text(f"Saved as “{label}”")
    example = {"context": CONTEXT, "x": "It is good", "y": "It is bad", "relation": "unrelated"}
    assert examples(http, "doge") == [example, *before]
    button(shown, "Undo").click()
    expect(shown.locator(".saved")).to_contain_text("withdrawn")
    assert examples(http, "doge") == before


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


def test_the_threshold_is_the_models_own_until_it_is_moved(page):
    with page.expect_request("**/argument-structure") as first:
        shown = analyse(page)
    assert first.value.post_data_json == {"text": DOCUMENT}
    shown.get_by_label("Threshold").press("End")
    expect(shown.locator(".map")).to_contain_text("No links were found")
    assert json.loads(downloaded(page, "JSON")[1])["relations"] == []
    button(shown, "Use the default").click()
    expect(shown.locator(".link")).to_have_count(2)


def test_every_graph_format_can_be_downloaded(page, http):
    labels = analyse(page).locator("#graph-downloads button").all_inner_texts()
    files = dict(downloaded(page, label) for label in labels)
    assert files.pop("argument.txt") == DOCUMENT
    for name, each in FORMATS.items():
        direct = http.post(f"/argument-structure?format={name}", json={"text": DOCUMENT})
        assert files[f"argument{each.suffix}"] == direct.text


@pytest.mark.parametrize(
    ("opener", "source", "target", "kind", "drawn"),
    [
        ("Change the link from 1 to 0", 1, 0, "attack", ["× attacks 0", "× attacks 0"]),
        ("Change the link from 2 to 0", 2, 0, "none", ["+ supports 0"]),
        ("Add a link", 0, 1, "attack", ["+ supports 0", "× attacks 1", "× attacks 0"]),
    ],
    ids=["changed", "removed", "added in a cycle"],
)
def test_a_corrected_link_is_saved_and_drawn(page, http, opener, source, target, kind, drawn):
    shown, dialog = analyse(page), page.get_by_role("dialog")
    button(shown, opener).click()
    if opener == "Add a link":
        dialog.locator("[name=source]").select_option(str(source))
        dialog.locator("[name=target]").select_option(str(target))
    dialog.locator("[name=type]").select_option(kind)
    button(dialog, "Save correction").click()
    expect(shown.locator(".status")).to_contain_text("Saved your correction")
    expect(shown.locator(".link strong")).to_have_text(drawn)
    saved = examples(http, "ecase")[0]
    assert saved["relations"] == [{"source": source, "target": target, "type": kind}]
    assert (saved["text"], saved["complete"]) == (DOCUMENT, False)


def test_a_deep_graph_with_shared_premises_has_every_link_drawn_once(page, http):
    text = " ".join(f"The park {number} is good." for number in range(12))
    reply = http.post("/argument-structure", json={"text": text}).json()
    pairs = [(each + 1, each) for each in range(11)] + [(9, 0), (3, 1)]
    link = {"type": "support", "probability": 0.9}
    reply["relations"] = [link | {"source": source, "target": target} for source, target in pairs]
    page.route("**/argument-structure", lambda route: route.fulfill(json=reply))
    drawn = [
        each.get_attribute("data-link") for each in analyse(page, text).locator("[data-link]").all()
    ]
    assert sorted(drawn) == sorted(f"{source}-{target}" for source, target in pairs)


def test_a_table_is_sorted_into_camps(page):
    shown = sort(page)
    words = "Sorted 5 rows: 2 for, 1 against, 2 neutral."
    expect(shown.locator(".status")).to_have_text(words)
    expect(shown.locator(".camp.for")).to_contain_text("It is goodStands for 2 statements")
    expect(shown.locator(".index")).to_have_text(re.compile(r"0\.\d\d"))
    expect(shown.get_by_role("img")).to_have_accessible_name(re.compile(r"for: 1;( 0;){4} 1;.* 2$"))
    expect(shown.locator(".rows li")).to_contain_text(["Row 1 occurs 2 times"])
    expect(shown.locator(".camp.neutral")).to_contain_text("This includes 1 non-answer.")
    name, text = downloaded(page, "Download every row (CSV)")
    assert name == "comments.camps.csv"
    assert [row["camp"] for row in rows_of(text)] == ["for", "against", "for", "neutral", "neutral"]


def test_a_dropped_file_is_taken(page):
    shown = panel(page, "table")
    transfer = page.evaluate_handle("new DataTransfer()")
    transfer.evaluate("(made, text) => made.items.add(new File([text], 'dropped.csv'))", TABLE)
    shown.locator(".drop").dispatch_event("drop", {"dataTransfer": transfer})
    submit(page, "table", context=CONTEXT)
    expect(shown.locator(".result")).to_contain_text("5 rows from dropped.csv")


def test_an_ambiguous_column_leads_to_its_field(page, console_errors):
    shown = sort(page, "likes,fears\nThe park is good,It is bad\nIt is good,The park is bad\n")
    expect(shown.get_by_role("alert")).to_contain_text(re.compile("likes.*fears.*“Text column”"))
    expect(shown.get_by_label("Text column")).to_be_focused()
    submit(page, "table", column="fears")
    expect(shown.locator(".status")).to_contain_text("Sorted 2 rows")
    expect_refusals(console_errors, 422)


def test_a_wrong_guess_leads_to_the_field_that_mends_it(page, cases, console_errors):
    file = panel(page, "table").locator("[name=file]")
    file.set_input_files(cases / "files/sheet-per-question.xlsx")
    shown = submit(page, "table", context=CONTEXT)
    expect(shown.get_by_role("alert")).to_contain_text("name one in “Sheet”.")
    expect(shown.locator("[name=sheet]")).to_be_focused()
    submit(page, "table", sheet="2", header_row="1")
    expect(shown.locator(".result")).to_contain_text("from sheet-per-question.xlsx, sheet '")
    file.set_input_files(cases / "files/macroman.csv")
    submit(page, "table", sheet="", encoding="mac-roman")
    expect(shown.locator(".result")).to_contain_text("(as mac-roman)")
    expect_refusals(console_errors, 422)


def test_a_job_shows_its_progress_and_can_be_cancelled(page):
    keep_running(page)
    shown = sort(page)
    expect(shown.locator("#job")).to_contain_text("2 of 5 rows")
    with page.expect_response(lambda each: each.request.method == "DELETE") as deleted:
        button(shown, "Cancel").click()
    assert deleted.value.ok
    expect(shown.locator(".status")).to_have_text("Cancelled.")
    expect(shown.locator("#job")).to_be_hidden()


def test_a_job_outlasts_a_reload(page):
    keep_running(page)
    expect(sort(page).locator("#job")).to_contain_text("2 of 5 rows")
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")
    page.go_back()
    expect(page.locator("#table-panel .status")).to_contain_text("Sorted 5 rows")


def test_the_page_draws_from_the_summary_and_fetches_no_rows(page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    shown = sort(page, "text\n" + "It is good\n" * 300)
    expect(shown.get_by_role("img")).to_have_accessible_name(re.compile("; 300$"))
    expect(shown).to_contain_text("299 exact or near duplicates")
    assert shown.locator(".result *").count() < 500
    assert not any("/result" in url for url in fetched)


def test_a_quotes_camp_can_be_corrected(page, http):
    camp = sort(page).locator(".camp.against")
    camp.get_by_text("Correct its camp").click()
    button(camp, "Neutral").click()
    expect(camp.locator(".saved")).to_contain_text("Saved")
    assert examples(http, "doge")[0] == {"context": CONTEXT, "text": "It is bad", "camp": "neutral"}


@pytest.mark.parametrize(("name", "count"), [("seattle-15-per-hour", 54), ("bowling-green", 896)])
def test_polis_files_come_back_whole(corpora, page, name, count):
    path = corpora / "polis" / f"{name}.comments.csv"
    panel(page, "table").locator("[name=file]").set_input_files(path)
    shown = submit(page, "table", context=CONTEXT)
    expect(shown.locator(".status")).to_contain_text(f"Sorted {count} rows")
    rows = rows_of(downloaded(page, "Download every row (CSV)")[1])
    given = rows_of(path.read_text(encoding="utf-8"))
    assert [row["comment-id"] for row in rows] == [row["comment-id"] for row in given]
    assert sum(bool(row["camp"]) for row in rows) == count


def test_a_refusal_asks_for_the_key_and_then_carries_on(page, tiny_models, console_errors):
    with servers.api_server(checkpoints=tiny_models, api_keys="right") as guarded:
        page.goto(str(guarded.base_url))
        shown = compare(page)
        for reason, key in (("needs a key", "wrong"), ("did not accept", "right")):
            expect(page.get_by_role("dialog")).to_contain_text(reason)
            expect(page.get_by_label("API key")).to_be_focused()
            page.keyboard.type(f"{key}\n")
        expect(shown.locator(".verdict")).to_have_text("Opposed")
        expect_refusals(console_errors, 401)
        page.reload()
        sort(page)
        assert len(rows_of(downloaded(page, "Download every row (CSV)")[1])) == 5
        assert page.evaluate("localStorage.length") == 0


def test_the_keyboard_is_enough(page):
    def tab_to(target):
        for _ in range(30):
            if target.evaluate("(element) => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    tab_to(page.get_by_role("tab", selected=True))
    page.keyboard.press("ArrowRight")
    tab_to(page.locator("[name=text]"))
    page.keyboard.type(DOCUMENT)
    tab_to(button(page, "Map the argument"))
    page.keyboard.press("Enter")
    tab_to(page.locator(".text mark").first)
    expect(page.locator(".node.lit")).to_contain_text(CONTEXT)
    tab_to(button(page, "Change the link from 1 to 0"))
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    tab_to(button(page, "Save correction"))
    page.keyboard.press("Enter")
    expect(page.locator("#document-panel .status")).to_contain_text("1 attacks 0")
    expect(button(page, "Change the link from 1 to 0")).to_be_focused()


@pytest.mark.parametrize("flow", FLOWS)
def test_every_example_works_and_fits_a_phone(page, flow):
    page.set_viewport_size({"width": 360, "height": 740})
    shown = panel(page, flow)
    samples = shown.locator(".samples button").all()
    assert samples
    for sample in samples:
        sample.click()
        expect(shown.locator(".status")).to_contain_text(re.compile("Verdict|Found|Sorted"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_stays_text_and_long_words_wrap(page):
    page.set_viewport_size({"width": 360, "height": 740})
    text = f"{MARKUP} {'w' * 80}"
    flows = {
        "q": lambda: compare(page, x=text),
        ".text": lambda: analyse(page, text),
        "blockquote": lambda: sort(page, f"id,text\n1,<p>{html.escape(text)}</p>\n"),
    }
    for place, run in flows.items():
        expect(run().locator(place).first).to_contain_text("<img")
        expect(page.locator("main img, #made")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_works_behind_a_path_prefix(page, http):
    root, asked = str(http.base_url).rstrip("/"), []

    def strip(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/prefix/", "/")))

    page.goto("about:blank")
    page.route("**/*", strip)
    page.goto(f"{root}/prefix/")
    expect(compare(page).locator(".verdict")).to_have_text("Opposed")
    assert [url for url in asked if not url.startswith(f"{root}/prefix/")] == []
    assert page.get_by_role("link").evaluate("(link) => link.href") == f"{root}/prefix/docs"
