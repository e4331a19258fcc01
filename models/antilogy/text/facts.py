"""Cuts an English sentence into the facts that it joins, and finds what each is about.

There is no parser, so a verb is known only by its form. Where that leaves doubt, nothing is cut.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from antilogy.core.text import trimmed, word_set
from antilogy.text.names import name_spans
from antilogy.text.scripts import final_stop

_AUXILIARIES = word_set(
    "is are was were has have had does do did can cannot could may might must shall should will "
    "would isn't aren't wasn't weren't hasn't haven't hadn't doesn't don't didn't can't won't"
)
_IRREGULAR_PAST = word_set(
    "became began bought broke brought built came caught chose cost cut drew drove fell felt "
    "forbade found gave got grew held hit kept knew led left lost made meant met paid put ran rose "
    "said sank sat saw sent set shrank shut sold spent spoke stood struck taught thought threw "
    "told took went withdrew won wrote"
)
_PRESENT = word_set(  # Common verbs that are seldom plural nouns.
    "accepts adds allows applies begins carries contains covers employs excludes expects explains "
    "forbids gives includes lasts lets makes opens operates owns pays permits prevents produces "
    "prohibits provides receives reduces remains requires runs sells serves takes"
)
_DETERMINERS = word_set(
    "a all an any both each every her his its more my no our several some the their these this "
    "those two three four five six seven eight nine ten your"
)
_PREPOSITIONS = word_set(
    "about after against among as at before between by during for from in into of on over since "
    "through to under until with within without"
)
_PRONOUNS = word_set("he i it she them there they us we you")
_QUANTIFIERS = word_set(
    "all any anybody anyone each every everybody everyone everything few many most neither no "
    "nobody none nothing some somebody someone something that this"
)
_ARTICLES = word_set("a an the its their")
_ADVERBS = word_set("also already later never now still then only")
_SUBORDINATORS = word_set(
    "although because how if provided that though unless when where whether which while who whom "
    "whose why according alleged argued argues believe believes claimed denied denies said say says"
)
_JOINT = re.compile(r"[;,]\s+(?:(?:and|but|whereas|while|yet)\s+)?|\s(?:and|but|whereas)\s+")
_WORD = re.compile(r"[^\s,]+")
_OPENING = re.compile(r"(?:[^,]{1,40},\s+)?")
_LEADING_PRONOUN = re.compile(
    r"(?:(it)(?!\s(?:\w+\s){1,3}(?:that|whether)\b|\s(?:is|was)\s(?:\w+\s){1,2}to\b)|(he|she)|(they)"
    r"|(its)|(his|her)|(their))\s",
    re.IGNORECASE,
)
_REFERENTS = ("thing", "person", "several")
"""What the groups of that pattern stand for, as subjects and then as owners."""
_LONGEST_SUBJECT = 12


class Fact(NamedTuple):
    start: int
    end: int
    statement: str
    """Its words, with a subject that it shares or refers to put in."""


class _Clause(NamedTuple):
    opening: str
    """Such as "In 2021, "."""
    subject: str
    verb: str
    rest: list[str]


def facts_in(sentence: str, previous: str = "") -> Iterator[Fact]:
    """`previous` is the statement before the sentence, whose subject a pronoun may stand for."""
    start, shared = 0, ""
    for joint in _JOINT.finditer(sentence):
        left = _resolved(shared + sentence[start : joint.start()], previous)
        if (lent := _lent(left, sentence[joint.end() :], joint[0])) is not None:
            yield Fact(*trimmed(sentence, start, joint.start()), _whole(left))
            start, shared, previous = joint.end(), lent, left
    last = _resolved(shared + sentence[start:], previous)
    yield Fact(start, len(sentence), _whole(last) if start else last)


def has_verb(text: str) -> bool:
    return _first_verb(_WORD.findall(text)) is not None


def _whole(clause: str) -> str:
    return clause[:1].upper() + clause[1:] + "." * (not final_stop(clause))


def _lent(left: str, right: str, joint: str) -> str | None:
    """The words that `right` needs from `left` to stand alone. None if it cannot be cut off."""
    first = _clause(left)
    if not first or _is_open(left):
        return None
    words, is_list = _WORD.findall(right), joint.strip() == ","
    verbs = words[1:] if words and words[0] in _ADVERBS else words
    if verbs and _is_verb(["it", *verbs], 1):
        # In "was arrested and charged with fraud", the second verb needs the auxiliary too.
        may_be_participle = first.verb in _AUXILIARIES or is_list
        is_finite = verbs[0] in _AUXILIARIES | _PRESENT or _is_object(verbs[1:])
        is_cut = first.rest and (is_finite or not may_be_participle)
        return f"{first.opening}{first.subject} " if is_cut else None
    second = _clause(right)
    if is_list or not second or _is_open(second.subject) or "," in second.subject:
        return None
    opener = words[0].lower()
    if opener in _PREPOSITIONS:
        return "" if joint[0] in ",;" and second.opening else None
    may_end_list = ", " in left[len(first.opening) :]
    is_marked = joint[0] == "," or (words[0].islower() and second.verb in _AUXILIARIES)
    is_clause = joint[0] == ";" or opener in _PRONOUNS | _DETERMINERS
    is_clause |= is_marked and not may_end_list
    return first.opening if is_clause and not second.opening else None


def _is_open(text: str) -> bool:
    """Whether what follows may still belong to a condition, a report, a quotation or a bracket."""
    is_inside = text.count("(") > text.count(")") or "“" in text or '"' in text
    return is_inside or not _SUBORDINATORS.isdisjoint(_WORD.findall(text.lower()))


def _clause(text: str) -> _Clause | None:
    matches = list(_WORD.finditer(text))
    words = [match[0] for match in matches]
    if (verb := _first_verb(words)) is None or verb > _LONGEST_SUBJECT:
        return None
    head = text[: matches[verb - (verb > 1 and words[verb - 1] in _ADVERBS)].start()]
    has_opening = words[0].lower() in _PREPOSITIONS or head.count(",") == 1
    opening = found[0] if has_opening and (found := _OPENING.match(head)) else ""
    subject = head[len(opening) :].strip()
    return _Clause(opening, subject, words[verb], words[verb + 1 :]) if subject else None


def _first_verb(words: list[str]) -> int | None:
    return next((at for at in range(1, len(words)) if _is_verb(words, at)), None)


def _is_verb(words: list[str], at: int) -> bool:
    word, following = words[at].replace("’", "'").rstrip("."), [*words, "", ""][at + 1 : at + 3]
    if word in _AUXILIARIES | _PRESENT:
        return True
    if not (word.isalpha() and word.islower()):
        return False
    if words[at - 1].lower() in _DETERMINERS | _PREPOSITIONS:
        return False
    has_object = _is_object(following)
    if word in _IRREGULAR_PAST or (word.endswith("ed") and not word.endswith("eed")):
        is_passive = following[0] == "by" and not _has_figure(following[1])
        is_adjective = following[0].islower() and following[0].rstrip(".").endswith("s")
        is_noun = following[0] in _AUXILIARIES | {"of"}
        return has_object or not (is_passive or is_adjective or is_noun)
    is_present = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return is_present and has_object and word not in _DETERMINERS | _PREPOSITIONS


def _is_object(words: list[str]) -> bool:
    return any(word in _DETERMINERS | _PRONOUNS or _has_figure(word) for word in words[:1])


def _has_figure(word: str) -> bool:
    return any(map(str.isdigit, word))


def _resolved(text: str, previous: str) -> str:
    """A leading pronoun becomes the subject before it, if nothing else there could be meant."""
    pronoun, before = _LEADING_PRONOUN.match(text), _clause(previous)
    if not pronoun or not before or _is_open(previous) or _LEADING_PRONOUN.match(before.subject):
        return text
    is_owning, kind = divmod((pronoun.lastindex or 0) - 1, len(_REFERENTS))
    if _referent(before, previous) != _REFERENTS[kind]:
        return text
    owning = ("'" if _REFERENTS[kind] == "several" else "'s") * is_owning
    return f"{before.subject}{owning} {text[pronoun.end() :]}"


def _referent(clause: _Clause, text: str) -> str | None:
    """What its subject is. A person must be named: "he" often passes over "the prosecutor"."""
    nouns = clause.subject.lower().split()
    if nouns[0] in _PRONOUNS | _QUANTIFIERS:
        return None
    if clause.subject.split()[-1][0].isupper() and (names := name_spans(text)):
        is_only_name = len(names) == 1 and clause.subject.endswith(text[slice(*names[0])])
        return "person" if is_only_name else None
    if clause.verb not in ("is", "was", "are", "were") and not _ARTICLES.isdisjoint(
        clause.rest[:3]
    ):
        return None
    head = nouns[next((at for at, word in enumerate(nouns) if word in _PREPOSITIONS), 0) - 1]
    is_plural = "and" in nouns or (head.endswith("s") and not head.endswith(("ss", "us", "is")))
    return "several" if is_plural else "thing"
