"""Reading the rows that a model learns from."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from calc.errors import InputError
from numhg.headlines.hypotheses import given_nodes
from numhg.records.fields import ReadOptions, Record
from numhg.records.reading import InputFile, open_source
from numhg.training.splits import Split, split_of
from numhg.training.tasks import Fields, Parts, only_slot

log = logging.getLogger(__name__)
_BAD_ROWS_NAMED = 3
_FEW_ROWS = 100


def read_labelled(
    data: str | Path,
    targets: str | Path | None,
    needs: Sequence[str],
    held_out: bool,
    read: ReadOptions | None,
    with_hypotheses: bool,
) -> tuple[Parts, str]:
    """Return the rows of each split, and the data's SHA-256.

    A row's `hypotheses` field is a JSON list of texts.
    """
    with open_source(data, read) as source:
        if targets is None:
            others = [*_others(needs), "hypotheses"] if with_hypotheses else _others(needs)
            records = source.records(needs, others)
            return _split(_rows(records, needs), held_out), source.digest()
        if tuple(needs) != ("news", "headline"):
            raise InputError("--targets is for the tasks headline, mhnhg and planner")
        with open_source(targets, read) as headlines:
            digest = digest_of_both(source.digest(), headlines.digest())
            return _split(_rows(_aligned(source, headlines), needs), held_out), digest


def digest_of_both(first: str, second: str) -> str:
    """Combine two files' digests."""
    return hashlib.sha256((first + second).encode()).hexdigest()


def read_validation(
    file: str | Path,
    needs: Sequence[str],
    training: Parts,
    read: ReadOptions | None,
) -> tuple[list[Fields], str]:
    """Return the user's validation rows, and their SHA-256."""
    with open_source(file, read) as source:
        rows = _rows(source.records(needs, _others(needs)), needs)
        if not rows:
            raise InputError(f"{source.name} has no usable row to validate on")
        learned = {" ".join(row.get("news", "").split()) for row in training["fit"]} - {""}
        if seen := sum(" ".join(row.get("news", "").split()) in learned for row in rows):
            log.warning("%d rows of %s have an article that is trained on.", seen, source.name)
        return rows, source.digest()


def _others(needs: Sequence[str]) -> list[str]:
    return [name for name in ("news", "calculation", "date") if name not in needs]


def _aligned(articles: InputFile, headlines: InputFile) -> Iterator[Record]:
    left, right = articles.lines(0), headlines.lines(0)
    if len(left) != len(right):  # Either file's last rows may be empty.
        most = max(len(left), len(right))
        left, right = articles.lines(most), headlines.lines(most)
    if len(left) != len(right):
        raise InputError(
            f"{articles.name} has {len(left)} lines and {headlines.name} has {len(right)}: "
            "they must be aligned"
        )
    names = {"news": "news", "headline": "headline"}
    for number, pair in enumerate(zip(left, right, strict=True), 1):
        yield Record(number, dict(zip(names, pair, strict=True)), names)


def _rows(records: Iterable[Record], needs: Sequence[str]) -> list[Fields]:
    rows: list[Fields] = []
    bad = []
    for record in records:
        try:
            row = {name: record.get(name) for name in record.names if name != "hypotheses"}
            row |= {name: record.require(name) for name in needs}
            if "masked headline" in row:
                only_slot(row["masked headline"])
            nodes = given_nodes(record.value("hypotheses"), row.get("news", ""))
            rows.append(row | {"hypotheses": json.dumps([node.text for node in nodes])})
        except InputError as error:
            bad.append(f"row {record.number}: {error}")
    if bad:
        log.warning("%d rows are left out. %s", len(bad), "; ".join(bad[:_BAD_ROWS_NAMED]))
    return rows


def _split(rows: list[Fields], held_out: bool) -> Parts:
    parts: Parts = {"fit": [], "stack": [], "tune": []}
    for row in rows:
        parts[split_of(row.get("news") or row["calculation"]) if held_out else "fit"].append(row)
    if not parts["fit"]:
        raise InputError("no usable row is left to train on: give more rows, or --no-split")
    return parts


def report_split(parts: Parts, learned: Sequence[Split]) -> None:
    """Say how many rows a run learns from, and warn if the split leaves it only a few."""
    count, total = sum(len(parts[split]) for split in learned), sum(map(len, parts.values()))
    if count < total:
        log.log(
            logging.WARNING if count < _FEW_ROWS else logging.INFO,
            "The split leaves %d of %d rows to train on (%s). --no-split trains on them all.",
            *(count, total, " and ".join(learned)),
        )
