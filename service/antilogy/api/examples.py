"""The requests that the OpenAPI docs offer to try."""

from typing import Any

from fastapi import Body

_CONTEXT = "The town should close Market Street to cars."
_FOR = "Children could finally cross the road safely."
_AGAINST = "Traders would lose the customers who come by car."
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
