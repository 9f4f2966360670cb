"""The description of a search, and the types of its results."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from calc.arguments import expect
from calc.errors import InputError

Kind = Literal["greedy", "sampling", "beam", "stochastic-beam", "cool-sampling"]
SEARCHES = "greedy,sampling,beam,stochastic-beam"
"""The MH-NHG paper's four searches."""
TEMPERATURE = 0.7
"""The temperature of `cool-sampling`."""
_VOTING_SAMPLES = 28  # With eight, base gains too little to be measured.
BEAM_MARGIN = 2.5
"""A pruned beam search drops a prefix this many nats behind the best. On `tune`, few printed
headlines were ever further behind."""
GIVEN = "given"
"""The `search` of a hypothesis that the model scored but did not write."""
MAX_HYPOTHESES = 32
_MIN_BEAM = 4
_COUNT = re.compile(r"\d{1,9}")


@dataclass(frozen=True)
class Hypothesis:
    """A text that a model wrote or scored, with its log probability and its length in tokens."""

    text: str
    log_probability: float
    tokens: int
    search: str = "beam"


@dataclass(frozen=True)
class Node:
    """A hypothesis, and the weight that it had in the fusion or in the choice of a headline."""

    text: str
    search: str | None
    """None for a hypothesis that numhg did not write."""
    weight: float = 0.0
    model: str | None = None
    """The model or the other system that wrote it, where that is known."""

    @property
    def is_draft(self) -> bool:
        """Whether a person wrote the hypothesis."""
        return not (self.search or self.model)

    @property
    def is_from_another_system(self) -> bool:
        """Whether a system other than numhg wrote the hypothesis."""
        return bool(self.model) and not self.search


@dataclass(frozen=True)
class Search:
    """One search for hypotheses: its kind, its width and its constraints."""

    width: int
    max_tokens: int = 32
    digits: bool = True
    """False forbids every token that holds a digit."""
    kind: Kind = "beam"
    keep: int | None = None
    """How many of the `width` hypotheses to give, if not all."""
    seed: int = 0
    figure: str = ""
    """For beam search: every hypothesis must contain this, such as `640K`, and no other digit."""
    cue: str = ""
    """A forced decoder prefix. A hypothesis's log probability is conditional on it."""
    margin: float = math.inf
    """For beam search: a prefix that falls this many nats behind the best is dropped. The search is
    then faster, and may give fewer than `width` hypotheses."""
    allows: Callable[[str], bool] | None = None
    """For beam search: whether a prefix may be kept. If none may, no hypothesis is found.
    Hypotheses are then ranked by their total log probability, and not by its mean."""


def read_searches(text: str, seed: int = 0) -> list[Search]:
    """Parse a list of searches. `greedy,beam:3` is one greedy hypothesis and three beams."""
    expect("searches", text, str)
    kinds: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
    searches: dict[Kind, Search] = {}
    for part in text.lower().replace("_", "-").split(","):
        name, colon, number = (piece.strip() for piece in part.partition(":"))
        if (kind := kinds.get(name)) is None or (colon and not _COUNT.fullmatch(number)):
            raise InputError(
                f"{part.strip()!r:.40} is no search: give some of {','.join(kinds)}, each with an "
                "optional count, as in beam:3"
            )
        count = int(number or 1)
        if kind in searches:
            raise InputError(f"{kind} is named twice: give it a count, as in beam:3")
        if not 1 <= count <= (most := 1 if kind == "greedy" else MAX_HYPOTHESES):
            raise InputError(f"{kind} gives from 1 to {most} hypotheses, not {count}")
        width = max(count, _MIN_BEAM) if "beam" in kind else count
        searches[kind] = Search(width, kind=kind, keep=count, seed=seed)
    return list(searches.values())


def are_the_papers(text: str) -> bool:
    """Return whether `text` names the paper's four searches, in any spelling or order."""
    return set(read_searches(text)) == set(read_searches(SEARCHES))


def voting_searches(text: str, seed: int = 0) -> list[Search]:
    """Parse a list of searches, and add samples to the paper's four, which are too few to vote."""
    if not are_the_papers(text):
        return read_searches(text, seed)
    searches = read_searches(f"{SEARCHES},cool-sampling:{_VOTING_SAMPLES}", seed)
    return [replace(s, margin=BEAM_MARGIN) if s.kind == "beam" else s for s in searches]
