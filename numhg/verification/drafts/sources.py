"""A draft's sources, read once, and how near each comes to a sentence."""

import datetime
import re
from collections.abc import Mapping, Sequence
from typing import Any

from calc.article import Article
from calc.errors import InputError, expect
from calc.intake import take_article
from calc.text.stems import stem
from mhnhg.text.spelling import SMALL_WORDS

Source = str | Mapping[str, Any]
Sources = str | Sequence[Source] | Mapping[str, Source]

MAX_SOURCES = 100


def take_sources(
    sources: Sources, default_date: datetime.date | None
) -> tuple[dict[str, Article], tuple[str, ...]]:
    """Each source by its name, and the warnings from reading them."""
    articles, warnings = {}, []
    for name, fields in _named(sources):
        if name in articles:
            raise InputError(f"two of the 'sources' are called {name!r}")
        try:
            expect("'news'", fields.get("news"), str)
            articles[name], notes = take_article(
                fields["news"], fields.get("date"), default_date, title=None
            )
        except InputError as error:
            raise InputError(f"'sources', {name}: {error}") from None
        warnings += [f"{name}: {note}" for note in notes]
    return articles, tuple(warnings)


def _named(sources: Sources) -> list[tuple[str, Mapping[str, Any]]]:
    if isinstance(sources, str):
        sources = [sources]
    if not isinstance(sources, Mapping | list | tuple):
        raise InputError(f"'sources' must be a list of texts, not {type(sources).__name__}")
    if not 1 <= len(sources) <= MAX_SOURCES:
        raise InputError(f"'sources' must hold from 1 to {MAX_SOURCES} texts, not {len(sources)}")
    if not isinstance(sources, Mapping):
        sources = {f"source {number}": source for number, source in enumerate(sources, 1)}
    named = []
    for key, source in sources.items():
        fields = source if isinstance(source, Mapping) else {"news": source}
        named.append((str(fields.get("name") or key), fields))
    return named


def topic_words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", text.lower())
    return {stem(word) for word in words if word not in SMALL_WORDS}


def share_of(words: set[str], others: set[str]) -> float:
    return len(words & others) / max(1, len(words))


def words_round(article: Article, sentence: int) -> set[str]:
    start, end = article.sentences[sentence]
    return topic_words(article.text[start:end])
