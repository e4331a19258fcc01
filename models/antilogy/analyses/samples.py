"""Texts for the example requests in the OpenAPI docs."""

CONTEXT = "The town should close Market Street to cars."
FOR = "Without the traffic, children could finally walk to school safely."
AGAINST = "Banning cars would drive away the customers that our shops depend on."
PROPOSITIONS = [
    "We should replace the boiler this year.",
    "It broke down three times last winter.",
    "A new one is too expensive, some say.",
]
