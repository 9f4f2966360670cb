"""MH-NHG's turn at an article's pool: its nodes are weighed, and they guide one more search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from mhnhg.model.voting import Ballot
from mhnhg.search.requests import SEARCHES, Hypothesis, Node, Search
from mhnhg.search.traces import Trace, retrace
from numhg.headlines.drafting import Draft, Drafter
from numhg.headlines.pool import Pool

_BEAMS = 4
_PLANS = 3
_STANDING = 4
_LEAST_MEAN = -2.5  # In log probability a token.
_LEAST_MEAN_OF_A_DRAFT = -3.5
_TRUST = 3.0


@torch.inference_mode()
def poll(drafter: Drafter, pools: Sequence[Pool], drafts: Sequence[Draft]) -> None:
    _enrol(drafter, pools, drafts)
    ballots = [drafter.main.voting(draft.voters) for draft in drafts]
    figures = [pool.wanted.figure if pool.wanted else "" for pool in pools]
    digits = drafter.options.numerals != "none"
    searches = [Search(_BEAMS, figure=figure, digits=digits) for figure in figures]
    asked = [(draft.read, [search]) for draft, search in zip(drafts, searches, strict=True)]
    fused = [found for (found,) in drafter.main.searcher.trace(asked, ballots)]
    # A GPU is waited for once.
    weights = iter(torch.cat([ballot.weights for ballot in ballots]).tolist())
    gains = iter(torch.cat(list(map(Ballot.gains, ballots, fused))).tolist())
    for pool, draft, found in zip(pools, drafts, fused, strict=True):
        draft.nodes = [replace(node, weight=next(weights)) for node in draft.nodes]
        pairs = list(zip(draft.nodes, draft.voters, strict=True))
        pool.nodes = [_trusted(*pair) for pair in pairs]
        pool.add([*(_less(trace.hypothesis, next(gains)) for trace in found), *_standing(pairs)])


def _is_plausible(node: Node, voter: Trace) -> bool:
    least = _LEAST_MEAN if node.search else _LEAST_MEAN_OF_A_DRAFT
    return voter.hypothesis.log_probability / voter.hypothesis.tokens > least


def _trusted(node: Node, voter: Trace) -> Node:
    """A person's wording is less likely than the model's, and no worse for it."""
    is_a_draft = not node.search and _is_plausible(node, voter)
    return replace(node, weight=_TRUST * node.weight) if is_a_draft else node


def _standing(pairs: Sequence[tuple[Node, Trace]]) -> list[Hypothesis]:
    """The nodes that are candidates too."""
    heaviest = sorted(pairs, key=lambda pair: -pair[0].weight)
    plausible = (voter.hypothesis for node, voter in heaviest if _is_plausible(node, voter))
    return list(dict.fromkeys(plausible))[:_STANDING]


def _enrol(drafter: Drafter, pools: Sequence[Pool], drafts: Sequence[Draft]) -> None:
    """Give each draft a voter for each node, and a node for each voter."""
    given = [draft for draft in drafts if draft.nodes]
    asked = [(draft.read[1], [node.text for node in draft.nodes]) for draft in given]
    retraced = iter(retrace(drafter.main.network, drafter.main.tokenizer, asked))
    for pool, draft in zip(pools, drafts, strict=True):
        if draft.nodes:
            draft.voters = next(retraced)
            continue
        if drafter.options.searches == SEARCHES:
            draft.voters += _of_plans(pool, draft)
        draft.nodes = [Node(v.hypothesis.text, v.hypothesis.search) for v in draft.voters]


def _of_plans(pool: Pool, draft: Draft) -> Iterator[Trace]:
    """The best beam for each of the likeliest plans that has one."""
    best: dict[str, Hypothesis] = {}
    for candidate in pool.ranked():
        for figure in pool.figures(candidate):
            best.setdefault(figure, candidate.hypothesis)
    traces = {beam.hypothesis: beam for beam in draft.beams}
    for beam in (best[plan.text] for plan in pool.plans[:_PLANS] if plan.text in best):
        yield replace(traces[beam], hypothesis=replace(beam, search="plan"))


def _less(fused: Hypothesis, gain: float) -> Hypothesis:
    """With the model's own log probability, so that it compares with the other candidates'."""
    return replace(fused, log_probability=fused.log_probability - gain, search="fused")
