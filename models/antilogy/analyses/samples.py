"""Texts for the example requests in the OpenAPI docs."""

CONTEXT = "The town should close Market Street to cars."
FOR = "Without the traffic, children could finally walk to school safely."
AGAINST = "Banning cars would drive away the customers that our shops depend on."
PROPOSITIONS = [
    "We should replace the boiler this year.",
    "It broke down three times last winter.",
    "A new one is too expensive, some say.",
]
CLAIM = "The library opens on Sundays."
SOURCES = [
    {"id": "minutes", "text": "The budget was approved. The library will stay shut on Sundays."},
    {"id": "newsletter", "text": "Good news for readers! The library is now open every Sunday."},
]
COMMENTS = [
    "The buses are always late.",
    "We need more buses in the evening.",
    "The park is full of litter.",
    "Please plant more trees in the park.",
    "N/A",
]
