"""The ranker. Trees score every derivation, and neural models rescore the close ones."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calc.derivations.derivation import Derivation
from calc.errors import ModelError
from mhnhg.folders.folder import ModelFolder
from numhg.models import Model, ModelStore
from numhg.ranking.likelihood import Likelihood
from numhg.ranking.proposals import Proposal, Proposer
from numhg.ranking.scorer import Question, Scorer, Scores
from numhg.ranking.settings import SETTINGS
from numhg.ranking.trees import Trees

BlendFeatures = dict[str, Scores]


@dataclass(frozen=True)
class Option:
    """One spelling of a number for a blank, with every derivation that gives it."""

    text: str
    probability: float
    shares: tuple[tuple[Derivation, float], ...]
    """Each derivation's part of the probability, the largest first. They sum to 1."""

    @property
    def derivation(self) -> Derivation:
        """The likeliest derivation."""
        return self.shares[0][0]

    def probability_of(self, wanted: Callable[[Derivation], bool]) -> float:
        """Return the total probability of the derivations that `wanted` accepts."""
        return self.probability * sum(share for d, share in self.shares if wanted(d))


def options_from(listed: Sequence[Derivation], log_odds: Scores) -> list[Option]:
    """Group scored derivations by their text, and return the options, the likeliest first."""
    odds = np.exp(log_odds)
    weights, total = odds.tolist(), 1 + float(odds.sum())
    grouped: defaultdict[str, list[int]] = defaultdict(list)
    for index in np.argsort(-odds, kind="stable").tolist():
        grouped[listed[index].text].append(index)
    options = []
    for text, members in grouped.items():
        weight = sum(weights[index] for index in members)
        shares = tuple((listed[index], weights[index] / weight) for index in members)
        options.append(Option(text, weight / total, shares))
    return sorted(options, key=lambda option: -option.probability)


def is_decided(options: Sequence[Option], share: float) -> bool:
    """Return whether the best option, if there is any, has `share` of the options' probability."""
    return not options or options[0].probability >= share * sum(o.probability for o in options)


def shortlist(options: Sequence[Option]) -> list[Option]:
    """Return the options to rescore, or none if the trees are decisive."""
    if is_decided(options, SETTINGS.decisive_share):
        return []
    total = sum(option.probability for option in options)
    return [
        option
        for option in options[: SETTINGS.shortlist]
        if option.probability >= SETTINGS.min_shortlist_share * total
    ]


def _contenders(proposed: Sequence[Proposal], options: Sequence[Option]) -> list[Option]:
    """Return the shortlist, with any likely proposals that it lacks."""
    ranked = {option.text: option for option in options}
    joined = {option.text: option for option in shortlist(options)}
    for proposal in proposed:
        derivation = proposal.derivation
        if proposal.probability >= SETTINGS.min_proposal_probability:
            unranked = Option(derivation.text, 0.0, ((derivation, 1.0),))
            joined.setdefault(derivation.text, ranked.get(derivation.text, unranked))
    return list(joined.values())


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A question's ranked options, and the contenders among them that get rescored."""

    question: Question
    options: Sequence[Option]
    contenders: Sequence[Option]


def shortlists(
    ranker: "Ranker", proposer: Proposer | None, questions: Sequence[Question]
) -> list[Shortlist]:
    """Rank each question's options. The formula model runs only where the trees are unsure."""
    ranked = {question: ranker.rank(question) for question in questions}
    unsure = [question for question in questions if shortlist(ranked[question])]
    proposed = dict(zip(unsure, proposer.proposals(unsure), strict=True)) if proposer else {}
    return [
        Shortlist(q, options, _contenders(proposed.get(q, ()), options))
        for q, options in ranked.items()
    ]


@dataclass(frozen=True)
class Ranker:
    """Trees, and the linear blend that combines them with the neural scorers."""

    trees: Scorer
    neural_scorers: Mapping[str, Scorer] = field(default_factory=dict)
    """The slow scorers, by the name of their feature in the blend."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """The blend's weights. A feature with no weight is ignored."""

    @classmethod
    def load(
        cls, folder: ModelFolder, headline: Model | None = None, store: ModelStore | None = None
    ) -> "Ranker":
        """Open a ranker's folder. Without a headline model, only the trees score."""
        if not folder.settings.blend:
            raise ModelError(f"the ranker {folder.name} is damaged: its manifest lacks the blend")
        scorers = {"likelihood": Likelihood(headline)} if headline else {}
        return cls(Trees.load(folder, store), scorers, folder.settings.blend)

    def with_formulas(self, proposer: Proposer, weights: Mapping[str, float]) -> "Ranker":
        """Return this ranker with the formula model as one more scorer, under new weights."""
        return Ranker(self.trees, {**self.neural_scorers, "proposed": proposer}, weights)

    def rank(self, question: Question) -> list[Option]:
        """Return the trees' options, the likeliest first.

        Their probabilities sum to less than 1, and the rest is for "none of these".
        """
        if not (listed := question.listed):
            return []
        return options_from(listed, self.trees.score([(question, listed)])[0])

    def blend(self, shortlists: Sequence[Shortlist]) -> list[list[Option]]:
        """Redistribute the contenders' probability by the blend. Other options keep theirs."""
        close = [entry for entry in shortlists if len(entry.contenders) > 1 and self.neural_scorers]
        blended = dict(zip(close, map(self._blended, close, self.terms(close)), strict=True))
        return [blended.get(entry) or list(entry.options) for entry in shortlists]

    def _blended(self, entry: Shortlist, terms: BlendFeatures) -> list[Option]:
        scores = np.column_stack(list(terms.values())) @ [self.weights.get(t, 0) for t in terms]
        odds = np.exp(scores - scores.max())
        mass = sum(option.probability for option in entry.contenders) * odds / odds.sum()
        blended = {option.text: option for option in entry.options}
        for option, share in zip(entry.contenders, mass, strict=True):
            blended[option.text] = replace(option, probability=float(share))
        return sorted(blended.values(), key=lambda option: -option.probability)

    def terms(self, shortlists: Sequence[Shortlist]) -> list[BlendFeatures]:
        """Return the blend's features for each shortlist, with one batch for each scorer."""
        if not shortlists:
            return []
        asked = [(entry.question, [o.derivation for o in entry.contenders]) for entry in shortlists]
        model_scores = {name: judge.score(asked) for name, judge in self.neural_scorers.items()}
        return [
            _terms(entry.contenders, {name: scores[at] for name, scores in model_scores.items()})
            for at, entry in enumerate(shortlists)
        ]


def _terms(contenders: Sequence[Option], model_scores: BlendFeatures) -> BlendFeatures:
    forms = [option.derivation for option in contenders]
    probabilities = np.array([option.probability for option in contenders])
    probabilities[probabilities == 0] = (
        SETTINGS.min_shortlist_share * probabilities.max() / 10
    )  # Proposals that no rule derives.
    # T5 is good at which amount is meant, and poor at how to round it: it prefers 7K to 7.5K.
    # So the roundings of one amount also share some features.
    alike = np.array([[one.quantity == other.quantity for other in forms] for one in forms])
    return model_scores | {
        "ranker": np.log(probabilities),
        "amount_ranker": np.log(alike @ probabilities),
        "amount_likelihood": np.where(alike, model_scores["likelihood"], -np.inf).max(axis=1),
        "computed": np.array([not form.is_stated for form in forms]),
        "rounded": np.array([form.rounding != "exact" for form in forms]),
        "truncated": np.array([form.rounding == "truncate" for form in forms]),
        "characters": np.array([len(form.text) for form in forms]),
    }
