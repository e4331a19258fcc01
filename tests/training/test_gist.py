import numpy as np
import torch

from antilogy.core.replies import ModelInfo
from antilogy.core.settings import Settings
from antilogy.doge.network import Gist
from antilogy.inference.loading import load
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.training.doge import gist
from antilogy.training.pretrained import load_pretrained
from support import tiny


def test_it_learns_which_texts_its_teacher_finds_alike(backbone, tmp_path, monkeypatch):
    monkeypatch.setattr(gist, "_EPOCHS", 200)  # This vocabulary is less than one batch.
    torch.manual_seed(0)
    student = load_pretrained(str(backbone), None)
    teacher = load_pretrained(str(tiny.write_backbone(tmp_path, "bert")), None)
    words = tiny.WORDS.split()
    head, table = Gist(width=32), student.encoder.get_input_embeddings().weight
    taught = gist._read(teacher, words)
    taught = torch.nn.functional.normalize(taught - taught.mean(0))

    def agreement():
        ours = head.words(table[list(map(tiny.tokenizer().token_to_id, words))]).detach()
        ours = torch.nn.functional.normalize(ours - ours.mean(0))
        pairs = np.triu_indices(len(words), 1)
        return np.corrcoef((ours @ ours.T)[pairs], (taught @ taught.T)[pairs])[0, 1]

    assert agreement() < 0.3
    gist.teach(head, student, teacher, ["The park is good"])
    assert agreement() > 0.7


def test_a_trained_checkpoint_leaves_out_the_words_of_the_context(adapters):
    info = ModelInfo(name="doge", version=1, digest="")
    loaded = load(Checkpoint.open(adapters["doge"]), info, Settings())

    def of(statement, context):
        encode = loaded.model.tokenizer.encode
        sequence = loaded.model.in_context(encode(statement), encode(context))
        return loaded.run([sequence])[sequence]["gist"]

    assert of("park costs", "park") @ of("costs", "park") > 0.999
    assert of("park costs", "road") @ of("costs", "road") < 0.99
