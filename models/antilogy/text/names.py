"""Finds the names of people, by their titles, by lists of names and places, and by a dictionary.

A capitalised word that is neither in the dictionary nor a known place is taken for a name. That
finds names from any culture, at the price of some brands and villages.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from antilogy.core.text import Span, word_set
from antilogy.text import lexicon
from antilogy.text.language import is_foreign, language_of

_WORD = regex.compile(
    r"""\p{Lu}\.(?=\ ?\p{Lu})                                           # An initial.
      | \p{L}[\p{L}\p{M}]*+(?:(?:-|(?<=\b[OoD])['’])\p{L}++)*+""",
    regex.VERBOSE,
)
_SURE_TITLES = word_set("mr mrs ms mx dr cllr sgt herr herrn mme mlle sra srta dhr")
_TITLES = _SURE_TITLES | word_set(
    "miss prof professor doctor nurse councillor councilor councilman councilwoman mayor senator "
    "sen rep governor judge officer constable pc sergeant inspector rev reverend father sister "
    "pastor rabbi imam sir dame lord lady president minister uncle aunt auntie frau madame "
    "monsieur docteur sr señor señora doña doctora signor signora mevrouw"
)
_RELATIONS = word_set(
    "son daughter boy girl child baby grandson granddaughter wife husband partner mother mum mom "
    "dad brother niece nephew cousin friend neighbour neighbor carer colleague landlord landlady "
    "tenant teacher driver manager named signed sohn tochter mann nachbar nachbarin fils fille "
    "mari voisin voisine hijo hija marido esposa vecino vecina"
)
_MY_NAME_IS = regex.compile(r"(?i)(?:name(?: ist?|['’]s|:)|heiße|m['’]appelle|me llamo) \Z")
_ACTS = regex.compile(
    r"(?: (?:is|was|has|had|can|cannot|could|said|told|\w{2,12}(?:s|ed)|from"
    r"|and (?:her|his|\p{Lu}\w*))|,? who|['’]s)\b"
)
_PARTICLES = word_set("de del della da di du dos la le van von der den ter bin ibn al el")
_PLACE_WORDS = word_set(
    "street st road rd avenue ave lane ln drive close way boulevard blvd parkway highway bypass "
    "square park gardens bridge river creek lake valley bay beach island mount fort city town "
    "county co area village district estate cottage farm centre center station airport hospital "
    "clinic surgery school elementary primary academy college university library museum church "
    "hall house court market mall stadium trust council committee foundation institute company "
    "group party club ltd inc act day award new saint san santa rue calle plaza avenida straße "
    "platz schule streets roads avenues areas counties"
)
_SURNAMES_TOO = word_set("hall day lane church park house")
_POSTCODE_BEFORE = regex.compile(r", \d{4,5} \Z")
_BEFORE_A_THING = word_set(
    "the a an in into onto along near across around throughout downtown im ins nach aus beim zum "
    "zur der die das den dem des ein eine einen einem einer le la les au aux du en un une el los "
    "las una"
)
_BEFORE_A_PLACE = word_set("of from at de à von bei")
_MOSTLY_WORDS = word_set("will january april may june august avril mai abril julio")
# A hashtag's length, or capitals as in "PayPal" and "NGOs", but not as in "McKay" and "DeShawn".
_COINAGE = regex.compile(r"\p{L}{16}|(?!\p{Lu}\p{Ll}{1,2}\p{Lu}\p{Ll})\p{L}+\p{Lu}")
_IN_A_SENTENCE = (" ", ", ", " (")
_LONGEST_NAME, _SHORTEST_NOUN, _LONGEST_NOUN = 6, 4, 30


@dataclass
class _Word:
    match: regex.Match[str]
    previous: "_Word | None"
    language: str

    @cached_property
    def key(self) -> str:
        return self.match[0].lower()

    @cached_property
    def gap(self) -> str:
        """What parts it from the previous word."""
        end = self.previous.match.end() if self.previous else self.match.start()
        return self.match.string[end : self.match.start()]

    @property
    def follows(self) -> str:
        """The previous word, if that is of the same phrase or an abbreviated title."""
        key = self.previous.key if self.previous else ""
        is_abbreviated = self.gap in (".", ". ") and key in _SURE_TITLES
        return key if self.gap in _IN_A_SENTENCE or is_abbreviated else ""

    @property
    def is_given_name(self) -> bool:
        return self.key in lexicon.given_names()

    @property
    def is_listed(self) -> bool:
        return self.is_given_name or self.key in lexicon.surnames()

    @cached_property
    def is_ordinary(self) -> bool:
        """Whether it is in the dictionary as a common word. A German noun may be a compound."""
        known = lexicon.dictionary(self.language)
        if all(part in known for part in self.key.split("-")):
            return True
        ends = range(_SHORTEST_NOUN - 1, min(len(self.key), _LONGEST_NOUN) + 1)
        nouns = (self.key[-n:].title() for n in ends if n >= _SHORTEST_NOUN or n == len(self.key))
        return self.language == "de" and not self.is_listed and any(n in known for n in nouns)

    @property
    def could_be_surname(self) -> bool:
        return self.is_listed or not self.is_ordinary

    @property
    def is_compound(self) -> bool:
        """As "Riverfront" is. So are some surnames."""
        known = lexicon.dictionary(self.language)
        cuts = range(_SHORTEST_NOUN, min(len(self.key), _LONGEST_NOUN) - _SHORTEST_NOUN + 1)
        return any(self.key[:cut] in known and self.key[cut:] in known for cut in cuts)

    @property
    def is_announced(self) -> bool:
        """As in "Mrs Green", "my name is Kevin" and "my son Jack"."""
        start = self.match.start()
        if self.follows in _SURE_TITLES and self.gap != ", ":
            return True
        if _MY_NAME_IS.search(self.match.string, max(0, start - 12), start):
            return True
        is_introduced = self.follows in _TITLES or self.follows in _RELATIONS
        return is_introduced and (self.could_be_surname or self._stands_out)

    @property
    def _stands_out(self) -> bool:
        """By its capital, which says nothing in a heading, or of a German noun."""
        if not (self.previous and self.match[0].istitle() and self.gap == " "):
            return False
        return (
            self.follows in _TITLES if self.language == "de" else self.previous.match[0].islower()
        )


def name_spans(text: str) -> list[Span]:
    """In order. A title, such as "Mrs", is not part of the name."""
    runs = [(run, _name_in(run)) for run in _runs(text)]
    # Whoever was named in full may come up again by one name alone.
    named = {word.key for _, name in runs for word in name} - _PARTICLES
    names = (name or (run if run[0].key in named and not run[1:] else []) for run, name in runs)
    return [(name[0].match.start(), name[-1].match.end()) for name in names if name]


def _runs(text: str) -> Iterator[list[_Word]]:
    """Neighbouring words that are written as a name is, unless a word such as "road" follows."""
    language, is_cased = language_of(text, among=lexicon.DICTIONARIES), not text.islower()
    has_dictionary = not is_foreign(text, lexicon.DICTIONARIES)
    run: list[_Word] = []
    word = None
    for match in _WORD.finditer(text):
        word = _Word(match, word, language)
        is_next = bool(run) and word.gap in (" ", "") and len(run) < _LONGEST_NAME
        is_part = _may_be_name(word, is_next=is_next, is_cased=is_cased)
        is_part &= has_dictionary or word.gap in _IN_A_SENTENCE or word.is_listed
        if run and not (is_next and is_part):
            if not (is_next and word.key in _PLACE_WORDS) or run[0].is_announced:
                yield from _without_particles(run)
            run = []
        if is_part:
            run.append(word)
    yield from _without_particles(run)


def _without_particles(run: list[_Word]) -> Iterator[list[_Word]]:
    while run and run[-1].match[0] in _PARTICLES:
        run = run[:-1]
    return iter([run] if run else [])


def _may_be_name(word: _Word, *, is_next: bool, is_cased: bool) -> bool:
    """Where a word is all in capitals or has none, only the lists can tell."""
    text = word.match[0]
    if word.key == "i" or word.key in _TITLES:
        return False
    if text[0].isupper() and not text[1:].isupper():
        return True
    if text in _PARTICLES:
        is_article = text in ("der", "den") and word.follows not in ("van", "von")
        return (is_next and not is_article) or word.follows in _SURE_TITLES
    if word.is_announced:
        is_title = word.follows in _SURE_TITLES or word.follows not in _TITLES | _RELATIONS
        return word.could_be_surname if is_title else word.is_given_name and not word.is_ordinary
    if is_next and word.previous and not word.previous.match[0].istitle():
        return word.could_be_surname and len(text) > 2
    is_uncased = text.isupper() or not is_cased
    return is_uncased and len(text) > 3 and word.is_given_name and not word.is_ordinary


def _name_in(run: list[_Word]) -> list[_Word]:
    """The run may open with a word that has a capital only because it starts the sentence."""
    for first, word in enumerate(run):
        rest = run[first:]
        if word.is_announced:
            return rest
        if _is_place(rest):
            return []
        if _is_name(rest):
            is_short = first == 1 and len(run) == 2 and word.language != "de"
            return run if is_short and run[0].gap in _IN_A_SENTENCE else rest
    return []


def _is_place(run: list[_Word]) -> bool:
    keys = [word.key for word in run]
    if " ".join(keys) in lexicon.places():
        return len(run) > 1 or not run[0].is_given_name or run[0].follows in _BEFORE_A_PLACE
    if keys[0] in lexicon.places() and not run[0].is_listed:  # "Seattle Seahawks"
        return True
    if _POSTCODE_BEFORE.search(run[0].gap) and not run[1:]:
        return True
    is_full_name = len(run) == 2 and run[0].is_given_name and keys[1] in _SURNAMES_TOO
    is_located = run[0].follows in _BEFORE_A_THING or run[0].follows in ("on", "at", "of")
    return not _PLACE_WORDS.isdisjoint(keys) and (is_located or not is_full_name)


def _is_name(run: list[_Word]) -> bool:
    first, last = run[0], run[-1]
    opens_sentence = first.is_ordinary and first.gap not in _IN_A_SENTENCE
    if opens_sentence and run[1:] and run[1].is_given_name and run[1].key not in lexicon.surnames():
        return False  # "Ask" is a given name too.
    if run[1:] and len(first.key.rstrip(".")) == 1 and first.key != "a":  # An initial.
        return last.could_be_surname
    if run[1:] and first.is_given_name:
        is_pair = len(run) == 2 and first.language == "en" and first.key not in _MOSTLY_WORDS
        return is_pair or last.could_be_surname or not first.is_ordinary
    if first.follows in _BEFORE_A_THING or first.key in _PARTICLES | _MOSTLY_WORDS:
        return False
    if first.match[0].isupper() and not first.match.string.isupper():  # An acronym.
        return False
    acts = bool(_ACTS.match(first.match.string, last.match.end()))
    if not first.is_ordinary:
        is_listed = first.is_given_name if first.follows in _BEFORE_A_PLACE else first.is_listed
        return is_listed or _is_unlisted_name(run, acts=acts)
    is_capitalised = first.gap in _IN_A_SENTENCE and first.language != "de"
    return first.is_given_name and (is_capitalised or acts)


def _is_unlisted_name(run: list[_Word], *, acts: bool) -> bool:
    """An unknown word is one, unless its form tells against that."""
    first = run[0]
    if _COINAGE.match(first.match[0]) or first.gap.endswith("#"):
        return False
    if run[1:] and run[-1].could_be_surname:
        return True
    if any(first.match[0] in lexicon.dictionary(language) for language in {first.language, "en"}):
        return False
    return acts or not first.is_compound
