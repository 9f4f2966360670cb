"""The two ways to get an article's unchecked headlines: MH-NHG, and the base model alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from mhnhg.folders.folder import ModelFolder
from mhnhg.search.requests import Node, Search, read_searches, voting_searches
from mhnhg.text.excerpts import excerpt
from numhg.headlines.hypotheses import hypotheses_of
from numhg.models import choose_models, neural_models, task_of, writes_headlines
from numhg.options import GenerateOptions

if TYPE_CHECKING:
    from mhnhg.model.joint_inference import Fused
    from mhnhg.search.engine import Encoded
    from mhnhg.search.traces import Trace


@dataclass
class Draft:
    read: Encoded
    """What is searched."""
    nodes: list[Node]
    beams: list[Trace]
    """What the first search found, and then any further ones."""
    voters: list[Trace]
    """A voting model's own hypotheses, where it was given none."""


class Drafter:
    def __init__(self, options: GenerateOptions, folders: Mapping[str, ModelFolder]) -> None:
        self.options, self.folders = options, folders
        self.models = neural_models(self.folders, options)
        self.main = self.models.get("mhnhg") or self.models["headline"]
        own = self.main if writes_headlines(self.main.folder) else None
        self.headline_model = self.models.get("headline", own)
        """None beside an MH-NHG of the paper's setting, which holds no such model."""
        self.votes = self.main.task == "mhnhg" and self.main.folder.votes

    def draft(
        self, articles: Sequence[str], given: Sequence[Sequence[Node]], search: Search
    ) -> list[Draft]:
        shown = (excerpt(article, self.main.tokenizer) for article in articles)
        sources = [self.main.prompt.format(article=part) for part in shown]
        if self.main.task == "headline":
            read: list[Fused] = [(encoded, []) for encoded in self.main.searcher.encode(sources)]
        elif self.votes:
            drafts = map(list, self._from_another_model(articles, given))
            read = list(zip(self.main.searcher.encode(sources), drafts, strict=True))
        else:
            read = self._fused(sources, self._from_another_model(articles, given))
        own = voting_searches(self.options.searches, self.options.seed) if self.votes else []
        asked = [(encoded, [search, *own * (not nodes)]) for encoded, nodes in read]
        traced = self.main.searcher.trace(asked)
        return [
            Draft(encoded, nodes, beams, list(chain(*voters)))
            for (encoded, nodes), (beams, *voters) in zip(read, traced, strict=True)
        ]

    def search_again(self, asked: Sequence[tuple[Draft, Search]]) -> list[list[Trace]]:
        traced = self.main.searcher.trace([(draft.read, [search]) for draft, search in asked])
        return [found for (found,) in traced]

    def _fused(self, sources: Sequence[str], given: Sequence[Sequence[Node]]) -> list[Fused]:
        fuser, searches = self.main.fuser, read_searches(self.options.searches, self.options.seed)
        pairs = list(zip(fuser.read(sources), given, strict=True))
        own = iter(fuser.hypotheses([article for article, nodes in pairs if not nodes], searches))
        return fuser.fuse([(article, nodes or next(own)) for article, nodes in pairs])

    def _from_another_model(
        self, articles: Sequence[str], given: Sequence[Sequence[Node]]
    ) -> Sequence[Sequence[Node]]:
        lacking = [article for article, nodes in zip(articles, given, strict=True) if not nodes]
        if not lacking or "headline" not in self.models:
            return given
        options = self.options
        made = iter(hypotheses_of(self.models["headline"], lacking, options.searches, options.seed))
        return [nodes or [Node(h.text, h.search) for h in next(made)] for nodes in given]


def folders_for(options: GenerateOptions) -> dict[str, ModelFolder]:
    """A `shared` MH-NHG writes its own hypotheses, unless a headline model is named."""
    tasks = {task_of(name, "headline") for name in options.models}
    only_headline = "headline" in tasks and "mhnhg" not in tasks
    if options.method == "base" or (options.method is None and only_headline):
        return choose_models(options, ("headline", "ranker", "planner", "reader"))
    chosen = choose_models(options, ("headline", "mhnhg", "ranker", "planner", "reader"))
    if "headline" not in tasks and writes_headlines(chosen["mhnhg"]):
        del chosen["headline"]
    return chosen
