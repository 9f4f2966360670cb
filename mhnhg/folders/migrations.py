"""Migrating what earlier releases stored, in memory, as it is opened. No file is rewritten.

This is the only module that knows an earlier format. `tests/formats` has a sample of each.
"""

import hashlib
import json
import math
import shlex
from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePath
from typing import Any

Stored = dict[str, Any]

_GATED_LAYERS = 2
_INTERCEPTS = {"numerals", "no_numerals"}
_NOT_IN_A_BOOKMARK = ("epochs", "minutes", "device", "targets", "bfloat16")

# Trees of format 1 stored no categories. They all learned these, numbered in this order.
_KINDS = "cardinal, ordinal, fraction, implied, year, day, clock, name, dateline"
_UNITS = (
    "percent, year, month, week, day, hour, minute, times, point, none, other, currency, period"
)
_NEIGHBOURS = (
    "none, in, of, at, to, for, by, on, after, with, since, from, and, as, a, the, top, "
    "no, age, just, only, first, next, last, more, all, other"
)
_FIRST_CATEGORIES = {
    "slot_kind": _KINDS,
    "slot_unit": _UNITS,
    "slot_hedge": ("none, about, nearly, under, over, at least, up to"),
    "slot_topic": (
        "dead, injured, missing, rescued, arrested, sick, evacuated, prison, jobs, penalty, "
        "price, rise, fall, later, children, police, troops, none"
    ),
    "slot_previous": _NEIGHBOURS,
    "slot_next": _NEIGHBOURS,
    "rule": (
        "copy, words, piece, span, date, short year, era, years since, years between, "
        "year offset, time since, conversion, percentage, one in, complement, sum, one more, "
        "one fewer, difference, product, ratio, change, proposed"
    ),
    "rounding": ("exact, round, truncate"),
    "kind": _KINDS,
    "unit": _UNITS,
    "unit_fit": ("neither, same, slot only, value only, clash"),
}


def upgraded_manifest(manifest: Stored) -> Stored:
    """Convert a stored manifest to the current format."""
    settings = manifest.get("settings", {})
    if manifest["format_version"] < 8 and manifest["task"] == "reader":
        settings = settings | {"blend": _centred(settings.get("blend", {}))}
        manifest = manifest | {"settings": settings}
    if manifest["format_version"] < 9 and manifest["task"] == "planner" and settings.get("blend"):
        settings = settings | {"blend": {}, "choice": {"title": _split_choice(settings["blend"])}}
        manifest = manifest | {"settings": settings}
    if manifest["format_version"] >= 6:
        return manifest
    manifest = manifest | {"settings": settings | _named_network(settings)}
    if bookmark := manifest.get("bookmark"):
        manifest["bookmark"] = bookmark | {"run": _run_without_precision(manifest)}
    return manifest


def _centred(blend: Stored) -> Stored:
    """Shift a reader's intercepts, which formats up to 7 set for a threshold of 0.08.

    The reader then flags the same headlines at a threshold of 0.5.
    """
    shift = math.log(0.92 / 0.08)
    return blend | {name: blend[name] + shift for name in blend.keys() & _INTERCEPTS}


def _split_choice(blend: Stored) -> Stored:
    """Divide the one weighted sum of formats 3 to 8 into a figure model and a wording model.

    That sum had a log probability for each token, which is about a tenth of a headline's, and it
    added 20 times the consensus to the log probability.
    """
    likelihood = blend.get("likelihood", 0) + blend.get("mean", 0) / 10
    consensus = 20 * likelihood + blend.get("agreement", 0) + blend.get("pair_agreement", 0)
    unchanged = {name: blend[name] for name in blend.keys() & {"words", "in_article", "in_lead"}}
    return {
        "figure": {"plan": blend.get("plan", 0), "wording": 1.0},
        "wording": {"likelihood": likelihood, "consensus": consensus} | unchanged,
    }


def _named_network(settings: Stored) -> Stored:
    """Name MH-NHG's network, which formats up to 5 implied by `setting` and `joint_layers`."""
    if settings.get("joint_layers") is None:
        return {}
    if settings["joint_layers"] == 0:
        return {"network": "voting", "joint_layers": None}
    if settings.get("setting") == "paper":
        return {"network": "joint", "joint_layers": None}
    return {"network": "joint", "gated": True}


def _run_without_precision(manifest: Stored) -> str:
    """Recompute a bookmark's digest without `--bfloat16`, which a resumed run may change."""

    def digest(settings: Stored) -> str:
        text = json.dumps([manifest["task"], manifest["data_sha256"], settings], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    stored: str = manifest["bookmark"]["run"]
    with suppress(ValueError):  # Its owner may have edited the command.
        settings = _settings_in(manifest["command"])
        if digest(settings | {"bfloat16": True}) == stored:
            return digest(settings)
    return stored


def _settings_in(command: str) -> Stored:
    settings: Stored = {"base": ""}
    for flag, value in pairwise([*shlex.split(command), "--"]):
        name = flag.removeprefix("--").removeprefix("no-").replace("-", "_")
        if not flag.startswith("--") or name in _NOT_IN_A_BOOKMARK:
            continue
        if value.startswith("--"):
            settings[name] = not flag.startswith("--no-")
        elif name == "base":
            settings[name] = PurePath(value).name
        else:
            settings[name] = json.loads(value) if value[:1].isdigit() else value
    return settings


def missing_file(name: str, format_version: int) -> bytes | None:
    """Return the contents of a file that folders of that format version did not store."""
    if (name, format_version) != ("categories.json", 1):
        return None
    codes = {
        feature: {category: code for code, category in enumerate(categories.split(", "))}
        for feature, categories in _FIRST_CATEGORIES.items()
    }
    return json.dumps(codes).encode()


def upgraded_checkpoint(state: Stored, tensor_names: Collection[str]) -> Stored:
    """Convert a checkpoint's state. A `notice` in the result is shown to the user who resumes."""
    state = {"skipped": 0} | state
    if "weight/gate.learned" in tensor_names:  # Formats 1 to 3 trained this for `shared`.
        state["joint"] = {"layers": _GATED_LAYERS, "gated": True}
    if state["format_version"] < 3:
        # Those digests covered excerpts, which are now cut differently.
        unknown = ("data", "validation")
        state["recipe"] = {
            key: value for key, value in state["recipe"].items() if key not in unknown
        }
        state["notice"] = (
            "This run began in an earlier release, and goes on with today's excerpts. "
            "Its checkpoint cannot show that the data is the same."
        )
    return state


def upgraded_journal(header: Stored) -> Stored:
    """Convert the header of a `.partial` file.

    Format 1 did not name its models, and told `generate`'s methods apart by their weights.
    """
    if header["format_version"] >= 2:
        return header
    writes, options, reading, explain = header["set of options"]
    if writes == ["headline"] and "mhnhg" not in header["model"]:
        options = {"method": "base"} | options
    return {
        "format_version": 2,
        "input": header["input"],
        "job": writes,
        "options": options | {"reading": reading, "explain": explain},
        "models": {},
        "weights": header["model"],
    }
