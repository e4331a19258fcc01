import json

import pytest

from antilogy.store.tables import decoded


@pytest.mark.parametrize(
    "text",
    [
        r'["half \ud83d", "whole \ud83d\ude00", "\u0000"]',
        f"[NaN, -Infinity, -0.0, 1.0, 5e-324, 0.30000000000000004, {10**40}]",
        "[" * 300 + "]" * 300,
    ],
    ids=["surrogates", "numbers", "nesting"],
)
def test_it_is_read_as_the_standard_library_reads_it(text):
    assert repr(decoded(text)) == repr(json.loads(text))
