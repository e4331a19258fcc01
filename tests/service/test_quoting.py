"""What camps and themes read of a statement, and what their summaries and reports quote."""

import csv
import io

import pytest

from antilogy.analyses.polarization.review import CampsReview
from antilogy.store.rows import StoredRow
from support import jobs, servers
from support.replies import close_to

CONTEXT = "We should build the park"
PARK = ["build the park", "build a park", "we build the park", "we should build a park"]
ROAD = ["close the road", "close a road", "we close the road"]
MAIL = (
    "Dear Sir,\n@council {} https://example.org/a\n\nKind regards,\nJo Bloggs\n\n"
    "On 3 March at 09:00, Council <c@example.org> wrote:\n> " + "It is good, and we say so. " * 9
)
# With a comma it would be a list of two subjects, which a theme quotes apart.
PERSONAL = [f"{text} says Fakey McNobody on 07700 900123" for text in PARK]
TASKS = pytest.mark.parametrize("task", ["polarization", "themes"])


def submitted(http, task, statements):
    location = jobs.submit(http, task, context=CONTEXT, statements=statements)
    jobs.ended(http, location)
    return location


def quotes(http, location):
    summary = http.get(location).json()["summary"]
    camps = (camp["representatives"] for camp in summary.get("camps", {}).values())
    lists = [*camps, *(theme["quotes"] for theme in summary.get("themes", ()))]
    return [quote for listed in lists for quote in listed]


def report(http, location, **query):
    return http.get(f"{location}/result", params={"format": "html", **query}).text


@TASKS
def test_mail_gives_the_result_of_its_own_words(http, task):
    texts = [*PARK, *ROAD]
    mails = [MAIL.format(text) for text in texts]
    plain, mailed = (
        http.post(f"/{task}", json={"context": CONTEXT, "statements": statements}).json()
        for statements in (texts, mails)
    )
    assert (plain.pop("trimmed"), mailed.pop("trimmed")) == (0, len(texts))
    spans = [quote for theme in mailed.get("themes", ()) for quote in theme["quotes"]]
    spans += [mention for row in mailed["statements"] for mention in row.get("themes", ())]
    for span in spans:
        span["start"], span["end"] = (span[edge] - MAIL.index("{") for edge in ("start", "end"))
    assert mailed == close_to(plain, 0.001)


@TASKS
def test_a_reply_without_words_is_a_non_answer(http, task):
    location = submitted(http, task, [*PARK, "https://example.org/a", "Sent from my iPhone"])
    rows = jobs.result(http, location).json()["statements"][-2:]
    assert [(row["reason"], row["duplicate_of"]) for row in rows] == [("no_answer", None)] * 2


def test_a_correction_teaches_the_own_words():
    row = StoredRow(0, MAIL.format("build the park"), None, {})
    example = CampsReview({}, None).example(row, {"camp": "for"}, {"context": CONTEXT})
    assert example.text == "build the park"


@TASKS
def test_a_report_masks_and_a_table_does_not(http, task):
    location = submitted(http, task, [*PERSONAL, *ROAD])
    safe, open_ = report(http, location).lower(), report(http, location, masked=False).lower()
    assert "says [name] on [phone]" in safe
    for detail in ("fakey", "mcnobody", "900123"):
        assert detail not in safe
        assert detail in open_
    table = jobs.result(http, location, "csv").content.decode("utf-8-sig")
    assert [row["text"] for row in csv.DictReader(io.StringIO(table))][:4] == PERSONAL


@pytest.mark.parametrize("labelled", [0, 3], ids=["quotations", "labelled rows"])
def test_a_codebook_is_masked_and_holds_no_barred_row(http, labelled):
    location = submitted(http, "themes", [*PERSONAL, *ROAD])
    for number in range(labelled):
        http.put(f"{location}/rows/{number}", json={"themes": [0]}).raise_for_status()
    barring = {"quote": False} | ({"themes": [0]} if labelled else {})
    http.put(f"{location}/rows/{len(PERSONAL)}", json=barring).raise_for_status()
    codebook = http.get(f"{location}/codebook")
    assert "says [name] on [phone]" in codebook.text
    for detail in ("fakey", "mcnobody", "900123"):
        assert detail not in codebook.text.lower()
    assert all(ROAD[0] not in theme["examples"] for theme in codebook.json())


def test_the_command_and_python_can_leave_a_report_unmasked(client, tiny_models, tmp_path):
    with client.job("themes", {"statements": [*PERSONAL, *ROAD]}) as result:
        result.save(tmp_path / "python.html", masked=False)
    (tmp_path / "in.csv").write_text("comment\n" + "\n".join(f'"{text}"' for text in PERSONAL))
    options = ["--context", CONTEXT, "--output", tmp_path / "command.html", "--unmasked"]
    servers.antilogy("polarization", tmp_path / "in.csv", *options, checkpoints=tiny_models)
    for name in ("python", "command"):
        assert "900123" in (tmp_path / f"{name}.html").read_text(encoding="utf-8")


@TASKS
def test_a_barred_row_and_its_copies_are_quoted_nowhere(http, task):
    texts = [*PARK, *ROAD] * 2
    location = submitted(http, task, texts)
    before = quotes(http, location)
    for number in range(len(texts) // 2):
        http.put(f"{location}/rows/{number}", json={"quote": False})
        assert texts[number] not in [quote["text"] for quote in quotes(http, location)]
        assert f">{texts[number]}<" not in report(http, location)
    for number in range(len(texts) // 2):
        http.delete(f"{location}/rows/{number}")
    assert quotes(http, location) == before


@TASKS
def test_every_pinned_row_is_quoted_with_its_names(http, task):
    location = submitted(http, task, [*PERSONAL, *ROAD])
    counted = sum(quote.get("count", 0) for quote in quotes(http, location))
    for number in range(len(PERSONAL)):
        http.put(f"{location}/rows/{number}", json={"quote": True})
    found, page = quotes(http, location), report(http, location)
    assert {quote["index"] for quote in found if quote["pinned"]} == {*range(len(PERSONAL))}
    assert sum(quote.get("count", 0) for quote in found) == counted
    assert all(text.replace("07700 900123", "[phone]") in page for text in PERSONAL)
