"""The one reader: a file, a folder or standard input, as a stream of records."""

import codecs
import hashlib
import itertools
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from calc.errors import InputError
from numhg.records import formats
from numhg.records.fields import ReadOptions, Record, columns_for, field_names

SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xlsm", ".parquet", ".txt")
_DATASET_MARKS = ("state.json", "dataset_dict.json")


def is_text(path: str | Path) -> bool:
    """Line-aligned corpora, such as Gigaword, come with these endings too."""
    return Path(path).suffix.lower() in (".txt", ".src", ".tgt", ".source", ".target")


@dataclass(frozen=True)
class Source:
    """Something to read rows from, as often as needed. `name` is what messages call it."""

    path: Path
    name: str
    options: ReadOptions

    @property
    def is_text(self) -> bool:
        return is_text(self.path)

    @property
    def _is_dataset(self) -> bool:
        return any((self.path / mark).exists() for mark in _DATASET_MARKS)

    def files(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        if self._is_dataset:
            return sorted(path for path in self.path.rglob("*") if path.is_file())
        visible = (path for path in self.path.iterdir() if not path.name.startswith((".", "~$")))
        return sorted(p for p in visible if p.suffix.lower() in SUFFIXES)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for path in self.files():
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
        return digest.hexdigest()

    def records(self, needs: Sequence[str], others: Sequence[str] = ()) -> Iterator[Record]:
        """Some row must have the fields `needs`. The fields `others` are found if present."""
        fields = (*needs, *others)

        @lru_cache(maxsize=64)
        def names_in(header: tuple[str, ...]) -> dict[str, str]:
            return field_names(header, fields, self.options)

        seen: dict[str, None] = {}
        first_error = None
        with self._named_errors():
            for number, row in enumerate(self._rows(fields), 1):
                columns, error = (row, None) if isinstance(row, dict) else (row.columns, row.reason)
                first_error = first_error or error
                seen |= dict.fromkeys(columns)
                yield Record(number, columns, names_in(tuple(columns)), error)
            if not seen:
                raise InputError("it has no rows")
            present = columns_for(seen, needs, self.options)
            if missing := [name for name in needs if name not in present]:
                if list(seen) == ["unread"]:
                    raise InputError(f"no row can be read: {first_error}")
                if self.is_text:
                    raise InputError(
                        f"plain text is an article alone, and {missing[0]!r} is needed too"
                    )
                raise InputError(
                    f"no column holds {missing[0]!r}; its columns are "
                    f"{', '.join(repr(name[:40]) for name in list(seen)[:12])}. "
                    f"Name one with --column '{missing[0]}=NAME'"
                )

    def lines(self) -> list[str]:
        """Every line, empty ones too. Only a line feed or a carriage return ends one."""
        with self._named_errors(), self._open(self.path) as file:
            return [_checked(line).rstrip("\r\n") for line in file]

    def _rows(self, fields: Sequence[str]) -> Iterator[formats.Row]:
        if not self.path.is_dir():
            yield from self._file_rows(self.path, fields)
        elif self._is_dataset:
            yield from formats.dataset_rows(self.path)
        else:
            for path in self.files():
                with Source(path, path.name, self.options)._named_errors():
                    named = {"file": path.name} if is_text(path) else {}
                    for row in self._file_rows(path, fields):
                        yield named | row if isinstance(row, dict) else row

    def _file_rows(self, path: Path, fields: Sequence[str]) -> Iterator[formats.Row]:
        def score(cells: Sequence[str]) -> int:
            return len(columns_for((c for c in cells if len(c) < 200), fields, self.options))

        suffix = ".txt" if is_text(path) else path.suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"its format is not known: the name must end in {', '.join(SUFFIXES)}")
        if suffix == ".parquet":
            yield from formats.parquet_rows(path)
        elif suffix in (".xlsx", ".xlsm"):
            yield from formats.excel_rows(path, score)
        else:
            with self._open(path) as file:
                _checked(file.read(200))
                file.seek(0)
                if suffix == ".json":
                    yield from formats.json_rows(file)
                elif suffix in (".jsonl", ".ndjson"):
                    yield from formats.json_lines_rows(file)
                elif suffix == ".txt":
                    articles = file if self.options.lines else [file.read().replace("\r\n", "\n")]
                    yield from ({"news": article.strip()} for article in articles)
                else:
                    yield from formats.delimited_rows(file, score)

    def _open(self, path: Path) -> TextIO:
        is_utf8 = codecs.lookup(self.options.encoding).name == "utf-8"
        return path.open(encoding="utf-8-sig" if is_utf8 else self.options.encoding, newline="")

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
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


def _checked(text: str) -> str:
    if "\0" in text:
        raise UnicodeError("it holds NUL characters")
    return text


@contextmanager
def open_source(name: str | Path, options: ReadOptions | None = None) -> Iterator[Source]:
    """`-` is standard input. It and pipes are kept in a temporary file, to be read twice."""
    options, path, is_stdin = options or ReadOptions(), Path(name), str(name) == "-"
    if not is_stdin and not path.exists():
        raise InputError(f"there is no file {name}")
    if not is_stdin and (path.is_file() or path.is_dir()):
        yield Source(path, str(name), options)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Source(Path(folder, "input"), "standard input" if is_stdin else str(name), options)
        opened = nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb")
        with opened as pipe, copy.path.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        suffix = ".txt" if options.lines else _suffix_of(copy)
        yield Source(copy.path.rename(copy.path.with_suffix(suffix)), copy.name, options)


def _suffix_of(unnamed: Source) -> str:
    """JSON opens with a bracket, and a table with a known column; anything else is plain text."""
    with unnamed._named_errors(), unnamed._open(unnamed.path) as file:
        top = [line.strip() for line in itertools.islice(filter(str.strip, file), 2)]
    first, opening = top[0] if top else "", "".join("".join(top).split())[:2]
    if opening in ("[{", "[]") or first == "{":
        return ".json"
    if opening == '{"':
        return ".jsonl"
    cells = [cell.strip('"') for cell in first.translate(str.maketrans(";\t|", ",,,")).split(",")]
    is_table = len(first) < 500 and columns_for(cells, ("news", "ans", "headline"), unnamed.options)
    return ".csv" if is_table else ".txt"
