"""A model's house style, which rules restore after decoding, and the cues that ask for a style."""

import re
from collections.abc import Container, Sequence
from functools import cached_property

from calc.article import Article
from mhnhg.folders.manifest import Cue, Settings
from mhnhg.text.spelling import is_title_case, title_case
from numhg.headlines.candidates.names import Names
from numhg.headlines.candidates.sentence_style import in_sentence_style
from numhg.metrics.numerals import official_numerals
from numhg.models import Model
from numhg.options import Style

_WHOLE_THOUSANDS = re.compile(r"(?<![\w,.])([1-9]\d{0,2}),000(?![,.]?\d|\w)")
_WITH_K = re.compile(r"\dK\b")


def style_of(headlines: Sequence[str]) -> Settings:
    """Detect the house style of training headlines."""
    text = "\n".join(headlines)
    return Settings(
        title_case=sum(map(is_title_case, headlines)) > len(headlines) / 2,
        thousands_as_k=len(_WITH_K.findall(text)) > len(_WHOLE_THOUSANDS.findall(text)),
    )


def in_style(headline: str, settings: Settings) -> str:
    """Apply a house style.

    A model tends to copy `65,000` from the article, even if its training headlines said `65K`.
    """
    if settings.thousands_as_k:
        headline = _WHOLE_THOUSANDS.sub(r"\1K", headline)
    return title_case(headline) if settings.title_case else headline


class HouseStyle:
    """How one model's headlines are spelled for print."""

    def __init__(self, model: Model, style: Style) -> None:
        self._model, self._style = model, style

    def styled(self, headline: str, article: Article) -> str:
        """Return the headline in the style that the user asked for."""
        if self._style == "sentence":
            return in_sentence_style(headline, article, self._common)
        return self.as_trained(headline)

    def as_trained(self, headline: str) -> str:
        """Return the headline in the style of the model's training headlines."""
        return in_style(headline, self._model.folder.settings)

    def figures_of(self, headline: str) -> tuple[str, ...]:
        """Return a headline's numerals as the planner spells them, whatever the style."""
        return tuple(official_numerals(self.as_trained(headline)))

    def names_in(self, article: Article) -> Names:
        """Return the article's names, to check a headline's names against."""
        return Names(article.text, self._common, self._words)

    @cached_property
    def _words(self) -> frozenset[str]:
        """The frequent words in their usual case, which are whole tokens in T5's vocabulary."""
        tokens = self._model.tokenizer.get_vocab()
        return frozenset(token[1:] for token in tokens if token[0] == "▁")

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(filter(str.islower, self._words))


def cue_for(learned: Container[Cue], is_plain: bool = False, figure: str = "") -> str:
    """Return a cue such as `plain with 640`, with only the parts that the model has `learned`.

    A figure's cue is its digits alone, however its currency and scale are spelled.
    """
    words = ["plain"] if is_plain and "plain" in learned else []
    if "figure" in learned and (digits := official_numerals(figure)):
        words += ["with", digits[0]]
    return " ".join(words)
