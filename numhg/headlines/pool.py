"""The candidates that have been found for one article, and their scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mhnhg.search.requests import Hypothesis, Node, Search
from numhg.headlines.candidates.candidate import Candidate, Figures
from numhg.headlines.choice import Features, figure_features, weighted_sum, wording_features
from numhg.headlines.settings import SETTINGS
from numhg.headlines.story import Story
from numhg.headlines.styling import candidates_from


class Score(NamedTuple):
    """A candidate's two scores. The wording decides only among candidates with one figure."""

    figure: float
    wording: float


@dataclass(frozen=True, eq=False)
class Pool:
    """An article's candidates so far. Adding to a pool returns a new pool."""

    story: Story
    searches: tuple[Search, ...] = ()
    """The searches that have been run."""
    hypotheses: tuple[Hypothesis, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    nodes: tuple[Node, ...] = ()
    """MH-NHG's weighted hypotheses. `--method base` has none."""

    def with_beams(self, search: Search | None, beams: Iterable[Hypothesis]) -> "Pool":
        """Add the results of a search, if this article had one."""
        return replace(self, searches=(*self.searches, search))._with(beams) if search else self

    def with_nodes(self, nodes: Sequence[Node], hypotheses: Sequence[Hypothesis]) -> "Pool":
        """Add MH-NHG's nodes, and make candidates of the best `hypotheses` for each figure."""
        pool = replace(self, nodes=tuple(nodes))
        if not hypotheses:
            return pool
        unique = list({hypothesis.text: hypothesis for hypothesis in hypotheses}.values())
        features = pool._wording_features([hypothesis.text for hypothesis in unique], unique)
        scores = weighted_sum(features, self.story.toolkit.weights.wording)
        best, counts = [], Counter[Figures]()
        for index in np.argsort(-scores, kind="stable"):
            figures = self.story.toolkit.house_style.figures_of(unique[index].text)
            counts[figures] += 1
            if counts[figures] <= SETTINGS.candidates_per_figure:
                best.append(unique[index])
        return pool._with(best)

    def _with(self, hypotheses: Iterable[Hypothesis]) -> "Pool":
        hypotheses = tuple(hypotheses)
        by_text = {candidate.text.lower(): candidate for candidate in self.candidates}
        for hypothesis in hypotheses:
            for candidate in candidates_from(self.story, hypothesis, by_text):
                by_text[candidate.text.lower()] = candidate
        candidates = tuple(by_text.values())
        return replace(self, hypotheses=self.hypotheses + hypotheses, candidates=candidates)

    @cached_property
    def scores(self) -> dict[Candidate, Score]:
        """Each candidate's figure score and wording score."""
        if not self.candidates:
            return {}
        weights = self.story.toolkit.weights
        wordings = weighted_sum(self.wording_features(), weights.wording).tolist()
        choices, features = self.figure_features(wordings)
        by_figures = dict(zip(choices, weighted_sum(features, weights.figure), strict=True))
        return {
            candidate: Score(by_figures[candidate.figures], wording)
            for candidate, wording in zip(self.candidates, wordings, strict=True)
        }

    def ranked(self) -> list[Candidate]:
        """Return the candidates, the best first: by faults, then by figure, then by wording."""
        by_score = sorted(self.candidates, key=self.scores.__getitem__, reverse=True)
        return sorted(by_score, key=lambda candidate: candidate.faults)

    def could_win(self, figures: Figures) -> bool:
        """Return whether these figures would come first, given the best wording score so far.

        Without nodes that cannot be known, because a search for the figures adds their own votes.
        """
        ranked = self.ranked()
        if not (self.nodes and ranked) or any(ranked[0].faults):
            return True
        leader, wording = self.scores[ranked[0]], max(s.wording for s in self.scores.values())
        features = figure_features({figures: wording}, self.story.plans, self._shares)
        return bool(weighted_sum(features, self.story.toolkit.weights.figure)[0] >= leader.figure)

    def wording_features(self) -> Features:
        """Return the wording model's features for each candidate."""
        texts = [candidate.text for candidate in self.candidates]
        return self._wording_features(texts, [c.hypothesis for c in self.candidates])

    def figure_features(self, wordings: Sequence[float]) -> tuple[list[Figures], Features]:
        """Return the candidates' distinct figures and their features, given the wording scores."""
        best_wording: dict[Figures, float] = {}
        for candidate, score in zip(self.candidates, wordings, strict=True):
            best_wording[candidate.figures] = max(score, best_wording.get(candidate.figures, score))
        return list(best_wording), figure_features(best_wording, self.story.plans, self._shares)

    @cached_property
    def _shares(self) -> dict[Figures, float]:
        """The hypotheses' share of the weight for each choice of figures."""
        shares, total = defaultdict[Figures, float](float), sum(n.weight for n in self._voters)
        for node in self._voters:
            shares[self.story.toolkit.house_style.figures_of(node.text)] += node.weight / total
        return shares

    def _wording_features(self, texts: Sequence[str], sources: Sequence[Hypothesis]) -> Features:
        spelled = list(map(self.story.toolkit.house_style.as_trained, texts))
        log_probabilities = [hypothesis.log_probability for hypothesis in sources]
        return wording_features(spelled, log_probabilities, self._voters, self.story.article)

    @cached_property
    def _voters(self) -> list[Node]:
        """MH-NHG's nodes, or else the beams weighted by their probability, spelled as trained."""
        best = max((hypothesis.log_probability for hypothesis in self.hypotheses), default=0)
        beams = (Node(h.text, h.search, np.exp(h.log_probability - best)) for h in self.hypotheses)
        as_trained = self.story.toolkit.house_style.as_trained
        return [replace(node, text=as_trained(node.text)) for node in self.nodes or beams]
