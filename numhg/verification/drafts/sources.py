"""A draft's sources: reading each once, and choosing those that are relevant to a sentence."""

import datetime
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from calc.arguments import expect
from calc.article import Article
from calc.errors import InputError
from calc.intake import take_document
from calc.retrieval import Index
from calc.text.terms import terms_in
from numhg.records.sources import read_source
from numhg.verification.judge import Judge
from numhg.verification.settings import SETTINGS

Source = str | Path | Mapping[str, Any]
Sources = Source | Sequence[Source] | Mapping[str, Source]

MAX_SOURCES = 100
_FIELDS = {"news", "name", "date", "warnings"}


def indexed(
    sources: Sources, default_date: datetime.date | None
) -> tuple[dict[str, Index], list[str]]:
    """Return each source's index by its name, and the warnings from reading them."""
    indexes: dict[str, Index] = {}
    warnings: list[str] = []
    for name, fields in _named(sources):
        if name in indexes:
            raise InputError(f"two of the 'sources' are called {name!r}")
        try:
            expect("'news'", fields.get("news"), str)
            document, notes = take_document(
                fields["news"], fields.get("date"), default_date, title=None
            )
        except InputError as error:
            raise InputError(f"'sources', {name}: {error}") from None
        indexes[name] = Index(document)
        warnings += [f"{name}: {note}" for note in (*(fields.get("warnings") or ()), *notes)]
    return indexes, warnings


class SourceSet:
    """The sources of one draft, each by its name. `warnings` are from reading them."""

    def __init__(
        self,
        indexes: Mapping[str, Index],
        warnings: Sequence[str],
        judge_of: Callable[[Article], Judge],
    ) -> None:
        self._indexes, self.warnings, self._judge_of = indexes, warnings, judge_of
        self._judges: dict[str, Judge] = {}

    def __len__(self) -> int:
        return len(self._indexes)

    def judges_for(self, sentence: str) -> dict[str, Judge]:
        """Return a judge for each of the sources most relevant to a sentence, the best first."""
        return {name: self._judge(name, sentence) for name in self._most_relevant(sentence)}

    def _most_relevant(self, sentence: str) -> list[str]:
        """Return the best sources' names. A term counts for more the fewer sources have it."""
        indexes = self._indexes
        if len(indexes) == 1:
            return list(indexes)
        holders = {
            term: sum(term in index.postings for index in indexes.values())
            for term in terms_in(sentence)
        }
        weights = {term: math.log(1 + len(indexes) / n) for term, n in holders.items() if n}
        return sorted(indexes, key=lambda name: -indexes[name].relevance(weights))[
            : SETTINGS.sources_consulted
        ]

    def _judge(self, name: str, sentence: str) -> Judge:
        index = self._indexes[name]
        if not index.is_short:
            return self._judge_of(index.article_about(sentence))
        if name not in self._judges:
            self._judges[name] = self._judge_of(index.article_about(sentence))
        return self._judges[name]


def _named(sources: Sources) -> Iterator[tuple[str, Mapping[str, Any]]]:
    is_one = isinstance(sources, Mapping) and "news" in sources and set(sources) <= _FIELDS
    given: Any = [sources] if is_one or isinstance(sources, str | Path) else sources
    if not isinstance(given, Mapping | list | tuple):
        raise InputError(f"'sources' must be a list of texts, not {type(given).__name__}")
    if not 1 <= len(given) <= MAX_SOURCES:
        raise InputError(f"'sources' must hold from 1 to {MAX_SOURCES} texts, not {len(given)}")
    if not (has_names := isinstance(given, Mapping)):
        given = {f"source {number}": source for number, source in enumerate(given, 1)}
    for key, source in given.items():
        if isinstance(source, Path):
            yield from _in_a_file(source, str(key) if has_names else None)
        else:
            fields = source if isinstance(source, Mapping) else {"news": source}
            yield str(fields.get("name") or key), fields


def _in_a_file(path: Path, name: str | None) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield a file's sources: one, or one for each sheet or row. `name` replaces the file's."""
    for fields in read_source(path):
        yield fields["name"].replace(path.name, name or path.name, 1), fields
