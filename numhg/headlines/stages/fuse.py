"""Fuse: MH-NHG's hypotheses are weighed, and a person's drafts vote on one more search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING

from mhnhg.search.requests import Hypothesis, Node, Search, are_the_papers
from numhg.headlines.hypotheses import needs_own_hypotheses
from numhg.headlines.stages.draft import Draft, Drafts
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit

if TYPE_CHECKING:
    from mhnhg.model.voting import Ballot
    from mhnhg.search.traces import Trace

_BEAMS = 4
_PLANS = 3
_STANDING = 4
_LEAST_MEAN = -2.5  # In log probability a token.
_LEAST_MEAN_OF_A_DRAFT = -3.5
_TRUST = 3.0


def fuse(toolkit: Toolkit, stories: Sequence[Story], drafts: Drafts) -> None:
    """A voting search rewrites a draft that cannot be printed. Models' hypotheses gain nothing."""
    ballots = weigh(toolkit, stories, drafts)
    with_drafts = [at for at, s in enumerate(stories) if any(n.is_draft for n in s.nodes)]
    if with_drafts:
        search_by_vote(stories, drafts, ballots, with_drafts)


def weigh(toolkit: Toolkit, stories: Sequence[Story], drafts: Drafts) -> list[Ballot]:
    """Each story's nodes get their say in the choice, and the heaviest become candidates."""
    import torch

    _pair_nodes_with_voters(toolkit, stories, drafts.each)
    with torch.inference_mode():
        ballots = [toolkit.writer.voting(draft.voters) for draft in drafts.each]
        # Joined, so that a GPU is waited for once.
        weights = iter(torch.cat([ballot.weights for ballot in ballots]).tolist())
    for story, draft in zip(stories, drafts.each, strict=True):
        learned = [replace(node, weight=next(weights)) for node in story.nodes]
        pairs = list(zip(learned, draft.voters, strict=True))
        story.advisers = _advisers(pairs)
        total = sum(node.weight for node in story.advisers)
        story.nodes = [replace(node, weight=node.weight / total) for node in story.advisers]
        story.hypotheses += _standing(pairs)
    return ballots


def search_by_vote(
    stories: Sequence[Story], drafts: Drafts, ballots: Sequence[Ballot], places: Sequence[int]
) -> None:
    """For the stories at `places`."""
    import torch

    searches = [[_search_for(story)] if at in places else [] for at, story in enumerate(stories)]
    with torch.inference_mode():
        traced = drafts.batch.trace(searches, ballots)
        fused = {at: traced[at][0] for at in places}
        gains = iter(torch.cat([ballots[at].gains(beams) for at, beams in fused.items()]).tolist())
    for at, beams in fused.items():
        stories[at].hypotheses += [_without_gain(beam.hypothesis, next(gains)) for beam in beams]


def _search_for(story: Story) -> Search:
    figure = story.wanted.figure if story.wanted else ""
    return Search(_BEAMS, figure=figure, digits=story.options.numerals != "none", cue=story.cue())


def _is_plausible(node: Node, voter: Trace) -> bool:
    least = _LEAST_MEAN_OF_A_DRAFT if node.is_draft else _LEAST_MEAN
    return voter.hypothesis.log_probability / voter.hypothesis.tokens > least


def _advisers(pairs: Sequence[tuple[Node, Trace]]) -> list[Node]:
    """Models' hypotheses share their say evenly, which chooses no worse than their weights do.
    A person's wording is less likely than a model's, and no worse for it."""
    of_models = [node.weight for node, _ in pairs if not node.is_draft]

    def say(node: Node, voter: Trace) -> float:
        if not node.is_draft:
            return fmean(of_models)
        return _TRUST * node.weight if _is_plausible(node, voter) else node.weight

    return [replace(node, weight=say(node, voter)) for node, voter in pairs]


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
        if needs_own_hypotheses(story.nodes) and are_the_papers(toolkit.options.searches):
            draft.voters += _of_plans(story, draft)
        own = [voter.hypothesis for voter in draft.voters]
        draft.voters += next(retraced) if story.nodes else []
        story.nodes = [Node(h.text, h.search, model=toolkit.writer.name) for h in own] + story.nodes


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
