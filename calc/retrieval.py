"""Finding the parts of a long document that are relevant to a claim, by their shared words."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from calc.article import Article, article_of
from calc.document import Document
from calc.preemption import preemption_point
from calc.rewriting import Piece, Span, rewritten
from calc.text.dates import find_dateline
from calc.text.terms import terms_in

_DIGITS = re.compile(r"\d[\d,.]*")
_MAX_FIGURES, _MAX_CHARACTERS = 600, 40_000  # A document within both limits is read whole.
_LONGEST_PASSAGE = 600  # A sentence that runs on, as a list of figures does, is cut into parts.
_PART = re.compile(
    rf"(?s).{{1,{_LONGEST_PASSAGE}}}(?:$|[\s,;](?=[^\W\d_])(?!\w+illion))|.{{1,900}}"
)
_BY_WORDS, _BY_FIGURE, _WITH_THEIR_ROWS, _LONGEST_ROW = 24, 8, 4, 12


class Index:
    """A document's passages, by the terms in them. Building it takes time linear in its size."""

    def __init__(self, document: Document) -> None:
        self.document = document
        is_short = len(document.text) <= _MAX_CHARACTERS
        self.is_short = is_short and len(_DIGITS.findall(document.text)) <= _MAX_FIGURES

    def article_about(self, claim: str) -> Article:
        """Return all of a short document, or the parts of a long one relevant to a claim."""
        return self._whole if self.is_short else article_of(self._excerpt(self._chosen(claim)))

    def relevance(self, weights: Mapping[str, float]) -> float:
        """Return the weight of the terms in the best passage, plus half that of those anywhere."""
        scores = self._scores(weights)
        anywhere = sum(weight for term, weight in weights.items() if term in self.postings)
        return max(scores.values(), default=0) + anywhere / 2

    def _scores(self, weights: Mapping[str, float]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(weights):
            for at in self.postings.get(term, ()):
                scores[at] += weights[term]
        return scores

    @cached_property
    def postings(self) -> dict[str, list[int]]:
        """Return the passages that hold each term."""
        postings = defaultdict(list)
        for at, (_, (start, end)) in enumerate(self._passages):
            preemption_point()
            for term in terms_in(self.document.text[start:end]):
                postings[term].append(at)
        return dict(postings)

    @cached_property
    def _whole(self) -> Article:
        return article_of(self.document)

    @cached_property
    def _passages(self) -> list[tuple[int, Span]]:
        """Return each passage's sentence, and its own span."""
        document = self.document
        return [
            (at, part)
            for at, span in enumerate(document.sentences)
            for part in (
                [span]
                if at in document.cells
                else (match.span() for match in _PART.finditer(document.text, *span))
            )
        ]

    @cached_property
    def _totals(self) -> dict[tuple[int, int], list[int]]:
        """Return the passages of each column's totals."""
        totals = defaultdict(list)
        for at, (sentence, _) in enumerate(self._passages):
            if (cell := self.document.cells.get(sentence)) and cell.is_total:
                totals[cell.table, cell.column].append(at)
        return totals

    def _chosen(self, claim: str) -> set[int]:
        """Choose the lead, the best passages, and the best of those that have a claimed figure."""
        terms, count = terms_in(claim) & self.postings.keys(), len(self._passages)
        scores = self._scores({t: math.log(1 + count / len(self.postings[t])) for t in terms})

        def best(passages: Iterable[int], most: int) -> list[int]:
            return sorted(passages, key=lambda at: (-scores[at], at))[:most]

        chosen = best(scores, _BY_WORDS)
        for figure in (term for term in terms if term[0].isdigit()):
            chosen += best(self.postings[figure], _BY_FIGURE)
        context = [other for at in chosen[:_WITH_THEIR_ROWS] for other in self._context_of(at)]
        return {at for at in (0, 1, *chosen, *context) if 0 <= at < count}

    def _context_of(self, at: int) -> Iterator[int]:
        """Yield a sentence's neighbours, or a cell's row and the nearest totals of its column."""
        cells = self.document.cells
        if not (cell := cells.get(self._passages[at][0])):
            yield from (at - 1, at + 1)
            return
        for other in range(max(0, at - _LONGEST_ROW), min(len(self._passages), at + _LONGEST_ROW)):
            beside = cells.get(self._passages[other][0])
            if beside and (beside.table, beside.row) == (cell.table, cell.row):
                yield other
        totals = self._totals.get((cell.table, cell.column), [])
        yield from [total for total in totals if total > at][:1] + totals[-1:]

    def _excerpt(self, chosen: set[int]) -> Document:
        document = self.document
        length = dateline.end if (dateline := find_dateline(document.text)) else 0
        pieces, cells = [Piece(document.text[:length], 0, length)], {}
        sentences: list[Span] = []
        for sentence, (start, end) in (self._passages[at] for at in sorted(chosen)):
            if sentence in document.cells:
                cells[len(sentences)] = document.cells[sentence]
            text = document.text[start:end].rstrip()
            pieces += [Piece(text, start, start + len(text)), Piece("\n\n", end - 1, end)]
            sentences.append((length, length := length + len(text) + len("\n\n")))
        source = rewritten(document.text, pieces, document.source)
        return Document(source, source.text, tuple(sentences), cells, document.date)
