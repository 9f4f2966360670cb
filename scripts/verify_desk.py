"""Checks each row's `draft` against its `sources`, and writes the rows for `verify_figures.py`.

python scripts/verify_desk.py desk.jsonl -o RESULTS/desk.jsonl [--part who-did-what]
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numhg
from numhg.verification.verdicts import worst

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("rows", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--part", default="who-did-what")
    parser.add_argument("--method", default="ranked")
    arguments = parser.parse_args()
    verifier = numhg.Verifier(numhg.VerifyOptions(method=arguments.method))
    with arguments.output.open("w", encoding="utf-8") as output:
        for row in map(json.loads, arguments.rows.read_bytes().splitlines()):
            if row["part"] == arguments.part:
                sentences = verifier.verify_draft(row["sources"], row["draft"])
                result = {
                    "expect": "supported" if row["kind"] == "true" else "flagged",
                    "verdict": worst(sentence.verdict for sentence in sentences),
                    "numerals": [asdict(check) for s in sentences for check in s.numerals],
                }
                print(json.dumps(row | result), file=output)
