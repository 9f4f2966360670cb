"""Draft: a first beam search for each story, and then the further ones that it calls for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from mhnhg.search.requests import Search, read_searches, voting_searches
from mhnhg.text.excerpts import excerpt
from numhg.headlines.hypotheses import needs_own_hypotheses, with_own_hypotheses
from numhg.headlines.stages.further_searches import first_search, further_searches
from numhg.headlines.stages.style import style
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit

if TYPE_CHECKING:
    from mhnhg.search.engine import Batch, Encoded
    from mhnhg.search.traces import Trace

_FEWEST_WORDS = 12  # A shorter sentence seldom names what it speaks of.


@dataclass
class Draft:
    """What T5 has worked out for a story, which later searches use again."""

    encoded: Encoded
    beams: list[Trace]
    """What the first search found, and then any further ones."""
    voters: list[Trace]
    """A voting model's own hypotheses, unless given ones take their place."""


@dataclass(frozen=True)
class Drafts:
    each: list[Draft]
    batch: Batch
    """The decoder's work so far. It takes tens of megabytes for each story."""


def draft(toolkit: Toolkit, stories: Sequence[Story]) -> Drafts:
    _borrow_hypotheses(toolkit, stories)
    drafts = _search_first(toolkit, stories, _encode(toolkit, stories))
    wishes = [further_searches(story) for story in stories]
    # Each round has one search for every story that wants another, and they share a batch.
    while searches := {
        at: search for at, wish in enumerate(wishes) if (search := next(wish, None))
    }:
        search_again(stories, drafts, searches)
    return drafts


def search_again(stories: Sequence[Story], drafts: Drafts, searches: Mapping[int, Search]) -> None:
    """`searches` has one for some of the stories, by their place."""
    cued = [
        _cued(story, [searches[at]] if at in searches else []) for at, story in enumerate(stories)
    ]
    traced = drafts.batch.trace(cued)
    found = {at: traced[at][0] for at in searches}
    # A figure's cue flatters what follows it, and the choice must compare like with like.
    flattered = {at: found[at] for at in searches if cued[at][0].cue != stories[at].cue()}
    for at, beams in (found | _read_again(stories, drafts, flattered)).items():
        drafts.each[at].beams += beams
        stories[at].hypotheses += [beam.hypothesis for beam in beams]
    style(stories)


def _cued(story: Story, searches: Iterable[Search]) -> list[Search]:
    return [replace(search, cue=story.cue(search.figure)) for search in searches]


def _read_again(
    stories: Sequence[Story], drafts: Drafts, beams: Mapping[int, list[Trace]]
) -> dict[int, list[Trace]]:
    """After each story's usual cue."""
    from mhnhg.search.traces import ToRead, retrace

    writer = stories[0].toolkit.writer
    asked = [
        ToRead(
            drafts.each[at].encoded[1], [beam.hypothesis.text for beam in its], stories[at].cue()
        )
        for at, its in beams.items()
    ]
    return {
        at: [replace(beam, hypothesis=replace(beam.hypothesis, search="beam")) for beam in its]
        for at, its in zip(beams, retrace(writer.network, writer.tokenizer, asked), strict=True)
    }


def _borrow_hypotheses(toolkit: Toolkit, stories: Sequence[Story]) -> None:
    """Have the headline model write the hypotheses, where MH-NHG does not write its own."""
    if model := toolkit.hypothesis_model:
        articles, given = [s.request.text for s in stories], [s.nodes for s in stories]
        joined = with_own_hypotheses(model, articles, given, toolkit.options)
        for story, nodes in zip(stories, joined, strict=True):
            story.nodes = nodes


def _encode(toolkit: Toolkit, stories: Sequence[Story]) -> list[Encoded]:
    writer = toolkit.writer
    sources = [writer.prompt.format(article=_shown(story)) for story in stories]
    if writer.task == "headline" or toolkit.votes:
        return writer.searcher.encode(sources)
    return _encode_jointly(toolkit, stories, sources)


def _shown(story: Story) -> str:
    """Given a whole story, a model writes of its main point, and wedges any other number in."""
    tokenizer, article = story.toolkit.writer.tokenizer, story.article
    if not story.aside:
        return excerpt(story.request.text, tokenizer)
    places = sorted(set(map(article.sentence_of, story.aside.evidence)))
    lead, *sentences = (article.text[slice(*article.sentences[at])] for at in (0, *places))
    if 0 not in places and len(" ".join(sentences).split()) < _FEWEST_WORDS:
        sentences.append(lead)
    return excerpt(" ".join(sentences), tokenizer)


def _encode_jointly(
    toolkit: Toolkit, stories: Sequence[Story], sources: list[str]
) -> list[Encoded]:
    """MH-NHG's joint network fuses in the encoder, and so before any search."""
    fuser, options = toolkit.writer.fuser, toolkit.options
    pairs = list(zip(fuser.read(sources), stories, strict=True))
    lacking = [reading for reading, story in pairs if needs_own_hypotheses(story.nodes)]
    written = iter(fuser.hypotheses(lacking, read_searches(options.searches, options.seed)))
    for story in stories:
        if needs_own_hypotheses(story.nodes):
            own = [replace(node, model=toolkit.writer.name) for node in next(written)]
            story.nodes = own + story.nodes
    fused = fuser.fuse([(reading, story.nodes) for reading, story in pairs])
    for story, (_, weighted) in zip(stories, fused, strict=True):
        story.nodes = weighted
    return [encoded for encoded, _ in fused]


def _search_first(
    toolkit: Toolkit, stories: Sequence[Story], articles: Sequence[Encoded]
) -> Drafts:
    """A voting model writes its hypotheses in the same pass."""
    from mhnhg.search.engine import Batch

    options, first = toolkit.options, first_search(toolkit.options)
    for_voters = voting_searches(options.searches, options.seed) if toolkit.votes else []
    drafts = Drafts([], Batch(toolkit.writer.searcher, articles))
    searches = [[first, *for_voters] if needs_own_hypotheses(s.nodes) else [first] for s in stories]
    traced = drafts.batch.trace(list(map(_cued, stories, searches)))
    for story, encoded, (beams, *voters) in zip(stories, articles, traced, strict=True):
        story.hypotheses += [beam.hypothesis for beam in beams]
        drafts.each.append(Draft(encoded, beams, list(chain(*voters))))
    style(stories)
    return drafts
