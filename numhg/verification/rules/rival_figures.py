"""Weighing a claim against the other figures that could stand in its place.

Enough arithmetic derives any number, so agreement alone proves little. The figure is blanked out,
and the ranker says how much probability the agreeing derivations get.
"""

import math
from collections.abc import Iterator
from functools import cached_property

from calc.derivations.comparison import could_replace
from calc.derivations.derivation import Derivation
from calc.quantities.currencies import CURRENCIES
from calc.quantities.units import same_unit
from numhg.ranking.ranker import Option, Ranker, Shortlist, shortlist
from numhg.ranking.scorer import Question
from numhg.verification.rules.agreement import Agreement
from numhg.verification.settings import SETTINGS


class RivalFigures:
    """The ranker's options for a claim's place."""

    def __init__(self, agreement: Agreement, ranker: Ranker) -> None:
        self._agreement, self._ranker = agreement, ranker
        claim, unit = agreement.claim, agreement.claim.numeral.unit
        # A value in another unit is no rival, and is not worth the trees' time.
        fitting = [
            d
            for d in agreement.listed
            if not (unit and d.unit) or same_unit(d.unit, unit) or agreement.backs(d)
        ]
        self._is_a_known_year = claim.numeral.kind == "year" and any(
            d.is_year and (d.is_stated or d.evidence == (agreement.article.year,))
            for d in agreement.sources
        )
        self._question = Question(agreement.article, claim.slot, fitting)
        self._options = ranker.rank(self._question) if claim.is_figure else []

    def likeliest_source(self) -> Derivation:
        """Return the agreeing derivation that the trees find likeliest."""
        backs = self._agreement.backs
        return self._agreement.source_of(next(d for d, _ in self._best.shares if backs(d)))

    def probability(self) -> float:
        """Return the claim's probability. A close case is rescored by T5, if there is one."""
        options, best = self._options, self._best
        if SETTINGS.undecided[0] < (probability := self._probability()) < SETTINGS.undecided[1]:
            contenders = [o for o in shortlist(options) or options[:1] if o is not best] + [best]
            (self._options,) = self._ranker.blend([Shortlist(self._question, options, contenders)])
            probability = self._probability()
        return probability

    @cached_property
    def _best(self) -> Option:
        """The trees' likeliest value that agrees with the claim."""
        return max(self._options, key=lambda option: option.probability_of(self._agreement.backs))

    def _probability(self) -> float:
        agreement = self._agreement
        backed = sum(option.probability_of(agreement.backs) for option in self._options)
        if not (agreement.given or self._is_a_known_year):
            return min(backed, 1)  # A computed figure must beat "none of these" as well.
        # Many figures spread the probability thinner, but do not make a mistake likelier.
        backed *= (
            math.sqrt(
                len({n.figure for n in agreement.article.numerals}) / SETTINGS.typical_figures
            )
            or 1
        )
        return backed / (backed + sum(weight for _, weight in self.rivals()) or 1)

    def rivals(self) -> Iterator[tuple[Derivation, float]]:
        """Yield the likeliest other derivations, each with its probability."""
        least = SETTINGS.min_rival_ratio * max(
            (option.probability for option in self._options), default=0
        )
        for option in self._options[: SETTINGS.rivals]:
            for derivation, share in option.shares:
                if (weight := option.probability * share) >= least and self._is_rival(derivation):
                    yield derivation, weight

    def likeliest_rival(self) -> tuple[Derivation, float] | None:
        """Return the likeliest rival, and the probability of its value."""
        best, _ = max(self.rivals(), key=lambda pair: pair[1], default=(None, 0))
        if best is None:
            return None
        return best, next(o.probability for o in self._options if o.text == best.text)

    def _is_rival(self, other: Derivation) -> bool:
        agreement, claim = self._agreement, self._agreement.claim
        # `2 Years` is no rival to `3 Years`, for two years and ten months.
        is_the_same = other.is_given and any(d.origin is other.origin for d in agreement.given)
        if agreement.backs(other) or is_the_same:
            return False
        if claim.is_dated and agreement.stated and not other.is_year:
            return False
        if self._is_a_known_year:  # Only the article's own words speak against it.
            is_worded = other.is_year and any(n.kind != "dateline" for n in other.evidence)
            is_count = other.is_stated_cardinal and other.unit not in CURRENCIES
            if not (is_worded or is_count):
                return False
        if claim.numeral.is_rank and other.is_stated and not other.origin.is_rank:
            if any(source.origin.is_rank for source in agreement.stated):
                return False
        return could_replace(claim.quantity, other, agreement.article)
