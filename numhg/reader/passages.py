"""The reader's input: the sentences that are relevant to a headline, with the sums worked out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.rules import SPAN
from calc.quantities.numerals import Numeral
from calc.text.terms import stem
from mhnhg.text.spelling import SMALL_WORDS, article_case, fold
from numhg.reader.results_in_words import aside, conclusion

SHORT, LONG = 440, 1100  # In characters: about 100 tokens, and 250.
_LONGEST_SENTENCE = 400
_MAX_SENTENCES = 20  # No passage has room for more.
_SEVERAL_WORDS = 3
_TERM = re.compile(r"[a-z]{3,}|\d[\d,.]*\d|\d")
_CAPITALS = re.compile(r"\b[A-Z]{2,}(?:'S)?\b")
_NO_CLAIM = re.compile(r"<[A-Z\d.]{1,12}>|https?://\S+")  # A ticker, or a link.
_SIGN = re.compile(r"([<~]) ?(?=\W?\d)")
_SIGN_WORDS = {"<": "under ", "~": "about "}
_LEAD_BONUS, _NEIGHBOUR_BONUS, _MIN_RELEVANCE = 1.2, 0.8, 0.6  # In shared words.


class Grounding(NamedTuple):
    """How one of a headline's numerals derives from the article."""

    derivation: Derivation
    written: str = ""
    """The numeral, as the headline writes it."""
    settled: str = ""
    """A sentence for the reader that states what else the calculator has found true."""
    rewording: tuple[str, str] | None = None
    """Some words of the headline, and what the reader is shown in their place."""


@dataclass(frozen=True, eq=False)
class Statement:
    """A headline to be read against its article, with the derivations of its numerals."""

    article: Article
    headline: str
    sources: Sequence[Grounding] = ()

    @property
    def evidence(self) -> list[Numeral]:
        """The article's numerals that the derivations use."""
        return [numeral for source in self.sources for numeral in source.derivation.evidence]


def hypothesis(statement: Statement) -> str:
    """Return the headline as the reader sees it: reworded, and with capitals only for names."""
    headline = statement.headline
    for old, new in (source.rewording for source in statement.sources if source.rewording):
        figure = re.search(rf"(?<![\w.,]){re.escape(old)}(?![.,]?\d)", headline)
        if figure:
            before = headline[: figure.start()]
            before = before.removesuffix("by ") if new.startswith(("from ", "to ")) else before
            headline = before + new + headline[figure.end() :]
    headline, article = _plain(_NO_CLAIM.sub("", headline)), fold(statement.article.text)
    if headline.isupper():
        acronyms = set(_CAPITALS.findall(article))
        headline = _CAPITALS.sub(
            lambda m: m[0] if m[0] in acronyms else m[0].capitalize(), headline
        )
    return article_case(headline, article)


def premise(statement: Statement, characters: int = SHORT) -> str:
    """Return the relevant sentences in the article's order, and the date if a year matters."""
    article, room = statement.article, characters
    parts: dict[int, str] = {}
    anchors = _anchors(statement)
    for index in _by_relevance(statement, least=_MIN_RELEVANCE if characters <= SHORT else 0):
        sentence = _annotated(statement, index)
        if index in anchors or not parts or len(sentence) <= room:
            parts[index] = sentence
            room -= len(sentence)
    uses_date = any(n.kind == "dateline" for n in statement.evidence)
    is_dated = article.year and (uses_date or article.year.digits in statement.headline)
    date = f"({article.date:%B %Y}) " if is_dated else ""
    return date + " ".join(parts[index] for index in sorted(parts))


def closest_sentence(statement: Statement) -> str | None:
    """Return the sentence that is most relevant to the headline, or None if none is.

    A sentence is relevant if it has the evidence, or most of the headline's words, or several.
    """
    article, claimed = statement.article, _terms(statement.headline)
    words = {term for term in claimed if term.isalpha()}
    if not (indices := _anchors(statement)):
        shared = [len(claimed & _terms(article.text[slice(*span)])) for span in article.sentences]
        if max(shared) < min(_SEVERAL_WORDS, max(2, len(words) // 2 + 1)):
            return None
        indices = [shared.index(max(shared))]
    start, end = _span(statement, indices[0])
    return " ".join(article.text[start:end].split())


def _plain(text: str) -> str:
    """Spell out the signs that `fold` would drop, since `<5%` is not `5%`."""
    return fold(_SIGN.sub(lambda sign: _SIGN_WORDS[sign[1]], text))


def _anchors(statement: Statement) -> list[int]:
    """Return the indices of the sentences that have the derivations' numerals."""
    article = statement.article
    numerals = (n for n in statement.evidence if n.kind != "dateline")
    return list(
        dict.fromkeys(article.sentence_of(n) for n in numerals if not article.is_in_a_label(n))
    )


def _by_relevance(statement: Statement, least: float = 0) -> Iterator[int]:
    """Yield the anchors, and then the sentences that add the most of the headline's words.

    Those are where a competing figure would be. The lead and the sentence before an anchor get a
    bonus, because they say who is meant.
    """
    article, anchors = statement.article, _anchors(statement)
    claimed = _terms(statement.headline)
    shared = {
        index: claimed & _terms(article.text[start:end])
        for index, (start, end) in enumerate(article.sentences)
    }
    yield from anchors
    wanted = claimed.difference(*(shared.pop(index) for index in anchors))

    def relevance(index: int) -> tuple[float, int]:
        place = _LEAD_BONUS if index == 0 else 0
        if index + 1 in anchors:
            place += _NEIGHBOUR_BONUS
        return len(shared[index] & wanted) + len(shared[index]) / 3 + place, -index

    for _ in range(min(len(shared), _MAX_SENTENCES)):
        best = max(shared, key=relevance)
        if relevance(best)[0] < least:
            return
        wanted -= shared.pop(best)
        yield best


def _terms(text: str) -> set[str]:
    return {stem(word) for word in _TERM.findall(text.lower()) if word not in SMALL_WORDS}


def _span(statement: Statement, index: int) -> tuple[int, int]:
    """Return a sentence's offsets. A very long sentence is cut down around its evidence."""
    start, end = statement.article.sentences[index]
    inside = [n for n in statement.evidence if start <= n.start < end and n.end]
    first, last = min((n.start for n in inside), default=0), max((n.end for n in inside), default=0)
    if end - start > _LONGEST_SENTENCE:
        start = max(start, first - 2 * _LONGEST_SENTENCE // 3)
        end = min(end, max(start + _LONGEST_SENTENCE, last + _LONGEST_SENTENCE // 3))
    return start, end


def _annotated(statement: Statement, index: int) -> str:
    """Return a sentence, with the calculator's results about its numerals added."""
    start, end = _span(statement, index)
    asides, conclusions = {}, []
    for source, written, settled, _ in (
        s for s in statement.sources if s.written or not s.rewording
    ):
        last = max(source.evidence, key=lambda numeral: numeral.end)
        if not (start < last.end <= end or (last.kind == "dateline" and index == 0)):
            continue
        is_quoted = source.rule is SPAN and len(source.evidence) == 1  # `midnight`, `tripled`
        if not (source.is_stated or is_quoted):
            conclusions.append(conclusion(source))
        elif last.kind != "dateline":
            asides[last.end] = aside(
                statement.article.text[source.origin.start : last.end], written
            )
        if settled:
            conclusions.append(settled)
    text = statement.article.text[start:end]
    for at in sorted(asides, reverse=True):
        text = text[: at - start] + asides[at] + text[at - start :]
    return _plain(" ".join([text, *dict.fromkeys(conclusions)]))
