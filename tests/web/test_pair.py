import math
from urllib.parse import urlencode

from playwright.sync_api import expect

from support.pages import CONTEXT, button, compare, examples, expect_refusals, holding

PAIR = {"context": CONTEXT, "x": "It is good", "y": "It is bad"}


def test_a_pair_gets_a_verdict_stances_and_an_angle_at_its_own_address(page, http):
    reply = http.post("/dichotomy", json=PAIR).json()
    shown = compare(page)
    expect(shown.locator(".status")).to_contain_text("Verdict: opposed")
    page.reload()
    expect(shown.locator(".verdict")).to_have_text("Opposed")
    expect(shown.locator("tr.opposed")).to_contain_text(f"{reply['probabilities']['opposed']:.0%}")
    expect(shown).to_contain_text(f"Stance of A: +{reply['stance']['x']:.2f}")
    expect(shown).to_contain_text(f"Stance of B: −{-reply['stance']['y']:.2f}")
    degrees = math.degrees(math.acos(1 - reply["score"]))
    expect(shown.get_by_role("img")).to_have_accessible_name(f"A and B are {degrees:.0f}° apart")


def test_a_narrow_angle_beside_an_opposed_verdict_is_explained(page, http):
    reply = http.post("/dichotomy", json=PAIR).json() | {"score": 0.1}
    page.route("**/dichotomy", lambda route: route.fulfill(json=reply))
    expect(compare(page).locator("figcaption")).to_contain_text("one contradicts the other")


def test_warnings_are_shown_and_a_refusal_takes_their_place(page, console_errors):
    shown = compare(page, x="Это очень хороший парк для нашего города", y="It is bad. " * 600)
    expect(shown.locator(".notice")).to_contain_text(["not English", "was shortened"])
    expect(shown.locator(".notice").first).to_contain_text("Use the model doge-multilingual.")
    compare(page, x="\u200b")
    expect(shown.get_by_role("alert")).to_contain_text("Statement A is empty")
    expect(shown.locator(".result")).to_be_hidden()
    expect_refusals(console_errors, 422)


def test_a_newer_request_abandons_the_older(page):
    with holding(page, "**/dichotomy"):
        compare(page)
    with page.expect_event("requestfailed") as abandoned:
        shown = compare(page, y="The park is good")
    assert abandoned.value.post_data_json["y"] == "It is bad"
    expect(shown.locator("q")).to_have_text(["It is good", "The park is good"])
    expect(shown.locator(".outcome > .problem")).to_be_empty()


def test_a_stored_correction_and_the_chosen_model_outlast_a_reload(open_page, http):
    before, pair = examples(http, "doge"), PAIR | {"y": "It is bad to forget"}
    page = open_page(http, address=f"#pair?{urlencode(pair | {'model': 'doge:1'})}")
    shown = page.locator("#pair-panel")
    shown.get_by_text("Correct this verdict").click()
    button(shown, "Aligned").click()
    expect(shown.locator(".saved")).to_contain_text("Saved as “aligned”")
    page.reload()
    expect(shown.locator(".saved")).to_contain_text("Saved as “aligned”")
    expect(shown.get_by_label("Model")).to_have_value("doge:1")
    with page.expect_response("**/corrections/lookup"):
        compare(page, y=f"{pair['y']}\n")
    shown.get_by_text("Correct this verdict").click()
    button(shown, "Unrelated").click()
    expect(shown.locator(".saved")).to_contain_text("Saved as “unrelated”")
    assert examples(http, "doge") == [pair | {"relation": "unrelated"}, *before]


def test_a_pair_has_one_correction_which_a_failed_save_leaves(page, http, console_errors):
    before = examples(http, "doge")
    for label in ("aligned", "unrelated"):
        shown = compare(page, y="It is bad for one example")
        expect(shown.locator(".correction details:not([open])")).to_be_visible()
        shown.get_by_text("Correct this verdict").click()
        button(shown, label.capitalize()).click()
        expect(shown.locator(".saved")).to_contain_text(f"Saved as “{label}”")
    page.route("**/corrections", lambda route: route.abort(), times=1)
    button(shown, "Opposed").click()
    expect(shown.locator(".correction .problem")).to_contain_text("It was not saved.")
    example = PAIR | {"y": "It is bad for one example", "relation": "unrelated"}
    assert examples(http, "doge") == [example, *before]
    button(shown, "Undo").click()
    expect(shown.locator(".saved")).to_contain_text("withdrawn")
    assert examples(http, "doge") == before
    expect_refusals(console_errors, "ERR_FAILED")
