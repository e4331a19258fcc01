from pathlib import Path

import pytest

from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings, load_settings


def test_keys_are_listed_with_or_without_an_owner(monkeypatch):
    monkeypatch.setenv("ANTILOGY_API_KEYS", "desk:one, two")
    monkeypatch.setenv("ANTILOGY_ADMIN_KEYS", "three")
    assert load_settings().api_keys == ["desk:one", "two"]
    assert "three" not in repr(load_settings())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("BACKEND", "jax"),
        ("API_KEYS", ","),
        ("API_KEYS", "desk:"),
        ("REDIS_URL", "localhost"),
        ("CHECKPOINTS", "runs/doge"),
        ("MAX_PAIRS", "0"),
    ],
)
def test_a_bad_setting_is_named(name, value, monkeypatch):
    monkeypatch.setenv(f"ANTILOGY_{name}", value)
    with pytest.raises(SetupError, match=f"ANTILOGY_{name} "):
        load_settings()


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    assert [name for name in Settings.model_fields if f"_{name.upper()}`" not in page] == []
