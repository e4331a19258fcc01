from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.text import language
from antilogy.text.language import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "De gemeente moet de straat voor auto's sluiten.",
        "Kaupungin pitäisi sulkea katu autoilta.",
        "Mji unapaswa kufunga barabara kwa magari.",
        "Thành phố nên cấm ô tô trên con đường này.",
        "Нет",
    ],
)
def test_languages_large_and_small_are_noticed(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text", ["Status quo", "Café culture", "α = 0.05", "https://example.com/a/b", "DE FACTO BAN"]
)
def test_it_keeps_quiet_when_in_doubt(text):
    assert not is_foreign(text)


def test_plain_english_does_not_load_the_model(monkeypatch):
    monkeypatch.delattr(language, "_identifier")
    assert not any(map(is_foreign, ["Close the street — it’s unsafe.", "More buses", "👍", ""]))


def test_no_text_is_answered_from_memory(monkeypatch):
    asked = []
    model = SimpleNamespace(classify=lambda text: asked.append(text) or ("de", 1))
    monkeypatch.setattr(language, "_identifier", lambda: model)
    assert all(map(is_foreign, ["Schließt die Straße!"] * 2))
    assert len(asked) == 2


@given(st.text(st.characters() | st.sampled_from("\x00\ud800")))
def test_any_text_gets_an_answer(text):
    assert is_foreign(text) in (True, False)
