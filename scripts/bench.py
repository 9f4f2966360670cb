"""Times numhg and its peers on the first rows of dev. Run it on an idle machine.

    python scripts/bench.py DATA_FOLDER [--rows 200] [--size base] [--batches 4,16] [JOB ...]

Each job runs in a process of its own, so that its peak memory is its own. Loading is not timed,
except for BERTScore, where both sides load the same model. A peer runs at each batch size, and its
best is shown. Quality is ROUGE-L for headlines, and accuracy for blanks. The CTranslate2 peer needs
the extra numhg[bench].
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numhg
from mhnhg.folders.folder import ModelFolder, resolve
from mhnhg.search.requests import Search
from numhg.models import Model, shipped

Rows = list[dict[str, str]]
Work = Callable[[Rows], list[str] | None]
BEAMS = numhg.GenerateOptions().beams
MAX_TOKENS = 32
CHUNK = 64  # As the commands read a file.


def blank(size: str, int8: bool = True) -> Work:
    filler = numhg.BlankFiller(numhg.BlankOptions(size=size, int8=int8))

    def work(rows: Rows) -> list[str]:
        columns = ([row[name] for row in rows] for name in ("news", "masked headline"))
        return [filled.answers[0].value for filled in filler.fill_many(*columns)]

    return work


def blank_two_large_passes(_: str) -> Work:
    """The hinoki pipeline's shape. It is untrained, so each pass is held to the gold's length."""
    model = Plain("formula", resolve("google/flan-t5-large"))

    def work(rows: Rows) -> None:
        first = [f"{row['masked headline']} {row['news']}" for row in rows]
        for sources, field in ((first, "calculation"), ([r["calculation"] for r in rows], "ans")):
            lengths = map(len, model.tokenizer([row[field] for row in rows])["input_ids"])
            tokens = round(sum(lengths) / len(rows))
            generated(model, sources, num_beams=5, min_new_tokens=tokens, max_new_tokens=tokens)

    return work


def generate(size: str, method: str, int8: bool = True) -> Work:
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(size=size, method=method, int8=int8))
    return lambda rows: [w.headline for w in writer.write_many([row["news"] for row in rows])]


def prompts(model: Model, rows: Rows) -> list[str]:
    from mhnhg.text.excerpts import excerpt

    return [model.prompt.format(article=excerpt(r["news"], model.tokenizer)) for r in rows]


class Plain(Model):
    """The same model in transformers, in float32."""

    def __init__(self, task: str, folder: ModelFolder) -> None:
        super().__init__(task, folder, "cpu")

    @cached_property
    def network(self) -> Any:
        from mhnhg.folders.transformers_models import load_merged

        return load_merged(self.folder)


def generated(model: Plain, sources: list[str], **options: Any) -> list[str]:
    inputs = model.tokenizer(sources, padding=True, return_tensors="pt")
    ids = model.network.generate(**inputs, **{"max_new_tokens": MAX_TOKENS} | options)
    return model.tokenizer.batch_decode(ids, skip_special_tokens=True)


def base_search(size: str) -> Work:
    """What the peers do: the beam search, with no plans, checks or further searches."""
    model = Model("headline", shipped("headline", size), "cpu")
    search = model.searcher.search
    return lambda rows: [beams[0].text for beams in search(prompts(model, rows), Search(BEAMS))]


def encoder_limit(size: str) -> Work:
    """The least that a row can take: its encoder's matrix products alone, in int8."""
    import torch

    from mhnhg.runtime.int8 import Rounded, packed

    model = Plain("headline", shipped("headline", size))
    weights = [w for w in model.network.encoder.block.parameters() if w.numel() > 2**16]
    layers = packed([Rounded.of(weight) for weight in weights])

    def work(rows: Rows) -> None:
        for ids in model.tokenizer(prompts(model, rows), verbose=False)["input_ids"]:
            inputs = {width: torch.ones(len(ids), width) for width in {w.shape[1] for w in weights}}
            for weight, layer in zip(weights, layers, strict=True):
                layer.multiply(inputs[weight.shape[1]], 1 / 127, 128, layer.packed)

    return work


def base_in_transformers(size: str) -> Work:
    model = Plain("headline", shipped("headline", size))
    return lambda rows: generated(model, prompts(model, rows), num_beams=BEAMS)


def base_in_ctranslate2(size: str) -> Work:
    """With the library's defaults, but for the beam and torch's number of threads."""
    import ctranslate2
    import torch

    model = Plain("headline", shipped("headline", size))
    tokenizer = model.tokenizer
    with tempfile.TemporaryDirectory() as scratch:
        model.network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        convert = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", scratch]
        del model.network
        subprocess.run(
            [*convert, "--output_dir", f"{scratch}/int8", "--quantization", "int8"], check=True
        )
        direct = ctranslate2.Translator(
            f"{scratch}/int8", compute_type="int8", intra_threads=torch.get_num_threads()
        )

    def work(rows: Rows) -> list[str]:
        sources = [tokenizer.tokenize(p, add_special_tokens=True) for p in prompts(model, rows)]
        results = direct.translate_batch(sources, beam_size=BEAMS, max_decoding_length=MAX_TOKENS)
        return [tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]

    return work


def verify(size: str, method: str) -> Work:
    verifier = numhg.Verifier(numhg.VerifyOptions(size=size, method=method))

    def work(rows: Rows) -> None:
        for row in rows:
            verifier.verify(row["news"], row["headline"])

    return work


def bertscore(_: str, direct: bool) -> Work:
    import bert_score

    from numhg.metrics import bertscore as ours

    def work(rows: Rows) -> None:
        texts = [row["masked headline"] for row in rows], [row["headline"] for row in rows]
        if direct:
            bert_score.score(*texts, model_type=ours.MODEL, num_layers=ours.LAYER)
        else:
            ours.bertscore([texts[0]], texts[1], "cpu")

    return work


PEERS: dict[str, Callable[[str], Work]] = {
    "blank-two-large-passes": blank_two_large_passes,
    "base-transformers": base_in_transformers,
    "base-ctranslate2": base_in_ctranslate2,
}
JOBS: dict[str, Callable[[str], Work]] = {
    "blank": blank,
    "blank-float32": partial(blank, int8=False),
    "base": partial(generate, method="base"),
    "base-float32": partial(generate, method="base", int8=False),
    "base-search": base_search,
    "mhnhg": partial(generate, method="mhnhg"),
    "mhnhg-float32": partial(generate, method="mhnhg", int8=False),
    "encoder-limit": encoder_limit,
    **PEERS,
    "verify": partial(verify, method="ranked"),
    "verify-symbolic": partial(verify, method="symbolic"),
    "bertscore": partial(bertscore, direct=False),
    "bert-score-direct": partial(bertscore, direct=True),
}


def timed(work: Work, rows: Rows, batch: int) -> tuple[float, int, list[str]]:
    """The seconds, the batch size, and the results in the rows' order."""
    order = sorted(range(len(rows)), key=lambda index: len(rows[index]["news"]))
    started, results = time.perf_counter(), []
    for start in range(0, len(rows), batch):
        results += work([rows[index] for index in order[start : start + batch]]) or []
    seconds = time.perf_counter() - started
    return seconds, batch, [text for _, text in sorted(zip(order, results, strict=False))]


def quality(job: str, rows: Rows, results: list[str]) -> str:
    if not results:
        return ""
    from rouge_score.rouge_scorer import RougeScorer

    pairs, scorer = zip(rows, results, strict=True), RougeScorer(["rougeL"], use_stemmer=True)
    if job.startswith("blank"):
        scores = [row["ans"] == answer for row, answer in pairs]
    else:
        scores = [scorer.score(row["headline"], text)["rougeL"].fmeasure for row, text in pairs]
    return f"{100 * sum(scores) / len(scores):.1f}"


def measure(job: str, data: Path, count: int, size: str, batches: list[int]) -> None:
    rows = json.loads((data / "numhg/Dev_Numerical_Reasoning.json").read_bytes())
    for row in rows:
        row["ans"] = str(row["ans"])
        row["headline"] = row["masked headline"].replace("____", row["ans"])
    work = JOBS[job](size)
    work(rows[-1:] if job in PEERS else rows[-8:])  # Enough for every model to be loaded.
    rows = rows[:count]
    seconds, batch, results = min(
        timed(work, rows, n) for n in (batches if job in PEERS else [CHUNK])
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    cells = (
        job,
        batch if job in PEERS else "",
        f"{seconds / count:.4f}",
        quality(job, rows, results),
    )
    print("|", *(f"{cell} |" for cell in cells), f"{megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=", ".join(JOBS))
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--size", default="base")
    parser.add_argument("--batches", default="4,16")
    given = parser.parse_intermixed_args()
    if len(given.jobs) == 1:
        sizes = [int(size) for size in given.batches.split(",")]
        measure(given.jobs[0], given.data, given.rows, given.size, sizes)
    else:
        print("| Job | Best batch | Seconds a row | Quality | Peak MB |")
        print("|---|---|---|---|---|", flush=True)
        shared = [f"--{name}={getattr(given, name)}" for name in ("rows", "size", "batches")]
        for name in given.jobs:
            subprocess.run([sys.executable, __file__, given.data, name, *shared], check=True)
