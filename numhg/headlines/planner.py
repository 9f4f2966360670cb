"""Ranking the figures that a headline could have, from the article alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.errors import ModelError
from calc.quantities.numerals import LETTER_OF
from mhnhg.folders.folder import ModelFolder
from numhg.evidence import Evidence, evidence_of
from numhg.headlines.choice import Weights
from numhg.models import ModelStore
from numhg.options import Style
from numhg.ranking.features.salience import NEIGHBOURS, salience
from numhg.ranking.ranker import Option, options_from
from numhg.ranking.trees import Trees


@dataclass(frozen=True)
class Plan:
    """A figure that the headline could be built around."""

    figure: str
    """`640K`, without its currency or unit."""
    probability: float
    formula: str
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(cls, option: Option, article: Article) -> "Plan":
        """Describe one of the planner's options for the user."""
        derivation = option.derivation
        figure = option.text + LETTER_OF.get(derivation.scale, "")
        evidence = evidence_of(article, derivation)
        return cls(figure, option.probability, str(derivation.formula), evidence)


@dataclass(frozen=True)
class Planner:
    """Trees that rank an article's figures, and the weights that then choose its headline."""

    trees: Trees
    weights: Mapping[str, Weights]
    """The weights for each style that the planner was fitted for."""

    @classmethod
    def load(cls, folder: ModelFolder, store: ModelStore) -> "Planner":
        """Open a planner's folder."""
        try:
            weights = {style: Weights(**w) for style, w in folder.settings.choice.items()}
        except (TypeError, AttributeError):
            weights = {}
        if "title" not in weights:
            raise ModelError(f"the planner {folder.name} is damaged: its manifest lacks the choice")
        return cls(Trees.load(folder, store), weights)

    def weights_for(self, style: Style) -> Weights:
        """Return the weights for a style, or those for `title` if it has none of its own."""
        return self.weights.get(style, self.weights["title"])

    def plan(self, article: Article, listed: Sequence[Derivation]) -> list[Option]:
        """Rank the figures. The probability that is left over is for a headline with none."""
        if not listed:
            return []
        table = salience(article, listed, self.trees.categories(NEIGHBOURS))
        return options_from(listed, self.trees.log_odds(table))
