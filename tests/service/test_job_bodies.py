import json
from collections.abc import Iterator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.api import json_job
from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.settings import Settings

_TEXTS = st.text(st.characters(exclude_categories=()) | st.sampled_from('"\\,[{'), max_size=30)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | _TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXTS, inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path, default = tmp_path_factory.mktemp("bodies") / "body", Settings()

    def run(content, window=2**20, settings=default):
        path.write_bytes(content)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(json_job, "_WINDOW", window)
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
    content = json.dumps(body, **style).encode(encoding, "surrogatepass")
    assert read(content, window) == json.loads(content)


@pytest.mark.parametrize("window", [3, 1000])
@pytest.mark.parametrize(
    "body",
    [
        "",
        '{"input": {"items": [1, 2',
        '{"input": {"items": [1 2]}}',
        '{"input": {"items": ["a\\x"]}}',
        '{"input": {"items": ["unfinished]}}',
        '{"input": {"items": [{"a": tru}], "padding": "                    "}}',
        '{"input" {}}',
        "{input: {}}",
        '{"input": {}} more',
    ],
)
def test_an_error_has_the_place_that_the_standard_decoder_gives(read, body, window):
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(body)
    with pytest.raises(
        InvalidInputError, match=f"not valid JSON at character {expected.value.pos}:"
    ):
        read(body.encode(), window)


@pytest.mark.parametrize(
    ("body", "phrase"),
    [
        (b"[]", "must be a JSON object"),
        (b'{"task": "\xe9"}', "UTF-8"),
        (b'{"task": ' + b"[" * 100_000, "cannot be read"),
        (b'{"input": {"items": [1,]}}', "not valid JSON"),
        (b"{" + b'"a": 1,' * 200, "not known"),
    ],
    ids=range(5),
)
def test_what_is_not_a_job_is_refused(read, body, phrase):
    with pytest.raises(InvalidInputError, match=phrase):
        read(body)


@pytest.mark.parametrize("fields", [{"items": ["a" * 200]}, dict.fromkeys("abcdef", "a" * 30)])
def test_one_row_or_all_the_options_have_a_limit(read, fields):
    settings = Settings(max_job_document_characters=10, max_job_source_characters=10)
    with pytest.raises(TooLargeError, match="120 characters"):
        read(json.dumps({"task": "dichotomy", "input": fields}).encode(), 20, settings)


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
