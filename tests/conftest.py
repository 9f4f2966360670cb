import json
import logging
import os
import shutil
import string
import subprocess
import sys
from pathlib import Path
from types import MappingProxyType

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["NUMHG_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("NUMHG_DATA", ROOT.parent / "shared"))
    if not (folder / "numhg").is_dir():
        pytest.skip(f"NumHG is not in {folder}: see data/README.md")
    return folder


@pytest.fixture(scope="session")
def samples():
    return ROOT / "data"


@pytest.fixture(scope="session")
def labelled(samples, tmp_path_factory):
    """The samples, with both tasks' gold, as a training file."""
    rows = json.loads((samples / "blanks.json").read_bytes())
    for row in rows:
        row["headline"] = row["masked headline"].replace("____", row["ans"])
    path = tmp_path_factory.mktemp("data") / "train.json"
    path.write_text(json.dumps(rows))
    return path


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A random T5 of Flan-T5's build, with an output layer of its own and a letter a token."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration, T5Tokenizer

    letters = "▁" + string.ascii_letters + string.digits + "$%,.'():;-/?!#"
    pieces = ["<pad>", "</s>", "<unk>", *letters, "<extra_id_0>"]
    tokenizer = T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=1)
    config = T5Config(
        vocab_size=len(tokenizer),
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=2,
        num_heads=4,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
    )
    torch.manual_seed(0)
    network = T5ForConditionalGeneration(config)
    network.lm_head.weight = torch.nn.Parameter(0.3 * torch.randn_like(network.shared.weight))
    folder = tmp_path_factory.mktemp("tiny") / "t5"
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    """A random entailment model of DeBERTa-v3's build, with a letter a token."""
    import torch
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification, DebertaV2Tokenizer

    letters = "▁" + string.ascii_letters + string.digits + "$%,.'():;-/?!#"
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *letters]
    tokenizer = DebertaV2Tokenizer(vocab=[(piece, -1.0) for piece in pieces], unk_id=3)
    config = DebertaV2Config(
        vocab_size=len(tokenizer),
        hidden_size=32,
        pooler_hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        initializer_range=0.2,
        relative_attention=True,
        position_biased_input=False,
        position_buckets=16,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
    )
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("tiny") / "deberta"
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


class ScriptedReader:
    """It believes a headline, unless that holds a phrase from one of its lists."""

    WEIGHTS = MappingProxyType({"reader": 1.0, "ranker": 0.4})

    def __init__(self):
        self.disbelieves, self.doubts, self.half_believes, self.asked = [], [], [], []

    def log_odds(self, passage, headline):
        self.asked.append((passage, headline))
        for phrases, odds in (
            (self.disbelieves, -12),
            (self.doubts, 0.8),
            (self.half_believes, 3.2),
        ):
            if any(phrase in headline.lower() for phrase in phrases):
                return odds
        return 8.0


@pytest.fixture(autouse=True)
def reader(request, monkeypatch):
    """In place of the shipped reader, which is a download, in tests that are not of the models."""
    from numhg.reader.reader import Reader

    scripted, real, real_weights = ScriptedReader(), Reader.log_odds, Reader.weights.fget

    def is_shipped(self):
        return self.model.folder.path == ROOT / "numhg/weights/reader"

    def log_odds(self, pairs):
        return [scripted.log_odds(*p) for p in pairs] if is_shipped(self) else real(self, pairs)

    def weights(self):
        return scripted.WEIGHTS if is_shipped(self) else real_weights(self)

    if not request.node.get_closest_marker("models"):
        monkeypatch.setattr(Reader, "log_odds", log_odds)
        monkeypatch.setattr(Reader, "weights", property(weights))
    return scripted


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def copy_of(tmp_path):
    return lambda folder: Path(shutil.copytree(folder, tmp_path / folder.name))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process. Gives the exit code, standard output and errors."""
    from numhg.cli.app import main

    for logger in map(logging.getLogger, ("numhg", "mhnhg")):  # `main` sets these for good.
        monkeypatch.setattr(logger, "handlers", [])
        monkeypatch.setattr(logger, "propagate", True)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["numhg", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return subprocess.CompletedProcess(arguments, stop.value.code, out, err)

    return run
