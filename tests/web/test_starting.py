"""From a file to a finished job, and the list of those."""

import json

import pytest
from playwright.sync_api import expect

from support.pages import (
    CONTEXT,
    TABLE,
    button,
    choose,
    downloaded_rows,
    expect_counts,
    expect_refusals,
    file,
    job_path,
    link,
    panel,
    read_rows,
    result,
    sort,
    submit,
)


def keep_running(page, **more):
    """The tiny model is too quick to be watched, so the job seems to do a row for each poll."""
    polls = []

    def running(route):
        if route.request.method != "GET":
            return route.fallback()
        polls.append(route)
        progress = {"done": len(polls), "total": 5000, "failed": 0}
        state = {"status": "running", "progress": progress, "finished_at": None, "round": None}
        return route.fulfill(json=route.fetch().json() | state | more)

    page.route("**/jobs/*", running)


def listed(page, job):
    address = job.replace("/jobs", "#results")
    return panel(page, "results").locator("li", has=page.locator(f"[href='{address}']"))


def test_a_dropped_table_is_shown_and_its_columns_are_picked_from_lists(page):
    shown, transfer = panel(page, "table"), page.evaluate_handle("new DataTransfer()")
    table = "ward,likes,fears\nA,The park is good,It is bad\nB,It is good,The park is bad\n"
    transfer.evaluate("(made, text) => made.items.add(new File([text], 'dropped.csv'))", table)
    shown.dispatch_event("drop", {"dataTransfer": transfer})
    expect(shown.locator(".preview th")).to_have_text(["ward", "likes", "fears"])
    submit(page, "table", context=CONTEXT)
    expect(shown).to_contain_text("Choose the column that holds the text.")
    shown.locator("[name=column]").select_option("fears")
    shown.locator("[name=grouping]").select_option("ward")
    expect(shown.locator("td.chosen")).to_have_text(["It is bad", "The park is bad"])
    expect(shown.locator("[name=model] option:checked")).to_have_text("doge, version 1")
    submit(page, "table")
    expect_counts(page, 0, 2, 0)
    expect(page.locator("[aria-label=Groups] a")).to_have_text(["A", "B"])


def test_a_sheet_and_an_encoding_can_be_chosen(page, cases):
    shown = panel(page, "table")
    choose(shown, cases / "files/sheet-per-question.xlsx")
    (second,) = shown.locator("[name=sheet]").select_option(index=1)
    expect(shown.locator(".picker .status")).to_contain_text(second)
    choose(shown, cases / "files/macroman.csv")
    expect(shown.locator(".picker .status")).to_contain_text("macroman.csv")
    shown.get_by_text("If a file is read wrongly").click()
    shown.get_by_label("Encoding").fill("mac-roman")
    shown.get_by_label("Encoding").blur()
    expect(shown.locator(".picker .status")).to_contain_text("(as mac-roman)")
    submit(page, "table", context=CONTEXT)
    expect(result(page, ".workbench")).to_contain_text("(as mac-roman)")


def test_neither_a_refused_file_nor_an_example_takes_the_users_work(page, cases, console_errors):
    shown = panel(page, "table")
    choose(shown, file(TABLE))
    expect(shown.locator(".preview")).to_contain_text("Cars keep a park")
    choose(shown, cases / "files/hyphens.pdf")
    expect(shown.locator(".picker .problem")).to_contain_text("not a table")
    shown.locator("[name=context]").fill(CONTEXT)
    shown.locator(".samples button").first.click()
    button(page.get_by_role("dialog"), "Cancel").click()
    submit(page, "table")
    expect_counts(page, 2, 1, 2)
    expect(page.locator(".subject")).to_have_text(CONTEXT)
    expect_refusals(console_errors, 422)


def test_a_job_shows_the_time_left_and_is_not_said_to_be_cancelled_offline(page, console_errors):
    keep_running(page)
    submit(page, "table", file(TABLE), context=CONTEXT)
    shown = result(page, ".progress:has-text('of 5,000 rows, about')")
    page.route("**/jobs/*?only_open=true", lambda route: route.abort())
    button(shown, "Cancel").click()
    expect(shown.get_by_role("alert")).to_contain_text("It was not cancelled, and goes on.")
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")
    page.go_back()
    expect_counts(page, 2, 1, 2)
    expect_refusals(console_errors, "ERR_FAILED")


def test_a_job_says_which_model_it_waits_for(page):
    keep_running(page, waiting="It waits for doge, which is being downloaded.")
    submit(page, "table", file(TABLE), context=CONTEXT)
    result(page, ".progress:has-text('doge, which is being downloaded.')")


def test_the_question_about_filtered_rows_is_answered_in_the_page(page, cases, console_errors):
    shown, counts = panel(page, "table"), []
    choose(shown, cases / "files/filtered.xlsx")
    expect(shown.locator(".picker .problem")).to_contain_text("Set “Rows that a filter hides”.")
    for answer in ("Count them too", "Leave them out"):
        with page.expect_response("**/tables/preview") as preview:
            shown.get_by_label("Rows that a filter hides").select_option(label=answer)
        counts.append(preview.value.json()["table"]["rows"])
    assert counts[0] > counts[1]
    submit(page, "table", context=CONTEXT)
    expect(result(page, ".workbench")).to_contain_text(f"{counts[1]} statements")
    expect_refusals(console_errors, 422)


def test_files_of_one_name_are_all_read_and_one_that_cannot_be_is_named(page):
    shown = panel(page, "document")
    for text in ("It is good.", "It is bad.", "It is good."):
        choose(shown, file(text, "essay.txt"))
    submit(page, "document", file("%PDF-1.4 and no more", "broken.pdf"))
    expect(shown.locator(".files bdi")).to_have_text(["essay.txt", "essay (2).txt", "broken.pdf"])
    mapped = result(page, ".map")
    expect(mapped.locator(".notice").first).to_contain_text("broken.pdf")
    expect(mapped.locator(".notice").first).to_be_in_viewport()
    texts = [json.loads(row["propositions"])[0]["text"] for row in downloaded_rows(page)]
    assert texts == ["It is bad.", "It is good."]


def test_several_e_mails_are_a_table_and_several_tables_are_refused(page):
    shown = panel(page, "table")
    choose(shown, [file(TABLE, "a.csv"), file(TABLE, "b.csv")])
    expect(shown.locator(".picker .problem")).to_contain_text("Choose one table")
    mails = [f"From: a@example.org\nSubject: Park\n\nIt is {word}\n" for word in ("good", "bad")]
    submit(page, "table", [file(mail, "reply.eml") for mail in mails], context=CONTEXT)
    expect_counts(page, 1, 1, 0)


def test_the_next_document_is_mapped_without_the_last(page):
    steps = [
        ("It is good.", {"files": file("It is good.", "a.txt")}),
        ("It is bad.", {"files": file("It is bad.", "b.txt")}),
        ("Cars keep a park.", {"text": "Cars keep a park."}),
        ("It costs.", {"files": file("It costs.", "c.txt")}),
    ]
    for text, given in steps:
        submit(page, "document", **given)
        shown = result(page, f".pane.text:has-text('{text}')")
        expect(shown.get_by_label("Documents")).to_have_count(0)


def test_jobs_run_side_by_side_and_each_can_be_cancelled(page, http):
    table = "text\n" + "".join(f"{row} {'1234567890' * 30}\n" for row in range(10_000))  # Minutes.
    submit(page, "table", file(table, "long.csv"), context=CONTEXT)
    result(page, ".progress")
    long = job_path(page)
    sort(page)
    item = listed(page, long)
    expect(item).to_contain_text("long.csv")
    button(item, "Cancel").click()
    expect(item).to_contain_text("Cancelled")
    assert http.get(long).json()["status"] == "cancelled"


def test_a_result_is_listed_renamed_kept_opened_and_deleted(page, http):
    sort(page)
    job = job_path(page)
    item = listed(page, job)
    button(item, "Rename").click()
    page.keyboard.type("Parks, round two\n")
    expect(item.get_by_role("link")).to_have_text("Parks, round two")
    expect(item).to_contain_text("Kept until you delete it")
    for words in ("Expires", "Kept until you delete it"):
        button(item, "Keep").click()
        expect(item).to_contain_text(words)
    assert http.get(job).json()["expires_at"] is None
    item.get_by_role("link").click()
    expect_counts(page, 2, 1, 2)
    button(page, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("heading", name="Your results")).to_be_visible()
    assert http.get(job).status_code == 404


@pytest.mark.parametrize(("name", "count"), [("seattle-15-per-hour", 54), ("bowling-green", 896)])
def test_polis_files_come_back_whole(corpora, page, name, count):
    submit(page, "table", corpora / "polis" / f"{name}.comments.csv", context=CONTEXT)
    expect(result(page, ".workbench")).to_contain_text(f"{count} statements")
    rows = downloaded_rows(page)
    assert len({row["comment-id"] for row in rows if row["camp"]}) == len(rows) == count


def test_several_questions_are_started_together_and_told_apart(page):
    table = "likes,fears,ward\nThe park is good,It is bad,A\nIt is good,The park is bad,B\n"
    shown = panel(page, "table")
    choose(shown, file(table))
    shown.locator("[name=column]").select_option("likes")
    button(shown, "Add another question").click()
    expect(shown.locator("th.chosen")).to_have_text(["likes", "fears"])
    shown.get_by_label("Its column").select_option("likes")
    submit(page, "table", context=CONTEXT)
    expect(shown).to_contain_text("Choose a different column for each question.")
    shown.get_by_label("Its column").select_option("fears")
    shown.get_by_label("Its proposal").fill(f"{CONTEXT} now")
    submit(page, "table")
    expect_counts(page, 2, 0, 0)
    read_rows(page)
    link(page, "2. fears").click()
    expect(page.locator(".subject")).to_contain_text(f"Question 2 of 2: fears{CONTEXT} now")
    expect(page.locator(".words")).to_have_text(["It is bad", "The park is bad"])
    expect_counts(page, 0, 2, 0)


def test_a_forms_error_is_brought_into_sight(phone, console_errors):
    phone.route("**/jobs", lambda route: route.fulfill(status=503))
    shown = panel(phone, "table")
    shown.locator(".samples button").first.tap()
    expect(shown.get_by_text("status 503")).to_be_in_viewport(ratio=0.9)
    expect_refusals(console_errors, 503)
