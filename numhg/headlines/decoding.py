"""Running T5 for a batch of articles: the beam searches, and MH-NHG's hypotheses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from statistics import fmean

import torch

from mhnhg.model.voting import Votes
from mhnhg.search.engine import Encoded
from mhnhg.search.requests import Hypothesis, Node, Search, read_searches, voting_searches
from mhnhg.search.scoring import TextsToScore, Trace, score_texts
from numhg.headlines.hypotheses import needs_own_hypotheses, with_own_hypotheses
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit


class Decoding:
    """Encodes some articles once, and runs any number of searches on them."""

    def __init__(self, toolkit: Toolkit, stories: Sequence[Story]) -> None:
        self._toolkit, self._stories, self._writer = toolkit, stories, toolkit.writer
        self._nodes = [list(story.given) if toolkit.uses_nodes else [] for story in stories]
        if model := toolkit.hypothesis_model:
            articles = [story.request.text for story in stories]
            self._nodes = with_own_hypotheses(model, articles, self._nodes, toolkit.options)
        inputs = [story.model_input() for story in stories]
        encode = self._encode_jointly if toolkit.fuses_in_encoder else self._writer.searcher.encode
        self._encoded = encode(inputs)
        self._samples: list[list[Trace]] = [[] for _ in stories]

    def search(
        self, searches: Sequence[Search | None], with_samples: bool = False
    ) -> list[list[Hypothesis]]:
        """Run one search, or none, for each article, and return the beams.

        `with_samples` also writes MH-NHG's hypotheses in the same pass, and keeps them for `nodes`.
        """
        options, per_article = self._toolkit.options, []
        for story, search, given in zip(self._stories, searches, self._nodes, strict=True):
            wanted = [search] if search else []
            if with_samples and self._toolkit.votes and needs_own_hypotheses(given):
                wanted += voting_searches(options.searches, options.seed)
            per_article.append([replace(s, cue=story.cue(s.figure)) for s in wanted])
        traced = self._writer.searcher.trace(list(zip(self._encoded, per_article, strict=True)))
        if with_samples:
            self._samples = [list(chain(*by_search[1:])) for by_search in traced]
        beams = [_hypotheses(chain(*by_search[:1])) for by_search in traced]
        # Beams that start from a figure's cue score higher, so rescore them without it.
        cued = [
            [beam.text for beam in found] if wanted and wanted[0].cue != story.cue() else []
            for story, wanted, found in zip(self._stories, per_article, beams, strict=True)
        ]
        return [
            [replace(beam, search="beam") for beam in _hypotheses(rescored)] or found
            for found, rescored in zip(beams, self._score(cued), strict=True)
        ]

    def nodes(self) -> list[tuple[list[Node], list[Hypothesis]]]:
        """Return each article's weighted nodes, and the hypotheses that may become candidates."""
        if not self._toolkit.votes:
            return [(nodes, []) for nodes in self._nodes]
        scored = self._score([[node.text for node in given] for given in self._nodes])
        results, all_votes = [], []
        for samples, given, traces in zip(self._samples, self._nodes, scored, strict=True):
            own = [Node(h.text, h.search, model=self._writer.name) for h in _hypotheses(samples)]
            nodes, hypotheses = own + given, _hypotheses(samples + traces)
            plausible = list(map(_is_plausible, nodes, hypotheses))
            # The voting network is asked only about drafts. Among models' hypotheses, its weights
            # choose no better than equal weights do.
            has_draft = any(node.is_draft for node in given)
            votes = self._writer.voting(samples + traces) if has_draft else None
            all_votes.append(votes)
            candidates = [h for h, is_kept in zip(hypotheses, plausible, strict=True) if is_kept]
            results.append((_weighted(nodes, plausible, votes), candidates))
        guided = self._search_with_votes(all_votes) if any(all_votes) else [[] for _ in results]
        return [(n, found + more) for (n, found), more in zip(results, guided, strict=True)]

    def _search_with_votes(self, all_votes: Sequence[Votes | None]) -> list[list[Hypothesis]]:
        """Run a beam search that the nodes guide. It rewrites a draft that cannot be printed."""
        searches = []
        for story, votes in zip(self._stories, all_votes, strict=True):
            figure = story.wanted.figure if story.wanted else ""
            digits = story.options.numerals != "none"
            search = Search(SETTINGS.constrained_beams, digits=digits, figure=figure)
            searches.append([replace(search, cue=story.cue())] if votes else [])
        asked = list(zip(self._encoded, searches, strict=True))
        traced = self._writer.searcher.trace(asked, all_votes)
        return [
            _without_votes(by_search[0], votes) if votes else []
            for by_search, votes in zip(traced, all_votes, strict=True)
        ]

    def _score(self, texts: Sequence[Sequence[str]]) -> list[list[Trace]]:
        """Score each article's texts by teacher forcing, after its usual cue."""
        if not any(texts):
            return [[] for _ in texts]
        asked = [
            TextsToScore(memory, its_texts, story.cue())
            for (_, memory), its_texts, story in zip(
                self._encoded, texts, self._stories, strict=True
            )
        ]
        return score_texts(self._writer.network, self._writer.tokenizer, asked)

    def _encode_jointly(self, inputs: Sequence[str]) -> list[Encoded]:
        """Encode each article together with its hypotheses, as the paper's network does."""
        fuser, options = self._writer.fuser, self._toolkit.options
        pairs = list(zip(fuser.read(inputs), self._nodes, strict=True))
        lacking = [article for article, given in pairs if needs_own_hypotheses(given)]
        written = iter(fuser.hypotheses(lacking, read_searches(options.searches, options.seed)))
        for _, given in pairs:
            if needs_own_hypotheses(given):
                given[:0] = [replace(node, model=self._writer.name) for node in next(written)]
        fused = fuser.fuse(pairs)
        self._nodes = [weighted for _, weighted in fused]
        return [encoded for encoded, _ in fused]


def _hypotheses(traces: Iterable[Trace]) -> list[Hypothesis]:
    return [trace.hypothesis for trace in traces]


def _is_plausible(node: Node, hypothesis: Hypothesis) -> bool:
    mean = hypothesis.log_probability / hypothesis.tokens
    if node.is_draft:
        return mean > SETTINGS.min_draft_token_log_probability
    return mean > SETTINGS.min_token_log_probability


def _weighted(nodes: list[Node], plausible: list[bool], votes: Votes | None) -> list[Node]:
    """Give models' hypotheses equal weights, and each draft the weight that the network gives."""
    learned = votes.weights.tolist() if votes else [1 / len(nodes)] * len(nodes)
    of_models = [weight for node, weight in zip(nodes, learned, strict=True) if not node.is_draft]
    weighted = []
    for node, weight, is_plausible in zip(nodes, learned, plausible, strict=True):
        if not node.is_draft:
            weight = fmean(of_models)
        elif is_plausible:
            weight *= SETTINGS.draft_trust
        weighted.append(replace(node, weight=weight))
    return weighted


@torch.inference_mode()
def _without_votes(beams: Sequence[Trace], votes: Votes) -> list[Hypothesis]:
    """Subtract the votes from guided beams' scores, so that they compare with other beams'."""
    return [
        replace(beam, log_probability=beam.log_probability - gain, search="fused")
        for beam, gain in zip(_hypotheses(beams), votes.gains(beams).tolist(), strict=True)
    ]
