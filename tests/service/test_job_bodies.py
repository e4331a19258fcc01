import json
from collections.abc import Iterator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.api import json_job
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.settings import Settings
from antilogy.core.text import storable

_TEXTS = st.text(st.characters(codec="utf-8") | st.sampled_from('"\\,[{'), max_size=30)
_FLOATS = st.floats(allow_nan=False, allow_infinity=False)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | _FLOATS | _TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXTS, inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path, default = tmp_path_factory.mktemp("bodies") / "body", Settings()

    def run(content, window=2**20, settings=default):
        path.write_bytes(content)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(json_job, "_BLOCK_CHARACTERS", window)
            fields = json_job.read_job(path, settings)
            if isinstance(rows := fields["input"].get("items"), Iterator):
                fields["input"]["items"] = list(rows)
        return fields

    return run


@given(
    rows=st.lists(_VALUES, max_size=4),
    option=_VALUES,
    window=st.integers(1, 50),
    style=st.fixed_dictionaries(
        {
            "indent": st.none() | st.just(1),
            "sort_keys": st.booleans(),
            "ensure_ascii": st.booleans(),
        }
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32-be"]),
)
def test_it_reads_what_the_standard_decoder_reads(read, rows, option, window, style, encoding):
    body = {"task": "dichotomy", "input": {"texts": rows, "items": rows, "model": option}}
    content = json.dumps(body, **style).encode(encoding)
    assert read(content, window) == json.loads(content)


@given(
    pieces=st.lists(st.sampled_from(["\ud83d", "\ude00", "\\", "ud83d", "A", "é", "\0"])),
    window=st.integers(1, 30),
)
def test_half_an_emoji_is_replaced_one_for_one(read, pieces, window):
    content = json.dumps({"task": "dichotomy", "input": {"items": ["".join(pieces)]}}).encode()
    (found,), (sent,) = (
        read(content, window)["input"]["items"],
        json.loads(content)["input"]["items"],
    )
    assert storable(found) == storable(sent)


@pytest.mark.parametrize("window", [3, 1000])
@pytest.mark.parametrize(
    ("body", "place"),
    [
        ("", ""),
        ('{"input": {"items": [1, 2', " at the row of index [12]"),
        ('{"input": {"items": [1 2]}}', " at the row of index 1"),
        ('{"input": {"items": ["private\\x"]}}', " at the row of index 0"),
        ('{"input": {"items": ["private]}}', " at the row of index 0"),
        ('{"input": {"items": [1, 2, {"private": NaN}]}}', " at the row of index 2"),
        ('{"input" {}}', ""),
        ('{"input": {"items": []}} more', ""),
    ],
)
def test_an_error_names_its_row_and_quotes_nothing(read, body, place, window):
    with pytest.raises(InvalidInputError, match=f"not valid JSON{place}:") as caught:
        read(body.encode(), window)
    assert "private" not in caught.value.detail


@pytest.mark.parametrize(
    ("body", "phrase"),
    [
        (b"[]", "must be a JSON object"),
        (b'{"task": "\xe9"}', "UTF-8"),
        (b'{"task": ' + b"[" * 100_000, "cannot be read"),
        (b'{"input": {"items": [1,]}}', "not valid JSON"),
        (b'{"task": ' + b"1" * 5000 + b"}", "not valid JSON"),
        (b'{"task": 1e' + b"9" * 30 + b"}", "cannot be read"),
    ],
    ids=range(6),
)
def test_what_is_not_a_job_is_refused(read, body, phrase):
    with pytest.raises(InvalidInputError, match=phrase):
        read(body)


@pytest.mark.parametrize("fields", [{"items": ["a" * 200]}, dict.fromkeys("abcdef", "a" * 30)])
def test_one_row_or_all_the_options_have_a_limit(read, fields):
    settings = Settings(max_job_document_characters=10, max_job_source_characters=10)
    with pytest.raises(TooLargeError, match="120 characters"):
        read(json.dumps({"task": "dichotomy", "input": fields}).encode(), 20, settings)


def test_long_numbers_and_texts_of_digits_are_kept(read):
    rows = [{"id": 2**64, "x": "1234567" * 1000}]
    content = json.dumps({"task": "dichotomy", "input": {"items": rows}}).encode()
    assert read(content)["input"]["items"] == rows


def test_the_limit_on_values_is_for_each_row(read, monkeypatch):
    def body(rows):
        return json.dumps({"task": "dichotomy", "input": {"items": rows}}).encode()

    monkeypatch.setattr(json_job, "_MOST_VALUES", 20)
    assert len(read(body([[0] * 10] * 10))["input"]["items"]) == 10
    with pytest.raises(TooLargeError, match=r"index 1\. .* 20 values"):
        read(body([[0], [0] * 30]))


@pytest.mark.parametrize(
    ("kind", "parts", "status"),
    [
        ("", [b"name=task"], 400),
        ("; boundary=other", [b"name=task"], 400),
        ("; boundary=b", [b"filename=a.txt"], 400),
        ("; boundary=b", [b"name=" + b"a" * 5000], 400),
        ("; boundary=b", [b"name=task"] * 12, 400),
        ("; boundary=b", [b"name=file; filename=a.csv"] * 2, 413),
        ("; boundary=b", [b"name=file"], 422),
        ("; boundary=b", [b'name=file; filename="caf\xe9.csv"'], 200),
    ],
    ids=range(8),
)
def test_a_form_is_read_or_refused(http, kind, parts, status):
    part = b"--b\r\nContent-Disposition: form-data; %b\r\n\r\nComment\nIt is good\n\r\n"
    content = b"".join(part % each for each in parts) + b"--b--\r\n"
    headers = {"Content-Type": f"multipart/form-data{kind}"}
    assert http.post("/tables/preview", content=content, headers=headers).status_code == status


_FORM = (
    b"--b\r\nContent-Disposition: form-data; name=file; filename=a.csv\r\n\r\n"
    b"Comment\nIt is good\n\r\n"
    b"--b\r\nContent-Disposition: form-data; name=options\r\n\r\n%b\r\n--b--"
)
_MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}


def test_a_form_that_is_cut_short_anywhere_is_refused(http):
    whole = _FORM % b"{}"
    replies = [
        http.post("/tables/preview", content=whole[:end], headers=_MULTIPART)
        for end in range(len(whole), 0, -1)
    ]
    assert [reply.is_success for reply in replies] == [True] + [False] * (len(whole) - 1)
    assert "closing boundary" in replies[1].json()["detail"]


def test_a_field_that_is_not_utf_8_is_refused(http):
    content = _FORM % '{"column": "Réponse"}'.encode("latin-1")
    reply = http.post("/tables/preview", content=content, headers=_MULTIPART)
    assert (reply.status_code, "UTF-8" in reply.json()["detail"]) == (400, True)


def test_a_field_past_its_limit_is_too_large(http):
    reply = http.post("/tables/preview", content=_FORM % (b" " * 2**22), headers=_MULTIPART)
    assert (reply.status_code, "Send it as JSON" in reply.json()["detail"]) == (413, True)
