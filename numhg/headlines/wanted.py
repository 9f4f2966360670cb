"""A number that the user wants in the headline."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from calc.arguments import expect
from calc.derivations.derivation import Derivation
from calc.errors import InputError
from calc.formulas.decimals import spell
from calc.quantities.currencies import CURRENCIES
from calc.quantities.numerals import Numeral
from calc.quantities.units import same_unit
from calc.text.normalizing import normalize
from mhnhg.text.spelling import fold
from numhg.evidence import Evidence, evidence_of
from numhg.headlines.candidates.candidate import with_digits
from numhg.verification.checker import Checker
from numhg.verification.claims import claims
from numhg.verification.verdicts import NumeralCheck

Number = str | int | float | None
_LONGEST = 40
_AT_AN_OFFSET = re.compile(r"(.+?) ?@ ?([0-9]{1,9})")


@dataclass(frozen=True)
class RequestedNumber:
    """The figure that `--number` asks a headline to have."""

    text: str
    numeral: Numeral
    offset: int | None = None
    """The offset of the intended mention in the article, as in `12@340`."""

    @classmethod
    def read(cls, number: Number) -> "RequestedNumber | None":
        """Parse a requested number. An empty cell gives None."""
        expect("the number", number, Number)
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        if not (text := "" if number is None else normalize(str(number)).text.strip()):
            return None
        offset = None
        if placed := _AT_AN_OFFSET.fullmatch(text):
            text, offset = placed[1], int(placed[2])
        if not re.search(r"\d", text):
            text = with_digits(text)
        readings = claims(text) if len(text) <= _LONGEST and re.search(r"\d", text) else []
        if len(readings) != 1:
            raise InputError(f"the number must be one figure, such as $640K, not {number!r:.60}")
        return cls(text, readings[0].numeral, offset)

    @property
    def figure(self) -> str:
        """The text that a constrained search must write: from the first digit on."""
        held = fold(re.sub(r"^\D+", "", self.text))
        return re.sub(r"[A-Z][a-z]{2,}", lambda word: word[0].lower(), held)

    @property
    def _is_bare(self) -> bool:
        """Whether only digits were given, which leaves the currency and the scale to the model."""
        return self.text == self.numeral.digits

    def is_in(self, headline: str) -> bool:
        """Return whether the headline has the number as the user spelled it."""
        pattern = rf"(?i)(?<!\d)(?<!\d[.,]){re.escape(self.text)}(?![.,]?\d)"
        return bool(re.search(pattern, headline))

    def is_used_by(self, headline: str, checks: Iterable[NumeralCheck]) -> bool:
        """Return whether the headline has the number, from the mention that was asked for."""
        evidence = (span for check in checks for span in check.evidence)
        return self.is_in(headline) and (self.offset is None or self._is_at(evidence))

    def respelled(self, headline: str, unstyled: str) -> str:
        """Rewrite the same amount in the headline as the user spelled it."""
        if self.is_in(headline):
            return headline
        wanted = self.numeral
        if self._is_bare:  # The model's `$640K` holds 640, and a style's `$640,000` does not.
            written = (claim.numeral for claim in claims(unstyled))
            wanted = next((numeral for numeral in written if numeral.digits == self.text), wanted)
        for in_headline in (claim.numeral for claim in claims(headline)):
            is_alike = not (wanted.unit and in_headline.unit) or same_unit(
                wanted.unit, in_headline.unit
            )
            if abs(in_headline.value) == abs(wanted.value) and is_alike and in_headline.digits:
                has_lead = not wanted.text[0].isdigit()
                start = in_headline.start + (
                    0 if has_lead else in_headline.text.index(in_headline.digits)
                )
                end = in_headline.end
                if wanted.scale == in_headline.scale == 1 and wanted.text.endswith(wanted.digits):
                    end = headline.index(in_headline.digits, start) + len(
                        in_headline.digits
                    )  # Keeps a `%`.
                return headline[:start] + wanted.text + headline[end:]
        return headline

    def check(self, checker: Checker) -> None:
        """Refuse a number that the article does not give."""
        source = self.source(checker)
        if self.offset is not None and not source:
            self._refuse_the_offset(checker)
        # A computed value passes only among words that call for it, and the number alone has none.
        if source and (self._is_bare or (not source.is_given and self._is_like(source))):
            return
        values = checker.values.about(is_wanted=lambda _: True)
        checks = checker.check(self.text)
        if checks and all(check.verdict != "unsupported" for check in checks):
            return
        alike = [exact for exact, _ in values if exact.is_stated and self._is_like(exact)]
        nearest = min(alike, key=self._distance, default=None)
        instead = (
            f"the nearest that it gives is {_written(nearest)}"
            if nearest
            else "it has no figure of that kind"
        )
        raise InputError(f"the article does not give the number {self.text}: {instead}")

    def _refuse_the_offset(self, checker: Checker) -> None:
        stated = (form for form in self._fitting(checker) if form.is_stated)
        offsets = sorted({e.start for form in stated for e in evidence_of(checker.article, form)})
        where = f"it is at {', '.join(map(str, offsets))}" if offsets else "it is not stated at all"
        raise InputError(f"the article has no {self.text} at the offset {self.offset}: {where}")

    def source(self, checker: Checker) -> Derivation | None:
        """Return the most direct derivation of the number from the article."""
        return max(
            (
                form
                for form in self._fitting(checker)
                if self.offset is None or self._is_at(evidence_of(checker.article, form))
            ),
            key=lambda form: (form.is_stated, form.rounding == "exact", self._is_like(form)),
            default=None,
        )

    def _fitting(self, checker: Checker) -> list[Derivation]:
        return [
            form
            for _, forms in checker.values.about(is_wanted=lambda _: True)
            for form in forms
            if abs(form.figure) * form.scale == abs(self.numeral.value)
            or (self._is_bare and abs(form.figure) == self.numeral.figure)
        ]

    def _is_at(self, evidence: Iterable[Evidence]) -> bool:
        return any(self.offset in range(span.start, span.end) for span in evidence)

    def _is_like(self, stated: Derivation) -> bool:
        """Return whether a value is of the same kind, such as money or a year."""
        wanted = self.numeral
        if wanted.kind == "year" or not wanted.is_amount:
            return wanted.kind == stated.origin.kind or (wanted.kind == "year" and stated.is_year)
        if wanted.unit in CURRENCIES:
            return stated.unit in CURRENCIES
        is_same_unit = not wanted.unit or same_unit(wanted.unit, stated.unit)
        return stated.is_amount and wanted.is_rank == stated.origin.is_rank and is_same_unit

    def _distance(self, stated: Derivation) -> tuple[bool, float]:
        wanted = self.numeral
        sizes = [stated.size, float(abs(stated.figure))] if self._is_bare else [stated.size]
        gap = min(abs(math.log1p(size) - math.log1p(abs(wanted.value))) for size in sizes)
        return bool(wanted.unit) and not same_unit(wanted.unit, stated.unit), gap


def _written(stated: Derivation) -> str:
    return stated.origin.text or spell(stated.figure)
