"""The house style of a model's training headlines, which is put back by rule."""

import re
from collections.abc import Sequence
from functools import cached_property

from calc.article import Article
from mhnhg.folders.manifest import Settings
from mhnhg.text.spelling import is_title_case, title_case
from numhg.headlines.candidates.names import Names
from numhg.headlines.candidates.sentence_style import in_sentence_style
from numhg.metrics.numerals import official_numerals
from numhg.models import Model
from numhg.options import Style

_WHOLE_THOUSANDS = re.compile(r"(?<![\w,.])([1-9]\d{0,2}),000(?![,.]?\d|\w)")
_WITH_K = re.compile(r"\dK\b")


def style_of(headlines: Sequence[str]) -> Settings:
    text = "\n".join(headlines)
    return Settings(
        title_case=sum(map(is_title_case, headlines)) > len(headlines) / 2,
        thousands_as_k=len(_WITH_K.findall(text)) > len(_WHOLE_THOUSANDS.findall(text)),
    )


def in_style(headline: str, settings: Settings) -> str:
    """A model tends to copy `65,000` from the article, even where its training said `65K`."""
    if settings.thousands_as_k:
        headline = _WHOLE_THOUSANDS.sub(r"\1K", headline)
    return title_case(headline) if settings.title_case else headline


class HouseStyle:
    """How one writer spells its headlines."""

    def __init__(self, model: Model, style: Style) -> None:
        self._model, self._style = model, style

    def styled(self, headline: str, article: Article) -> str:
        if self._style == "sentence":
            return in_sentence_style(headline, article, self._common)
        return self.as_trained(headline)

    def as_trained(self, headline: str) -> str:
        return in_style(headline, self._model.folder.settings)

    def figures_of(self, headline: str) -> tuple[str, ...]:
        """Return a headline's numerals as the planner spells them, whatever the style."""
        return tuple(official_numerals(self.as_trained(headline)))

    def names_in(self, article: Article) -> Names:
        return Names(article.text, self._common, self._words)

    @cached_property
    def _words(self) -> frozenset[str]:
        """T5's vocabulary has a whole token for each frequent word, in its usual case."""
        tokens = self._model.tokenizer.get_vocab()
        return frozenset(token[1:] for token in tokens if token[0] == "▁")

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(filter(str.islower, self._words))
