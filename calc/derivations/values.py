"""An article's values, narrowed to those relevant to a headline if there are too many.

Ranking takes time for each derivation, and 2,000 figures have some 30,000 derivations.
"""

import re
from collections.abc import Callable, Sequence

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.listing import exact_values, forms
from calc.text.terms import stem

Forms = Sequence[tuple[Derivation, tuple[Derivation, ...]]]
"""Exact values, each with the ways in which a headline would write it."""

MAX_RANKED_NUMERALS = 200  # Numerals.
_NEARBY = 60  # Characters.


class Values:
    """An article's exact values, whose written forms are computed on demand."""

    def __init__(self, article: Article) -> None:
        self._article, self.exact = article, exact_values(article)
        self._forms: dict[int, tuple[Derivation, ...]] = {}

    def about(
        self, headline: str = "", is_wanted: Callable[[Derivation], bool] = lambda _: False
    ) -> Forms:
        """Return the values relevant to a headline, and any given value that `is_wanted`."""
        exact = self.exact
        if len(self._article.numerals) > MAX_RANKED_NUMERALS:
            ignored = self._out_of_focus(headline)
            exact = [
                value
                for value in exact
                if all(numeral.start not in ignored for numeral in value.evidence)
                or (value.is_given and is_wanted(value))
            ]
        return [(value, self._forms_of(value)) for value in exact]

    def listed(self, headline: str = "") -> list[Derivation]:
        """Return every written form of the values relevant to a headline."""
        return [form for _, written in self.about(headline) for form in written]

    def _forms_of(self, value: Derivation) -> tuple[Derivation, ...]:
        if id(value) not in self._forms:
            self._forms[id(value)] = tuple(forms(value))
        return self._forms[id(value)]

    def _out_of_focus(self, headline: str) -> set[int]:
        """Return the offsets of the numerals with the fewest of the headline's words nearby."""
        text, wanted = self._article.text.lower(), _stems(headline.lower())

        def shared(start: int) -> int:
            return len(wanted & _stems(text[max(0, start - _NEARBY) : start + _NEARBY]))

        starts = [numeral.start for numeral in self._article.numerals]
        return set(sorted(starts, key=lambda start: -shared(start))[MAX_RANKED_NUMERALS:])


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[a-z]{3,}", text)}
