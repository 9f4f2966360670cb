"""The house style of a model's training headlines, which is put back by rule."""

import re
from collections.abc import Sequence

from mhnhg.t5.manifest import Settings
from mhnhg.t5.spelling import is_title_case, title_case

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
