"""A result learns from its labels, its codebook grows, and every step can be undone."""

import random
from collections import Counter

import pytest

from antilogy.client import Client
from antilogy.core.errors import InvalidInputError
from antilogy.jobs.results import checked_review
from antilogy.jobs.reviewing import JobReview
from support import jobs
from support.samples import NOUN_TEXTS as TEXTS
from support.samples import NOUNS

CONTEXT = "We should build the park"
THEMES = ["build the park", "close the road", "it costs"]


def noun_of(index):
    return index % len(NOUNS)


def finished(http, task="themes", **fields):
    options = {"context": CONTEXT} if task == "polarization" else {"themes": THEMES}
    job = jobs.submit(http, task, **{"statements": TEXTS} | options | fields)
    assert jobs.ended(http, job)["status"] == "succeeded"
    return job


def call(http, method, path, json=None, **query):
    response = http.request(method, path, json=json, params=query)
    assert response.is_success, response.text
    return response.json() if response.content else None


def rows(http, job, **query):
    return call(http, "GET", f"{job}/rows", **query)["items"]


def summary(http, job):
    return call(http, "GET", job)["summary"]


def ids(row):
    return {mention["id"] for mention in row["themes"]}


def state(http, job):
    """All that an undoing must put back."""
    listed = [{k: v for k, v in row.items() if k != "revision"} for row in rows(http, job)]
    themes = {t["id"]: (t["label"], t["count"], t["parent"]) for t in summary(http, job)["themes"]}
    return listed, themes, summary(http, job).get("learning")


def teach(http, job, label, indexes=range(18)):
    for index in indexes:
        call(http, "PUT", f"{job}/rows/{index}", label(index))
    return call(http, "POST", f"{job}/learn")


def by_noun(index):
    return {"themes": [noun_of(index)]}


def test_themes_are_learned_reported_and_withdrawn(http):
    job = finished(http)
    before = rows(http, job)
    learned = teach(http, job, by_noun)
    after = rows(http, job)
    assert [row["themes"][0]["id"] for row in after] == [*map(noun_of, range(len(TEXTS)))]
    assert [row["decided_by"] for row in after] == ["person"] * 18 + ["learned"] * 18
    assert [row["model_themes"] for row in after] == [row["model_themes"] for row in before]
    moved = [n for n in range(18, len(TEXTS)) if ids(before[n]) != ids(after[n])]
    assert (learned["taught"], learned["changed"], learned["rows"]) == (18, len(moved), moved)
    gains = Counter(id for n in moved for id in ids(after[n]) - ids(before[n]))
    assert {m["to"]: m["count"] for m in learned["moves"] if m["from"] is None} == gains
    assert call(http, "POST", f"{job}/learn")["changed"] == 0
    assert summary(http, job)["learning"]["curve"] == [{"taught": 18, "changed": len(moved)}]
    assert call(http, "DELETE", f"{job}/learn")["changed"] == len(moved)
    assert rows(http, job)[18:] == before[18:]
    assert "learning" not in summary(http, job)


def test_camps_are_learned(http):
    job, camps = finished(http, "polarization"), ["for", "against", "neutral"]
    learned = teach(http, job, lambda index: {"camp": camps[noun_of(index)]}, range(27))
    after = rows(http, job)
    assert [row["camp"] for row in after] == [camps[noun_of(n)] for n in range(len(TEXTS))]
    assert all(1 / 3 < row["confidence"] < 1 for row in after[27:])
    assert {camp["count"] for camp in summary(http, job)["camps"].values()} == {12}
    moves = Counter(
        (r["model_camp"], r["camp"]) for r in after[27:] if r["camp"] != r["model_camp"]
    )
    assert {(move["from"], move["to"]): move["count"] for move in learned["moves"]} == moves


def test_labels_that_move_nothing_more_have_settled(http):
    job = finished(http, statements=TEXTS * 2)
    assert not teach(http, job, by_noun)["settled"]
    assert teach(http, job, by_noun, range(18, 50))["settled"]


def test_an_audit_teaches_nothing_and_measures_the_result(http):
    job = finished(http)
    sample = [row["index"] for row in call(http, "POST", f"{job}/audit", {"count": 12})["items"]]
    assert teach(http, job, by_noun, sample)["taught"] == 0
    untaught = summary(http, job)["agreement"]
    offered = [row["index"] for row in rows(http, job, order="teach")]
    assert sorted(offered + sample) == list(range(len(TEXTS)))
    assert teach(http, job, by_noun, offered[:12])["taught"] == 12
    found = summary(http, job)
    assert found["agreement"] > untaught
    assert all(t["estimate"]["low"] < 1 / 3 < t["estimate"]["high"] for t in found["themes"])
    teach(http, job, by_noun, offered[12:])
    exact = dict.fromkeys(("share", "low", "high"), pytest.approx(1 / 3))
    assert [theme["estimate"] for theme in summary(http, job)["themes"]] == [exact] * 3
    added = call(http, "POST", f"{job}/themes", {"label": "Later"})
    assert not added["theme"].get("estimate")


def test_the_teaching_order_is_varied_paged_and_skips_what_is_known(http):
    job = finished(http, statements=[TEXTS[0]] * 20 + TEXTS[1:] + [" "])
    call(http, "PUT", f"{job}/rows/25", {"excluded": True})
    whole = [row["index"] for row in rows(http, job, order="teach")]
    assert sorted(whole) == [n for n in range(55) if n != 25]
    assert sum(index < 20 for index in whole[:15]) in (1, 2)
    cursor = call(http, "GET", f"{job}/rows", order="teach", limit=5)["next_cursor"]
    assert [r["index"] for r in rows(http, job, order="teach", limit=5, cursor=cursor)] == whole[
        5:10
    ]
    assert all("potholes" in row["text"] for row in rows(http, job, order="teach", q="potholes"))
    assert rows(http, job, order="teach", q="no such words") == []


def test_an_added_theme_is_offered_rows_and_learned_despite_older_labels(http):
    job = finished(http)
    teach(http, job, lambda index: {"themes": [0]}, range(9))
    before = rows(http, job)
    added = call(http, "POST", f"{job}/themes", {"label": "Roads", "rows": [10, 13, 19, 22]})
    assert (added["theme"]["id"], added["theme"]["count"]) == (3, 4)
    assert {noun_of(row["index"]) for row in added["similar"][:3]} == {1}
    call(http, "POST", f"{job}/learn")
    after = rows(http, job)
    assert [ids(row) for row in after[:9]] == [{0}] * 9
    assert after[10]["correction"] == {"themes": [*ids(before[10]), 3]}
    assert {3} <= ids(after[16])
    assert {noun_of(row["index"]) for row in after if 3 in ids(row)} == {1}
    by_words = call(http, "POST", f"{job}/themes", {"label": "Libraries"})
    assert {noun_of(row["index"]) for row in by_words["similar"][:5]} == {2}


def test_a_split_keeps_the_whole_and_its_parts_add_up(http):
    job = finished(http)
    teach(http, job, lambda index: {"themes": [0]}, range(len(TEXTS)))
    statuses = [row["status"] for row in rows(http, job)]
    parts = call(http, "POST", f"{job}/themes/0/split", {"count": 2})["themes"]
    assert [part["parent"] for part in parts] == [0, 0]
    assert sum(part["count"] for part in parts) == len(TEXTS)
    assert [theme["id"] for theme in summary(http, job)["themes"]] == [0, 3, 4, 1, 2]
    assert all(ids(row) in ({0, 3}, {0, 4}) for row in rows(http, job))
    assert [row["status"] for row in rows(http, job)] == statuses
    assert http.post(f"{job}/themes/1/split").status_code == 422


def random_step(http, job, chance):
    shown = [theme["id"] for theme in summary(http, job)["themes"]] or [0]
    one, other, row = chance.choice(shown), chance.choice(shown), chance.randrange(len(TEXTS))
    method, path, body = chance.choice(
        [
            ("PUT", f"rows/{row}", {"themes": [one, other]}),
            ("PUT", f"rows/{row}", {"themes": []}),
            ("PUT", f"rows/{row}", {"excluded": True}),
            ("POST", "learn", None),
            ("POST", "learn", None),
            (
                "POST",
                "themes",
                {"label": "New", "rows": [row], "parent": chance.choice([one, None])},
            ),
            ("POST", f"themes/{one}/split", None),
            ("PUT", f"themes/{one}", {"merge_into": other}),
            ("PUT", f"themes/{one}", {"parent": other}),
            ("PUT", f"themes/{one}", {"removed": True}),
        ]
    )
    assert http.request(method, f"{job}/{path}", json=body).status_code in (200, 201, 204, 422)


@pytest.mark.parametrize("seed", range(2))
def test_random_steps_keep_counts_true_and_are_undone_in_order(http, seed):
    job, chance = finished(http), random.Random(seed)
    states = [state(http, job)]
    for _ in range(14):
        random_step(http, job, chance)
        states.append(now := state(http, job))
        counts = Counter(id for row in now[0] for id in ids(row))
        assert counts == Counter({id: count for id, (_, count, _) in now[1].items()})
        for id in chance.sample(sorted(counts), min(1, len(counts))):
            assert len(rows(http, job, theme=id)) == counts[id]
        assert len(rows(http, job, theme=-1)) == summary(http, job)["unthemed"]
    while call(http, "POST", f"{job}/undo")["undone"]:
        now = state(http, job)
        assert now in states
        states = states[: len(states) - states[::-1].index(now)]
    assert now == states[0]


def test_undo_takes_back_only_its_own_sessions_steps(http):
    job = finished(http)
    call(http, "PUT", f"{job}/themes/0", {"merge_into": 1}, session="a")
    call(http, "PUT", f"{job}/rows/1", {"themes": [2]}, session="a")
    call(http, "PUT", f"{job}/rows/1", {"themes": []}, session="b")
    assert http.post(f"{job}/undo?session=a").status_code == 409
    undone = call(http, "POST", f"{job}/undo", session="a")
    assert undone == {"undone": "edit", "theme": 0, "rows": [], "more": False}
    assert rows(http, job)[1]["correction"] == {"themes": []}


def test_a_taught_codebook_codes_the_next_survey(http):
    job = finished(http)
    teach(http, job, by_noun)
    call(http, "PUT", f"{job}/themes/2", {"parent": 1, "description": "Books"})
    codebook = call(http, "GET", f"{job}/codebook")
    entry = {"label": "it costs", "description": "Books", "parent": "close the road"}
    assert codebook[2] == entry | {"examples": TEXTS[2:18:3]}
    direct = call(http, "POST", "/themes", {"statements": TEXTS[18:], "themes": codebook})
    assert [row["themes"][0]["id"] for row in direct["statements"]] == [0, 1, 2] * 6
    assert all(1 in ids(row) for row in direct["statements"][2::3])
    following = finished(http, statements=TEXTS[18:], themes=codebook)
    assert summary(http, following)["themes"] == direct["themes"]
    assert call(http, "GET", f"{following}/codebook") == codebook


@pytest.mark.parametrize(
    ("themes", "fault"),
    [
        ([{"label": "a", "parent": "b"}], "themes[0].parent must name"),
        ([{"label": "a", "parent": 1}, {"label": "b", "parent": "a"}], "leads back"),
        (["a", {"label": " "}], "themes[1].label is blank"),
        (["a", " "], "themes[1] is blank"),
        ([{"label": "a", "examples": ["b"] * 1500}] * 2, "3,000 examples"),
    ],
)
def test_a_bad_codebook_is_refused(http, themes, fault):
    assert fault in http.post("/themes", json={"statements": TEXTS, "themes": themes}).text


def test_the_second_reader_teaches_less_than_a_person(store, settings):
    job = jobs.run(store, settings, "polarization", context=CONTEXT, statements=[TEXTS[0]] * 4)
    review = checked_review(store.jobs, job, 0)

    def learned(person, second_reader):
        review.stored.set_layer("second_reader", {0: {"camp": second_reader}}, review.index_entry)
        JobReview(store.jobs, job.id, "").correct(1, {"camp": person})
        assert JobReview(store.jobs, job.id, "").learn().taught == 2
        return JobReview(store.jobs, job.id, "").row(3)["stance"]

    first = learned("for", "against")
    assert first > learned("against", "for")
    assert JobReview(store.jobs, job.id, "").undo().undone == "learn"
    assert JobReview(store.jobs, job.id, "").row(3)["stance"] == first


def test_the_client_does_it_all_in_process_and_over_http(client, http):
    with Client(str(http.base_url)) as remote:
        for own in (client, remote):
            with own.job("themes", {"statements": TEXTS, "themes": THEMES}) as job:
                review = job.review()
                for row in list(review.rows(order="teach"))[:12]:
                    review.correct(row["index"], **by_noun(row["index"]))
                assert review.learn().moves[0].count > 0
                added = review.add_theme("Potholes", parent=1)
                assert review.similar(added.theme["id"]) == added.similar
                assert len(review.split_theme(0, count=2)) == 2
                assert len(review.codebook()) == 6
                assert [review.undo().undone for _ in range(3)] == ["split", "add", "learn"]
                assert review.unlearn().changed == 0
                with pytest.raises(InvalidInputError, match="rows has 99"):
                    review.add_theme("Nothing", rows=[99])
