"""The number first: which figure a headline should have, from the article alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.errors import ModelError
from calc.quantities.numerals import LETTER_OF
from mhnhg.folders.folder import ModelFolder
from numhg.evidence import Evidence, evidence_of
from numhg.models import ModelStore
from numhg.ranking.features.salience import NEIGHBOURS, salience
from numhg.ranking.ranker import Option, options_from
from numhg.ranking.trees import Trees


@dataclass(frozen=True)
class Plan:
    """A figure that the headline could be built round."""

    figure: str
    """`640K`, without its currency or unit."""
    probability: float
    formula: str
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(cls, option: Option, article: Article) -> "Plan":
        derivation = option.derivation
        figure = option.text + LETTER_OF.get(derivation.scale, "")
        evidence = evidence_of(article, derivation)
        return cls(figure, option.probability, str(derivation.formula), evidence)


def held_figure(derivation: Derivation) -> str:
    """What a search is held to. The model spells the sign, the unit and a stated scale itself."""
    is_rescaled = derivation.scale != derivation.origin.scale
    letter = LETTER_OF.get(derivation.scale, "") if is_rescaled else ""
    return derivation.text.lstrip("-.") + letter


@dataclass(frozen=True)
class Planner:
    trees: Trees
    weights: Mapping[str, float]
    """For the terms of the final choice among headlines."""

    @classmethod
    def load(cls, folder: ModelFolder, store: ModelStore) -> "Planner":
        if not folder.settings.blend:
            raise ModelError(f"the planner {folder.name} is damaged: its manifest lacks the blend")
        return cls(Trees.load(folder, store), folder.settings.blend)

    def plan(self, article: Article, listed: Sequence[Derivation]) -> list[Option]:
        """The likeliest first. What they lack of 1 is for a headline with none of them."""
        if not listed:
            return []
        table = salience(article, listed, self.trees.categories(NEIGHBOURS))
        return options_from(listed, self.trees.log_odds(table))
