"""Comparing a claim with the figures that an article states, in prose or in tables.

A table's figure is right only in the row and the column that the claim names.
"""

import re
from collections.abc import Sequence

from calc.article import Article
from calc.derivations.comparison import could_replace
from calc.derivations.derivation import Derivation
from calc.derivations.matching import is_near
from calc.quantities.units import EXPLICIT_UNITS, SHARES, same_unit
from calc.tables.cells import Cell
from calc.tables.labels import Period
from numhg.verification.arithmetic.relevance import Relevance, is_a_name
from numhg.verification.claims import Claim, claims
from numhg.verification.findings import Finding, supported
from numhg.verification.settings import SETTINGS

_OF_THE_PAST = re.compile(
    r"(?i)\b(?:earlier|before|previous\w*|prior|ago|last|from|compared|versus|against|than)\b"
)
_OF_TODAY = re.compile(r"(?i)\b(?:now|current\w*|today|latest)\b")


class StatedFigures:
    """The figures of the claim's kind, by how well their words or labels fit the claim's."""

    def __init__(
        self, claim: Claim, article: Article, values: Sequence[Derivation], relevance: Relevance
    ) -> None:
        self.claim, self.article, self.relevance = claim, article, relevance
        self._values = values
        taken = [
            other.quantity
            for other in claims(claim.headline)
            if other.numeral.is_amount and other.numeral != claim.numeral
            if other.sentence[0] <= claim.numeral.start < other.sentence[1]
        ]
        fitting = [
            value
            for value in values
            if value.is_stated_cardinal and value.figure > 0 and self._is_of_its_kind(value)
            if not any(is_near(quantity, value) for quantity in taken)
        ]
        self._ranked = sorted(fitting, key=self._score, reverse=True)

    def best(self) -> list[Derivation]:
        """Return the few figures that the claim most likely means."""
        return self._ranked[: SETTINGS.alternatives_read]

    def of_its_kind(self) -> list[Derivation]:
        """Return the figures that are in the claim's own unit, the best first."""
        unit = self.claim.quantity.unit
        return [
            value
            for value in self._ranked
            if same_unit(value.unit, unit) or not (value.unit or unit in EXPLICIT_UNITS)
        ]

    def on_a_cell(self, sources: Sequence[Derivation]) -> Finding:
        """Judge a claim whose figure is that of one or more cells."""
        source = max(sources, key=lambda source: (self._score(source), source.is_stated))
        cell = self.article.cell_of(source.origin)
        for rival in self._ranked:
            other = self.article.cell_of(rival.origin)
            is_alike = rival.origin.scale == source.origin.scale  # Not a profit and one per share.
            if cell and other and is_alike and not is_near(self.claim.quantity, rival):
                if (probability := self._probability_against(source, cell, rival, other)) < 1:
                    reason = ", and ".join(f"{c.value.text} is for {c.name}" for c in (cell, other))
                    return Finding(self.claim, "doubtful", source, reason, probability)
        return supported(self.claim, source)

    def _is_of_its_kind(self, value: Derivation) -> bool:
        claimed, article = self.claim.quantity, self.article
        if article.is_in_a_label(value.origin) or value.unit != value.origin.unit:
            return False
        is_alike = (value.unit in SHARES) == (claimed.unit in (*SHARES, "point"))
        is_alike = is_alike or claimed.unit == value.unit == "point"
        return is_alike and could_replace(claimed, value, article)

    def _score(self, value: Derivation) -> tuple[float, Period]:
        """Return how well a figure's words fit. Among equal cells, the latest is the best."""
        cell = self.article.cell_of(value.origin)
        return round(self.relevance.of(value.origin), 6), (cell and cell.period) or (0, 0)

    def _probability_against(
        self, source: Derivation, cell: Cell, rival: Derivation, other: Cell
    ) -> float:
        """Return how likely the claim is to be true, given one other cell."""
        matched, also = (set(self.relevance.matches(d.origin)) for d in (source, rival))
        if not cell.is_another_period_of(other):
            if not (also > matched and cell.is_in_line_with(other)):
                return 1
            # A total goes by the name of its whole table, and a date alone names no row.
            is_weak = cell.is_total or not any(map(is_a_name, also - matched))
            return (
                SETTINGS.doubtful_cell_probability
                if is_weak and cell.row != other.row
                else SETTINGS.wrong_cell_probability
            )
        is_later = self._score(rival)[1] > self._score(source)[1]
        if is_later and self._looks_back():
            return 1
        if also > matched or (is_later and _OF_TODAY.search(self.claim.headline)):
            return SETTINGS.wrong_cell_probability
        return (
            SETTINGS.doubtful_cell_probability
            if is_later and also == matched and not self._names_a_year()
            else 1
        )

    def _looks_back(self) -> bool:
        """Return whether the figure is what a later one is compared with."""
        claim = self.claim
        words = f"{claim.before[-30:]} {claim.after[:30].partition(' from ')[0].partition(',')[0]}"
        role = claim.quantity.movement.role
        return role == "former" or (role != "level" and bool(_OF_THE_PAST.search(words)))

    def _names_a_year(self) -> bool:
        return bool(re.search(r"\b(?:19|20)\d\d\b", self.claim.before + self.claim.after))
