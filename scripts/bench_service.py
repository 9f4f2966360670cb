"""What the service costs over the library, and how it stands up to many clients.

    python scripts/bench_service.py DATA_FOLDER [--requests 2000] [--clients 32] [PART ...]

The parts are latency, fairness, load and draft. It starts its own service, and reads its memory as
Linux reports it. Run nothing else beside it.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from urllib.request import urlopen

from fpdf import FPDF

import numhg

MIX = {"verify": 0.6, "blank": 0.3, "generate": 0.1}
RESULT = {"verify": "verdict", "blank": "ans", "generate": "headline"}
LATENCY_ROWS = {"verify": 40, "blank": 40, "generate": 12}
FIRST = 100
REST = 1  # In seconds.
MEMORY = {"resident": "VmRSS", "not mapped from files": "RssAnon", "peak": "VmHWM"}
DRAFTS, DRAFT_WORDS, SOURCES = 5, 1000, 5
EDITORS_ROWS = 20
Request = tuple[str, dict | list | bytes]


@contextmanager
def service() -> Iterator[tuple[Callable[[Request], dict], Callable[[], dict[str, int]]]]:
    """Gives a way to ask it, and to read its megabytes once it is at rest."""
    command = [sys.executable, "-m", "numhg", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        address = next(line for line in process.stderr if line.startswith("Ready")).split()[-1]

        def ask(request: Request) -> dict:
            job, row = request
            body = row if isinstance(row, bytes) else json.dumps(row).encode()
            with urlopen(f"{address}/v1/{job}", body) as answer:
                return json.load(answer)

        def megabytes() -> dict[str, int]:
            time.sleep(REST)
            status = Path(f"/proc/{process.pid}/status").read_text()
            return {
                name: int(re.search(rf"{field}:\s+(\d+)", status)[1]) // 1024
                for name, field in MEMORY.items()
            }

        try:
            yield ask, megabytes
        finally:
            process.terminate()


def row_for(job: str, number: int, gold: dict) -> dict:
    row, masked = {"id": number, "news": gold["news"]}, gold["masked headline"]
    if job == "verify":
        return row | {"headline": masked.replace("____", str(gold["ans"]))}
    return row | {"masked headline": masked} if job == "blank" else row


def library() -> dict:
    store = numhg.ModelStore()
    kinds = {"verify": numhg.Verifier, "blank": numhg.BlankFiller, "generate": numhg.HeadlineWriter}
    tools = {job: kind(store=store) for job, kind in kinds.items()}
    tools["generate"].write("A barn fire killed 14 cows.")  # It loads every model.
    return tools


def timed(work: Callable, *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def latency(rows: list[dict], tools: dict) -> None:
    """Each row is timed both ways in turn, so that a drift in the machine falls on both."""
    calls = {
        "verify": tools["verify"].verify,
        "blank": tools["blank"].fill,
        "generate": tools["generate"].write,
    }
    with service() as (ask, _):
        for job, count in LATENCY_ROWS.items():
            here = there = 0.0
            for number, gold in enumerate(rows[-count:]):
                row = row_for(job, number, gold)
                here += timed(calls[job], *list(row.values())[1:])
                there += timed(ask, (job, row))
            print(
                f"{job}: {there / count:.3f} s, in Python {here / count:.3f} s, {there / here:.2f}x"
            )


def large_requests(rows: list[dict]) -> dict[str, Request]:
    """Return some of the slowest requests that the service accepts."""
    stories = [row["news"] for row in rows]
    lists = {job: [row_for(job, *pair) for pair in enumerate(rows[:160])] for job in MIX}
    chance, pdf = random.Random(0), FPDF()
    table = "Town," + ",".join(map(str, range(2010, 2020))) + "\n"
    for town in range(10_000):
        table += f"Town {town}x," + ",".join(str(chance.randrange(10**5)) for _ in range(10)) + "\n"
    pdf.set_font("helvetica", size=10)
    for page in range(200):
        pdf.add_page()
        pdf.write(5, " ".join(stories[page : page + 3]).encode("ascii", "ignore").decode()[:4500])
    summary = " ".join(row["headline"] + "." for row in lists["verify"][:12])
    return {
        "160 rows for verify": ("verify", lists["verify"]),
        "80 rows for blank": ("blank", lists["blank"][:80]),
        "33 rows for generate": ("generate", lists["generate"][:33]),
        "A summary of 12 sentences": (
            "verify",
            {"news": " ".join(stories[:12]), "headline": summary},
        ),
        "A table of 100,000 cells": ("verify", {"news": table, "headline": "Town 7x Rose 12%"}),
        "A draft of 12 stories": (
            "verify-draft",
            {"sources": stories[:12], "draft": " ".join(stories[:12])},
        ),
        "A PDF of 200 pages": ("read?format=pdf", bytes(pdf.output())),
    }


def fairness(rows: list[dict]) -> None:
    """Time an editor's `verify` alone, and again beside each large request."""
    editors = [("verify", row_for("verify", *pair)) for pair in enumerate(rows[-EDITORS_ROWS:])]
    # The reader remembers its answers, so each round has a service of its own.
    with service() as (ask, _):
        alone = [timed(ask, request) for request in editors]
    print(f"Alone: a median of {median(alone):.2f} s")
    for name, large in large_requests(rows).items():
        with service() as (ask, _), ThreadPoolExecutor(1) as other:
            ratios, busy = [], other.submit(ask, large)
            for request, lone in zip(editors, alone, strict=True):
                time.sleep(0.1)
                if busy.done():
                    busy.result()
                    break
                ratios.append(timed(ask, request) / lone)
        high = quantiles(ratios, n=20, method="inclusive")[-1]
        print(f"{name}: {len(ratios)} rows, median {median(ratios):.1f}x, 95% within {high:.1f}x")


def load(rows: list[dict], tools: dict, count: int, clients: int) -> None:
    jobs = random.Random(0).choices(list(MIX), list(MIX.values()), k=count)
    requests = [(job, row_for(job, number, rows[number])) for number, job in enumerate(jobs)]
    with service() as (ask, megabytes), ThreadPoolExecutor(clients) as pool:
        answers, served, memories = [], 0.0, []
        for part in (requests[:FIRST], requests[FIRST:]):
            served += timed(lambda asked: answers.extend(pool.map(ask, asked)), part)
            memories.append(megabytes())
    strays = sum(
        (answer["id"], answer["news"]) != (row["id"], row["news"])
        for answer, (_, row) in zip(answers, requests, strict=True)
    )
    print(f"{len(answers)} of {count} answered in {served:.0f} s, {strays} with another's row")
    for name in MEMORY:
        early, late = (memory[name] for memory in memories)
        print(
            f"MB {name}: {early} after {FIRST}, and {late} at the end, {late / early:.2f}x",
            flush=True,
        )

    as_files, differing = 0.0, 0
    with tempfile.TemporaryDirectory() as folder:
        for job, tool in tools.items():
            given, output = Path(folder, "in.json"), Path(folder, "out.json")
            given.write_text(json.dumps([row for kind, row in requests if kind == job]))
            as_files += timed(numhg.run_file, tool, given, output)
            written = json.loads(output.read_bytes())
            differing += sum(row[RESULT[job]] != answers[row["id"]][RESULT[job]] for row in written)
    print(f"As three files: {as_files:.0f} s. The service's throughput is {as_files / served:.0%}")
    print(f"{differing} results differ from the files'")


def draft(stories: list[dict], verifier: numhg.Verifier) -> None:
    """A draft is the opening words of each of its sources."""
    stories = [story for story in stories if len(story["news"].split()) >= DRAFT_WORDS // SOURCES]
    ratios = []
    for start in range(0, DRAFTS * SOURCES, SOURCES):
        sources = stories[start : start + SOURCES]
        texts = [source["news"] for source in sources]
        words = "\n\n".join(" ".join(text.split()[: DRAFT_WORDS // SOURCES]) for text in texts)
        one = sum(timed(verifier.verify, s["news"], s["headline"]) for s in sources) / SOURCES
        started, rows = time.perf_counter(), verifier.verify_draft(texts, words)
        whole = time.perf_counter() - started
        ratios.append(whole / one)
        flagged = sum(row.flagged for row in rows)
        print(f"{len(rows)} sentences, {flagged} flagged: {whole:.1f} s. A headline: {one:.2f} s")
    print(
        f"A draft takes {median(ratios):.0f} times a headline's time, and at most {max(ratios):.0f}"
    )


def main(data: Path, parts: list[str], requests: int, clients: int) -> None:
    rows = json.loads((data / "numhg/Dev_Numerical_Reasoning.json").read_bytes())
    if "fairness" in parts:
        fairness(rows)
    tools = library()
    if "latency" in parts:
        latency(rows, tools)
    if "draft" in parts:
        lines = (data / "news/modern-dev.jsonl").read_bytes().splitlines()
        draft(list(map(json.loads, lines)), tools["verify"])
    if "load" in parts:
        load(rows, tools, requests, clients)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["latency", "fairness", "draft", "load"])
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--clients", type=int, default=32)
    main(**vars(parser.parse_args()))
