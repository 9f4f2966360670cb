"""A file of articles, with each one's headline taken from another system's predictions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from calc.errors import InputError
from numhg.records.fields import ReadOptions, Record
from numhg.records.reading import Source, open_source


@dataclass(frozen=True)
class _Predicted(Source):
    headlines: Source

    @cached_property
    def files(self) -> list[Path]:
        return self._articles.files + self.headlines.files

    def records(self, needs: Sequence[str], others: Sequence[str] = ()) -> Iterator[Record]:
        """A prediction takes the place of any gold headline."""
        fields = [name for name in needs if name != "headline"], (*others, "headline")
        count = sum(1 for _ in self._articles.records(*fields))
        if len(lines := self.headlines.lines(count)) != count:
            raise InputError(
                f"{self.headlines.name} has {len(lines)} lines, but {self.name} has {count} rows"
            )
        for record, line in zip(self._articles.records(*fields), lines, strict=True):
            names = {"headline": "headline", **record.names}
            yield replace(record, columns=record.columns | {names["headline"]: line}, names=names)

    @cached_property
    def _articles(self) -> Source:
        return Source(self.path, self.name, self.options, told=self.told)


@contextmanager
def open_rows(
    name: str | Path, options: ReadOptions | None, predictions: str | Path | None
) -> Iterator[Source]:
    """`predictions` is a text file with one headline a line."""
    with open_source(name, options) as source:
        if predictions is None:
            yield source
            return
        source.options.column_for("headline")  # Predictions can replace only one.
        as_lines = ReadOptions(encoding=source.options.encoding, lines=True)
        with open_source(predictions, as_lines) as headlines:
            if not headlines.is_text:
                raise InputError(f"{headlines.name} must be a .txt file, with one headline a line")
            yield _Predicted(source.path, source.name, source.options, headlines)
