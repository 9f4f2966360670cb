"""A GPU's path, on the CPU: its results, its attention calls, and what it reads back."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from torch.overrides import TorchFunctionMode

from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer
from mhnhg.model.joint_inference import Fuser
from mhnhg.model.voting import Voting
from mhnhg.runtime.from_folder import load_t5
from mhnhg.search.engine import Searcher
from mhnhg.search.requests import SEARCHES, Node, Search, read_searches
from mhnhg.search.scoring import TextsToScore, log_likelihoods, score_texts

SOURCES = ["A barn burned.", "Hi", "Three cows walked a very long way home.", "Six hens fled."]
DRAFTS = [["6 die"], ["x", "a longer draft", "x"], ["cows walk", "home"], ["hens", "6", "fled"]]
STEPS = 7
READS = "item tolist cpu __bool__ __int__ __float__ __index__ nonzero masked_select unique".split()


class Traffic(TorchFunctionMode):
    """Counts the calls that would wait for a GPU, and those of attention."""

    def __init__(self):
        super().__init__()
        self.counts, self.fetched = Counter(), None

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name = function.__name__
        index = args[1] if name in ("__getitem__", "__setitem__") else ()
        parts = index if isinstance(index, tuple) else (index,)
        is_masked = any(isinstance(p, torch.Tensor) and p.dtype == torch.bool for p in parts)
        is_read = name in READS or (name == "numpy" and args[0] is not self.fetched)
        self.counts["reads"] += is_read or is_masked
        self.counts["attention"] += name == "scaled_dot_product_attention"
        result = function(*args, **kwargs or {})
        self.fetched = result if name == "cpu" else self.fetched
        return result


@pytest.fixture(params=["shared", "paper"])
def fuser(request):
    folder = resolve(Path(__file__).parent.parent / "formats/1/mhnhg")
    settings = replace(folder.settings, gated=request.param == "shared", joint_layers=1)
    folder = replace(folder, manifest=replace(folder.manifest, settings=settings))
    fuser = Fuser(folder, searcher_of(folder))
    torch.manual_seed(0)
    for weight in fuser.network.parameters():
        weight.data = 0.5 * torch.randn_like(weight)
    return fuser


def searcher_of(folder):
    t5 = load_t5(folder, torch.device("cpu"))
    t5.attention_batch.size = 8
    return Searcher(t5, load_tokenizer(folder))


def test_a_decoding_step_reads_back_once_whatever_it_holds(tiny_t5):
    searcher = searcher_of(resolve(tiny_t5))
    searches = [*read_searches(SEARCHES), Search(2, figure="42"), Search(2, digits=False)]
    searches = [replace(search, max_tokens=STEPS) for search in searches]
    with Traffic() as traffic:
        together = searcher.search(SOURCES, *searches)
    assert traffic.counts == {"reads": STEPS, "attention": 2 + STEPS * 2 * 2}  # Two layers each.
    for source, results in zip(SOURCES, together, strict=True):
        (alone,) = searcher.search([source], *searches)
        assert [h.text for h in results] == [h.text for h in alone]
        assert [h.log_probability for h in results] == pytest.approx(
            [h.log_probability for h in alone], abs=1e-4
        )


def test_likelihoods_read_back_once(tiny_t5):
    searcher, asked = searcher_of(resolve(tiny_t5)), list(zip(SOURCES, DRAFTS, strict=True))
    with Traffic() as traffic:
        together = log_likelihoods(searcher.t5, searcher.tokenizer, asked)
    assert traffic.counts == {"reads": 1, "attention": 2 + 2 * 2}
    for one, scores in zip(asked, together, strict=True):
        assert scores == pytest.approx(
            log_likelihoods(searcher.t5, searcher.tokenizer, [one])[0], abs=1e-4
        )


def test_the_fusion_reads_back_once(fuser):
    def fused(rows):
        nodes = [[Node(text, None) for text in texts] for texts in DRAFTS[rows]]
        with Traffic() as traffic:
            fused = fuser.fuse(list(zip(fuser.read(SOURCES[rows]), nodes, strict=True)))
        return fused, traffic.counts

    together, counts = fused(slice(None))
    for at, ((_, memory), nodes) in enumerate(together):
        (((_, lone_memory), lone_nodes),), lone_counts = fused(slice(at, at + 1))
        assert counts == lone_counts and counts["reads"] == 1
        assert memory.shape == lone_memory.shape and torch.allclose(memory, lone_memory, atol=1e-3)
        assert [n.weight for n in nodes] == pytest.approx([n.weight for n in lone_nodes], abs=1e-4)


@torch.inference_mode()
def test_votes_add_no_read_to_a_search(tiny_t5):
    searcher = searcher_of(resolve(tiny_t5))
    read = searcher.encode(SOURCES)
    asked = [TextsToScore(memory, texts) for (_, memory), texts in zip(read, DRAFTS, strict=True)]
    with Traffic() as traffic:
        all_votes = list(map(Voting(32), score_texts(searcher.t5, searcher.tokenizer, asked)))
        searcher.trace([(r, [Search(2, STEPS, figure="4242424")]) for r in read], all_votes)
    assert traffic.counts["reads"] == 1 + STEPS
