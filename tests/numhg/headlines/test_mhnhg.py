"""MH-NHG from the outside: hypotheses, training and generation, on tiny models."""

import json

import pytest
import torch

import numhg
from mhnhg.folders.folder import resolve
from mhnhg.model.joint import Inputs, JointForm, form_of
from mhnhg.model.voting import Voting
from mhnhg.search.requests import SEARCHES, Node, Search
from mhnhg.search.scoring import TextsToScore, score_texts
from numhg.cli.results import _nodes
from numhg.models import Model

ARTICLE = "Some cows died."
# One article with two headlines: only the hypotheses can tell them apart.
ROWS = [
    {"news": ARTICLE, "headline": "elk", "hypotheses": ["elk", "elks"]},
    {"news": ARTICLE, "headline": "jay", "hypotheses": [{"text": "jay"}]},
]


def train(folder, base, rows=ROWS, task="mhnhg", **options):
    (folder / "rows.json").write_text(json.dumps(rows))
    options = numhg.TrainOptions(base=str(base), split=False, **{"device": "cpu"} | options)
    return numhg.train(task, folder / "rows.json", folder / task, options).folder


@pytest.fixture(scope="module")
def headline_model(tiny_t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp("headline")
    return train(folder, tiny_t5, task="headline", epochs=60, learning_rate=0.01)


@pytest.fixture(scope="module", params=["shared", "paper"])
def fused(request, headline_model, tmp_path_factory):
    options = {"setting": request.param, "epochs": 60, "learning_rate": 0.01}
    folder = train(tmp_path_factory.mktemp("fused"), headline_model, **options)
    return [folder] if request.param == "shared" else [folder, headline_model]


def test_a_trained_network_follows_its_hypotheses(fused, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps(ROWS))
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=fused))
    numhg.run_file(writer, tmp_path / "in.json", tmp_path / "out.json", explain=True)
    rows = json.loads((tmp_path / "out.json").read_bytes())
    assert [row["headline"] for row in rows] == ["elk", "jay"]
    assert [node["text"] for node in rows[0]["hypotheses"]] == ["elk", "elks"]
    assert sum(node["weight"] for node in rows[0]["hypotheses"]) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("fused", ["shared"], indirect=True)
def test_only_a_persons_draft_calls_for_a_voting_search(fused):
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=fused))
    given = [None, ["jay"], [{"text": "jay", "search": "beam"}]]
    written = writer.write_many([ARTICLE] * 3, given)
    searches = [{h.search for h in one.hypotheses} for one in written]
    assert ["fused" in its for its in searches] == [False, True, False]


@pytest.mark.parametrize("fused", ["paper"], indirect=True)
def test_the_fusion_method_decodes_the_papers_network_with_no_check(cli, fused, tmp_path):
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(method="fusion", models=fused))
    assert list(writer.folders) == ["headline", "mhnhg"]
    assert [writer.write(ARTICLE, [text]).headline for text in ("elk", "jay")] == ["elk", "jay"]
    models = [word for model in fused for word in ("--model", model)]
    done = cli("generate", "--text", ARTICLE, "--method", "fusion", *models, "--explain")
    row = json.loads(done.stdout)
    assert list(row) == ["news", "headline", "hypotheses", "beams"]
    assert ",".join(node["search"] for node in row["hypotheses"]) == SEARCHES
    assert {node["model"] for node in row["hypotheses"]} == {"headline"}


@pytest.mark.parametrize("fused", ["shared"], indirect=True)
def test_the_fusion_method_needs_the_papers_network(fused):
    for options in {"models": fused}, {"size": "large"}:
        with pytest.raises(numhg.ModelError, match="--setting paper"):
            numhg.HeadlineWriter(numhg.GenerateOptions(method="fusion", **options))


def test_the_papers_network_is_trained_in_the_form_that_was_asked_for(headline_model, tmp_path):
    form = {"joint_layers": 1, "gated": True}
    folder = train(tmp_path, headline_model, setting="paper", **form)
    assert form_of(resolve(folder)) == JointForm(1, gated=True)
    with pytest.raises(numhg.InputError, match="go with --setting paper"):
        numhg.TrainOptions(**form)


def test_training_says_how_few_rows_the_split_leaves(headline_model, tmp_path, caplog):
    rows = [
        {"news": f"{n} cows died.", "headline": "elk", "hypotheses": ["elk"]} for n in range(40)
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    options = numhg.TrainOptions(base=str(headline_model), device="cpu")
    seen = numhg.train("mhnhg", tmp_path / "rows.json", tmp_path / "m", options).examples_seen
    assert f"The split leaves {seen} of 40 rows to train on (stack)" in caplog.text


@pytest.mark.parametrize("fused", ["paper"], indirect=True)
def test_equal_hypotheses_are_fused_as_separate_nodes_would_be(fused):
    fuser = Model("mhnhg", resolve(fused[0]), "cpu", int8=False).fuser
    texts, article, network = ["aaaa", "zz", "aaaa"], fuser.read([ARTICLE])[0], fuser.network
    (_, memory), weighted = fuser.fuse([(article, [Node(text, None) for text in texts])])[0]
    with torch.no_grad():
        ids = [fuser.searcher.tokenizer(texts)["input_ids"]]
        nodes = network.nodes(Inputs.of([article.ids], ids, torch.device("cpu")))
        expected, present = network.memory(nodes, nodes.weights.argmax(1, keepdim=True))
    assert [n.weight for n in weighted] == pytest.approx(nodes.weights[0].tolist(), abs=1e-4)
    assert torch.allclose(memory, expected[present], atol=1e-3)


@pytest.mark.parametrize(("is_honest", "written"), [(True, "jay"), (False, "elk")])
def test_votes_learn_how_far_to_trust_what_the_article_does_not_say(
    tiny_t5, tmp_path, is_honest, written
):
    """The base much prefers elk. A hypothesis is always the right headline, or always the wrong."""
    golds = ["elk"] * 7 + ["jay"]
    rows = [{"news": ARTICLE, "headline": gold} for gold in golds]
    base = train(tmp_path, tiny_t5, rows, "headline", epochs=80, learning_rate=0.01)
    for row in rows:
        row["hypotheses"] = ["elk" if (row["headline"] == "elk") == is_honest else "jay"]
    folder = train(tmp_path, base, rows, epochs=80, learning_rate=0.004)
    model = Model("mhnhg", resolve(folder), "cpu", int8=False)
    (read,) = model.searcher.encode([model.prompt.format(article=ARTICLE)])
    (jay,) = score_texts(model.network, model.tokenizer, [TextsToScore(read[1], ["jay"])])
    plain, guided = (
        model.searcher.trace([(read, [Search(4)])], guides)[0][0][0].hypothesis.text
        for guides in ([], [model.voting(jay)])
    )
    assert (plain, guided) == ("elk", written)
    gain, untrained = (network(jay).gains(jay).item() for network in (model.voting, Voting(32)))
    assert gain > untrained if is_honest else gain < 0.5 * untrained


def test_the_better_kind_of_hypothesis_comes_to_weigh_more(headline_model, tmp_path):
    rows = [
        {"news": ARTICLE, "headline": gold, "hypotheses": ["x y", gold]} for gold in ("elk", "jay")
    ]
    folder = train(tmp_path, headline_model, rows, epochs=60)
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[folder]))
    assert writer.write(ARTICLE, ["jay", "y x"]).nodes[0].weight > 0.9

    of_models = [{"text": "jay", "search": "beam"}, {"text": "y x", "search": "sampling"}]
    assert [node.weight for node in writer.write(ARTICLE, of_models).nodes] == [0.5, 0.5]


def test_a_terminal_shows_a_repeated_hypothesis_once():
    nodes = Node("elk", "sampling", 0.25), Node("jay", None, 0.4), Node("elk", "sampling", 0.35)
    assert [line.plain.split() for line in _nodes(nodes)] == [
        ["60%", "elk", "(sampling)"],
        ["40%", "jay", "(given)"],
    ]


@pytest.mark.parametrize("task", ["headline", "mhnhg"])
def test_bfloat16_and_int8_keep_the_loss(headline_model, tmp_path, task):
    rows = [{"news": f"{n} cows died.", "headline": "elk"} for n in range(40)]
    (tmp_path / "rows.json").write_text(json.dumps(rows))

    def loss(fast):
        options = numhg.TrainOptions(
            base=str(headline_model), learning_rate=1e-5, device="cpu", bfloat16=fast, int8=fast
        )
        return numhg.train(task, tmp_path / "rows.json", tmp_path / str(fast), options)

    exact, rough = (loss(fast).validation_loss for fast in (False, True))
    assert rough != exact and rough == pytest.approx(exact, rel=0.1)


@pytest.mark.parametrize("name", ["h.jsonl", "h.csv"])
def test_stored_hypotheses_give_what_fresh_ones_do(cli, fused, headline_model, tmp_path, name):
    models = [word for model in fused for word in ("--model", model)]
    mix = ("--searches", "greedy,sampling,stochastic-beam,cool-sampling")
    cli("hypotheses", "--text", ARTICLE, *mix, "--model", headline_model, "-o", tmp_path / name)
    fresh, stored = (
        json.loads(cli("generate", *source, *models, "--explain").stdout)
        for source in (["--text", ARTICLE, *mix], [tmp_path / name, "--seed", 5])
    )
    assert stored["headline"] == fresh["headline"]
    assert {node.pop("model") for node in stored["hypotheses"]} == {"headline"}
    assert len({node.pop("model") for node in fresh["hypotheses"]}) == 1
    assert stored["hypotheses"] == [pytest.approx(node, abs=1e-3) for node in fresh["hypotheses"]]
    assert [node["search"] for node in fresh["hypotheses"]] == mix[1].split(",")


def test_hypotheses_come_from_every_model(tiny_t5, headline_model):
    options = numhg.HypothesisOptions(models=[tiny_t5, headline_model], searches="beam:2")
    written = numhg.HypothesisWriter(options).write(ARTICLE).hypotheses
    assert [h.model for h in written] == ["t5", "t5", "headline", "headline"]
    assert {h.text for h in written[2:]} == {"elk", "jay"}


@pytest.mark.parametrize("bad", ["one; two", 7, [7], [{"words": "x"}], ["x"] * 200])
def test_bad_hypotheses_are_refused(fused, bad):
    with pytest.raises(numhg.InputError, match="hypothes"):
        numhg.HeadlineWriter(numhg.GenerateOptions(models=fused)).write(ARTICLE, bad)


def test_a_headline_model_alone_means_the_base_method(headline_model):
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[headline_model]))
    assert list(writer.folders) == ["headline", "ranker", "planner", "reader"]


def test_training_continues_from_a_trained_network(fused, tmp_path):
    setting = resolve(fused[0]).settings.setting
    other = {"shared": "paper", "paper": "shared"}[setting]
    with pytest.raises(numhg.ModelError, match=f"--setting {setting}"):
        train(tmp_path, fused[0], setting=other)
    continued = resolve(train(tmp_path, fused[0], setting=setting, learning_rate=1e-6))
    assert continued.manifest.examples_seen == 122
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[continued.path, *fused[1:]]))
    assert writer.write(ARTICLE, ["jay"]).headline == "jay"


def test_the_headline_model_inside_a_shared_network_is_continued(fused, tmp_path):
    if len(fused) > 1:
        with pytest.raises(numhg.ModelError, match="needs a headline model"):
            train(tmp_path, fused[0], task="headline")
        return
    folder = train(tmp_path, fused[0], task="headline", learning_rate=1e-6)
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[folder]))
    assert writer.write(ARTICLE).headline in ("elk", "jay")


def test_a_damaged_folder_is_named(fused, copy_of):
    folder = copy_of(fused[0])
    (folder / "fusion.safetensors").write_bytes(b"")
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[folder, *fused[1:]]))
    with pytest.raises(numhg.ModelError, match="cannot be loaded"):
        writer.write(ARTICLE, ["a draft"])


def test_line_aligned_files_train_and_score(cli, tiny_t5, tmp_path):
    """In Gigaword's style: lower case, split into tokens, and with # for digits."""
    sources, targets = tmp_path / "train.src", tmp_path / "train.tgt"
    sources.write_text("a ferry saved ## people , police said .\nshares rose #.# percent .\n")
    targets.write_text("ferry saves ##\nshares rise\n")
    data = (sources, "--targets", targets, "--no-split")
    overfit = ("--epochs", 100, "--learning-rate", 0.01, "--lora-rank", 0)
    assert not cli(
        "train", "headline", *data, *overfit, "--base", tiny_t5, "-o", tmp_path / "a"
    ).returncode
    assert not cli(
        "train", "mhnhg", *data, "--base", tmp_path / "a", "-o", tmp_path / "b"
    ).returncode
    cli("generate", sources, "--lines", "--model", tmp_path / "b", "-o", tmp_path / "out.txt")
    scored = cli("score", tmp_path / "out.txt", "--gold", targets, "--metrics", "rouge", "--json")
    assert json.loads(scored.stdout)["rougeL"] == 100

    targets.write_text("ferry saves ##\n")
    refused = cli("train", "headline", *data, "--base", tiny_t5, "-o", tmp_path / "c")
    assert refused.returncode == 2 and "has 2 lines" in refused.stderr


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_training_and_both_jobs_on_cuda(headline_model, tmp_path):
    folder = train(tmp_path, headline_model, epochs=60, learning_rate=0.01, device="cuda")
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[folder], device="cuda"))
    assert writer.write(ARTICLE, ["jay"]).headline == "jay"
    assert len(writer.write(ARTICLE).nodes) == 32
    filler = numhg.BlankFiller(numhg.BlankOptions(models=[headline_model], device="cuda"))
    assert filler.fill("It has 15 cats and 65 hens.", "____ Pets").answers[0].formula
