"""Where in an article a number comes from."""

from dataclasses import dataclass, field

from calc.article import Article
from calc.derivations.derivation import Derivation

_QUOTED = 60


@dataclass(frozen=True)
class Evidence:
    """A numeral's place in an article.

    `article[start:end]` is `text`, and `quote` is that text with the words around it.
    """

    text: str
    start: int
    end: int
    quote: str
    row: str | None = field(default=None, kw_only=True)
    column: str | None = field(default=None, kw_only=True)
    """`row` and `column` are the labels of a table's cell. A figure in prose has neither."""


def evidence_of(article: Article, derivation: Derivation) -> tuple[Evidence, ...]:
    """Return the spans of a derivation's numerals. A date given apart from the article has none."""
    evidence = []
    for numeral in derivation.evidence:
        cell = article.cell_of(numeral)
        if cell:
            quote = f"{cell.name}: {cell.value.text}"
        elif numeral.kind == "dateline":
            quote = article.text[: article.sentences[0][0]]
        else:
            before, after = article.before(numeral, _QUOTED), article.after(numeral, _QUOTED)
            before = "…" + before.partition(" ")[2] if len(before) == _QUOTED else before
            after = after.rpartition(" ")[0] + "…" if len(after) == _QUOTED else after
            quote = before + numeral.text + after
        if numeral.end:
            quote = " ".join(quote.split())
            row, column = (cell.row_name, cell.column_name) if cell else (None, None)
            span = article.source.span(numeral.start, numeral.end)
            evidence.append(Evidence(*span, quote, row=row, column=column))
    return tuple(evidence)
