"""Every format is read back by a reader that shares no code with its writer."""

import html
import json
import os
import random
import re
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pydot
import pytest
from bioc import brat
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from antilogy.core.errors import InvalidInputError, TooLargeError
from antilogy.core.labels import LabelledRelation
from antilogy.core.replies import ModelInfo, Proposition, Relation, StructureReply
from antilogy.core.text import joined
from antilogy.formats.graphs import FORMATS, layout
from antilogy.formats.graphs.correcting import corrected
from antilogy.training.corpora.brat import read_document

ARGDOWN = Path(__file__).parent / "argdown"
# arguebuf needs an older protobuf than onnx does, so it has its own folder and process.
ARGUEBUF = Path(__file__).parents[2] / ".tools" / "arguebuf"
READ_WITH_ARGUEBUF = """
import json, sys, arguebuf
graph = getattr(arguebuf.load, sys.argv[1])(json.load(sys.stdin.buffer))
links = [
    [int(source.id) - 1, int(target.id) - 1, type(node.scheme).__name__.lower()]
    for node in graph.scheme_nodes.values()
    for source in graph.incoming_nodes(node)
    for target in graph.outgoing_nodes(node)
]
json.dump({"texts": [n.plain_text for n in graph.atom_nodes.values()], "links": links}, sys.stdout)
"""

AWKWARD = [
    'She said "no", and it\'s final.',
    "end",
    "C:\\new\\table \\N ends in a backslash\\",
    "See https://www.some_site.example.org/a_b?c=1&d=2#top // or /* not */",
    "[Title]: <Argument> {key: value} @[them] (1) [a](b) #tag *bold* _it_",
    "<script>alert(1)</script> &lt; &amp; ]]> <!-- -->",
    "One line,\r\n\r\n  - and another\twith a tab\u2028and more",
    "Emoji 👩‍👩‍👧 😀 and 漢字 :happy: N.A.T.O. p .->. q",
    "+ === front === matter",
    "`code` %%{init: {}}%% $$x$$ #quot; direction TB",
    "Unlinked.",
    "Also unlinked.",
]
LINKS = [
    (1, 0, "support"),
    (2, 0, "attack"),
    (3, 0, "support"),
    (3, 1, "attack"),
    (3, 4, "support"),
    (5, 3, "attack"),
    (6, 7, "support"),
    (8, 7, "attack"),
    (9, 8, "support"),
]
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def document(pieces=AWKWARD, links=LINKS):
    text, spans = joined(pieces)
    roles = {link[1]: "claim" for link in links} | {link[0]: "premise" for link in links}
    propositions = [
        Proposition.model_construct(
            id=i, start=a, end=b, text=text[a:b], role=roles.get(i, "none"), truncated=False
        )
        for i, (a, b) in enumerate(spans)
    ]
    relations = [Relation(source=s, target=t, type=kind, probability=0.9) for s, t, kind in links]
    model = ModelInfo(name="ecase", version=1, digest="abc")
    return text, StructureReply(model=model, propositions=propositions, relations=relations)


def written(name, pieces=AWKWARD, links=LINKS):
    return FORMATS[name].write(*document(pieces, links))


def one_line(texts):
    return [" ".join(text.split()) for text in texts]


def need(present, remedy):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(remedy)


def read_with(command, content, **options):
    done = subprocess.run(command, input=content, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@st.composite
def graphs(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 14)))))
    links = [
        (source, target, draw(st.sampled_from(["support", "attack"])))
        for place, source in enumerate(order[1:], 1)
        for target in draw(st.lists(st.sampled_from(order[:place]), max_size=3, unique=True))
    ]
    return ["word " * (1 + 3 * index) for index in range(len(order))], links


def test_json_is_the_reply():
    assert json.loads(written("json")) == document()[1].model_dump()


@pytest.mark.parametrize("name", ["aif", "xaif"])
def test_arguebuf_reads_the_same_graph(name):
    need(ARGUEBUF.is_dir(), "run `pip install --target .tools/arguebuf arguebuf`")
    command = [sys.executable, "-c", READ_WITH_ARGUEBUF, name]
    text, reply = document()
    content = FORMATS[name].write(text, reply.model_copy(update={"theses": [0]}))
    read = read_with(command, content, env={**os.environ, "PYTHONPATH": str(ARGUEBUF)})
    assert read["texts"] == AWKWARD
    assert sorted(map(tuple, read["links"])) == LINKS


def test_xaif_holds_the_text_as_sent():
    assert json.loads(written("xaif"))["text"] == document()[0]


def test_argdown_core_reads_the_same_graph():
    installed = shutil.which("node") and (ARGDOWN / "node_modules").is_dir()
    need(installed, "install node, then run `npm ci` in tests/formats/argdown")
    read = read_with(["node", ARGDOWN / "read.js"], written("argdown"))
    assert read["errors"] == []
    assert read["texts"] == {f"P{i}": text for i, text in enumerate(one_line(AWKWARD))}
    assert sorted(read["links"]) == [[f"P{s}", f"P{t}", kind] for s, t, kind in LINKS]


def test_bioc_reads_the_same_graph():
    text, _ = document()
    read = brat.loads(text, written("brat"))
    quoted = [
        " ".join(text[span.begin : span.end] for span in sorted(entity.locations))
        for entity in read.entities
    ]
    assert quoted == [entity.text for entity in read.entities]
    assert one_line(quoted) == one_line(AWKWARD)
    assert [(r.arguments["Arg1"], r.arguments["Arg2"], r.type) for r in read.relations] == [
        (f"T{s + 1}", f"T{t + 1}", f"{kind}s") for s, t, kind in LINKS
    ]


def through_brat(folder, pieces, links):
    text, reply = document(pieces, links)
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(FORMATS["brat"].write(text, reply).encode())
    return read_document(folder / "a.ann")


def test_brat_reads_back_as_training_data(tmp_path):
    read = through_brat(tmp_path, AWKWARD, LINKS)
    assert [read.text[start:end] for start, end in read.spans] == AWKWARD
    assert [tuple(link) for link in read.links] == LINKS
    assert list(read.kinds) == [proposition.role for proposition in document()[1].propositions]


@quick
@given(st.lists(st.text("ab;😀 \t\r\n\v\x85\xa0\u2028").filter(str.strip), min_size=1, max_size=5))
def test_brat_spans_survive_any_spacing(tmp_path_factory, pieces):
    read = through_brat(tmp_path_factory.mktemp("brat"), pieces, [])
    assert [read.text[start:end] for start, end in read.spans] == [p.strip() for p in pieces]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")
def test_pydot_reads_the_same_graph():
    def unescaped(label):
        return html.unescape(re.sub(r"\\(.)", lambda m: m[1].replace("n", " "), label[1:-1]))

    [read] = pydot.graph_from_dot_data(written("dot"))
    labels = [node.get("label") for node in read.get_nodes() if node.get("label")]
    assert list(map(unescaped, labels)) == one_line(AWKWARD)
    assert [(e.get_source(), e.get_destination(), e.get("label")) for e in read.get_edges()] == [
        (f"P{s}", f"P{t}", f'"{kind}s"') for s, t, kind in LINKS
    ]


def test_dot_breaks_a_word_too_long_for_graphviz():
    assert re.findall("z+", written("dot", ["z" * 20_000], [])) == ["z" * 200] * 100


def test_mermaid_labels_hold_no_syntax():
    chart = written("mermaid")
    labels = re.findall(r'^  P\d+\["\(\d+\) ([^"<>`%$\\\n]*)"\]$', chart, re.MULTILINE)
    decoded = [re.sub(r"#(\d+);", lambda m: chr(int(m[1])), label) for label in labels]
    assert decoded == one_line(AWKWARD)
    assert "direction TB" not in chart
    edges = re.findall(r"P(\d+) \S+\|(\w+)s\| P(\d+)", chart)
    assert [(int(s), int(t), kind) for s, kind, t in edges] == LINKS


def chain(length):
    return ["Yes."] * (length + 1), [(i + 1, i, "support") for i in range(length)]


def test_mermaid_refuses_what_it_cannot_draw():
    assert written("mermaid", *chain(500)).count("-->") == 500
    with pytest.raises(TooLargeError, match=r"500 relations.*svg"):
        written("mermaid", *chain(501))
    with pytest.raises(TooLargeError, match=r"50,000 characters.*svg"):
        written("mermaid", ["😀" * 25_000], [])


@pytest.mark.parametrize("name", FORMATS)
def test_a_graph_without_relations_is_written_as_utf8(name):
    content = written(name, ["Alone \ud800 and \x00 odd."], []).encode()
    assert b"Alone" in content
    assert b"\x00" not in content


def drawn(kind, pieces=AWKWARD, links=LINKS):
    return ElementTree.fromstring(written("svg", pieces, links)).findall(f"*[@class='{kind}']")


def test_svg_shows_every_text_as_text():
    boxes = drawn("proposition")
    assert sorted(box.findtext("{*}title") for box in boxes) == sorted(one_line(AWKWARD))
    for box in boxes:
        shown = "".join(line.text for line in box.findall(".//{*}tspan"))
        assert shown.replace(" ", "") == box.findtext("{*}title").replace(" ", "")


def test_svg_dashes_attacks_only():
    dashed = {
        arrow.findtext("{*}title"): arrow.find(".//{*}path").get("stroke-dasharray") != "none"
        for arrow in drawn("relation")
    }
    assert dashed == {f"{s} {k}s {t} (probability 0.90)": k == "attack" for s, t, k in LINKS}


def test_svg_cuts_a_long_label_but_keeps_its_text():
    [box] = drawn("proposition", ["x" * 5000], [])
    lines = [line.text for line in box.findall(".//{*}tspan")]
    assert (len(lines), lines[-1][-1]) == (12, "…")
    assert box.findtext("{*}title") == "x" * 5000


def test_svg_draws_a_chain_deeper_than_the_call_stack():
    assert len(drawn("relation", *chain(2000))) == 2000


def test_svg_folds_many_premises_into_rows():
    boxes = drawn("proposition", ["Yes."] * 20, [(i, 0, "support") for i in range(1, 20)])
    assert len({box.find("{*}rect").get("x") for box in boxes}) == 3


@quick
@given(st.text(st.characters() | st.sampled_from("\x00\x08\x0b\x1b\ud800\ufffe\uffff<&")))
def test_svg_is_well_formed_for_any_text(text):
    assert len(drawn("proposition", [text, "Yes."], [(1, 0, "attack")])) == 2


@quick
@given(graphs())
def test_svg_puts_targets_above_sources_and_boxes_apart(graph):
    pieces, links = graph
    slots = layout.slots(document(pieces, links)[1].relations)
    assert all(slots[target].row < slots[source].row for source, target, _ in links)
    boxes = drawn("proposition", pieces, links)
    assert {int(box.findtext("{*}text").split()[0]) for box in boxes} == set(range(len(pieces)))
    sizes = ("x", "y", "width", "height")
    places = [[int(box.find("{*}rect").get(name)) for name in sizes] for box in boxes]
    for (x, y, width, height), (u, v, _, other) in combinations(places, 2):
        assert abs(x - u) > width or y + height < v or v + other < y


@pytest.mark.parametrize("seed", range(12))
def test_svg_stays_narrow_and_draws_each_link_once_whatever_is_corrected(seed):
    rng, count = random.Random(seed), 10 + 8 * seed
    pairs = {(n, rng.randrange(1 + n // 4)) for n in range(1, count) for _ in range(1 + n % 2)}
    text, reply = document(["Yes."] * count, [(*pair, "support") for pair in sorted(pairs)])
    added = LabelledRelation(source=0, target=count - 1, type="attack")
    reply = reply.model_copy(update={"theses": [0]})
    for graph in (reply, corrected(reply, [added]), corrected(reply, [], [count - 1])):
        picture = ElementTree.fromstring(FORMATS["svg"].write(text, graph))
        assert int(picture.get("width")) <= 950
        assert len(picture.findall("*[@class='relation']")) == len(graph.relations)


def test_a_chosen_thesis_loses_its_own_links_and_leads_every_picture():
    text, reply = essay()
    graph = corrected(reply, [], [3])
    assert (graph.theses, graph.propositions[3].role) == ([3], "claim")
    assert [link for link in reply.relations if link.source != 3] == graph.relations
    assert outline_items(FORMATS["outline"].write(text, graph))[0] == (0, "(3) Point 3.")
    unlinked = ElementTree.fromstring(FORMATS["svg"].write(text, corrected(reply, [], [21])))
    assert unlinked.find("*[@class='proposition']")[2].text == "21 thesis"
    assert corrected(reply, [], []).theses == []


def test_every_format_marks_the_thesis(tmp_path):
    text, reply = essay()
    files = {name: writer.write(text, reply) for name, writer in FORMATS.items()}
    assert json.loads(files["aif"])["theses"] == [{"nodeID": "21"}]
    assert json.loads(files["xaif"])["AIF"]["theses"] == [{"nodeID": "21"}]
    assert re.findall(".*#thesis", files["argdown"]) == ["[P20]: Point 20. #thesis"]
    assert re.findall(r"(P\d+) \[peripheries", files["dot"]) == ["P20"]
    assert re.findall(r"class (P\d+) thesis", files["mermaid"]) == ["P20"]
    [attribute] = brat.loads(text, files["brat"]).attributes
    assert (attribute.type, attribute.refid) == ("Thesis", "T21")
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "a.ann").write_text(files["brat"])
    assert read_document(tmp_path / "a.ann").theses == {20}


@pytest.mark.parametrize(("thesis", "cause"), [(22, "from 0 to 21"), (1, "linked 1 to 2")])
def test_a_thesis_is_a_proposition_that_argues_for_no_other(thesis, cause):
    with pytest.raises(InvalidInputError, match=cause):
        corrected(essay()[1], [LabelledRelation(source=1, target=2, type="support")], [thesis])


def essay():
    """A late thesis with six branches of three, a stray argument and an unlinked greeting."""
    links = [(n, 20, "attack" if n == 3 else "support") for n in range(0, 18, 3)]
    links += [(n, n - n % 3, "support") for n in range(18) if n % 3] + [(19, 18, "support")]
    text, reply = document([f"Point {n}." for n in range(22)], links)
    return text, reply.model_copy(update={"theses": [20]})


def outline_items(markdown):
    """The depth and the plain text of each list item."""
    tokens = MarkdownIt().enable("strikethrough").parse(markdown)
    return [
        (token.level // 2 - 1, "".join(c.content for c in token.children if c.type == "text"))
        for token in tokens
        if token.type == "inline" and token.level > 1
    ]


def test_an_outline_starts_with_the_thesis_and_ends_with_what_is_not_linked():
    markdown = FORMATS["outline"].write(*essay())
    assert re.findall("## (.*)", markdown) == ["Thesis", "Other claims", "Not linked"]
    items = outline_items(markdown)
    assert items[:3] == [
        (0, "(20) Point 20."),
        (1, "Support (0) Point 0."),
        (2, "Support (1) Point 1."),
    ]
    assert items[4] == (1, "Attack (3) Point 3.")
    assert items[-1] == (0, "(21) Point 21.")


def test_an_outline_shows_every_text_as_text_and_names_further_targets():
    shown = [text for _, text in outline_items(written("outline"))]
    assert len(shown) == len(AWKWARD)
    for number, text in enumerate(one_line(AWKWARD)):
        assert any(f"({number}) {text}" in each for each in shown)
    assert any(each.endswith("(attacks 1) (supports 4)") for each in shown)


def test_an_outline_of_a_long_chain_stays_shallow_and_loses_no_link():
    lines = written("outline", *chain(2000)).splitlines()[2:]
    assert len(lines) == 2001
    assert max(len(line) - len(line.lstrip()) for line in lines) == 20
    assert sum("*(supports" in line for line in lines) == 1990


def test_a_long_svg_has_the_thesis_on_top_and_stays_narrow():
    picture = ElementTree.fromstring(FORMATS["svg"].write(*essay()))
    boxes = picture.findall("*[@class='proposition']")
    assert min(boxes, key=lambda box: int(box.find("{*}rect").get("y")))[2].text == "20 thesis"
    assert len({box.findtext("{*}title") for box in boxes}) == 22
    assert len(picture.findall("*[@class='relation']")) == 19
    assert int(picture.get("width")) <= 720


def test_svg_sets_right_to_left_text_from_the_right_of_its_box():
    boxes = drawn("proposition", ["2024 هذا مكلف.", "Dear: غالي."], [])
    starts = [int(box.find(".//{*}tspan").get("x")) - int(box[1].get("x")) for box in boxes]
    assert [box[-1].get("direction") for box in boxes] == ["rtl", None]
    assert starts[0] + starts[1] == int(boxes[0][1].get("width"))
    assert starts[0] > starts[1]


def test_dot_wraps_a_script_without_spaces():
    label = re.search(r'label="(.*?)"', written("dot", ["这个计划太贵" * 10], []))[1]
    assert max(map(len, label.split("\\n"))) <= 20
