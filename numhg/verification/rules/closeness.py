"""How close the headline's words stand to one of the article's figures."""

from calc.article import Article
from calc.derivations.derivation import Derivation
from numhg.ranking.features.context import Context
from numhg.verification.claims import Claim


class Closeness:
    def __init__(self, claim: Claim, article: Article) -> None:
        self._context = Context(article, claim.slot)

    def of(self, source: Derivation) -> float:
        """The weight of the headline's words that stand beside the figure, the nearest most."""
        near = self._context.mention(source.origin).features
        beside = near["own_left"] + near["own_right"]
        return beside + near["near"] + near["next_match"] + near["previous_match"] / 2
