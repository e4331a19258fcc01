import json
import math

import pytest

from antilogy.core import fast_json


@pytest.mark.parametrize(
    "value",
    [
        {"text": "é \0 \u2028 😀", "list": [None, True, {}]},
        {"half \ud83d": "half \udc00"},
        [0.1 + 0.2, 1e-7, 5e-324, 1e22, -0.0, 7.0, 10**40],
        [math.nan, math.inf, -math.inf],
        json.loads("[" * 300 + "]" * 300),
    ],
    ids=["text", "lone surrogates", "numbers", "not finite", "deep"],
)
def test_it_reads_and_writes_what_json_does(value):
    written = fast_json.dumps(value)
    assert written.isascii()
    assert repr(json.loads(written)) == repr(value)
    for ensure_ascii in (True, False):
        assert repr(fast_json.loads(json.dumps(value, ensure_ascii=ensure_ascii))) == repr(value)
