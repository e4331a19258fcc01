"""Telling a survey's questions and instructions from the answers to them."""

import re

_NUMBERED = r"^(?:q|question )\s?\d+\b"
# "Describe" only ever asks for an answer. "Give" also starts answers, as in "Give us more parks".
_ASKS = r"(?:tell us|let us know|describe|explain|specify|elaborate|comment on|outline)\b"
_MAY_ASK = r"(?:add|enter|give|leave|list|provide|say|share|state|suggest|type|use|write)\b"
_ANSWER = r"(?:answer|comment|feedback|idea|opinion|reason|response|suggestion|thought|view)s?\b"
_CLAUSE_START = r"(?:^[\W\d]*|[.,:] )(?:please,? |briefly )*"
_PROMPT = re.compile(
    "|".join(
        [
            "[？؟]",
            _NUMBERED,
            _CLAUSE_START + _ASKS,
            rf"{_CLAUSE_START}{_MAY_ASK}.{{0,80}}\b(?:{_ANSWER}|below\b|why\b|what you\b)",
            rf"\b(?:your|any)(?: \w+){{0,2}} {_ANSWER}",
            rf"^(?:\w+ )?{_ANSWER} (?:on|about|for|regarding)\b",
        ]
    ),
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")


def is_prompt(text: str) -> bool:
    """Whether it asks for an answer, as "Why?" and "Please tell us what you think." do."""
    is_question = "?" in text or text.rstrip().endswith((":", "："))
    return is_question or (bool(_PROMPT.search(text.strip())) and not _FIRST_PERSON.search(text))
