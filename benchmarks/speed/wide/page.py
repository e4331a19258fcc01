"""What a user does in the page. Jobs are run beforehand, so the times are those of the screens."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from speed.wide.inputs import CONTEXT
from speed.wide.over_http import finished, upload
from support import pages, servers

_PATIENCE_MILLISECONDS = 300_000


@contextmanager
def browser_tab():
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=servers.program("chromium-headless-shell"), args=pages.BROWSER_ARGUMENTS
        )
        tab = browser.new_page(reduced_motion="reduce")
        tab.set_default_timeout(_PATIENCE_MILLISECONDS)
        yield tab
        browser.close()


def features(http, tab, inputs, timed):
    def show(name, sign, task, *files, **options):
        path = finished(http, upload(http, task, *files, **options))
        with timed(name):
            tab.goto(f"{http.base_url}#results/{path.removeprefix('/jobs/')}")
            return pages.result(tab, sign)

    tab.goto(str(http.base_url))
    for name, table in (
        ("1,000 rows", inputs.table(1000)),
        ("200 rows by 500", inputs.table(200, ".csv", 500)),
    ):
        with timed(f"choosing a table of {name}"):
            pages.choose(pages.panel(tab, "table"), table)
    table = inputs.table(300)
    show(
        "camps: opening 300 comments", "[aria-label=Camps]", "polarization", table, context=CONTEXT
    )
    _workbench(tab, "camps", timed)
    show("themes: opening 300 comments", ".findings", "themes", table)
    _workbench(tab, "themes", timed)
    sources = [inputs.document(10_000, seed=seed) for seed in range(2)]
    show("evidence: opening 10 claims", ".findings", "evidence", *sources, claims=inputs.claims(10))
    short = [inputs.document(2000, seed=seed) for seed in range(2)]
    show("contradictions: opening 4,000 characters", "h3", "contradictions", *short)
    found, document = ".status:has-text('Found')", inputs.document(20_000)
    shown = show("a map: opening 20,000 characters", found, "argument-structure", document)
    with timed("a map: correcting a link"):
        pages.correct_link(tab, "Add a link", "attack", source=1, target=0)
        expect(shown.get_by_text("Saved your correction")).to_be_visible()


def _workbench(tab, task, timed):
    with timed(f"{task}: reading the rows"):
        pages.read_rows(tab)
    with timed(f"{task}: teaching five rows"):
        pages.link(tab, "Teach").click()
        expect(tab.locator(".teach .sheet")).to_be_focused()
        for _ in range(5):
            before = (text := tab.locator(".teach blockquote")).inner_text()
            tab.keyboard.press("Enter")
            expect(text).not_to_have_text(before)
        expect(tab.locator(".lesson")).to_contain_text("Learned from")
    with timed(f"{task}: starting an audit"):
        pages.start_audit(tab, 100)
    with timed(f"{task}: the report"):
        pages.link(tab, "Overview").click()
        pages.download(tab, "Report").path()
