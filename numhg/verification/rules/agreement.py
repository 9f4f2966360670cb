"""Finding the derivations that agree with a claim, and those that differ in one part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from calc.article import Article
from calc.derivations.arithmetic import converted
from calc.derivations.comparison import Objection, objection, quantity_of
from calc.derivations.derivation import Derivation
from calc.derivations.matching import is_near, restated
from calc.derivations.portions import lists
from calc.derivations.values import Forms
from calc.quantities.units import TEMPERATURES
from numhg.ranking.topics import fate
from numhg.verification.claims import Claim
from numhg.verification.rules.coincidences import is_coincidence

_WARMED = re.compile(r"(?i)\b(?:by|(?:warm|cool)(?:s|ed|ing)(?: \w+){0,2}) $")
_WARMER = re.compile(
    r"(?i).{0,20}?\b(?:warmer|hotter|cooler|colder|above|below (?!zero|freezing)|of warming|rise)"
)


class NearMiss(NamedTuple):
    """A derivation with the claim's amount, and the part that differs, such as its unit."""

    source: Derivation
    objection: Objection

    @property
    def is_a_mere_word(self) -> bool:
        """Whether it is only a word such as `first`, matched with a figure such as `1 Point`."""
        is_figure = self.source.origin.kind not in ("ordinal", "implied")
        return self.objection.part == "unit" and not (is_figure or self.source.unit)


class Agreement:
    """Sorts an article's derivations into the `sources` of a claim and its near `misses`."""

    def __init__(self, claim: Claim, article: Article, forms: Forms) -> None:
        self.claim, self.article, self.forms = claim, article, forms
        self.listed: list[Derivation] = []
        """The ranker's candidates: every form, and each source as the claim writes it."""
        self.sources: list[Derivation] = []
        self.misses: list[NearMiss] = []
        self._source_of: dict[int, Derivation] = {}
        for exact, written in forms:
            self.listed += written
            self._consider(exact, written)
        known = {(source.origin.start, source.unit) for source in self.sources}
        for other in self._asked_for():
            if (other.origin.start, other.unit) not in known:
                self._consider(other, ())
        self.given = [source for source in self.sources if source.is_given]
        self.stated = [source for source in self.sources if source.is_stated]

    def backs(self, form: Derivation) -> bool:
        """Return whether a form rounds an agreeing value, as 9.7 and 10 both do for `$10M`."""
        return id(form) in self._source_of

    def source_of(self, form: Derivation) -> Derivation:
        """Return the agreeing value of a form, as the claim writes it."""
        return self._source_of[id(form)]

    def _consider(self, exact: Derivation, written: tuple[Derivation, ...]) -> None:
        claimed = self.claim.quantity
        if not is_near(claimed, exact) or (self.claim.is_share and exact.unit != "percent"):
            return
        if is_coincidence(self.claim, exact, self.article):
            return
        if objected := objection(claimed, exact, self.article):
            if (
                exact.is_stated
                or exact.rule.is_change
                or (exact.is_given and objected.part != "unit")
            ):
                self.misses.append(NearMiss(exact, objected))
            return
        source = restated(claimed, exact) or exact
        if not any((form.figure, form.scale) == (source.figure, source.scale) for form in written):
            self.listed.append(source)
        self.sources.append(source)
        self._source_of |= {id(form): source for form in (*written, source)}

    def _asked_for(self) -> Iterator[Derivation]:
        """Yield the conversions and list counts that are derived only when a claim needs them."""
        claim, article = self.claim, self.article
        if unit := claim.numeral.unit:
            for exact, _ in self.forms:
                is_plain = exact.is_stated or exact.rule.is_change
                if is_plain and exact.unit and exact.is_amount and not exact.origin.part:
                    is_a_change = exact.unit in TEMPERATURES and _is_warming(exact, article)
                    yield from filter(None, [converted(exact, unit, is_a_change)])
        if claim.quantity.noun and not fate(claim.before, claim.after):
            yield from lists(article)


def _is_warming(temperature: Derivation, article: Article) -> bool:
    """Return whether a temperature is a change, in either direction."""
    said = quantity_of(temperature, article)
    is_worded = _WARMED.search(said.before[-40:]) or _WARMER.match(said.after)
    return bool(is_worded) or said.movement.role == "change" or not temperature.is_stated
