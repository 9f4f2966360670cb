"""Checks cases that have sources or files, and writes one result a case for `verify_figures.py`.

    python scripts/verify_desk.py CASES.jsonl -o RESULTS/NAME.jsonl [--part arithmetic]

A case is one of these:
- `sources`, a one-sentence `draft`, and a `kind` that is `true` or names the error;
- `sources`, a whole `draft`, and its `wrong` passages, which gives a result for each sentence;
- a `file` beside CASES.jsonl, a `headline`, and what to `expect`.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numhg
from numhg.records.reading import open_source
from numhg.verification.verdicts import Verification, worst


def joined(results: Sequence[Verification], is_true: bool) -> dict:
    """Return the verdict on a case, from the results for its sentences."""
    return {
        "expect": "supported" if is_true else "flagged",
        "verdict": worst(result.verdict for result in results),
        "reason": " ".join(result.reason or "" for result in results),
        "support": min((result.support or 0 for result in results), default=None),
        "numerals": [asdict(check) for result in results for check in result.numerals],
        "warnings": [warning for result in results for warning in result.warnings],
        "has_disagreement": any(getattr(result, "disagreements", ()) for result in results),
    }


def on_a_file(verifier: numhg.Verifier, path: Path, case: dict) -> dict:
    """Check a headline against a file. A file that is refused has the verdict `error`."""
    try:
        with open_source(path) as source:
            record = next(iter(source.records(["news"], ["date"])))
            result = verifier.verify(record.require("news"), case["headline"], record.get("date"))
    except numhg.InputError as error:
        return {"verdict": "error", "numerals": [], "warnings": [str(error)]}
    checked = joined([result], case["expect"] == "supported")
    return checked | {"warnings": [*record.warnings, *result.warnings]}


def results_of(verifier: numhg.Verifier, case: dict, folder: Path) -> Iterator[dict]:
    """Yield the case's result, or one for each sentence of a whole draft."""
    if "file" in case:
        yield case | on_a_file(verifier, folder / case["file"], case)
        return
    sentences = verifier.verify_draft(case.pop("sources"), case["draft"])
    if "wrong" not in case:
        yield case | joined(sentences, case["kind"] == "true")
        return
    for sentence in sentences:
        is_true = not any(passage in sentence.headline for passage in case["wrong"])
        yield {"id": case["id"], "draft": sentence.headline} | joined([sentence], is_true)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--part", nargs="+", help="Only the cases of these parts.")
    parser.add_argument("--method", default="ranked")
    parser.add_argument("--model", nargs="+", default=[])
    given = parser.parse_args()
    verifier = numhg.Verifier(numhg.VerifyOptions(method=given.method, models=tuple(given.model)))
    with given.output.open("w", encoding="utf-8") as output:
        for case in map(json.loads, given.cases.read_bytes().splitlines()):
            if not given.part or case["part"] in given.part:
                results = results_of(verifier, case, given.cases.parent)
                output.writelines(json.dumps(result) + "\n" for result in results)


if __name__ == "__main__":
    main()
