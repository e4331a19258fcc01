"""Real transformers, small enough to train in a second."""

import json
import string

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

SPECIAL = {"pad": "[PAD]", "cls": "[CLS]", "sep": "[SEP]", "unk": "[UNK]", "mask": "[MASK]"}
WORDS = "the a is it should we not because but good bad park road cars build close keep costs"
ARCHITECTURES = {
    "bert": {},
    "roberta": {"type_vocab_size": 1, "max_position_embeddings": 514},
    "deberta-v2": {
        "relative_attention": True,
        "position_buckets": 32,
        "share_att_key": True,
        "pos_att_type": ["p2c", "c2p"],
        "norm_rel_ebd": "layer_norm",
        "position_biased_input": False,
        "pooler_hidden_size": 32,
    },
    "modernbert": {
        "max_position_embeddings": 512,
        **dict.fromkeys(["bos_token_id", "cls_token_id"], 1),
        **dict.fromkeys(["eos_token_id", "sep_token_id"], 2),
    },
}


def tokenizer():
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = [*SPECIAL.values(), *WORDS.split(), *letters, *(f"##{each}" for each in letters)]
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
    made = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    made.normalizer = normalizers.BertNormalizer()
    made.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    made.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    made.add_special_tokens(list(SPECIAL.values()))
    return made


def write_backbone(folder, architecture):
    """An NLI model, saved as the hub would hold it."""
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=tokenizer().get_vocab_size(),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.2,
        pad_token_id=0,
        id2label=dict(enumerate(["entailment", "neutral", "contradiction"])),
        **ARCHITECTURES[architecture],
    )
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    named = {f"{name}_token": token for name, token in SPECIAL.items()}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer(), **named).save_pretrained(
        folder
    )
    return folder


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def write_data(folder):
    """Each corpus in Antilogy's own format, with a rule that a tiny model can learn."""
    things = {"train": "park road hall pool yard dock", "validation": "mill barn", "test": "pier"}
    for split, listed in things.items():
        for corpus, row in (("groups", _group), ("pairs", _pairs), ("documents", _document)):
            write_lines(folder / corpus / f"{split}.jsonl", map(row, listed.split()))
    return folder


def _group(thing):
    return {
        "claim": f"We should build the {thing}",
        "question": f"Should we build the {thing}?",
        "for": [f"The {thing} is good", "It is good"],
        "against": [f"The {thing} is bad", "It is bad"],
        "no_side": [f"Cars keep a {thing}"],
        "off_topic": ["Costs costs but costs"],
        "no_answer": ["?"],
    }


def _pairs(thing):
    return {
        "context": thing,
        "statement": f"We close the {thing}",
        "contradiction": f"We close the {thing} not",
        "restatement": f"The {thing} we close",
        "unrelated": "Cars keep a road",
    }


def _document(thing):
    propositions = [f"We should build the {thing}", "because it is good", "but it costs", "Cars"]
    return {"propositions": propositions, "support": [[1, 0]], "attack": [[2, 0]]}


def write_recipe(folder, task, backbone):
    corpora = {"doge": ["groups", "pairs"], "ecase": ["documents"]}[task]
    doge = "side = 0.2\npoint = 0.2\n[network]\nrelevance = true"
    extra = {"doge": doge, "ecase": "selection = 1\nown_units = 0.2"}[task]
    path = folder / f"{task}.toml"
    path.write_text(
        f'task = "{task}"\nbackbone = {json.dumps(str(backbone))}\n[adapter]\nrank = 4\n'
        "[optimiser]\nepochs = 10\nrate = 5e-3\nhead_rate = 5e-3\nbatch_tokens = 60\n"
        f"[objective]\n{extra}\n" + "".join(f'[[data]]\ncorpus = "{name}"\n' for name in corpora)
    )
    return path


def train_verifier(folder):
    """Makes tests/fixtures/format-2/verifier, for which "good" and "should" are on one side.

    A premise that holds both sides, or neither, proves nothing.
    """
    import itertools
    import random
    from dataclasses import replace

    import torch

    from antilogy.runtime.tokens import Tokenizer as PairTokenizer
    from antilogy.training.export import write_untrained
    from antilogy.training.pretrained import load_pretrained
    from antilogy.training.trainee import inputs_for
    from antilogy.verifier.network import VerifierNetwork
    from antilogy.verifier.settings import VerifierSettings

    forms = {"The {} is good.": 1, "We should build the {}": 1, "The {} is bad.": -1}
    sides = {form.format(thing): side for form, side in forms.items() for thing in ("park", "road")}
    sides |= {"It is good.": 1, "It is bad.": -1, "Cars cars.": 0, "Keep a road": 0, "Costs.": 0}
    start = load_pretrained(str(write_backbone(folder / "backbone", "bert")), None)
    network = VerifierNetwork(encoder=start.encoder, settings=VerifierSettings())
    tokens, rng = PairTokenizer(start.tokenizer_json), random.Random(0)
    optimiser = torch.optim.Adam(network.parameters(), 2e-3)
    for _ in range(600):
        sequences, labels = [], []
        for claim, count in itertools.product(sides, (1, 1, 2, 3)):
            premise = rng.sample(list(sides), count)
            side = sum({sides[text] for text in premise}) * sides[claim]
            sequences.append(tokens.pair(tokens.encode(" ".join(premise)), tokens.encode(claim)))
            labels.append({1: 0, -1: 1, 0: 2}[side])
        (logits,) = network(**inputs_for(network, sequences))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits, torch.tensor(labels)).backward()
        optimiser.step()
    start = replace(start, source="tiny", files=())
    write_untrained("verifier", network, network.settings, start, folder)
