"""Fuse: MH-NHG's hypotheses are weighed, and they vote on one more search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mhnhg.search.requests import SEARCHES, Hypothesis, Node, Search
from numhg.headlines.stages.draft import Draft, Drafts
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit

if TYPE_CHECKING:
    from mhnhg.search.traces import Trace

_BEAMS = 4
_PLANS = 3
_STANDING = 4
_LEAST_MEAN = -2.5  # In log probability a token.
_LEAST_MEAN_OF_A_DRAFT = -3.5
_TRUST = 3.0


def fuse(toolkit: Toolkit, stories: Sequence[Story], drafts: Drafts) -> None:
    import torch

    _pair_nodes_with_voters(toolkit, stories, drafts.each)
    searches = [[_search_for(story)] for story in stories]
    with torch.inference_mode():
        ballots = [toolkit.writer.voting(draft.voters) for draft in drafts.each]
        fused = [beams for (beams,) in drafts.batch.trace(searches, ballots)]
        by_story = [ballot.gains(beams) for ballot, beams in zip(ballots, fused, strict=True)]
        # Joined, so that a GPU is waited for once.
        weights = iter(torch.cat([ballot.weights for ballot in ballots]).tolist())
        gains = iter(torch.cat(by_story).tolist())
    for story, draft, beams in zip(stories, drafts.each, fused, strict=True):
        story.nodes = [replace(node, weight=next(weights)) for node in story.nodes]
        pairs = list(zip(story.nodes, draft.voters, strict=True))
        story.advisers = [_trusted(node, voter) for node, voter in pairs]
        story.hypotheses += [_without_gain(beam.hypothesis, next(gains)) for beam in beams]
        story.hypotheses += _standing(pairs)


def _search_for(story: Story) -> Search:
    figure = story.wanted.figure if story.wanted else ""
    return Search(_BEAMS, figure=figure, digits=story.options.numerals != "none", cue=story.cue())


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


def _pair_nodes_with_voters(
    toolkit: Toolkit, stories: Sequence[Story], drafts: Sequence[Draft]
) -> None:
    """A node is a hypothesis as text, and its voter is the same as the decoder read it."""
    from mhnhg.search.traces import ToRead, retrace

    pairs = list(zip(stories, drafts, strict=True))
    given = [
        ToRead(draft.encoded[1], [node.text for node in story.nodes], story.cue())
        for story, draft in pairs
        if story.nodes
    ]
    retraced = iter(retrace(toolkit.writer.network, toolkit.writer.tokenizer, given))
    for story, draft in pairs:
        if story.nodes:
            draft.voters = next(retraced)
            continue
        if toolkit.options.searches == SEARCHES:
            draft.voters += _of_plans(story, draft)
        story.nodes = [
            Node(voter.hypothesis.text, voter.hypothesis.search) for voter in draft.voters
        ]


def _of_plans(story: Story, draft: Draft) -> Iterator[Trace]:
    """The best beam for each of the likeliest plans that has one."""
    best: dict[str, Hypothesis] = {}
    for candidate in story.ranked():
        for figure in story.figures(candidate):
            best.setdefault(figure, candidate.hypothesis)
    traces = {beam.hypothesis: beam for beam in draft.beams}
    for beam in (best[plan.text] for plan in story.plans[:_PLANS] if plan.text in best):
        yield replace(traces[beam], hypothesis=replace(beam, search="plan"))


def _without_gain(fused: Hypothesis, gain: float) -> Hypothesis:
    """With the model's own log probability, so that it compares with the other candidates'."""
    return replace(fused, log_probability=fused.log_probability - gain, search="fused")
