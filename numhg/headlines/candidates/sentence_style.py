"""Sentence style: capitals for names alone, and amounts as the article writes them."""

import re
from collections.abc import Container

from calc.article import Article
from calc.derivations.listing import exact_values
from calc.derivations.matching import restated
from calc.formulas.decimals import spell
from calc.quantities.numerals import Numeral
from calc.quantities.units import same_unit
from numhg.verification.claims import Claim, claims

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+(?![^\W_])")
_OPENING = re.compile(r"(?:^|[.!?]\W*\s|[\"“‘(]|\s')$")
_AMOUNT = re.compile(r"(\D*?)(\d(?:[\d,.]*\d)?)(\D*)")


def in_sentence_style(headline: str, article: Article, common: Container[str]) -> str:
    """Restyle a headline. `common` has the words that are mostly written in lower case."""
    for claim in reversed(claims(headline)):
        if text := _as_the_article_writes(claim, article):
            headline = headline[: claim.numeral.start] + text + headline[claim.numeral.end :]
    words = list(_WORD.finditer(headline))
    for at, word in enumerate(words):
        neighbours = [w[0] for w in words[max(0, at - 1) : at]], [w[0] for w in words[at + 1 :][:1]]
        spelled = _in_its_case(word[0], *neighbours, article.text, common)
        if spelled.islower() and not re.search(r"\w", headline[: word.start()]):
            spelled = spelled.capitalize()
        if len(spelled) == len(word[0]):
            headline = headline[: word.start()] + spelled + headline[word.end() :]
    return headline


def _in_its_case(
    word: str, before: list[str], after: list[str], article: str, common: Container[str]
) -> str:
    """Return a word as the article writes it mid-sentence, preferably next to the same word."""
    if len(word) == 1 or not (word.islower() or word.istitle()):
        return word
    mentions = [m for m in re.finditer(rf"(?i)\b{word}\b", article) if not _is_shouted(m)]
    inside = [
        m for m in mentions if not _OPENING.search(article[max(0, m.start() - 4) : m.start()])
    ]

    def is_in_the_phrase(mention: re.Match[str]) -> bool:
        left, right = (
            article[: mention.start()][-40:].lower(),
            article[mention.end() :][:40].lower(),
        )
        return any(left.endswith(f"{w.lower()} ") for w in before if w.lower() != "the") or any(
            right.startswith(f" {w.lower()}") for w in after
        )

    forms = [m[0] for m in filter(is_in_the_phrase, inside)] or [m[0] for m in inside]
    if forms:
        return word.lower() if word.lower() in forms else forms[0]
    if word.lower() in common:
        return word.lower()
    return mentions[0][0] if mentions else word


def _is_shouted(word: re.Match[str]) -> bool:
    """Return whether a word and its neighbour are in capitals, as in a heading."""
    before, after = word.string[: word.start()][-40:], word.string[word.end() :][:40]
    neighbours = before.split()[-1:] + after.split()[:1]
    return word[0].isupper() and any(map(str.isupper, neighbours))


def _as_the_article_writes(claim: Claim, article: Article) -> str | None:
    """Respell an amount as the article does: `£4.2B` as `£4.2bn`, or `$640K` as `$640,000`."""
    written = _AMOUNT.fullmatch(claim.numeral.text)
    if not written or claim.numeral.kind != "cardinal" or claim.numeral.may_be_meters:
        return None
    for stated in exact_values(article):
        origin = stated.origin
        sourced = _AMOUNT.fullmatch(origin.text)
        if not (stated.is_stated_cardinal and sourced and _is_alike(claim.numeral, origin)):
            continue
        if restated(claim.quantity, stated):
            figure = abs(claim.numeral.value) / origin.scale
            is_grouped = figure.denominator == 1 and "," in origin.digits
            digits = f"{int(figure):,}" if is_grouped else spell(figure)
            digits = origin.digits if figure == origin.figure else digits
            lead = sourced[1] if written[1] and sourced[1] else written[1]
            return lead + digits + (sourced[3] if origin.scale > 1 else "")
    return None


def _is_alike(written: Numeral, sourced: Numeral) -> bool:
    is_large = written.scale > 1 or sourced.scale > 1
    is_same = same_unit(written.unit, sourced.unit) and written.currency in (None, sourced.currency)
    return (
        is_large and is_same and written.negative == sourced.negative and written.unit != "percent"
    )
