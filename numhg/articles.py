"""The check that every job makes on the article that it is given."""

import datetime

from calc.article import Article, read_article
from calc.errors import InputError


def checked_article(text: str, date: datetime.date | None) -> Article:
    article = read_article(text, date)
    if not any(character.isalnum() for character in text[article.sentences[0][0] :]):
        raise InputError("the article is empty")
    return article
