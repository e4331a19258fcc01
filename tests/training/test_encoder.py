import json
import shutil

import pytest

from antilogy.training.encoder import window
from antilogy.training.pretrained import load_pretrained


@pytest.mark.parametrize("stated", [24, 10**6])
def test_an_encoder_reads_what_its_authors_state_if_it_has_the_positions(
    backbone, tmp_path, stated
):
    folder = shutil.copytree(backbone, tmp_path / "backbone")
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": stated}))
    start = load_pretrained(str(folder), None)
    assert window(start) == min(stated, start.max_tokens)
