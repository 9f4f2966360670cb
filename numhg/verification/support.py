"""Which of an article's derivations agree with a claim, and which would but for one part."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from calc.arithmetic import converted
from calc.article import Article
from calc.comparison import Objection, objection
from calc.derivation import Derivation
from calc.matching import is_near, restated
from numhg.verification.claims import Claim

Forms = Sequence[tuple[Derivation, tuple[Derivation, ...]]]
"""Each of an article's exact values, with the ways in which a headline would write it."""


class NearMiss(NamedTuple):
    source: Derivation
    objection: Objection

    @property
    def is_a_mere_word(self) -> bool:
        """`first`, for `1 Point`."""
        is_figure = self.source.origin.kind not in ("ordinal", "implied")
        return self.objection.part == "unit" and not (is_figure or self.source.unit)


class Support:
    def __init__(self, claim: Claim, article: Article, forms: Forms) -> None:
        self.claim, self.article, self.forms = claim, article, forms
        self.listed: list[Derivation] = []
        """Every form, and each source as the claim writes it."""
        self.sources: list[Derivation] = []
        self.misses: list[NearMiss] = []
        self._source_of: dict[int, Derivation] = {}
        for exact, written in forms:
            self.listed += written
            self._consider(exact, written)
        known = {(source.origin.start, source.unit) for source in self.sources}
        for other in self._in_the_claims_unit():
            if (other.origin.start, other.unit) not in known:
                self._consider(other, ())
        # 17 years are about two decades, which gives no `2 Bands`.
        is_count = claim.quantity.noun is not None
        self.given = [
            d for d in self.sources if d.is_stated or (d.is_given and not (is_count and d.unit))
        ]
        self.stated = [source for source in self.sources if source.is_stated]

    def backs(self, form: Derivation) -> bool:
        """Each form of an agreeing value counts for the claim: 9.7 and 10 alike for `$10M`."""
        return id(form) in self._source_of

    def source_of(self, form: Derivation) -> Derivation:
        return self._source_of[id(form)]

    def _consider(self, exact: Derivation, written: tuple[Derivation, ...]) -> None:
        claimed = self.claim.quantity
        if not is_near(claimed, exact) or (self.claim.is_share and exact.unit != "percent"):
            return
        if found := objection(claimed, exact, self.article):
            if exact.is_stated or exact.rule.is_change or (exact.is_given and found.part != "unit"):
                self.misses.append(NearMiss(exact, found))
            return
        own = restated(claimed, exact) or exact
        if not any((form.figure, form.scale) == (own.figure, own.scale) for form in written):
            self.listed.append(own)
        self.sources.append(own)
        self._source_of |= {id(form): own for form in (*written, own)}

    def _in_the_claims_unit(self) -> Iterator[Derivation]:
        if unit := self.claim.numeral.unit:
            for exact, _ in self.forms:
                if exact.is_stated and exact.unit and exact.is_amount and not exact.origin.part:
                    yield from filter(None, [converted(exact, unit)])
