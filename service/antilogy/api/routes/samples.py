"""The requests that the OpenAPI docs offer to try."""

from typing import Any

from fastapi import Body

_CONTEXT = "The town should close Market Street to cars."
_FOR = "Without the traffic, children could finally walk to school safely."
_AGAINST = "Banning cars would drive away the customers that our shops depend on."
_PROPOSITIONS = [
    "We should replace the boiler this year.",
    "It broke down three times last winter.",
    "A new one is too expensive, some say.",
]


def _body(**examples: dict[str, Any]) -> Any:
    return Body(
        openapi_examples={
            name: {"summary": name.replace("_", " "), "value": value}
            for name, value in examples.items()
        }
    )


DICHOTOMY = _body(two_statements={"context": _CONTEXT, "x": _FOR, "y": _AGAINST})
BATCH = _body(
    two_pairs={
        "items": [
            {"id": "street", "context": _CONTEXT, "x": _FOR, "y": _AGAINST},
            {"id": "parcel", "context": "Delivery", "x": "It came early.", "y": "It came late."},
        ]
    }
)
EMBEDDINGS = _body(two_statements={"context": _CONTEXT, "texts": [_FOR, _AGAINST]})
STRUCTURE = _body(
    raw_text={"text": " ".join(_PROPOSITIONS)},
    given_propositions={"propositions": _PROPOSITIONS},
    given_heads={"propositions": _PROPOSITIONS, "heads": [0]},
)
POLARIZATION = _body(
    comments={"context": _CONTEXT, "statements": [_FOR, _AGAINST, "When is the vote?"]}
)
COUNTERARGUMENTS = _body(
    candidates={
        "context": _CONTEXT,
        "statement": _AGAINST,
        "candidates": [_FOR, "People on foot spend more in shops than drivers do."],
    }
)
EXAMPLES = _body(
    a_pair_and_a_stance={
        "model": "doge",
        "examples": [
            {"context": _CONTEXT, "x": _FOR, "y": _AGAINST, "relation": "opposed"},
            {"context": _CONTEXT, "text": _FOR, "camp": "for"},
        ],
    },
    a_partly_labelled_document={
        "model": "ecase",
        "examples": [
            {
                "propositions": _PROPOSITIONS,
                "relations": [{"source": 2, "target": 0, "type": "attack"}],
            }
        ],
    },
)
