"""A few lines in the format of each public corpus, written for these tests."""

import json


def _lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def _update(premise, kind, text):
    fields = {"Premise": premise, "Hypothesis": "It rains.", "UpdateType": kind, "Update": text}
    return fields | {"UpdateTypeImpossible": not text}


def _claim(number):
    stances = {"SUPPORT": [1, 2], "UNDERMINE": [3], "NO_MAJORITY_LABEL": [4]}
    clusters = [{"stance_label_3": label, "pids": pids} for label, pids in stances.items()]
    return {"cId": number, "text": f"Build park {number}", "perspectives": clusters}


def _causes(supporter):
    header = f"cause,long_term_interval,long_term_effect,{supporter},defeater\n"
    return header + 'A café opens.,"Later,",it thrives.,Rents are low.,"Rents, alas, rise."\n'


_UPDATES = _lines(
    *(
        _update(premise, kind, text)
        for premise in ("A man runs.", "A dog barks.")
        for kind, text in (
            ("strengthener", "It is wet."),
            ("weakener", "It is dry."),
            ("weakener", ""),
        )
    )
)
_COMMENT = {
    "prop_offsets": [[0, 9], [9, 21], [21, 35]],
    "prop_labels": ["policy", "value", "fact"],
    "reasons": [[[1, 2], 0]],
    "evidences": [[[2, 2], 0]],
}
ESSAY = "Cafés\nWe should build it. It is good,\nand cheap. But it is far.\n"
ESSAY_NOTES = (
    "T1\tClaim 6 24\tWe should build it\n"
    "T2\tPremise 26 37;38 47\tIt is good, and cheap\n"
    "T3\tPremise 53 62\tit is far\n"
    "A1\tStance T1 For\n"
    "R1\tsupports Arg1:T2 Arg2:T1\t\n"
    "R2\tattacks Arg1:T3 Arg2:T1\n"
)
_GRAPH = """<?xml version='1.0' encoding='UTF-8'?>
<arggraph id="one" topic_id="parks">
  <edu id="e1">Build it.</edu><edu id="e2">It costs,</edu><edu id="e3">but grants pay</edu>
  <edu id="e4">and gifts too.</edu><edu id="e5">Leeds did.</edu>
  <edge id="s1" src="e1" trg="a1" type="seg"/><edge id="s2" src="e2" trg="a2" type="seg"/>
  <edge id="s3" src="e3" trg="a3" type="seg"/><edge id="s4" src="e4" trg="a4" type="seg"/>
  <edge id="s5" src="e5" trg="a5" type="seg"/>
  <edge id="c1" src="a2" trg="a1" type="reb"/><edge id="c2" src="a3" trg="c1" type="und"/>
  <edge id="c3" src="a4" trg="c2" type="add"/><edge id="c4" src="a5" trg="a1" type="exa"/>
</arggraph>"""
_JUDGMENT = {
    "text": "Facts. AS TO THE LAW It was late. We note this. So it fails.",
    "clauses": [
        {"_id": name, "start": start, "end": end}
        for name, start, end in (("f", 0, 6), ("p", 21, 33), ("c", 48, 60))
    ],
    "arguments": [{"premises": ["p", "f"], "conclusion": "c"}],
}
_REVIEW = {
    "text": ["Reject.", "It is weak."],
    "relations": [{"head": 0, "tail": 1, "type": "support"}],
}
_QUADRUPLE = {"context_text": "Parks", "supporter_text": "Good", "neutral_text": "Cars"}

FILES = {
    "perspectrum": {
        "dataset_split_v1.0.json": json.dumps({1: "train", 2: "dev", 3: "test"}),
        "perspective_pool_v1.0.json": json.dumps(
            [{"pId": n, "text": t} for n, t in enumerate(["Good", "Fine", "Bad", "Hm"], 1)]
        ),
        "perspectrum_with_answers_v1.0.json": json.dumps([_claim(n) for n in (1, 2, 3)]),
    },
    "delta-snli": {"dev.jsonl": _UPDATES, "test.jsonl": _UPDATES},
    "delta-causal": {
        "shuffled_train.csv": _causes("supporter"),
        "shuffled_val_extended.csv": _causes("assumption"),
        "shuffled_test_extended.csv": _causes("supporter"),
    },
    "argkp": {
        "arguments_train.csv": "arg_id,argument,topic,stance\na,Good,Parks,1\nb,Bad,Parks,-1\n",
        "labels_train.csv": "arg_id,key_point_id,label\na,k1,0\na,k2,1\n",
    },
    "quadruples": {
        "train.jsonl": _lines(*(_QUADRUPLE | {"defeater_text": text} for text in ("Bad", "Dear")))
    },
    "cdcp": {
        f"{name}{suffix}": content
        for name in ("train/00001", "train/00002", "test/00003")
        for suffix, content in (
            (".txt", "Build it. It is good. It costs less"),
            (".ann.json", json.dumps(_COMMENT)),
        )
    },
    "abstrct": {"train/neoplasm/1.txt": ESSAY, "train/neoplasm/1.ann": ESSAY_NOTES},
    "essays": {
        "train-test-split.csv": '"ID";"SET"\r"essay001";"TRAIN"\r"essay002";"TEST"\r',
        **{f"brat/essay00{n}.txt": ESSAY for n in (1, 2)},
        **{f"brat/essay00{n}.ann": ESSAY_NOTES for n in (1, 2)},
    },
    "microtexts": {"part1/one.xml": _GRAPH},
    "echr": {"ECHR_Corpus.json": json.dumps([_JUDGMENT])},
    "ampere": {"ampere_train.jsonl": _lines(_REVIEW)},
}


def write(folder, *names, save=str.encode):
    for name in names:
        for path, content in FILES[name].items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_bytes(save(content))
    return folder


# The tiny encoder knows none of these nouns, so only what is learned can tell them apart.
NOUNS = ["playground", "potholes", "libraries"]
NOUN_TEXTS = [
    f"{start} {noun} {end}"
    for start in ("build the park", "close the road", "we build a park", "we close a road")
    for end in ("today", "by spring", "at last")
    for noun in NOUNS
]
