"""A GPU gives what the CPU does. Training on one is tested with MH-NHG."""

import json

import pytest
import torch

import numhg
from mhnhg.entailment.export import load_entailment
from mhnhg.entailment.network import pair_ids
from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer
from mhnhg.runtime.from_folder import load_t5
from mhnhg.search.engine import Searcher
from mhnhg.search.requests import Search, read_searches
from mhnhg.search.scoring import log_likelihoods

pytestmark = [
    pytest.mark.cuda,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU"),
]
CPU, GPU = torch.device("cpu"), torch.device("cuda")
SOURCES = ["A barn burned.", "Hi", "Three cows walked a very long way home."]


def test_likelihoods_in_bfloat16_are_near_the_cpus(tiny_t5):
    folder, asked = resolve(tiny_t5), [(source, ["3 cows fled", "x"]) for source in SOURCES]
    on_cpu, on_gpu = (
        torch.tensor(
            log_likelihoods(load_t5(folder, device, device == GPU), load_tokenizer(folder), asked)
        )
        for device in (CPU, GPU)
    )
    assert torch.allclose(on_gpu, on_cpu, rtol=0.02)


def test_every_search_finds_the_cpus_hypotheses_in_float32(tiny_t5):
    searches = [
        *read_searches("greedy,sampling:2,beam:2,stochastic-beam:3,cool-sampling:2"),
        Search(4, figure="640K"),
        Search(8, digits=False, margin=2.5),
    ]

    def texts(device):
        searcher = Searcher(load_t5(resolve(tiny_t5), device), load_tokenizer(resolve(tiny_t5)))
        return [[h.text for h in found] for found in searcher.search(SOURCES, *searches)]

    assert texts(GPU) == texts(CPU)


def test_the_reader_gives_the_cpus_log_odds(tiny_deberta):
    folder = resolve(tiny_deberta)
    pairs = [pair_ids(load_tokenizer(folder), source * 9, "6 die") for source in SOURCES]
    on_cpu, on_gpu = (load_entailment(folder, device)(pairs).cpu() for device in (CPU, GPU))
    assert on_cpu.std() > 0.01 and torch.allclose(on_gpu, on_cpu, atol=1e-3)


@pytest.mark.models
def test_bertscore_and_moverscore_are_the_cpus(samples):
    rows = json.loads((samples / "blanks.json").read_bytes())
    gold = [row["masked headline"].replace("____", row["ans"]) for row in rows]
    written, metrics = [row["news"][:70] for row in rows], ["bertscore", "moverscore"]
    (on_cpu,), (on_gpu,) = (
        numhg.score([written], gold, metrics=metrics, device=device) for device in ("cpu", "cuda")
    )
    assert len(on_cpu.per_row) == 4
    for name, values in on_cpu.per_row.items():
        assert len(set(values)) > 1 and on_gpu.per_row[name] == pytest.approx(values, abs=1e-4)
