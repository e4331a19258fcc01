import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from antilogy.core.errors import (
    ConflictError,
    InvalidInputError,
    NotFoundError,
    TooManyJobsError,
    UnavailableError,
)
from antilogy.core.settings import Settings
from antilogy.jobs import pacing
from antilogy.jobs.engine import Engine
from antilogy.jobs.runner import MOST_ATTEMPTS
from antilogy.jobs.submission import CHUNK_ROWS, from_fields, submission
from antilogy.store import tables
from antilogy.store.activity import read_activity
from antilogy.store.jobs import Jobs, NewChunk
from antilogy.store.rows import IndexEntry, StoredRow
from antilogy.store.schedules import RetrainingPlan, RunResult
from support.servers import wait_until


def create(store, rows, owner="desk", key=None, jobs=None):
    given = from_fields("polarization", {"context": "Parks", "statements": ["Secret"] * rows})
    with submission(given, store.registry, Settings()) as ready:
        return (jobs or store.jobs).create(ready, owner, key)


def change_chunks(store, **fields):
    with store.database.writing() as connection:
        connection.execute(tables.chunks.update().values(fields))


def stored_text(store):
    with store.database.reading() as connection:
        every = tables.metadata.tables.values()
        return repr([connection.execute(table.select()).all() for table in every])


def test_workers_never_hold_the_same_chunk(store):
    create(store, 12 * CHUNK_ROWS)
    with ThreadPoolExecutor(6) as pool:
        leases = list(pool.map(lambda _: store.chunks.claim(), range(20)))
    assert sorted(lease.number for lease in leases if lease) == list(range(12))


def test_a_chunk_that_two_workers_finish_counts_once(store):
    job = create(store, 3)
    slow = store.chunks.claim()
    change_chunks(store, leased_until=0)
    replacement = store.chunks.claim()
    store.chunks.finish(replacement, "first", failed=1)
    store.chunks.finish(slow, "second", failed=0)
    assert dict(store.jobs.get(job.id, "desk").progress) == {"done": 3, "total": 3, "failed": 1}
    assert [output for _, output in store.jobs.chunks(job.id, "input", 0)] == ["first"]


def test_progress_inside_a_chunk_never_goes_back_or_counts_a_row_twice(store):
    job = create(store, 10)
    slow = store.chunks.claim()
    store.chunks.advance(slow, 6)
    change_chunks(store, leased_until=0)
    replacement = store.chunks.claim()
    store.chunks.advance(replacement, 4)
    assert store.jobs.get(job.id, "desk").progress.done == 6
    store.chunks.finish(replacement, "", failed=0)
    store.chunks.advance(slow, 8)
    assert store.jobs.get(job.id, "desk").progress.done == 10


@pytest.mark.parametrize(("seconds_a_row", "most"), [(0.5, 5), (1e-4, CHUNK_ROWS)])
def test_a_slow_machine_answers_a_chunk_in_slices(monkeypatch, seconds_a_row, most):
    clock, shares, pace = [0], [], pacing.Pace()
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    for _ in range(2):
        taken = []
        for rows in pace.slices(dict.fromkeys(range(CHUNK_ROWS), 500), shares.append):
            clock[0] += seconds_a_row * len(rows)
            taken.append(rows)
        assert sorted(row for rows in taken for row in rows) == [*range(CHUNK_ROWS)]
    assert (shares[0], max(map(len, taken))) == (4 / CHUNK_ROWS, most)


def test_a_kept_job_does_not_expire_and_gets_its_time_again_when_released(store):
    job = create(store, 1)
    store.jobs.change(job.id, "desk", {"keep": True})
    with store.database.writing() as connection:
        connection.execute(tables.jobs.update().values(status="succeeded", finished_at=1))
    store.jobs.sweep()
    assert store.jobs.get(job.id, "desk").expires_at is None
    released = store.jobs.change(job.id, "desk", {"keep": False})
    assert released.expires_at.timestamp() > time.time()


def write_rows(store, job, digest, texts):
    rows = [(StoredRow(number, text, None, {}), None) for number, text in enumerate(texts)]
    result = store.jobs.result(job.id, 0)
    result.write(digest, rows, lambda row: IndexEntry("unread", counts={"rows": 1}))
    return [row.sent for row in result.all_rows()], result.counts["rows"]


def test_a_worker_that_takes_over_stores_each_row_once_and_of_one_summary(store):
    job = create(store, 1)
    assert write_rows(store, job, "same", "ab") == ([*"ab"], 2)
    assert write_rows(store, job, "same", "abc") == ([*"abc"], 3)
    assert write_rows(store, job, "other", "xyz") == ([*"xyz"], 3)


def test_a_job_that_is_cancelled_while_its_rows_are_stored_keeps_no_text(store):
    job = create(store, 1)
    write_rows(store, job, "same", ["Secret"])
    store.jobs.delete(job.id, "desk")
    with pytest.raises(NotFoundError):
        write_rows(store, job, "same", ["Secret"] * 2)
    assert not any(word in stored_text(store) for word in ("Secret", "Parks"))


def test_a_small_job_does_not_wait_for_a_large_one(store):
    create(store, 3 * CHUNK_ROWS)
    store.chunks.claim()
    small = create(store, 1)
    assert store.chunks.claim().job == small.id


def test_newer_jobs_never_bring_an_older_one_to_a_halt(store):
    old = create(store, CHUNK_ROWS + 1)
    store.chunks.finish(store.chunks.claim(), "", failed=0)
    for _ in range(6):
        create(store, 1)
    (last,) = (lease for lease in [store.chunks.claim() for _ in range(4)] if lease.job == old.id)
    store.chunks.finish(last, "", failed=0)
    assert store.chunks.claim().size == 0


def test_owners_take_turns_however_many_jobs_they_have(store):
    for _ in range(20):
        create(store, 1, owner="bob")
    create(store, 9 * CHUNK_ROWS, owner="alice")
    create(store, 2 * CHUNK_ROWS, owner="carol")
    turns = "".join(store.chunks.claim().owner[0] for _ in range(10))
    assert turns == "bacbacbaba"


def test_an_owner_with_slow_chunks_gets_no_more_of_a_worker(store):
    for owner in ("bob", "alice"):
        create(store, 4 * CHUNK_ROWS, owner=owner)
    slow = store.chunks.claim()
    turns = [store.chunks.claim(held=[slow]).owner for _ in range(5)]
    assert turns == ["alice"] * 4 + ["bob"]


def test_closing_a_job_costs_no_turn_and_never_fills_a_worker(store):
    for _ in range(2):
        create(store, 1, owner="bob")
    for lease in [store.chunks.claim() for _ in range(2)]:
        store.chunks.finish(lease, "", failed=0)
    create(store, 2 * CHUNK_ROWS, owner="alice")
    assert store.chunks.claim().owner == "alice"
    closing = store.chunks.claim()
    assert (closing.owner, closing.size) == ("bob", 0)
    create(store, 1, owner="bob")
    turns = [store.chunks.claim(held=[closing]) for _ in range(2)]
    assert [(each.owner, each.size) for each in turns] == [("bob", 1), ("alice", CHUNK_ROWS)]
    assert store.chunks.claim(held=[closing]) is None


def test_a_worker_does_not_claim_again_what_it_holds(store):
    create(store, 1)
    lease = store.chunks.claim()
    change_chunks(store, leased_until=0)
    assert store.chunks.claim(held=[lease]) is None


def test_outages_do_not_count_against_a_chunk(store, settings, monkeypatch):
    job, failures = create(store, 2), dict.fromkeys(["finish", "release"], MOST_ATTEMPTS + 1)

    def failing(name, real):
        def call(*arguments, **options):
            failures[name] -= 1
            if failures[name] >= 0:
                raise UnavailableError("The disk is full.")
            return real(*arguments, **options)

        return call

    monkeypatch.setattr("antilogy.jobs.runner._RETRY_SECONDS", 0)
    for name in failures:
        monkeypatch.setattr(store.chunks, name, failing(name, getattr(store.chunks, name)))
    with closing(Engine(store, settings, limit=1)) as engine:
        wait_until(lambda: engine.jobs.wake() or store.jobs.get(job.id, "desk").finished_at)
    assert dict(store.jobs.get(job.id, "desk").progress) == {"done": 2, "total": 2, "failed": 0}


def test_a_split_chunk_comes_back_once_when_its_parts_are_done(store):
    job, whole = create(store, 1), store.chunks.claim()
    store.chunks.split(whole, [NewChunk(0, 1, "a"), NewChunk(0, 1, "b")])
    first, second = store.chunks.claim(), store.chunks.claim()
    store.chunks.finish_part(first, "A")
    assert (first.input, second.input, store.chunks.claim()) == ("a", "b", None)
    store.chunks.finish_part(second, "B")
    store.chunks.split(whole, [NewChunk(0, 1, "from a worker that was frozen")])
    again = store.chunks.claim()
    assert sorted(store.chunks.outputs_of_parts(again)) == ["A", "B"]
    store.chunks.finish(again, "whole", failed=0)
    store.chunks.finish_part(second, "late")
    assert store.chunks.claim().size == 0
    assert [output for _, output in store.jobs.chunks(job.id, "input", 0)] == ["whole"]
    assert store.jobs.get(job.id, "desk").progress.done == 1


def test_a_worker_cannot_succeed_with_rows_that_its_replacement_is_rewriting(store):
    job = create(store, 2)
    store.chunks.finish(store.chunks.claim(), "", failed=0)
    slow, result = store.chunks.claim(), store.jobs.result(job.id, 0)
    rows = [(StoredRow(number, "Secret", None, {}), None) for number in range(2)]
    result.write("slow", rows, lambda _: IndexEntry("unread"))
    change_chunks(store, leased_until=0)
    replacement = store.chunks.claim()
    result.write("replacement", rows[:1], lambda _: IndexEntry("unread"))
    with pytest.raises(NotFoundError):
        store.chunks.succeed(slow, {}, ["slow"])
    store.chunks.release(slow)
    assert store.chunks.claim() is None
    result.write("replacement", rows, lambda _: IndexEntry("unread"))
    store.chunks.succeed(replacement, {}, ["replacement"])
    assert store.jobs.get(job.id, "desk").status == "succeeded"
    assert len(list(result.all_rows())) == 2


def test_the_chunks_that_a_killed_worker_left_are_deleted(store, monkeypatch):
    job = create(store, 2)
    store.chunks.finish(store.chunks.claim(), "", failed=0)
    with monkeypatch.context() as killed:
        killed.setattr(store.chunks, "_clear", lambda job_id: None)
        store.chunks.succeed(store.chunks.claim(), {})
    unfinished = create(store, 1)
    store.chunks.sweep()
    assert store.chunks.rounds_begun(unfinished.id) == ["input"]
    assert store.chunks.rounds_begun(job.id) == []


def test_totals_outlast_their_jobs(store):
    good = create(store, 3)
    assert read_activity(store.database).longest_wait > 0
    store.chunks.finish(store.chunks.claim(), "", failed=0)
    store.chunks.succeed(store.chunks.claim(), {})
    create(store, 1)
    store.chunks.fail(store.chunks.claim(), InvalidInputError("No."))
    before = read_activity(store.database)
    store.jobs.delete(good.id, "desk")
    Jobs(store.database, expiry_seconds=0, most_open=1).sweep()
    assert store.jobs.page("desk", 9, None).items == []
    assert before == read_activity(store.database)
    assert before[:3] == (3, 1, 0)


def test_an_expired_job_gives_up_its_key(store):
    first = create(store, 1, key="k")
    store.chunks.succeed(store.chunks.claim(), {})
    brief = Jobs(store.database, expiry_seconds=0, most_open=1)
    second = create(store, 2, key="k", jobs=brief)
    assert first.id != second.id == create(store, 2, key="k").id


def test_a_chunk_that_kills_workers_fails_only_its_rows(store, settings):
    job = create(store, CHUNK_ROWS + 2)
    with store.database.writing() as connection:
        last = tables.chunks.update().where(tables.chunks.c.number == 1)
        connection.execute(last.values(attempts=MOST_ATTEMPTS))
    engine = Engine(store, settings, limit=1)
    wait_until(lambda: store.jobs.get(job.id, "desk").status == "succeeded")
    engine.close()
    assert store.jobs.get(job.id, "desk").progress.failed == 2


def test_cancelling_deletes_the_text_and_ends_the_lease(store):
    job, lease = create(store, 3), store.chunks.claim()
    assert store.jobs.delete(job.id, "desk").status == "cancelled"
    assert store.chunks.renew([lease.key]) == set()
    store.chunks.finish(lease, "late", failed=0)
    assert store.jobs.get(job.id, "desk").status == "cancelled"
    assert not any(word in stored_text(store) for word in ("Secret", "Parks", "late"))


def test_expiry_deletes_finished_jobs_only(store):
    brief = Jobs(store.database, expiry_seconds=0, most_open=9)
    job = create(store, 1)
    store.chunks.succeed(store.chunks.claim(), {})
    waiting = create(store, 2)
    with pytest.raises(NotFoundError):
        brief.get(job.id, "desk")
    brief.sweep()
    assert job.id not in stored_text(store)
    assert brief.get(waiting.id, "desk").status == "queued"


def test_a_key_makes_one_job_however_many_ask(store):
    with ThreadPoolExecutor(4) as pool:
        assert len({job.id for job in pool.map(lambda _: create(store, 2, key="k"), range(4))}) == 1
    with pytest.raises(ConflictError):
        create(store, 3, key="k")
    assert create(store, 3, owner="other", key="k").progress.total == 3


def test_each_owner_has_its_own_cap(store):
    capped = Jobs(store.database, expiry_seconds=60, most_open=1)
    first = create(store, 1, jobs=capped)
    with pytest.raises(TooManyJobsError):
        create(store, 1, jobs=capped)
    create(store, 1, owner="other", jobs=capped)
    capped.delete(first.id, "desk")
    assert create(store, 1, jobs=capped).status == "queued"


def test_a_schedule_runs_once_for_any_number_of_schedulers_and_missed_times(store):
    store.schedules.add("hourly", "0 * * * *", RetrainingPlan(model="doge"))
    assert store.schedules.enqueue_due(time.time() - 1) == []
    with ThreadPoolExecutor(4) as pool:
        queued = pool.map(store.schedules.enqueue_due, [time.time() + 86_400] * 4)
    assert sorted(map(len, queued)) == [0, 0, 0, 1]
    assert len(store.schedules.runs("hourly", 10)) == 1


def test_a_model_is_retrained_by_one_run_at_a_time(store):
    for name in ("first", "second"):
        store.schedules.add(name, "0 * * * *", RetrainingPlan(model="doge"))
        store.schedules.enqueue(name)
    run = store.schedules.claim()
    assert store.schedules.claim() is None
    store.schedules.release(run)
    assert store.schedules.claim() == run
    store.schedules.finish(run, RunResult(verdict="skipped", reason=""))
    assert store.schedules.claim().schedule == "second"


@pytest.mark.parametrize("cron", ["daily", "0 3 31 2 *", "61 * * * *", "0 3 1 1 * 0 2090", ""])
def test_a_time_that_never_comes_is_refused(store, cron):
    with pytest.raises(InvalidInputError, match="--cron"):
        store.schedules.add("bad", cron, RetrainingPlan(model="doge"))
