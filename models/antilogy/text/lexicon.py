"""Word lists from packages: simplemma's dictionaries, and Faker's names and places.

Both are slow to import, so that waits for the first need.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

DICTIONARIES = ("en", "de", "fr", "es", "it", "nl", "pt")
_PLACES = "en_GB en_US en_IE en_NZ en_IN de_DE de_AT fr_FR es_ES es_MX it_IT nl_NL pt_BR pl_PL"
_LOCALES = {"address": _PLACES, "person": f"{_PLACES} en_NG en_KE en_PK tr_TR"}


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Its keys are word forms in their own case: "bus" and "Seattle", but not "seattle"."""
    from simplemma.strategies.dictionaries import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(language)


def given_names() -> frozenset[str]:
    return _listed("person", "first_names")


def surnames() -> frozenset[str]:
    return _listed("person", "last_names")


def places() -> frozenset[str]:
    return _listed("address", "cities", "counties", "states", "regions", "countries")


@cache
def _listed(provider: str, *lists: str) -> frozenset[str]:
    """In lower case."""
    locales = _LOCALES[provider].split()
    modules = (import_module(f"faker.providers.{provider}.{locale}") for locale in locales)
    entries = (getattr(module.Provider, name, ()) for module in modules for name in lists)
    return frozenset(word.lower() for words in entries for word in words if isinstance(word, str))
