"""An article's values, or of a table of figures only those that bear on a headline.

Ranking takes time for each derivation, and 2,000 figures have some 30,000.
"""

import re
from collections.abc import Callable, Sequence

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.listing import exact_values, forms
from calc.text.stems import stem

Forms = Sequence[tuple[Derivation, tuple[Derivation, ...]]]
"""Exact values, each with the ways in which a headline would write it."""

IN_FOCUS = 200  # Numerals.
_NEARBY = 60  # Characters.


class Values:
    def __init__(self, article: Article) -> None:
        self._article, self.exact = article, exact_values(article)
        self._forms: dict[int, tuple[Derivation, ...]] = {}

    def about(
        self, headline: str = "", is_wanted: Callable[[Derivation], bool] = lambda _: False
    ) -> Forms:
        """A stated value that `is_wanted` is among them, however far from the headline."""
        exact = self.exact
        if len(self._article.numerals) > IN_FOCUS:
            ignored = self._out_of_focus(headline)
            exact = [
                value
                for value in exact
                if all(numeral.start not in ignored for numeral in value.evidence)
                or (value.is_given and is_wanted(value))
            ]
        return [(value, self._forms_of(value)) for value in exact]

    def listed(self, headline: str = "") -> list[Derivation]:
        return [form for _, written in self.about(headline) for form in written]

    def _forms_of(self, value: Derivation) -> tuple[Derivation, ...]:
        if id(value) not in self._forms:
            self._forms[id(value)] = tuple(forms(value))
        return self._forms[id(value)]

    def _out_of_focus(self, headline: str) -> set[int]:
        """Where those numerals start that have the fewest of its words nearby, and come last."""
        text, wanted = self._article.text.lower(), _stems(headline.lower())

        def shared(start: int) -> int:
            return len(wanted & _stems(text[max(0, start - _NEARBY) : start + _NEARBY]))

        starts = [numeral.start for numeral in self._article.numerals]
        return set(sorted(starts, key=lambda start: -shared(start))[IN_FOCUS:])


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[a-z]{3,}", text)}
