"""Times numhg and its peers on the first rows of dev. Run it on an idle machine.

    python scripts/bench.py DATA_FOLDER [--rows 200] [--size base] [--device cpu] [JOB ...]

Each job runs in a process of its own, so that its peak memory is its own. Loading is not timed,
except for BERTScore, where both sides load the same model, and for the jobs named cold, which are
whole commands. A peer runs at each of --batches, and its best is shown. Quality is ROUGE-L for
headlines, and accuracy for blanks. The CTranslate2 peer needs the extra numhg[bench].
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from bench_jobs import JOBS, PEERS, Rows, Setup, Work

CHUNK = 64  # As the commands read a file.
WARM_UP = 24  # Enough rows for every model to be loaded.
SAMPLE = Path(__file__).parent.parent / "data/article.txt"
COLD_RUNS = 5
COLD = ("cold-torch", "cold-generate")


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


def peak_megabytes(whose: int) -> float:
    return resource.getrusage(whose).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(job: str, data: Path, count: int, size: str, device: str, batches: str) -> list[object]:
    rows = json.loads((data / "numhg/Dev_Numerical_Reasoning.json").read_bytes())
    for row in rows:
        row["ans"] = str(row["ans"])
        row["headline"] = row["masked headline"].replace("____", row["ans"])
    work = JOBS[job](Setup(size, device, rows[:count]))
    work(rows[-1:] if job in PEERS else rows[-WARM_UP:])
    sizes = map(int, batches.split(",")) if job in PEERS else [CHUNK]
    seconds, batch, results = min(timed(work, rows[:count], size) for size in sizes)
    peak = peak_megabytes(resource.RUSAGE_SELF)
    score = quality(job, rows[:count], results)
    return [batch if job in PEERS else "", f"{seconds / count:.4f}", score, f"{peak:.0f}"]


def measure_cold(job: str, size: str, device: str) -> list[object]:
    generate = ["-m", "numhg", "generate", str(SAMPLE), "--size", size, "--device", device]
    command = [sys.executable, *(["-c", "import torch"] if job == "cold-torch" else generate)]
    times = []
    for _ in range(COLD_RUNS):
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return ["", f"{median(times):.2f}", "", f"{peak_megabytes(resource.RUSAGE_CHILDREN):.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", default=[*JOBS, *COLD], help=", ".join([*JOBS, *COLD]))
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--size", default="base")
    parser.add_argument("--device", default="cpu", choices=("cpu", "cuda", "mps"))
    parser.add_argument("--batches", default="4,16")
    given = parser.parse_intermixed_args()
    if len(given.jobs) == 1:
        (name,) = given.jobs
        if name in COLD:
            cells = measure_cold(name, given.size, given.device)
        else:
            cells = measure(name, given.data, given.rows, given.size, given.device, given.batches)
        print("|", *(f"{cell} |" for cell in (name, *cells)), flush=True)
    else:
        print("| Job | Best batch | Seconds a row | Quality | Peak MB |")
        print("|---|---|---|---|---|", flush=True)
        flags = ("rows", "size", "device", "batches")
        shared = [f"--{flag}={getattr(given, flag)}" for flag in flags]
        for name in given.jobs:
            subprocess.run([sys.executable, __file__, given.data, name, *shared], check=True)
