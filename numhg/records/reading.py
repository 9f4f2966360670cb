"""Reading a file, a folder or standard input as a stream of records."""

import codecs
import hashlib
import itertools
import logging
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TextIO

from calc.errors import InputError
from numhg.options import options_of, path_of
from numhg.records.articles import article_in, without_nul
from numhg.records.fields import (
    DOCUMENTS,
    PAGES,
    SUFFIXES,
    TABLES,
    ReadOptions,
    Record,
    columns_for,
    field_names,
    is_column,
)
from numhg.records.formats.arrow import dataset_rows, parquet_rows
from numhg.records.formats.delimited import delimited_rows
from numhg.records.formats.json_text import json_lines_rows, json_rows
from numhg.records.formats.rows import BadRow, HeaderScore, Row, WarnedRow
from numhg.records.headline_columns import for_first_headline

log = logging.getLogger(__name__)
_NAMED = 10
_DATASET_MARKS = ("state.json", "dataset_dict.json")


def ending_of(path: str | Path, options: ReadOptions | None = None) -> str:
    """Return the ending that gives a file's format.

    A corpus's `.src` or `.tgt` counts as `.txt`.
    """
    ending = (options and options.ending) or Path(path).suffix.lower()
    return ".txt" if ending in (".src", ".tgt", ".source", ".target") else ending


def codec_of(options: ReadOptions) -> str:
    """Return the codec to read with. For UTF-8, it skips any byte-order mark."""
    return "utf-8-sig" if codecs.lookup(options.encoding).name == "utf-8" else options.encoding


@dataclass(frozen=True)
class InputFile:
    """A file or folder whose rows can be read any number of times. Messages call it `name`."""

    path: Path
    name: str
    options: ReadOptions
    told: set[str] = field(default_factory=set, kw_only=True, compare=False)
    """The warnings so far. Each is given once, however often the rows are read."""

    def read_as(self, options: ReadOptions) -> "InputFile":
        """Return the same input with other read options."""
        return replace(self, options=options)

    def warn(self, message: str) -> None:
        """Log a warning, unless it has been given already."""
        if message not in self.told:
            self.told.add(message)
            log.warning("%s", message)

    @property
    def is_text(self) -> bool:
        """Whether this is a plain text file."""
        return ending_of(self.path, self.options) == ".txt" and not self.path.is_dir()

    @property
    def is_page(self) -> bool:
        """Whether this is a page or a document, which holds one article."""
        return ending_of(self.path, self.options) in PAGES and not self.path.is_dir()

    @property
    def _is_document(self) -> bool:
        return ending_of(self.path, self.options) in DOCUMENTS

    @property
    def is_dataset(self) -> bool:
        """Whether this is a folder saved by Hugging Face's `datasets`."""
        return any((self.path / mark).exists() for mark in _DATASET_MARKS)

    @cached_property
    def files(self) -> list[Path]:
        """The files whose rows are read. A folder that has tables is read without its pages."""
        endings = {path: ending_of(path, self.options) for path in self.readable_files}
        kinds = set(endings.values())
        if self.is_dataset or not (kinds & set(TABLES) and kinds & set(PAGES)):
            return self.readable_files
        self.warn(f"{self.name} holds tables, so its pages and documents are left out.")
        return [path for path, ending in endings.items() if ending not in PAGES]

    @cached_property
    def readable_files(self) -> list[Path]:
        """Every file of a known format."""
        if not self.path.is_dir():
            return [self.path]
        if self.is_dataset:
            return sorted(path for path in self.path.rglob("*") if path.is_file())
        entries = [path for path in sorted(self.path.iterdir()) if not _is_ignored(path)]
        endings = {p: self.options.ending or p.suffix.lower() for p in entries if p.is_file()}
        if unread := [path.name for path in entries if endings.get(path) not in SUFFIXES]:
            names = ", ".join(unread[:_NAMED]) + (", …" if unread[_NAMED:] else "")
            self.warn(f"{self.name}: subfolders and files of other kinds are left out: {names}")
        return [path for path, ending in endings.items() if ending in SUFFIXES]

    def digest(self) -> str:
        """Return the SHA-256 of the files' contents."""
        digest = hashlib.sha256()
        for path in self.files:
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
        return digest.hexdigest()

    def records(self, needs: Sequence[str], others: Sequence[str] = ()) -> Iterator[Record]:
        """Yield the rows. Some row must have the fields `needs`, and `others` are optional."""
        fields = (*needs, *others)

        @lru_cache(maxsize=64)
        def names_in(header: tuple[str, ...]) -> dict[str, str]:
            return field_names(header, fields, self.options)

        seen: dict[str, None] = {}
        first_error = None
        with self.named_errors():
            for number, row in enumerate(self._rows(fields), 1):
                columns = row if isinstance(row, dict) else row.columns
                error = row.reason if isinstance(row, BadRow) else None
                warnings = row.warnings if isinstance(row, WarnedRow) else ()
                for warning in warnings:
                    self.warn(f"{columns.get('file', Path(self.name).name)}: {warning}")
                first_error = first_error or error
                seen |= dict.fromkeys(columns)
                yield Record(number, columns, names_in(tuple(columns)), error, warnings)
            if not seen:
                raise InputError("it has no rows")
            present = columns_for(seen, needs, self.options)
            if missing := [name for name in needs if name not in present]:
                if list(seen) == ["unread"]:
                    raise InputError(f"no row can be read: {first_error}")
                if self.is_text or self.is_page:
                    raise InputError(f"it is an article alone, and {missing[0]!r} is needed too")
                raise InputError(
                    f"no column holds {missing[0]!r}; its columns are "
                    f"{', '.join(repr(name[:40]) for name in list(seen)[:12])}. "
                    f"Name one with --column '{missing[0]}=NAME'"
                )
            named = self.options.column_for("number") if "number" in others else None
            if named and not any(is_column(column, named) for column in seen):
                raise InputError(f"no column is called {named!r}, which was to hold the number")

    def lines(self, expected: int | None = None) -> list[str]:
        """Return every line, except empty ones at the end beyond the `expected` count.

        Only a line feed or a carriage return ends a line.
        """
        with self.named_errors(), self._open() as file:
            lines = [without_nul(line).rstrip("\r\n") for line in file]
        while expected is not None and len(lines) > expected and not lines[-1].strip():
            lines.pop()
        return lines

    def guessed_ending(self) -> str:
        """Guess a pipe's format from how it starts: a bracket, a tag, or a known column's name."""
        with self.named_errors(), self._open() as file:
            top = [line.strip() for line in itertools.islice(filter(str.strip, file), 2)]
        first, opening = top[0] if top else "", "".join("".join(top).split())[:2]
        if opening in ("[{", "[]") or first == "{":
            return ".json"
        if opening == '{"':
            return ".jsonl"
        if first.lower().startswith(("<!doctype html", "<html")):
            return ".html"
        cells = [cell.strip('"') for cell in re.split(r"[,;\t|]", first)]
        is_table = len(first) < 500 and columns_for(
            cells, ("news", "ans", "headline"), for_first_headline(self.options)
        )
        return ".csv" if is_table else ".txt"

    def _rows(self, fields: Sequence[str]) -> Iterator[Row | WarnedRow]:
        def score(cells: Sequence[str]) -> int:
            return len(columns_for((c for c in cells if len(c) < 200), fields, self.options))

        if not self.path.is_dir():
            for row in self._file_rows(score):
                if isinstance(row, BadRow) and self._is_document:
                    raise InputError(row.reason)
                yield row
        elif self.is_dataset:
            yield from dataset_rows(self.path, score, codec_of(self.options))
        else:
            for file in (
                InputFile(path, path.name, self.options, told=self.told) for path in self.files
            ):
                named = {"file": file.name} if file.is_text or file.is_page else {}
                with file.named_errors():
                    for row in file._file_rows(score):
                        if isinstance(row, dict):
                            yield named | row
                        elif isinstance(row, WarnedRow):
                            yield replace(row, columns=named | row.columns)
                        else:
                            reason = (
                                f"{file.name}: {row.reason}" if file._is_document else row.reason
                            )
                            yield BadRow(named | row.columns, reason)

    def _file_rows(self, score: HeaderScore) -> Iterable[Row | WarnedRow]:
        path, ending, codec = self.path, ending_of(self.path, self.options), codec_of(self.options)
        if ending not in SUFFIXES:
            raise InputError(
                f"its format is not known: the name must end in {', '.join(SUFFIXES)}, "
                "or --format must give one of those"
            )
        if ending == ".parquet":
            return parquet_rows(path, score, codec)
        if ending in (".xlsx", ".xlsm"):
            return self._workbook_rows(score)
        if ending in PAGES:
            return [article_in(path.read_bytes(), ending, codec)]
        return self._text_rows(ending, score)

    def _workbook_rows(self, score: HeaderScore) -> Iterator[Row]:
        from numhg.records.formats.workbooks import excel_rows

        with self.path.open("rb") as file:
            yield from excel_rows(file, self.path.name, score, self.warn)

    def _text_rows(self, ending: str, score: HeaderScore) -> Iterator[Row]:
        with self._open() as file:
            without_nul(file.read(200))
            file.seek(0)
            if ending == ".json":
                yield from json_rows(file)
            elif ending in (".jsonl", ".ndjson"):
                yield from json_lines_rows(file)
            elif ending == ".txt":
                articles = file if self.options.lines else [file.read().replace("\r\n", "\n")]
                yield from ({"news": article.strip()} for article in articles)
            else:
                yield from delimited_rows(file, score, self.warn, "\t" if ending == ".tsv" else ",")

    def _open(self) -> TextIO:
        return self.path.open(encoding=codec_of(self.options), newline="")

    @contextmanager
    def named_errors(self) -> Iterator[None]:
        """Turn a failure to read into an `InputError` that names the file."""
        try:
            yield
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not {self.options.encoding} text ({error}). Name its encoding, "
                "such as --encoding cp1252 or --encoding utf-16"
            ) from None
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror or error}") from error
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None


def _is_ignored(path: Path) -> bool:
    """Return whether a file is a folder's README, or a hidden or temporary file."""
    is_readme = path.stem.lower() == "readme" and path.suffix.lower() in PAGES
    return is_readme or path.name.startswith((".", "~$")) or path.suffix == ".partial"


@contextmanager
def open_source(name: str | Path, options: ReadOptions | None = None) -> Iterator[InputFile]:
    """Open an input. Standard input (`-`) and pipes are copied to a file, to be read twice."""
    options, path, is_stdin = options_of(ReadOptions, options), path_of(name), str(name) == "-"
    if not is_stdin and not path.exists():
        raise InputError(f"there is no file {name}")
    if not is_stdin and (path.is_file() or path.is_dir()):
        yield InputFile(path, str(name), options)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = InputFile(
            Path(folder, "input"), "standard input" if is_stdin else str(name), options
        )
        opened = nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb")
        with opened as pipe, copy.path.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        suffix = options.ending or (".txt" if options.lines else copy.guessed_ending())
        yield InputFile(copy.path.rename(copy.path.with_suffix(suffix)), copy.name, options)
