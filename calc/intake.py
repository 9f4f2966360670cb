"""Taking in a job's articles: checking them, dating them, and collecting warnings."""

import datetime
import re
from collections.abc import Sequence, Sized
from typing import Any

from calc.arguments import expect
from calc.article import MAX_NUMERALS, Article, article_of
from calc.document import Document, read_document
from calc.errors import InputError
from calc.text.dates import read_date

Day = datetime.date | str | None
"""A day of publication as a user gives it."""

_SAMPLE = 1000
_ENGLISH = frozenset(
    "the and that with were said from have has been which they this their after would she".split()
)
_MIN_LETTERS = 30
_MARGIN = 15  # In log probability. Names and jargon alone put English less far behind.


def take_article(
    text: str, date: Day = None, default: datetime.date | None = None, title: str | None = ""
) -> tuple[Article, tuple[str, ...]]:
    """Return the article and its warnings. A dateline overrides `date`, and that `default`."""
    document, warnings = take_document(text, date, default, title)
    article = article_of(document)
    cut = f"only the article's first {MAX_NUMERALS:,} numerals were read"
    return article, (*warnings, cut) if article.is_cut else warnings


def take_document(
    text: str, date: Day = None, default: datetime.date | None = None, title: str | None = ""
) -> tuple[Document, tuple[str, ...]]:
    """Return the whole text as a document, however many numerals it has, and its warnings."""
    expect("the article", text, str)
    warnings = []
    try:
        default = read_date(date) or default
    except InputError as error:
        warnings.append(f"{error}, so it is ignored")
    document = read_document(text, default, title)
    body = document.text[document.sentences[0][0] :]
    if not any(character.isalnum() for character in body):
        raise InputError("the article is empty")
    # A table's labels are mostly names, which would mislead the test.
    if not (document.cells or _is_english(body[:_SAMPLE])):
        warnings.append("the article does not seem to be English, so its numbers may be misread")
    return document, tuple(warnings)


def _is_english(sample: str) -> bool:
    """Return whether a text is English. The slow identifier loads only if the words leave doubt."""
    words = re.findall(r"[^\W\d_]+", sample.lower())
    is_plain = len(_ENGLISH.intersection(words)) >= min(3, 1 + len(words) // 20)
    is_too_short_to_tell = sample.isascii() and sum(map(len, words)) < _MIN_LETTERS
    if is_plain or is_too_short_to_tell:
        return True
    import py3langid

    ranked = py3langid.rank(" ".join(words))
    return not words or bool(ranked[0][1] - dict(ranked)["en"] < _MARGIN)


def check_articles(articles: Sequence[str]) -> None:
    """Refuse anything but a list of articles."""
    if isinstance(articles, str | bytes) or not isinstance(articles, Sized):
        raise InputError(f"articles must be a list of texts, not {type(articles).__name__}")


def one_each(cells: Sequence[object] | None, name: str, articles: Sequence[str]) -> Sequence[Any]:
    """Return one value for each article, or all None if no values were given."""
    if cells is None:
        return [None] * len(articles)
    if isinstance(cells, str):
        raise InputError(f"the {name} must be a list, with one for each article")
    if len(cells) != len(articles):
        raise InputError(f"{len(articles)} articles have {len(cells)} {name}")
    return cells
