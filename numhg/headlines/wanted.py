"""A number that the user wants in the headline."""

import math
import re
from dataclasses import dataclass

from calc.derivations.derivation import Derivation
from calc.errors import InputError, expect
from calc.formulas.decimals import spell
from calc.quantities.currencies import CURRENCIES
from calc.quantities.numerals import Numeral
from calc.quantities.units import same_unit
from calc.text.spacing import spaced
from mhnhg.text.spelling import fold
from numhg.headlines.candidates import with_digits
from numhg.verification.checker import Checker
from numhg.verification.claims import claims

Number = str | int | float | None
_LONGEST = 40


@dataclass(frozen=True)
class Wanted:
    text: str
    numeral: Numeral

    @classmethod
    def read(cls, number: Number) -> "Wanted | None":
        """None for an empty cell."""
        expect("the number", number, Number)
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        if not (text := "" if number is None else spaced(str(number)).text.strip()):
            return None
        if not re.search(r"\d", text):
            text = with_digits(text)
        found = claims(text) if len(text) <= _LONGEST and re.search(r"\d", text) else []
        if len(found) != 1:
            raise InputError(f"the number must be one figure, such as $640K, not {number!r:.60}")
        return cls(text, found[0].numeral)

    @property
    def figure(self) -> str:
        """What a search is held to: from the first digit on, with words in lower case."""
        held = fold(re.sub(r"^\D+", "", self.text))
        return re.sub(r"[A-Z][a-z]{2,}", lambda word: word[0].lower(), held)

    @property
    def _is_bare(self) -> bool:
        """`640` leaves the currency and the scale to the model."""
        return self.text == self.numeral.digits

    def is_in(self, headline: str) -> bool:
        pattern = rf"(?i)(?<!\d)(?<!\d[.,]){re.escape(self.text)}(?![.,]?\d)"
        return bool(re.search(pattern, headline))

    def respelled(self, headline: str, unstyled: str) -> str:
        """The same amount, as the user spelled it."""
        if self.is_in(headline):
            return headline
        own = self.numeral
        if self._is_bare:  # The model's `$640K` holds 640, and a style's `$640,000` does not.
            written = (claim.numeral for claim in claims(unstyled))
            own = next((numeral for numeral in written if numeral.digits == self.text), own)
        for theirs in (claim.numeral for claim in claims(headline)):
            is_alike = not (own.unit and theirs.unit) or same_unit(own.unit, theirs.unit)
            if abs(theirs.value) == abs(own.value) and is_alike and theirs.digits:
                has_lead = not own.text[0].isdigit()
                start = theirs.start + (0 if has_lead else theirs.text.index(theirs.digits))
                end = theirs.end
                if own.scale == theirs.scale == 1 and own.text.endswith(own.digits):
                    end = headline.index(theirs.digits, start) + len(theirs.digits)  # Keeps a `%`.
                return headline[:start] + own.text + headline[end:]
        return headline

    def check(self, checker: Checker) -> None:
        """Refuse a number that the article does not give."""
        values = checker.values.about(is_wanted=lambda _: True)
        listed = [form for _, forms in values for form in forms]
        if self._is_bare and any(abs(form.figure) == self.numeral.figure for form in listed):
            return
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

    def _is_like(self, stated: Derivation) -> bool:
        """Money for money, a year for a year, and so on. A bare figure may be any amount."""
        own = self.numeral
        if own.kind == "year" or not own.is_amount:
            return own.kind == stated.origin.kind or (own.kind == "year" and stated.is_year)
        if own.unit in CURRENCIES:
            return stated.unit in CURRENCIES
        is_same_unit = not own.unit or same_unit(own.unit, stated.unit)
        return stated.is_amount and own.is_rank == stated.origin.is_rank and is_same_unit

    def _distance(self, stated: Derivation) -> tuple[bool, float]:
        own = self.numeral
        sizes = (stated.size, *[float(abs(stated.figure))] * self._is_bare)
        gap = min(abs(math.log1p(size) - math.log1p(abs(own.value))) for size in sizes)
        return bool(own.unit) and not same_unit(own.unit, stated.unit), gap


def _written(stated: Derivation) -> str:
    return stated.origin.text or spell(stated.figure)
