"""A checkpoint's model card, made from its manifest."""

from antilogy.runtime.manifest import Manifest

PROBES = "probes"
"""Among the metrics of a retrained checkpoint alone."""

_PURPOSE = {
    "doge": "Says how opposed two statements are, given a context.",
    "ecase": "Finds which propositions of a document support or attack which.",
}
_UNIT = {"doge": "contexts", "ecase": "documents"}
_FAILURES = {
    "doge": [
        "Sarcasm, and stances that need outside knowledge, are often missed.",
        'A bare topic is read as "being in favour of it". A claim or a question is clearer.',
        "A finding that is merely near a claim, such as a criticism of another aspect, is often "
        "taken to contradict it.",
        "Support that sets conditions or asks for more is often taken for opposition.",
        "A statement that argues both ways gets one stance.",
    ],
    "ecase": [
        "It finds no link between propositions that are over {window} apart, unless it reads at "
        "two levels and each is among the main claims of its section.",
        "A thesis that is only implied is not found, and a lesser claim may be taken for it.",
        "Raw text is split by rules, so a reason inside a clause stays part of that clause.",
        "Attacks are rare in the corpora, and are found less reliably than support.",
        "A link says what the writer offers as a reason, not that the reason is good or true.",
    ],
}


def model_card(manifest: Manifest) -> str:
    backbone, adapter = manifest.backbone, manifest.recipe["adapter"]
    method = f"rank-{adapter['rank']} LoRA adapter on" if adapter["rank"] else "fine-tune of"
    pinned = f" at `{backbone.revision}`" if backbone.revision else ""
    lines = [
        f"# {manifest.task}",
        "",
        f"{_PURPOSE[manifest.task]} It is a {method} `{backbone.source}`{pinned}.",
        f"Its digest is `{manifest.digest}`, and `manifest.json` holds the recipe.",
        "",
        "## Data and terms",
        "",
        f"| corpus | credit | licence | training {_UNIT[manifest.task]} |",
        "|---|---|---|---|",
        *(f"| {s.name} | {s.credit} | {s.licence} | {s.examples:,} |" for s in manifest.sources),
        "",
        _terms(manifest),
        "",
        "## Validation",
        "",
        "Its calibration is its parent's. These are the shares of right answers in each class."
        if PROBES in manifest.metrics
        else "The run chose its epoch and its calibration on these, so they flatter the model.",
        "",
        *_table(manifest),
        "",
        "## Limits and known failures",
        "",
        _languages(manifest),
        *(f"- {failure.format_map(manifest.settings)}" for failure in _FAILURES[manifest.task]),
        "- A score describes a text, not a person. People should review what is decided from it.",
    ]
    return "\n".join(lines) + "\n"


def _languages(manifest: Manifest) -> str:
    if manifest.languages == ["en"]:
        return "- It reads English only."
    return f"- It has been measured on these languages only: {', '.join(manifest.languages)}."


def _terms(manifest: Manifest) -> str:
    terms = "The weights carry the terms of this data, and those of the backbone and its own data."
    if manifest.recipe.get("distillation"):
        terms += " It was distilled from another model, whose data is in the table too."
    restricted = [source.name for source in manifest.sources if source.commercial is False]
    if restricted:
        terms += f" **Not for commercial use**, because of {' and '.join(restricted)}."
    return terms


def _table(manifest: Manifest) -> list[str]:
    names = list(dict.fromkeys(name for figures in manifest.metrics.values() for name in figures))
    rows = [["corpus", *(name.replace("_", " ") for name in names)], ["---"] * (len(names) + 1)]
    for corpus, figures in manifest.metrics.items():
        rows.append([corpus, *(f"{figures[n]:.3g}" if n in figures else "" for n in names)])
    return [f"| {' | '.join(row)} |" for row in rows]
