import itertools
import math
import re
import weakref
from collections import Counter
from random import Random

import numpy as np
import pytest
import torch

from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_merged, load_tokenizer
from mhnhg.model.voting import Voting
from mhnhg.runtime.decoder import Decoder
from mhnhg.runtime.export import export
from mhnhg.runtime.steps import score
from mhnhg.runtime.t5 import assemble
from mhnhg.runtime.top_k import TokenScores, TopK, TopKRequest
from mhnhg.search.constrained_beam import ConstrainedBeam, TokenIndex
from mhnhg.search.engine import Searcher
from mhnhg.search.frontiers import Beam, GuardedBeam, StochasticBeam, TemperatureSampler
from mhnhg.search.requests import TEMPERATURE, Search, read_searches
from mhnhg.search.scoring import TextsToScore, log_likelihoods, score_texts
from mhnhg.text.tokenizer import cue_ids, forbidden_tokens

CPU = torch.device("cpu")
SOURCES = ["A barn burned.", "Hi", "Three cows walked a very long way home."]
MIX = "greedy,sampling:2,beam:2,stochastic-beam:3"


@pytest.fixture(scope="module")
def network(tiny_t5):
    network = load_merged(resolve(tiny_t5))
    network.lm_head.weight[1] *= 4  # So that some hypotheses end early.
    return network


@pytest.fixture(params=[1, 8], ids=["apart", "padded"])
def beams(network, tiny_t5, request):
    t5 = assemble(*export(network, int8=False), CPU)
    t5.attention_batch.size = request.param
    return Searcher(t5, load_tokenizer(resolve(tiny_t5)))


def advance(search, top_k, chances, is_last):
    """`chances` gives the next token's probabilities after a prefix."""
    scores = torch.tensor([chances(prefix.tokens) for prefix in search.live]).log()
    requests = list(map(search.request, search.live))
    search.extend(top_k.make(scores, range(len(requests)), requests), is_last)


def texts(top_k):
    return [[hypothesis.text for hypothesis in hypotheses] for hypotheses in top_k]


@pytest.mark.parametrize(("kind", "width"), [("greedy", 1), ("beam", 4)])
@pytest.mark.parametrize("source", SOURCES)
def test_greedy_and_beam_search_equal_those_of_transformers(beams, network, source, kind, width):
    tokenizer = beams.tokenizer
    theirs = network.generate(
        **tokenizer(source, return_tensors="pt"),
        num_beams=width,
        num_return_sequences=width,
        max_new_tokens=10,
        min_new_tokens=1,
        suppress_tokens=[0, *forbidden_tokens(tokenizer).values()],
    )
    expected = [text.strip() for text in tokenizer.batch_decode(theirs, skip_special_tokens=True)]
    assert texts(beams.search([source], Search(width, max_tokens=10, kind=kind))) == [expected]


def test_the_decoder_gives_the_models_probabilities(beams):
    t5, tokenizer = beams.t5, beams.tokenizer
    ((_, memory),), target = beams.encode(SOURCES[:1]), tuple(tokenizer("3 cows")["input_ids"])
    decoder = Decoder(t5, [memory])
    total = sum(decoder.advance([[target[:i]]])[0][0, token] for i, token in enumerate(target))
    ((expected,),) = log_likelihoods(t5, tokenizer, [(SOURCES[0], ["3 cows"])])
    assert float(total) == pytest.approx(expected, rel=1e-5)


def test_a_constrained_search_pays_for_its_figure(beams):
    best = beams.search(SOURCES[:1], Search(2, 3, figure="42"))[0][0]
    tokens = tuple(beams.tokenizer.convert_tokens_to_ids(list(best.text.rjust(3, "▁"))))
    decoder = Decoder(beams.t5, [beams.encode(SOURCES[:1])[0][1]])
    scores = decoder.advance([[tokens[:n] for n in range(3)]]).scores
    assert best.log_probability == pytest.approx(float(scores[range(3), tokens].sum()), rel=1e-5)


def test_stochastic_beam_search_samples_without_replacement():
    """On a model of three tokens, each ordered pair is drawn as often as its exact probability."""
    table = {(): [0.2, 0.5, 0.3], (1,): [0.6, 0.1, 0.3], (2,): [0.1, 0.2, 0.7]}
    exact = {(0,): 0.2} | {(a, b): table[()][a] * table[a,][b] for a in (1, 2) for b in range(3)}
    random, top_k, drawn, runs = Random(0), TopK([], [], 3, CPU), Counter(), 4000
    for _ in range(runs):
        search = StochasticBeam(2, 0, True, random)
        for step in range(2):
            advance(search, top_k, table.get, is_last=step == 1)
        drawn[tuple(prefix.tokens for prefix in search.finished)] += 1
    assert all(one != other for one, other in drawn)
    for one, other in itertools.permutations(exact, 2):
        chance = exact[one] * exact[other] / (1 - exact[one])
        assert drawn[one, other] / runs == pytest.approx(chance, abs=4 * math.sqrt(chance / runs))


@pytest.mark.parametrize("kind", ["sampling", "stochastic-beam"])
def test_a_tiny_t5_is_sampled_by_its_exact_probabilities(beams, network, kind):
    tokenizer, runs = beams.tokenizer, 600
    inputs = tokenizer(SOURCES[0], return_tensors="pt")
    logits = network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0]
    logits[[0, 1, *forbidden_tokens(tokenizer).values()]] = -math.inf
    searches = [Search(1, max_tokens=1, kind=kind, seed=seed) for seed in range(runs)]
    drawn = Counter(texts(beams.search(SOURCES[:1], *searches))[0])
    for chance, token in zip(*logits.softmax(0).topk(4), strict=True):
        share = drawn[tokenizer.decode([token]).strip()] / runs
        assert share == pytest.approx(float(chance), abs=4 * math.sqrt(chance / runs))


def test_a_mix_is_seeded_and_equals_its_searches_run_apart(beams):
    searches = read_searches(MIX)
    together = beams.search(SOURCES, *searches)
    kinds = ["greedy"] + 2 * ["sampling"] + 2 * ["beam"] + 3 * ["stochastic-beam"]
    assert [hypothesis.search for hypothesis in together[0]] == kinds
    apart = [[h.text for s in searches for h in beams.search([one], s)[0]] for one in SOURCES]
    assert texts(together) == apart
    assert texts(beams.search(SOURCES, *read_searches(MIX, seed=1))) != apart


def test_a_margin_drops_what_is_behind_and_stops_when_the_choice_is_settled():
    table = {(): [0.0, 0.8, 0.19, 0.01], (1,): [0.9, 0.05, 0.05, 0.0], (2,): [0.6, 0.2, 0.2, 0.0]}
    pruned, whole, top_k = Beam(3, 0, margin=2.0), Beam(3, 0), TopK([], [], 4, CPU)
    for live in ([(1,), (2,)], []):
        for search in (pruned, whole):
            advance(search, top_k, lambda tokens: table.get(tokens, [0.25] * 4), False)
        assert [prefix.tokens for prefix in pruned.live] == live
        assert len(whole.live) == 3
    assert pruned.finished == whole.finished and pruned.finished[0].tokens == (1, 0)


def test_an_encoding_is_shared_only_while_it_is_held(beams):
    ((_, held),) = beams.encode(SOURCES[:1])
    assert beams.encode(SOURCES[::-1])[-1][1] is held
    gone = weakref.ref(held)
    del held
    assert gone() is None


@pytest.mark.parametrize("margin", [math.inf, 2.5])
def test_a_constrained_search_finds_the_best_place_for_its_figure(margin):
    """The figure is unlikely everywhere, and least so after `a b`."""
    transitions = TokenIndex({"</s>": 0, "▁a": 1, "▁b": 2, "▁7": 3}).transitions("7")
    usual, search = [0.3, 0.4, 0.299, 0.001], ConstrainedBeam(3, 0, transitions, margin)
    table = {(1, 2): [0.5, 0.2, 0.2, 0.1], (1, 2, 3): [0.97, 0.01, 0.01, 0.01]}
    for step in range(5):
        if search.live:
            advance(search, TopK([], [3], 4, CPU), lambda t: table.get(t, usual), step == 4)
    assert search.finished[0].tokens == (1, 2, 3, 0)
    assert {prefix.tokens.count(3) for prefix in search.finished} == {1}


@pytest.mark.parametrize(
    ("tokens", "is_found"),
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
def test_a_figure_may_be_cut_into_tokens_in_any_way(tokens, is_found):
    vocabulary = "▁$ ▁$6 ▁64 6 4 0 40 K Km ▁left".split()
    transitions = TokenIndex({token: at for at, token in enumerate(vocabulary)}).transitions("640K")
    search, top_k = ConstrainedBeam(2, 10, transitions), TopK([], range(1, 7), 11, CPU)
    wanted = (*map(vocabulary.index, tokens.split()), 10)
    for step, token in enumerate(wanted):
        if search.live:
            advance(search, top_k, lambda _: [1e-9 + (t == token) for t in range(11)], step == 9)  # noqa: B023
    assert (wanted in [prefix.tokens for prefix in search.finished]) == is_found


def test_each_article_may_have_a_search_of_its_own(beams):
    searches = [Search(3, 6, figure="42"), Search(2, 4, digits=False), Search(2, 6)]
    together = texts(
        beams.decode([(e, [s]) for e, s in zip(beams.encode(SOURCES), searches, strict=True)])
    )
    assert together == [
        texts(beams.search([one], s))[0] for one, s in zip(SOURCES, searches, strict=True)
    ]
    assert [re.findall(r"\d+", text) for text in together[0]] == [["42"]] * 3


def test_an_articles_searches_compute_a_shared_prefix_once(beams, monkeypatch):
    free, computed, forward = Search(3, 8), [], Decoder._forward

    def counting(decoder, groups):
        computed.append(sum(len(group.last_tokens) for group in groups))
        forward(decoder, groups)

    monkeypatch.setattr(Decoder, "_forward", counting)
    once = texts(beams.search(SOURCES, free))
    alone, computed[:] = list(computed), []
    monkeypatch.setattr("mhnhg.runtime.decoder._MIN_SLOTS", 4)  # The cache must then grow.
    assert texts(beams.search(SOURCES, free, Search(3, 8))) == [2 * beam for beam in once]
    assert computed == alone


@pytest.mark.parametrize("most", [1, 9])
def test_scoring_a_batch_in_parts_changes_nothing(beams, monkeypatch, most):
    mixed = [Search(3, 8), Search(4, 6, kind="cool-sampling"), Search(2, 8, figure="42")]
    guides = [lambda states, at=at: (torch.tensor([at]), states[:, :1] + 9) for at in (5, 6, 7)]

    def written():
        traced = beams.trace(
            list(zip(beams.encode(SOURCES), [mixed, [], mixed[:2]], strict=True)), guides
        )
        return [[[trace.ids for trace in traces] for traces in one] for one in traced]

    whole = written()
    monkeypatch.setattr("mhnhg.runtime.steps._MAX_SCORED_PREFIXES", most)
    assert written() == whole
    assert 5 in whole[0][0][0] and 7 in whole[2][0][0]


def test_only_a_draw_is_scored_among_the_allowed_tokens():
    scores = torch.tensor([[0.5, 0.3, 0.2]]).log()
    plain, drawn = TopK([0], [], 3, CPU).make(
        scores, [0, 0], [TopKRequest(2), TopKRequest(2, noise_offset=0)]
    )
    assert plain.tokens == [1, 2] and plain.perturbed == plain.scores == scores[0, 1:].tolist()
    chances = dict(zip(drawn.tokens, torch.tensor(drawn.scores).exp().tolist(), strict=True))
    assert chances == pytest.approx({1: 0.6, 2: 0.4})


def test_a_search_obeys_its_ban_on_digits(beams):
    free, banned = (str(texts(beams.search(SOURCES, Search(16, digits=d)))) for d in (True, False))
    assert re.search(r"\d", free) and not re.search(r"\d", banned)


def test_a_guarded_beam_writes_only_what_is_allowed(beams):
    free = beams.search(SOURCES, Search(3, max_tokens=8, allows=lambda _: True))
    forbidden = {beam[0].text[0] for beam in free if beam[0].text}
    held = beams.search(SOURCES, Search(3, max_tokens=8, allows=forbidden.isdisjoint))
    assert forbidden and [len(beam) for beam in held] == [3] * len(SOURCES)
    assert all(forbidden.isdisjoint(text) for beam in texts(held) for text in beam)
    assert beams.search(SOURCES[:1], Search(3, allows=lambda _: False)) == [[]]


@pytest.mark.parametrize(
    ("margin", "lengths"), [(math.inf, [2, 10]), (0.5, [2])], ids=["unpruned", "pruned"]
)
def test_a_guarded_beam_keeps_a_likely_short_text_among_long_predictable_ones(margin, lengths):
    """The long texts have the better mean log probability, and are five times less likely."""
    end, short, long, other = range(4)

    def scores(prefix):
        if not prefix.tokens:
            return TokenScores([short, long], np.log([0.8, 0.2]).tolist(), [], [])
        if prefix.tokens == (short,):
            return TokenScores([end], [math.log(0.6)], [], [])
        if len(prefix.tokens) == 8:
            return TokenScores([long, other], np.log([0.51, 0.49]).tolist(), [], [])
        return TokenScores([end if len(prefix.tokens) == 9 else long], [0.0], [], [])

    beam = GuardedBeam(2, end, lambda _: True, margin=margin)
    while beam.live:
        beam.extend(list(map(scores, beam.live)), is_last=False)
    assert [len(prefix.tokens) for prefix in beam.finished] == lengths


def test_a_guarded_search_obeys_its_margin(beams):
    pruned, whole = (Search(3, 8, allows=lambda _: True, margin=m) for m in (0, math.inf))
    assert [len(beams.search(SOURCES[:1], search)[0]) for search in (pruned, whole)] == [1, 3]


def test_a_cool_sample_is_drawn_at_its_temperature():
    chances, runs = [0.6, 0.3, 0.1], 4000
    random, top_k, drawn = Random(0), TopK([], [], 3, CPU), Counter()
    for _ in range(runs):
        advance(search := TemperatureSampler(1, 0, True, random), top_k, lambda _: chances, True)
        (((token,), log_probability, _),) = search.finished
        assert log_probability == pytest.approx(math.log(chances[token]), abs=1e-5)
        drawn[token] += 1
    cooled = [chance ** (1 / TEMPERATURE) for chance in chances]
    expected = [weight / sum(cooled) for weight in cooled]
    assert [drawn[token] / runs for token in range(3)] == pytest.approx(expected, abs=0.025)


def test_a_search_leaves_the_states_that_reading_its_tokens_gives(beams):
    asked = [(read, read_searches(MIX)) for read in beams.encode(SOURCES)]
    for ((_, memory), _), traced in zip(asked, beams.trace(asked), strict=True):
        traces = list(itertools.chain(*traced))
        (scored,) = score(beams.t5, [memory], [[trace.ids for trace in traces]])
        for trace, text in zip(traces, scored, strict=True):
            assert torch.allclose(trace.states, text.states, atol=1e-4)


@torch.inference_mode()
def test_a_guided_search_scores_its_own_articles_votes(beams):
    read, voting = beams.encode(SOURCES), Voting(32)
    drafts = [["barn", "a barn"], ["hi"], ["cows walk"]]
    nodes = score_texts(
        beams.t5,
        beams.tokenizer,
        [TextsToScore(r[1], d) for r, d in zip(read, drafts, strict=True)],
    )
    all_votes = list(map(voting, nodes))
    traced = beams.trace([(article, [Search(3, 8)]) for article in read], all_votes)
    for (_, memory), votes, (traces,) in zip(read, all_votes, traced, strict=True):
        (plain,) = score(beams.t5, [memory], [[trace.ids for trace in traces]])
        gains = votes.gains(traces)
        assert gains.max() > 0.05
        assert [trace.hypothesis.log_probability for trace in traces] == pytest.approx(
            (gains + torch.tensor([sum(scores) for scores, _ in plain])).tolist(), abs=1e-2
        )


def test_a_search_goes_on_from_its_cue_whatever_searches_run_beside_it(beams):
    cues, read = ["", "plain", "plain with 64"], beams.encode(SOURCES)
    traced = beams.trace([(article, [Search(2, 8, cue=cue) for cue in cues]) for article in read])
    for (_, memory), by_search in zip(read, traced, strict=True):
        for cue, (trace, _) in zip(cues, by_search, strict=True):
            start = len(ids := cue_ids(beams.tokenizer, cue))
            (((scores, states),),) = score(beams.t5, [memory], [[ids + trace.ids]])
            assert trace.hypothesis.log_probability == pytest.approx(sum(scores[start:]), abs=1e-3)
            assert torch.allclose(trace.states, states[start:], atol=1e-4)
        assert len({traces[0].hypothesis.log_probability for traces in by_search}) == len(cues)


def test_a_text_is_read_after_its_cue_and_without_it(beams):
    ((_, memory),) = beams.encode(SOURCES[:1])
    ((cued,),) = score_texts(beams.t5, beams.tokenizer, [TextsToScore(memory, ["6 die"], "plain")])
    cue, ids = cue_ids(beams.tokenizer, "plain"), tuple(beams.tokenizer("6 die")["input_ids"])
    (((scores, _),),) = score(beams.t5, [memory], [[cue + ids]])
    assert (cued.ids, len(cued.states), cued.hypothesis.tokens) == (ids, len(ids), len(ids))
    assert cued.hypothesis.log_probability == pytest.approx(sum(scores[len(cue) :]), abs=1e-3)


def test_many_given_texts_keep_their_order_and_their_likelihoods(beams):
    drafts = [[f"{n} cows" for n in range(40)], ["", "hi"]]
    memories = [memory for _, memory in beams.encode(SOURCES[:2])]
    retraced = score_texts(beams.t5, beams.tokenizer, list(map(TextsToScore, memories, drafts)))
    expected = log_likelihoods(beams.t5, beams.tokenizer, list(zip(SOURCES, drafts, strict=False)))
    assert [[trace.hypothesis.text for trace in traces] for traces in retraced] == drafts
    for traces, totals in zip(retraced, expected, strict=True):
        assert [t.hypothesis.log_probability for t in traces] == pytest.approx(totals, abs=1e-3)
