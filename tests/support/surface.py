"""Describes what programs can depend on, in a form that one release stores for the next."""

import csv
import inspect
import io
import json

import typer
from pydantic import BaseModel

import antilogy.client
from antilogy.cli.app import create_cli
from antilogy.core.settings import Settings
from support import jobs, servers

CONTEXT = "We should build the park"
TEXTS = ["It is good", "It is bad", "The park is bad", "Cars keep a park", "It is good"]
PAIR = {"context": CONTEXT, "x": "It is good", "y": "It is bad"}
DOCUMENT = {"text": "We should build the park because it is good. But it costs.", "threshold": 0.1}
JOBS = {
    "dichotomy": {"items": [PAIR | {"id": "a"}, PAIR | {"y": " "}]},
    "embeddings": {"context": CONTEXT, "texts": ["It is good", " "]},
    "argument-structure": {"items": [DOCUMENT | {"id": 1}, {}]},
    "polarization": {"context": CONTEXT, "statements": [*TEXTS, " "]},
    "counterarguments": {"context": CONTEXT, "statement": TEXTS[0], "candidates": [*TEXTS, " "]},
}
_FILES = {
    "survey.csv": "Ward,Comment\nNorth,It is good\nSouth,The park is bad\nSouth,It is bad\n",
    "pairs.csv": "x,y\nIt is good,It is bad\n",
    "notes/a.md": "It is good\n\nIt is bad",
    "notes/b.txt": DOCUMENT["text"],
}
_SEARCH = ["counterarguments", "notes", "survey.csv", "--statement", TEXTS[0]]
_COMMANDS = [
    ["dichotomy", "pairs.csv", "--context", CONTEXT],
    ["structure", "notes"],
    ["structure", "notes/b.txt"],
    ["polarization", "survey.csv", "--context", CONTEXT, "--group-by", "ward", "--json"],
    [*_SEARCH, "--context", CONTEXT, "--json", "--output", "found.csv"],
]
_STREET = "The town should close Market Street to cars."
_STATEMENTS = [
    "Without the traffic, children could finally walk to school safely.",
    "Banning cars would drive away the customers that our shops depend on.",
    "Nothing to add",
]


def commands():
    """For each command, its flags and the number of its arguments."""

    def walk(command, path):
        for name, each in getattr(command, "commands", {}).items():
            yield from walk(each, [*path, name])
        options = [each for each in command.params if each.param_type_name == "option"]
        flags = {
            flag: {"required": each.required, "takes_value": not each.is_flag}
            for each in options
            for flag in (*each.opts, *each.secondary_opts)
        }
        yield " ".join(path), flags

    return dict(walk(typer.main.get_command(create_cli()), ["antilogy"]))


def python_names():
    """For each public class, its fields, or its methods with their parameters."""

    def members(kind):
        if issubclass(kind, BaseModel):
            return {name: {} for name in kind.model_fields}
        return {
            name: {
                each.name: None if each.kind == each.KEYWORD_ONLY else place
                for place, each in enumerate(inspect.signature(method).parameters.values())
                if each.kind != each.VAR_KEYWORD
            }
            for name, method in inspect.getmembers(kind, inspect.isfunction)
            if not name.startswith("_") or (kind.__name__, name) == ("Client", "__init__")
        }

    return {name: members(getattr(antilogy.client, name)) for name in antilogy.client.__all__}


def settings():
    return {name: str(field.default) for name, field in Settings.model_fields.items()}


def job_results(http):
    found = {}
    for task, fields in JOBS.items():
        location = jobs.submit(http, task, **fields)
        whole, lines, table = (
            jobs.result(http, location, each) for each in ("json", "jsonl", "csv")
        )
        found[task] = {
            "json": whole.json(),
            "jsonl": [json.loads(line) for line in lines.text.splitlines()],
            "csv": _table(table.text),
        }
    return found


def command_outputs(http, folder):
    """Run in `folder`, which must be the working directory."""
    (folder / "notes").mkdir()
    for name, text in _FILES.items():
        (folder / name).write_text(text)
    pairs, graphs, *others = (
        servers.antilogy(*each, "--url", http.base_url).stdout for each in _COMMANDS
    )
    found = _table((folder / "found.csv").read_text(), added=["page"])
    lines = [json.loads(line) for line in graphs.splitlines()]
    return [_table(pairs), lines, *map(json.loads, others), found]


def answers(client, **models):
    """By the digest of the model that gave them."""
    doge, ecase = ({"model": models.get(name)} for name in ("doge", "ecase"))
    text = "We should replace the boiler because it broke down. But a new one is too expensive."
    replies = {
        "dichotomy": client.dichotomy(_STREET, *_STATEMENTS[:2], **doge),
        "polarization": client.polarization(_STREET, _STATEMENTS, **doge),
        "counterarguments": client.counterarguments(_STREET, _STATEMENTS[0], _STATEMENTS, **doge),
        "argument-structure": client.argument_structure(text, **ecase),
    }
    found = {}
    for route, reply in replies.items():
        found.setdefault(reply.model.digest, {})[route] = reply.model_dump(exclude={"model"})
    return found


def _table(text, added=()):
    """Each row by the place of its columns, so that later ones may follow. `added` are skipped."""

    def value(cell):
        try:
            return json.loads(cell)
        except ValueError:
            return cell

    whole = list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
    rows = (
        [c for name, c in zip(whole[0], row, strict=True) if name not in added] for row in whole
    )
    return [{str(place): value(cell) for place, cell in enumerate(row)} for row in rows]
