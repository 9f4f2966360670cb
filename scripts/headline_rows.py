"""The rows on which the base headline model learns its cues, ranks, and learns from large.

    python scripts/headline_rows.py TRAIN.json EXTRA.json MODERN-TRAIN.jsonl.xz WORK_FOLDER

It writes cues.jsonl and plain-1.jsonl for the first run, to-rank.jsonl and plain-2.jsonl for the
second, and to-teach.jsonl, untaught.jsonl and plain-3.jsonl for the third. The BBC's headlines of
2005 are left out, because they are too short. fit-and-stack.jsonl is for the fusion model,
and plain-choice.jsonl for the planner's weights in sentence style.
"""

import json
import lzma
import random
import sys
from collections import defaultdict
from pathlib import Path

from numhg.metrics.numerals import official_numerals
from numhg.training.splits import split_of

TO_RANK, TO_TEACH = slice(3000), slice(3000, 6000)
UNTAUGHT, FOR_CUES = slice(6000, 7000), slice(7000, 8000)
SECOND_RUN = slice(None, None, 5)


def for_the_planner(stories: list[dict[str, str]]) -> list[dict[str, str]]:
    """Return 570 newsroom stories, of which two in three have a numeral in their headline.

    Too few of those are held out, so the rest of them come from `fit`.
    """
    groups = defaultdict(list)
    for story in (story for story in stories if story["source"] != "wikinews"):
        is_fit, has_numeral = split_of(story["news"]) == "fit", official_numerals(story["headline"])
        groups[is_fit, bool(has_numeral)].append(story)
    return groups[False, True] + groups[False, False][:186] + groups[True, True][:250]


def main(train: Path, extra: Path, modern: Path, work: Path) -> None:
    rows, more = (json.loads(path.read_bytes()) for path in (train, extra))
    fit = [row for row in rows + more if split_of(row["news"]) == "fit"]
    tune = [row for row in rows if split_of(row["news"]) == "tune"]
    random.Random(0).shuffle(fit)
    with lzma.open(modern) as file:
        plain = [story for story in map(json.loads, file) if story["source"] != "bbc"]
    files = {"cues": fit[FOR_CUES] + tune, "to-rank": fit[TO_RANK] + tune}
    files |= {"to-teach": fit[TO_TEACH], "untaught": fit[UNTAUGHT] + tune}
    files["fit-and-stack"] = [row for row in rows if split_of(row["news"]) != "tune"]
    # One in seven of these headlines has a numeral. The last run sees twice that share.
    files["plain-3"] = [story for story in plain if official_numerals(story["headline"])][::2]
    files["plain-3"] += [story for story in plain if not official_numerals(story["headline"])][::5]
    files["plain-choice"] = for_the_planner(plain)
    files["plain-2"] = plain[SECOND_RUN]
    del plain[SECOND_RUN]
    for name, its_rows in (files | {"plain-1": plain}).items():
        lines = "".join(json.dumps(row) + "\n" for row in its_rows)
        (work / f"{name}.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
