"""Times numhg on the first rows of dev. Run it on an idle machine.

    python scripts/bench.py DATA_FOLDER [--rows 64] [JOB ...]

Each job runs in a process of its own, so that its peak memory is its own. Loading is not timed,
except for BERTScore, where both sides load the same model.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numhg

Rows = list[dict[str, str]]
Work = Callable[[Rows], object]


def blank() -> Work:
    filler = numhg.BlankFiller()
    return lambda rows: [filler.fill(row["news"], row["masked headline"]) for row in rows]


def generate() -> Work:
    writer = numhg.HeadlineWriter()
    return lambda rows: writer.write_many([row["news"] for row in rows])


def verify(method: str) -> Work:
    verifier = numhg.Verifier(numhg.VerifyOptions(method=method))
    return lambda rows: [verifier.verify(row["news"], row["headline"]) for row in rows]


def bertscore(direct: bool) -> Work:
    import bert_score

    from numhg.metrics import bertscore as ours

    def work(rows: Rows) -> object:
        texts = [row["masked headline"] for row in rows], [row["headline"] for row in rows]
        if direct:
            return bert_score.score(*texts, model_type=ours.MODEL, num_layers=ours.LAYER)
        return ours.bertscore([texts[0]], texts[1], "cpu")

    return work


JOBS: dict[str, Callable[[], Work]] = {
    "blank": blank,
    "generate": generate,
    "verify": lambda: verify("ranked"),
    "verify-symbolic": lambda: verify("symbolic"),
    "bertscore": lambda: bertscore(direct=False),
    "bert-score-direct": lambda: bertscore(direct=True),
}


def measure(job: str, data: Path, count: int) -> None:
    rows = json.loads((data / "numhg/Dev_Numerical_Reasoning.json").read_bytes())
    for row in rows:
        row["headline"] = row["masked headline"].replace("____", str(row["ans"]))
    work = JOBS[job]()
    work(rows[-8:])
    started = time.perf_counter()
    work(rows[:count])
    rate = count / (time.perf_counter() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"| {job} | {count} | {rate:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=", ".join(JOBS))
    parser.add_argument("--rows", type=int, default=64)
    arguments = parser.parse_intermixed_args()
    if len(arguments.jobs) == 1:
        measure(arguments.jobs[0], arguments.data, arguments.rows)
    else:
        print("| Job | Rows | Rows a second | Peak MB |\n|---|---|---|---|", flush=True)
        for name in arguments.jobs:
            command = [sys.executable, __file__, arguments.data, name, f"--rows={arguments.rows}"]
            subprocess.run(command, check=True)
