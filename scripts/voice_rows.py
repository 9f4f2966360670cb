"""Deals the stories that teach the plain voice into two files, for the two runs that learn it.

    python scripts/voice_rows.py MODERN-TRAIN.jsonl.xz FIRST.jsonl SECOND.jsonl

The BBC's headlines of 2005 are left out: cut to 33 characters, they are riddles.
"""

import json
import lzma
import sys
from pathlib import Path

SECOND_TAKES_ONE_IN = 5


def main(stories: str, first: str, second: str) -> None:
    with lzma.open(stories) as file:
        lines = [line for line in file if json.loads(line)["source"] != "bbc"]
    Path(second).write_bytes(b"".join(lines[::SECOND_TAKES_ONE_IN]))
    del lines[::SECOND_TAKES_ONE_IN]
    Path(first).write_bytes(b"".join(lines))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
