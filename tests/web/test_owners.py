"""A team's server, with keys, on a database that the first release left."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from antilogy.core.settings import Settings
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store.schedules import RetrainingPlan
from antilogy.store.store import Store
from antilogy.training.retraining.service import carry_out
from support import servers
from support.pages import (
    CONTEXT,
    button,
    downloaded_rows,
    expect_counts,
    expect_refusals,
    link,
    panel,
    read_rows,
    result,
    sort,
)

NEVER_EXPIRES = {"job_expiry_hours": 10**6}


@pytest.fixture(scope="module")
def team_home(tmp_path_factory, checkpoints):
    home = tmp_path_factory.mktemp("team")
    for folder in checkpoints.values():
        shutil.copytree(folder, home / "checkpoints" / Checkpoint.open(folder).manifest.digest)
    with closing(sqlite3.connect(home / "antilogy.db")) as connection, connection:
        connection.executescript((checkpoints["doge"].parent / "database.sql").read_text())
        connection.execute("update jobs set owner = 'early'")
    return home


@pytest.fixture(scope="module")
def team(team_home, tiny_models):
    keys = "ann:ann-key,bob:bob-key,early:early-key"
    settings = {"home": team_home, "checkpoints": tiny_models, "api_keys": keys}
    with servers.api_server(**settings, **NEVER_EXPIRES) as made:
        yield made


@pytest.fixture
def signed_in(open_page, team, console_errors):
    def opened(owner, device="desktop"):
        page = open_page(team, device)
        give_key(page, f"{owner}-key", "needs a key")
        expect(page.locator("#key-open")).to_have_text("Key set")
        expect_refusals(console_errors, 401)
        return page

    return opened


def give_key(page, key, reason):
    expect(page.get_by_role("dialog")).to_contain_text(reason)
    expect(page.get_by_label("API key")).to_be_focused()
    page.keyboard.type(f"{key}\n")


def test_a_refused_key_is_said_to_be_and_the_work_carries_on(open_page, team, console_errors):
    page = open_page(team, address=f"#pair?context={CONTEXT}&x=It is good&y=It is bad")
    give_key(page, "wrong", "needs a key")
    expect(page.locator("#key-open")).to_have_text("Key refused")
    give_key(page, "ann-key", "did not accept")
    expect(page.locator(".verdict")).to_have_text("Opposed")
    assert page.evaluate("localStorage.length") == 0
    expect_refusals(console_errors, 401)


def test_two_owners_cannot_see_each_others_results(signed_in, console_errors):
    ann, bob = signed_in("ann"), signed_in("bob", "phone")
    sort(ann)
    assert len(downloaded_rows(ann)) == 5
    expect(panel(bob, "results")).to_contain_text("There are none yet.")
    bob.goto(ann.url)
    button(ann, "Key set").click()
    give_key(ann, "bob-key", "Your key")
    for page in (ann, bob):
        expect(page.locator("#results-panel")).to_contain_text("There is no such result.")
        expect(page.locator("#results-panel")).not_to_contain_text("It is good")
    expect_refusals(console_errors, 404)


def test_a_job_that_the_first_release_finished_opens_in_the_workbench(signed_in):
    page = signed_in("early")
    link(panel(page, "results"), CONTEXT).click()
    expect_counts(page, 1, 1, 0)
    expect(result(page, ".camp").locator("blockquote")).to_have_text(["It is good", "It is bad"])
    read_rows(page).first.press("a")
    expect_counts(page, 0, 2, 0)
    assert [row["model_camp"] for row in downloaded_rows(page)] == ["for", "against"]


def test_corrections_from_the_page_retrain_the_model_that_it_then_uses(
    signed_in, team_home, checkpoints
):
    texts = ["It is good" + "." * number for number in range(12)]
    table, page = "text\n" + "\n".join(texts), signed_in("ann")
    sort(page, table).get_by_label("Teach the model").check()
    expect(page.locator(".camp.for h4")).to_contain_text(re.compile("1[012] statements"))
    read_rows(page).first.focus()
    page.keyboard.type("a" * 12)
    expect(page.locator(".undo")).to_contain_text("Row 12 is against")
    expect_counts(page, 0, 12, 0)

    fast = ("optimiser.rate=3e-3", "optimiser.epochs=8", "optimiser.batch_tokens=40")
    plan = RetrainingPlan(model="doge", overrides=fast, min_held_out=1)
    settings = Settings(home=team_home, checkpoints=checkpoints, threads=1, **NEVER_EXPIRES)
    with Store(settings) as store:
        store.schedules.add("page", "0 3 * * 0", plan)
        run = carry_out(store, settings, store.schedules.claim(store.schedules.enqueue("page")))
        assert run.candidate == 2, run.reason
        store.registry.promote("doge", 2, by="an admin")  # So few examples prove no gain.

    expect(sort(page, table)).to_contain_text("doge, version 2")
    camps = [row["camp"] for row in downloaded_rows(page)]
    assert camps.count("against") > len(texts) / 2
