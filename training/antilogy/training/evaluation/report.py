"""An evaluation's figures as text, as JSON Lines, or as a page with the papers' plots."""

import io
import json
from collections.abc import Sequence
from html import escape

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from sklearn.manifold import TSNE

from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.runtime.sequences import Array
from antilogy.training import sampling
from antilogy.training.evaluation import structure
from antilogy.training.evaluation.dichotomy import Embedded
from antilogy.training.evaluation.figures import Figure
from antilogy.training.evaluation.suite import Section

_CAMPS = {FOR: ("for", "^"), AGAINST: ("against", "v"), NEUTRAL: ("neutral", "o")}
_MAP_POINTS = 500
_STYLE = (
    "body{font:16px/1.5 system-ui;max-width:60rem;margin:2rem auto;padding:0 1rem}"
    "td,th{padding:.1rem 1.5rem .1rem 0;text-align:left}svg{max-width:100%;height:auto}"
)


def _cells(figure: Figure) -> tuple[str, str, str]:
    digits = 3 if figure.metric.endswith("calibration error") else 1
    value, low, high = (f"{number:.{digits}f}" for number in figure[1:])
    return figure.metric, value, f"{low}–{high}"


def lines(section: Section) -> list[str]:
    figures = ("  {:<36}{:>6}  ({})".format(*_cells(each)) for each in section.figures)
    return [section.name, *figures, *(f"    {line}" for line in _confusion_lines(section))]


def json_lines(section: Section) -> list[str]:
    """The confusions go with macro-F1, so that every line is a figure."""
    rows = [{"data": section.name, **each._asdict()} for each in section.figures]
    extra = {"macro-F1": {"confusions": section.confusions}}
    return [json.dumps(row | extra.get(row["metric"], {})) for row in rows]


def page(model: str, sections: Sequence[Section]) -> str:
    title = f"Evaluation of {escape(model)}"
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
    ]
    for section in sections:
        parts.append(f"<h2>{escape(section.name)}</h2>")
        parts.append("<table><tr><th>metric<th>value<th>95% interval")
        parts += ["<tr><td>" + "<td>".join(map(escape, _cells(each))) for each in section.figures]
        parts.append("</table>")
        parts += [f"<p>{escape(line)}" for line in _confusion_lines(section)]
        parts.append(_plots(section))
    return "\n".join(parts)


def _confusion_lines(section: Section) -> list[str]:
    return [
        f"truly {true}: " + ", ".join(f"{count} called {camp}" for camp, count in said.items())
        for true, said in section.confusions.items()
    ]


def _plots(section: Section) -> str:
    if not section.embedded and not section.graphs:
        return ""
    canvas = Canvas(figsize=(10, 3.4), layout="constrained")
    left, right = canvas.add_subplot(121), canvas.add_subplot(122)
    if section.embedded:
        _angles(left, section.embedded)
        _map(right, section.embedded)
    else:
        _bars(left, "Support F1 by distance", structure.f1_by_distance(section.graphs))
        _bars(right, "Support F1 by discourse marker", structure.f1_by_marker(section.graphs))
    drawing = io.StringIO()
    canvas.savefig(drawing, format="svg", metadata={"Date": None})
    return "<svg" + drawing.getvalue().partition("<svg")[2]


def _angles(axes: Axes, groups: Sequence[Embedded]) -> None:
    kinds: dict[str, list[Array]] = {"opposite sides": [], "same side": [], "one neutral": []}
    for group in groups:
        first, second = np.triu_indices(len(group.camps), 1)
        angles = np.degrees(np.arccos((group.vectors @ group.vectors.T)[first, second].clip(-1, 1)))
        neutrals = (group.camps[first] == NEUTRAL).astype(int) + (group.camps[second] == NEUTRAL)
        same = group.camps[first] == group.camps[second]
        kinds["opposite sides"].append(angles[(neutrals == 0) & ~same])
        kinds["same side"].append(angles[(neutrals == 0) & same])
        kinds["one neutral"].append(angles[neutrals == 1])
    for (label, parts), line in zip(kinds.items(), ("-", "--", ":"), strict=True):
        if len(values := np.concatenate(parts)):
            axes.hist(
                values, bins=36, range=(0, 180), density=True, histtype="step", label=label, ls=line
            )
    axes.set(title="Angles within a context", xlabel="degrees", yticks=[])
    axes.legend()


def _map(axes: Axes, groups: Sequence[Embedded]) -> None:
    points = [point for group in groups for point in zip(group.vectors, group.camps, strict=True)]
    vectors, camps = map(np.array, zip(*sampling.at_most(points, _MAP_POINTS), strict=True))
    axes.set(title="t-SNE of the embeddings", xticks=[], yticks=[])
    if len(vectors) < 4 or not np.isin(camps, list(_CAMPS)).any():
        return
    places = TSNE(perplexity=min(30, len(vectors) / 3), random_state=0).fit_transform(vectors)
    for camp, (label, marker) in _CAMPS.items():
        if (camps == camp).any():
            across, up = places[camps == camp].T
            axes.scatter(across, up, s=12, marker=marker, label=label, alpha=0.7)
    axes.legend()


def _bars(axes: Axes, title: str, values: dict[str, float]) -> None:
    axes.bar_label(axes.bar(list(values), list(values.values())), fmt="%.0f")
    axes.set(title=title, ylim=(0, 100))
