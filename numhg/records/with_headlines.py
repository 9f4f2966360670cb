"""A file of articles, joined with other systems' headlines from text files that have one a line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.records.fields import ReadOptions, Record
from numhg.records.headline_columns import listed_hypotheses
from numhg.records.reading import InputFile, open_source


@dataclass(frozen=True)
class _Joined(InputFile):
    """The rows of `articles`, where `merge` makes each row's `field` from its value and a line."""

    articles: InputFile
    headlines: InputFile
    field: str
    merge: Callable[[Any, str], Any]

    @cached_property
    def files(self) -> list[Path]:
        return self.articles.files + self.headlines.files

    def records(self, needs: Sequence[str], others: Sequence[str] = ()) -> Iterator[Record]:
        articles = self.articles.read_as(self.options)
        fields = [name for name in needs if name != self.field], (*others, self.field)
        count = sum(1 for _ in articles.records(*fields))
        if len(lines := self.headlines.lines(count)) != count:
            raise InputError(
                f"{self.headlines.name} has {len(lines)} lines, but {self.name} has {count} rows"
            )
        for record, line in zip(articles.records(*fields), lines, strict=True):
            names = {self.field: self.field, **record.names}
            try:
                merged = {names[self.field]: self.merge(record.value(self.field), line)}
                yield replace(record, columns=record.columns | merged, names=names)
            except InputError as error:
                yield replace(record, error=record.error or str(error))


def _with_hypothesis(system: str, earlier: Any, line: str) -> list[Any]:
    """Add a system's line to a row's hypotheses. An empty line adds nothing."""
    new = [{"text": line.strip(), "model": system}] if line.strip() else []
    listed = listed_hypotheses(earlier)
    return listed + [item for item in new if item not in listed]


@contextmanager
def open_rows(
    name: str | Path,
    options: ReadOptions | None,
    predictions: str | Path | None,
    hypotheses: Sequence[str | Path],
) -> Iterator[InputFile]:
    """Open an input, with `predictions` as its headlines and `hypotheses` added to its own."""
    with ExitStack() as stack:
        source = stack.enter_context(open_source(name, options))

        def joined(file: str | Path, field: str, merge: Callable[[Any, str], Any]) -> InputFile:
            as_lines = ReadOptions(encoding=source.options.encoding, lines=True)
            headlines = stack.enter_context(open_source(file, as_lines))
            if not headlines.is_text:
                raise InputError(f"{headlines.name} must be a .txt file, with one headline a line")
            return _Joined(
                source.path, source.name, source.options, source, headlines, field, merge
            )

        if predictions is not None:
            source.options.column_for("headline")  # Predictions can replace only one.
            source = joined(predictions, "headline", lambda _, line: line)
        for file, system in zip(hypotheses, short_names(list(map(str, hypotheses))), strict=True):
            source = joined(file, "hypotheses", partial(_with_hypothesis, system))
        yield source


def short_names(paths: Sequence[str]) -> list[str]:
    """Return the files' stems or, if two are the same, the shortest names that tell them apart."""
    ways = [(p.stem, p.name, f"{p.parent.name}/{p.stem}", str(p)) for p in map(Path, paths)]
    distinct = (list(way) for way in zip(*ways, strict=True) if len(set(way)) == len(paths))
    return next(distinct, [f"{way[0]} {number}" for number, way in enumerate(ways, 1)])
