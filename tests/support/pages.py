"""What a user does in the web page."""

import csv
import io
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from support.servers import wait_until

BROWSER_ARGUMENTS = [
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
CONTEXT = "We should build the park"
DOCUMENT = "We should build the park because it is good but it costs"
TABLE = (
    "ward,text\nNorth,It is good\nSouth,It is bad\nNorth,It is good\nSouth,\n"
    "South,Cars keep a park\n"
)
PARK = ["build the park", "build a park", "we build the park", "we should build a park"]
ROAD = ["close the road", "close a road", "we close the road"]


def panel(page, screen):
    page.click(f"#screens [href='#{screen}']")
    return page.locator(f"#{screen}-panel")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def link(place, name):
    return place.get_by_role("link", name=name, exact=True)


def file(text, name="comments.csv"):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def choose(place, files):
    """Waits for a table's first rows, which move whatever is beneath them."""
    place.locator("[name=file]").set_input_files(files)
    expect(place.locator(".picker .status", has_text=re.compile("^Reading "))).to_have_count(0)


def submit(page, screen, files=None, **fields):
    opened = panel(page, screen)
    if files:
        choose(opened, files)
    for name, value in fields.items():
        opened.locator(f"[name={name}]").fill(value)
    opened.locator(".primary").click()
    return opened


def result(page, sign):
    """The job's screen, once it shows that element."""
    shown = page.locator("#results-panel")
    expect(shown.locator(sign).first).to_be_visible()
    return shown


def compare(page, x="It is good", y="It is bad"):
    return submit(page, "pair", context=CONTEXT, x=x, y=y)


def analyse(page, text=DOCUMENT):
    submit(page, "document", text=text)
    return result(page, ".status:has-text('Found')")


def sort(page, table=TABLE, context=CONTEXT):
    submit(page, "table", file(table), context=context)
    return result(page, ".workbench")


def find_themes(page, texts=(*PARK, *ROAD)):
    """The tiny encoder finds texts alike as far as they share words."""
    submit(page, "themes", file("\n".join(["text", *texts])))
    return result(page, ".findings")


def start_audit(page, count):
    link(page, "Audit").click()
    card = page.locator(".audit")
    card.get_by_label("Rows to label").fill(str(count))
    card.get_by_label("Rows to label").press("Enter")
    expect(card).to_contain_text(f"1 of {count}")
    return card


def correct_link(page, opener, kind, **ends):
    button(page, opener).click()
    dialog = page.get_by_role("dialog")
    for name, value in (ends | {"type": kind}).items():
        dialog.locator(f"[name={name}]").select_option(str(value))
    button(dialog, "Save correction").click()


def rows_of(http, page):
    """As the server has them."""
    return http.get(f"{job_path(page)}/rows").json()["items"]


def read_rows(page):
    link(page, "Read the rows").click()
    rows = page.locator(".statements > li")
    expect(rows.first).to_be_visible()
    return rows


def expect_counts(page, *counts):
    """For, against and neutral."""
    expect(page.locator("[aria-label=Camps] b")).to_have_text(list(map(str, counts)))


def job_path(page):
    return "/jobs/" + re.search(r"#results/(\w+)", page.url)[1]


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value


def downloaded(page, name):
    found = download(page, name)
    return found.suggested_filename, found.path().read_bytes().decode("utf-8-sig")


def downloaded_rows(page):
    return list(csv.DictReader(io.StringIO(downloaded(page, "CSV")[1], newline="")))


@contextmanager
def holding(page, address):
    """Holds back the block's request to that address, and gives a list with its route."""
    held = []
    page.route(address, lambda route: route.fallback() if held else held.append(route))
    yield held
    wait_until(lambda: page.evaluate("true") and held)  # Handlers run only during a call.


def examples(http, model):
    found = http.get("/examples", params={"model": model, "limit": 1000})
    return [each["example"] for each in found.json()["items"]]


def expect_refusals(errors, cause):
    assert errors
    assert all(str(cause) in each for each in errors), errors
    errors.clear()


def places(controls):
    return [control.bounding_box() for control in controls.all()]


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
