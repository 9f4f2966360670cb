"""The plain method: a model's own beam, whatever its kind."""

import json

import pytest
import torch
import transformers

import numhg
from mhnhg.folders.manifest import Manifest, Settings
from numhg.records.journal import Journal

ARTICLES = ["A barn fire killed 14 cows on Monday.", "Rain fell.", "It went on and on. " * 40]


@pytest.fixture(scope="module")
def tiny_bart(tiny_t5, tmp_path_factory):
    """With fewer positions than the longest article has tokens."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_t5)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        d_model=16,
        max_position_embeddings=64,
        init_std=0.5,
        pad_token_id=0,
        eos_token_id=1,
        bos_token_id=2,
        decoder_start_token_id=1,
        forced_eos_token_id=None,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("tiny") / "bart"
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def plain(folder, **options):
    return numhg.HeadlineWriter(numhg.GenerateOptions(method="plain", models=[folder], **options))


@pytest.mark.parametrize("beams", [1, 3])
def test_it_writes_what_transformers_does(tiny_bart, beams):
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny_bart)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bart)
    results = plain(tiny_bart, beams=beams).write_many(ARTICLES)
    for article, written in zip(ARTICLES, results, strict=True):
        inputs = tokenizer(article, truncation=True, max_length=64, return_tensors="pt")
        ids = network.generate(**inputs, num_beams=beams, max_length=32)
        text = tokenizer.decode(ids[0], skip_special_tokens=True)
        assert written.headline == " ".join(text.split()) != ""
        (hypothesis,) = written.hypotheses
        loss = network(**inputs, labels=ids[:, 1:]).loss.item()
        assert hypothesis.log_probability == pytest.approx(-loss * hypothesis.tokens, abs=0.01)


@pytest.mark.parametrize("kind", ["tiny_t5", "tiny_bart"])
def test_alternatives_are_the_next_beams(kind, request):
    written = plain(request.getfixturevalue(kind), n=3, beams=2).write(ARTICLES[0])
    assert [written.headline, *written.alternatives] == [h.text for h in written.hypotheses]
    assert len(written.hypotheses) == 3


def test_nothing_is_checked_or_repaired(tiny_t5, copy_of, monkeypatch):
    from mhnhg.search.engine import Searcher
    from mhnhg.search.requests import Hypothesis

    folder, style = copy_of(tiny_t5), Settings(title_case=True, thousands_as_k=True)
    Manifest("headline", None, None, None, "", 1, "", style).write(folder)
    beams = [[Hypothesis("fire kills 65,000 of Tomas's cows", -1.0, 9)]]
    monkeypatch.setattr(Searcher, "search", lambda *_: beams)
    written = plain(folder).write("A fire killed 14 cows that Tomás owned.")
    assert written.headline == "Fire Kills 65,000 of Tomás's Cows"
    assert (written.numerals, written.support, written.warnings) == ((), None, ())


def test_explain_claims_no_confidence(cli, tiny_bart):
    done = cli("generate", "--text", "Rain fell.", "--method", "plain", "--model", tiny_bart,
               "--explain")  # fmt: skip
    assert list(json.loads(done.stdout)) == ["news", "headline", "hypotheses"]


@pytest.mark.parametrize(
    "asked", [{"numerals": "one"}, {"number": "14"}, {"style": "sentence"}, {"max_words": 5}]
)
def test_what_it_cannot_enforce_is_refused(asked):
    with pytest.raises(numhg.InputError, match=f"enforces nothing: leave out {next(iter(asked))}"):
        numhg.GenerateOptions(method="plain", **asked)


def test_a_rows_number_and_an_encoder_alone_are_refused(tiny_bart, tiny_deberta):
    with pytest.raises(numhg.InputError, match="round a number"):
        plain(tiny_bart).write(ARTICLES[0], number="14")
    with pytest.raises(numhg.ModelError, match="an encoder-decoder is needed"):
        plain(tiny_deberta).write(ARTICLES[0])


def test_its_unchecked_rows_never_join_a_checked_run(tiny_t5, tmp_path, monkeypatch):
    source, output = tmp_path / "in.json", tmp_path / "out.json"
    source.write_text(json.dumps([{"news": ARTICLES[0]}]))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Journal, "append", lambda *_: 1 / 0)
        numhg.run_file(plain(tiny_t5), source, output)
    checked = numhg.HeadlineWriter(numhg.GenerateOptions(models=[tiny_t5]))
    with pytest.raises(numhg.InputError, match="set of options"):
        numhg.run_file(checked, source, output, resume=True)
