import itertools
import math
import re
from collections import Counter

import pytest
import torch

from calc.errors import ModelError
from mhnhg.search.frontiers import StochasticBeam
from mhnhg.search.holding import HeldBeam, Spellings
from mhnhg.search.requests import Search, read_searches
from mhnhg.search.torch_engine import TorchBeams
from mhnhg.t5.decoder import Decoder
from mhnhg.t5.encoder import encode
from mhnhg.t5.folder import resolve
from mhnhg.t5.likelihood import log_likelihoods
from mhnhg.t5.loading import load_network, load_tokenizer
from mhnhg.t5.tokenizer import forbidden_tokens

SOURCES = ["A barn burned.", "Hi", "Three cows walked a very long way home."]
MIX = "greedy,sampling:2,beam:2,stochastic-beam:3"


@pytest.fixture
def beams(tiny_t5):
    folder = resolve(tiny_t5)
    network = load_network(folder, torch.device("cpu"))
    network.lm_head.weight[1] *= 4  # So that some hypotheses end early.
    return TorchBeams(network, load_tokenizer(folder))


def texts(found):
    return [[hypothesis.text for hypothesis in own] for own in found]


@pytest.mark.parametrize(("kind", "width"), [("greedy", 1), ("beam", 4)])
@pytest.mark.parametrize("source", SOURCES)
def test_greedy_and_beam_search_equal_those_of_transformers(beams, source, kind, width):
    tokenizer = beams.tokenizer
    theirs = beams.network.generate(
        **tokenizer(source, return_tensors="pt"),
        num_beams=width,
        num_return_sequences=width,
        max_new_tokens=10,
        min_new_tokens=1,
        suppress_tokens=[0, *forbidden_tokens(tokenizer, digits=True).values()],
    )
    expected = [text.strip() for text in tokenizer.batch_decode(theirs, skip_special_tokens=True)]
    assert texts(beams.search([source], Search(width, max_tokens=10, kind=kind))) == [expected]


def test_the_decoder_gives_the_models_probabilities(beams):
    network, tokenizer = beams.network, beams.tokenizer
    memory = network.encoder(**tokenizer(SOURCES[0], return_tensors="pt")).last_hidden_state[0]
    decoder, target = (
        Decoder(network, network.lm_head, [memory]),
        tuple(tokenizer("3 cows")["input_ids"]),
    )
    total = sum(decoder.advance([[target[:i]]])[0][0, token] for i, token in enumerate(target))
    (expected,) = log_likelihoods(network, tokenizer, SOURCES[0], ["3 cows"])
    assert float(total) == pytest.approx(expected, rel=1e-5)


def test_stochastic_beam_search_samples_without_replacement():
    """On a model of three tokens, each ordered pair is drawn as often as its exact probability."""
    table = {(): [0.2, 0.5, 0.3], (1,): [0.6, 0.1, 0.3], (2,): [0.1, 0.2, 0.7]}
    exact = {(0,): 0.2} | {(a, b): table[()][a] * table[a,][b] for a in (1, 2) for b in range(3)}
    generator, drawn, runs = torch.Generator().manual_seed(0), Counter(), 4000
    for _ in range(runs):
        search = StochasticBeam(2, 0, generator)
        for step in range(2):
            scores = torch.tensor([table[path.tokens] for path in search.live]).log()
            search.extend(scores, is_last=step == 1)
        drawn[tuple(path.tokens for path in search.ended)] += 1
    assert all(one != other for one, other in drawn)
    for one, other in itertools.permutations(exact, 2):
        chance = exact[one] * exact[other] / (1 - exact[one])
        assert drawn[one, other] / runs == pytest.approx(chance, abs=4 * math.sqrt(chance / runs))


@pytest.mark.parametrize("kind", ["sampling", "stochastic-beam"])
def test_a_tiny_t5_is_sampled_by_its_exact_probabilities(beams, kind):
    tokenizer, runs = beams.tokenizer, 600
    inputs = tokenizer(SOURCES[0], return_tensors="pt")
    logits = beams.network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0]
    logits[[0, 1, *forbidden_tokens(tokenizer, digits=True).values()]] = -math.inf
    searches = [Search(1, max_tokens=1, kind=kind, seed=seed) for seed in range(runs)]
    drawn = Counter(texts(beams.search_all(SOURCES[:1], searches))[0])
    for chance, token in zip(*logits.softmax(0).topk(4), strict=True):
        share = drawn[tokenizer.decode([token]).strip()] / runs
        assert share == pytest.approx(float(chance), abs=4 * math.sqrt(chance / runs))


def test_a_mix_is_seeded_and_equals_its_searches_run_apart(beams):
    searches = read_searches(MIX)
    together = beams.search_all(SOURCES, searches)
    kinds = ["greedy"] + 2 * ["sampling"] + 2 * ["beam"] + 3 * ["stochastic-beam"]
    assert [hypothesis.search for hypothesis in together[0]] == kinds
    apart = [[h.text for s in searches for h in beams.search([one], s)[0]] for one in SOURCES]
    assert texts(together) == apart
    assert texts(beams.search_all(SOURCES, read_searches(MIX, seed=1))) != apart


def test_a_held_search_finds_the_best_place_for_its_figure():
    """The figure is unlikely everywhere, and least so after `a b`."""
    moves = Spellings({"</s>": 0, "▁a": 1, "▁b": 2, "▁7": 3}, 4).moves("7")
    usual, search = [0.3, 0.4, 0.299, 0.001], HeldBeam(3, 0, moves)
    table = {(1, 2): [0.5, 0.2, 0.2, 0.1], (1, 2, 3): [0.97, 0.01, 0.01, 0.01]}
    for step in range(5):
        if search.live:
            scores = torch.tensor([table.get(path.tokens, usual) for path in search.live]).log()
            search.extend(scores, is_last=step == 4)
    assert search.ended[0].tokens == (1, 2, 3, 0)
    assert [path.tokens.count(3) for path in search.ended] == [1, 1, 1]


@pytest.mark.parametrize(
    ("tokens", "is_held"),
    [
        ("▁$ 6 40 K ▁left", True),
        ("▁left ▁$6 4 0 K", True),
        ("▁64 0 Km", True),
        ("▁64 ▁left 0 K", False),
        ("▁64 0", False),
        ("▁64 40 K", False),
        ("▁64 0 K ▁64", False),
        ("4 ▁64 0 K", False),
        ("▁left", False),
    ],
)
def test_a_figure_may_be_cut_into_tokens_in_any_way(tokens, is_held):
    vocabulary = "▁$ ▁$6 ▁64 6 4 0 40 K Km ▁left".split()
    moves = Spellings({token: at for at, token in enumerate(vocabulary)}, 10).moves("640K")
    written = 0
    for token in tokens.split():
        written = written if written < 0 else int(moves[written, vocabulary.index(token)])
    assert (written == len("640K")) == is_held


def test_each_article_may_have_a_search_of_its_own(beams):
    searches = [Search(3, 6, figure="42"), Search(2, 4, digits=False), Search(2, 6)]
    ids = [torch.tensor([beams.tokenizer(source)["input_ids"]]) for source in SOURCES]
    encoded = [(s, encode(beams.network, own)[0]) for s, own in zip(SOURCES, ids, strict=True)]
    together = texts(beams.decode_each([(e, [s]) for e, s in zip(encoded, searches, strict=True)]))
    assert together == [
        texts(beams.search([one], s))[0] for one, s in zip(SOURCES, searches, strict=True)
    ]
    assert [re.findall(r"\d+", text) for text in together[0]] == [["42"]] * 3


def test_a_batch_halves_when_memory_runs_out(beams, monkeypatch):
    expected, decode, room = texts(beams.search(SOURCES, Search(2))), beams._decode, [2]

    def scarce(articles):
        if len(articles) > room[0]:
            raise torch.OutOfMemoryError
        return decode(articles)

    monkeypatch.setattr(beams, "_decode", scarce)
    assert texts(beams.search(SOURCES, Search(2))) == expected
    room[0] = 0
    with pytest.raises(ModelError, match="too little memory"):
        beams.search(SOURCES, Search(2))
