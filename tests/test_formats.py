"""What a release stored opens in every later one. Never regenerate a folder under formats/."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import numhg
from calc.article import read_article
from calc.derivations.listing import derivations
from mhnhg.folders.folder import resolve
from mhnhg.folders.migrations import upgraded_journal
from mhnhg.model.joint import JointForm, form_of
from numhg.headlines.planner import Planner
from numhg.ranking.ranker import Ranker
from numhg.ranking.scorer import Question
from numhg.ranking.slot import Slot


@pytest.fixture(autouse=True)
def version_1(copy_of, monkeypatch):
    monkeypatch.chdir(copy_of(Path(__file__).parent / "formats") / "1")


def test_an_adapter_and_a_ranker():
    models = ["headline", "ranker"]
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=models, int8=False))
    assert writer.write("Fire killed six cows.").hypotheses[0].text == "6 die"
    filler = numhg.BlankFiller(numhg.BlankOptions(models=models))
    assert filler.fill("It has 150 cats and 650 hens.", "____ Cats").headline == "650 Cats"


def test_a_checkpoint(caplog):
    """Its 150 examples are more than this budget, so only a resumed run can report them."""
    options = numhg.TrainOptions(
        base="base", epochs=1, lora_rank=4, learning_rate=0.02, split=False, device="cpu"
    )
    assert numhg.train("headline", "headlines.json", "headline", options).examples_seen == 150
    assert "goes on with today's excerpts" in caplog.text
    test_an_adapter_and_a_ranker()


def test_a_checkpoint_is_not_resumed_on_other_data():
    options = numhg.TrainOptions(base="base", lora_rank=4, learning_rate=0.02, split=False)
    with pytest.raises(numhg.InputError, match="other data"):
        numhg.train("headline", "drafts.jsonl", "headline", options)


def test_a_gated_checkpoint_without_its_folder_keeps_its_form():
    for path in Path("mhnhg").iterdir():
        if path.name != "checkpoint.safetensors":
            path.unlink()
    options = numhg.TrainOptions(base="headline", epochs=1, split=False, device="cpu")
    assert numhg.train("mhnhg", "hypotheses.jsonl", "mhnhg", options).examples_seen == 3
    assert form_of(resolve("mhnhg")) == JointForm(2, gated=True)


def test_a_folder_of_the_papers_network_joins_in_every_layer():
    manifest = Path("../2/mhnhg/manifest.json")
    manifest.write_text(manifest.read_text().replace('"shared"', '"paper"'))
    assert form_of(resolve("../2/mhnhg")) == JointForm()


@pytest.mark.parametrize(
    ("weights", "method"), [({"mhnhg": "m"}, None), ({"headline": "h"}, "base")]
)
def test_a_journal_of_generate_knows_its_method(weights, method):
    header = {"format_version": 1, "input": "i", "model": weights}
    upgraded = upgraded_journal(header | {"set of options": [["headline"], {"n": 2}, {}, False]})
    assert (upgraded["options"].get("method"), upgraded["options"]["n"]) == (method, 2)


def test_an_mhnhg_model_and_stored_hypotheses():
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=["mhnhg", "ranker"], int8=False))
    numhg.run_file(writer, "hypotheses.jsonl", "out.json", explain=True)
    (row,) = json.loads(Path("out.json").read_bytes())
    assert row["headline"] == "6 die"
    assert [node["search"] for node in row["hypotheses"]] == ["greedy", "sampling"]
    options = numhg.TrainOptions(base="headline", epochs=1, split=False, device="cpu")
    assert numhg.train("mhnhg", "hypotheses.jsonl", "mhnhg", options).examples_seen == 3
    assert resolve("mhnhg").settings.joint_layers == 2


@pytest.mark.parametrize("base", ["mhnhg", "../2/mhnhg"])
def test_an_mhnhg_model_with_joint_layers_is_continued_with_them(base):
    options = numhg.TrainOptions(base=base, split=False, device="cpu")
    folder = numhg.train("mhnhg", "hypotheses.jsonl", "more", options).folder
    assert resolve(folder).settings.joint_layers == 2
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[folder, "ranker"], int8=False))
    written = writer.write("Fire killed six cows.")
    assert (written.headline, len(written.nodes)) == ("6 die", 4)


@pytest.mark.parametrize("output", ["verdicts.txt", "../6/verdicts.txt"])
def test_a_journal(monkeypatch, caplog, output):
    verifier = numhg.Verifier(numhg.VerifyOptions(method="symbolic", models=["ranker"]))
    verify, asked = verifier.verify_many, []
    monkeypatch.setattr(
        verifier, "verify_many", lambda *cols: asked.extend(cols[1]) or verify(*cols)
    )
    numhg.run_file(verifier, "drafts.jsonl", output, resume=True)
    assert (asked, Path(output).read_text()) == (["60 Die"], "supported\nunsupported\n")
    assert not caplog.text


def test_a_journal_made_with_the_shipped_weights_of_its_day(monkeypatch, caplog):
    verifier = numhg.Verifier(numhg.VerifyOptions(method="symbolic"))
    verify, asked = verifier.verify_many, []
    monkeypatch.setattr(
        verifier, "verify_many", lambda *cols: asked.extend(cols[1]) or verify(*cols)
    )
    output = Path("../1-shipped/verdicts.txt")
    other = numhg.Verifier(numhg.VerifyOptions(method="symbolic", models=["ranker"]))
    with pytest.raises(numhg.InputError, match="another model"):
        numhg.run_file(other, "drafts.jsonl", output, resume=True)
    numhg.run_file(verifier, "drafts.jsonl", output, resume=True)
    assert (asked, output.read_text()) == (["60 Die"], "supported\nunsupported\n")
    assert "weights have changed" in caplog.text


def test_the_codes_of_version_1s_categories_never_change():
    codes = json.dumps(json.loads(resolve("ranker").read("categories.json")))
    assert hashlib.sha256(codes.encode()).hexdigest().startswith("4f09e9631e56a1dc")


def test_version_2s_model_folders():
    options = numhg.GenerateOptions(models=["../2/headline", "../2/ranker"], int8=False)
    assert numhg.HeadlineWriter(options).write("Fire killed six cows.").headline == "6 die"
    options = numhg.GenerateOptions(models=["../2/mhnhg", "../2/ranker"], int8=False)
    assert numhg.HeadlineWriter(options).write("Fire killed six cows.").headline == "6 die"


def test_version_2s_trees_read_their_own_categories():
    """They learned that the answer is the figure in days, wherever it stands."""
    article, codes = "It took 33 weeks, 47 days and 52 hours.", Path("../2/ranker/categories.json")

    def best():
        read = read_article(article)
        question = Question(read, Slot("Wait Ends at ", ""), derivations(read))
        return Ranker.load(resolve("../2/ranker")).rank(question)[0].text

    assert best() == "47"
    swapped = codes.read_text().replace('"day"', '"x"').replace('"week"', '"day"')
    codes.write_text(swapped.replace('"x"', '"week"'))
    assert best() == "33"


@pytest.mark.parametrize("has_checkpoint", [True, False])
def test_version_3s_paused_run(has_checkpoint, caplog):
    folder = Path("../3/headline")
    if not has_checkpoint:
        (folder / "checkpoint.safetensors").unlink()
    options = numhg.TrainOptions(
        base="base", epochs=150, lora_rank=4, learning_rate=0.02, split=False, device="cpu"
    )
    with caplog.at_level("INFO", "mhnhg"):
        trained = numhg.train("headline", "headlines.json", folder, options)
    assert "Resuming after 57 examples" in caplog.text
    assert (trained.examples_seen, trained.is_finished) == (150, True)
    options = numhg.GenerateOptions(models=[str(folder), "ranker"], int8=False)
    assert numhg.HeadlineWriter(options).write("Fire killed six cows.").headline == "6 die"


def test_version_3s_planner():
    """It learned that the headline's figure is the last."""
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=["headline", "../3-planner"]))
    assert writer.write("It has 150 cats, 333 dogs and 677 hens.").plans[0].figure == "677"


def test_version_3s_weighted_sum_becomes_a_figure_model_and_a_wording_model():
    manifest = Path("../3-planner/manifest.json")
    stored = json.loads(manifest.read_bytes())
    stored["settings"]["blend"] = {"plan": 2, "likelihood": 1, "mean": 5, "in_lead": 3}
    manifest.write_text(json.dumps(stored))
    weights = Planner.load(resolve("../3-planner"), numhg.ModelStore()).weights_for("sentence")
    assert weights.figure == {"plan": 2, "wording": 1}
    assert weights.wording == {"likelihood": 1.5, "consensus": 30, "in_lead": 3}


def test_version_4s_votes_on_another_folders_adapter():
    """They learned which of these two drafts to trust."""
    options = numhg.GenerateOptions(models=["../4/mhnhg", "ranker"], int8=False)
    written = numhg.HeadlineWriter(options).write("Fire killed six cows.", ["6 die", "x"])
    assert written.headline == "6 die" and written.nodes[0].weight > 0.9


def test_a_model_trained_from_version_4s_votes_holds_its_own_adapter():
    options = numhg.TrainOptions(base="../4/mhnhg", split=False, device="cpu")
    folder = numhg.train("mhnhg", "hypotheses.jsonl", "more", options).folder
    fingerprint = resolve("../4/mhnhg").network_fingerprint()
    shutil.rmtree("headline")
    assert resolve(folder).network_fingerprint() == fingerprint
    with pytest.raises(
        numhg.ModelError, match=r"adapter in \.\./\.\./1/headline, which is missing"
    ):
        resolve("../4/mhnhg")


def test_version_4s_checkpoint_of_votes():
    options = numhg.TrainOptions(base="headline", epochs=1, split=False, device="cpu")
    assert numhg.train("mhnhg", "../4/drafts.json", "../4/mhnhg", options).examples_seen == 60


def test_version_5s_reader_with_its_own_joining():
    """It learned that they were held. The support depends on its manifest's weights."""
    options = numhg.VerifyOptions(models=["../5/reader", "headline"], int8=False)
    held, shot = (
        numhg.Verifier(options).verify("Police held 7.", f"7 {x}") for x in ("held", "shot")
    )
    assert (held.verdict, shot.verdict) == ("supported", "doubtful")
    # It gave 0.99995 where the threshold was 0.08. The odds over the threshold's are the same.
    assert held.support / (1 - held.support) == pytest.approx(0.92 / 0.08 / 5.2e-5, rel=0.1)


def test_version_5s_checkpoint_of_a_reader(caplog, monkeypatch):
    monkeypatch.chdir("../5")
    options = numhg.TrainOptions(
        base="base", epochs=150, lora_rank=4, learning_rate=0.02, split=False, device="cpu"
    )
    with caplog.at_level("INFO", "mhnhg"):
        assert numhg.train("reader", "pairs.json", "reader", options).examples_seen == 300
    assert "Resuming after 300 examples" in caplog.text


def test_version_6s_joint_network_and_its_checkpoint(caplog, monkeypatch):
    assert form_of(resolve("../6/joint")) == JointForm()
    options = numhg.GenerateOptions(models=["../6/joint", "headline", "ranker"], int8=False)
    written = numhg.HeadlineWriter(options).write("Fire killed six cows.")
    assert (written.headline, len(written.nodes)) == ("6 die", 4)
    monkeypatch.chdir("../6")
    options = numhg.TrainOptions(base="../1/headline", setting="paper", split=False, device="cpu")
    with caplog.at_level("INFO", "mhnhg"):
        assert numhg.train("mhnhg", "../1/hypotheses.jsonl", "joint", options).examples_seen == 3
    assert "Resuming after 3 examples" in caplog.text and "earlier release" not in caplog.text


def test_version_7s_cues_and_its_checkpoint(caplog, monkeypatch):
    def first(**options):
        options = numhg.GenerateOptions(models=["../7/headline", "ranker"], int8=False, **options)
        return numhg.HeadlineWriter(options).write("Fire killed six cows.").hypotheses[0].text

    assert (first(), first(style="sentence")) == ("6 die", "Fire")
    monkeypatch.chdir("../7")
    options = numhg.TrainOptions(
        base="../1/base", epochs=150, lora_rank=4, learning_rate=0.02, split=False, figures=True
    )
    with caplog.at_level("INFO", "mhnhg"):
        numhg.train(
            "headline", "../1/headlines.json", "headline", options, plain_voice="plain.json"
        )
    assert "Resuming after 300 examples" in caplog.text


def test_version_8s_reader_keeps_its_calibration():
    verifier = numhg.Verifier(numhg.VerifyOptions(models=["../8/reader"], int8=False))
    supports = [verifier.verify("Police held 7.", f"7 {verb}").support for verb in ("held", "shot")]
    assert supports == pytest.approx([0.9994, 0.006], abs=3e-4)


def test_version_9s_planner_has_weights_for_each_style_and_another_folders_trees():
    planner = Planner.load(resolve("../9/planner"), numhg.ModelStore())
    assert planner.weights_for("title") == ({"plan": 1}, {"words": -1})
    assert planner.weights_for("sentence") == ({"plan": -1}, {"words": 1})
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=["headline", "../9/planner"]))
    assert writer.write("It has 150 cats, 333 dogs and 677 hens.").plans[0].figure == "677"
    shutil.rmtree("../3-planner")
    with pytest.raises(numhg.ModelError, match="3-planner, which are missing"):
        resolve("../9/planner")
