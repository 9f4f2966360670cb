"""A draft and its sources, from files to rows."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calc.errors import InputError
from calc.rewriting import Span
from numhg.records.articles import article_in
from numhg.records.fields import ReadOptions, Record
from numhg.records.formats.rows import BadRow, WarnedRow
from numhg.records.reading import InputFile, codec_of, ending_of, open_source
from numhg.records.sources import source_files, sources_in, with_title
from numhg.running.chunks import RowResult
from numhg.running.jobs import fields_of
from numhg.verification.drafts.sources import Sources
from numhg.verification.verifier import Verifier


@dataclass(frozen=True)
class Draft:
    """A story to be checked, as it was read from its file."""

    text: str
    path: Path
    warnings: tuple[str, ...] = ()
    """The warnings from reading the file, each with the file's name."""
    has_unread_parts: bool = False


def draft_rows(
    verifier: Verifier,
    sources: Sources,
    draft: str,
    warnings: tuple[str, ...] = (),
    skipped: Container[Span] = (),
) -> Iterator[RowResult]:
    """Check a draft. Each row also gets those of the files' `warnings` that it does not have."""
    for number, result in enumerate(verifier.iter_draft(sources, draft, skipped), 1):
        columns = {"headline": result.headline, "start": result.start, "end": result.end}
        record = Record(number, columns, {"headline": "headline"}, warnings=warnings)
        yield RowResult.of(record, result, fields_of(result, explain=True))


def read_draft(name: str, options: ReadOptions) -> Draft:
    """Read all that a person sees in a draft. A page's or a document's title comes first."""
    with open_source(name, ReadOptions(encoding=options.encoding)) as source:
        if source.is_text:
            return Draft("\n".join(source.lines()), source.path)
        if not source.is_page:
            raise InputError(f"the draft must be one article, and {source.name} is not")
        with source.named_errors():
            ending, codec = ending_of(source.path), codec_of(source.options)
            row = article_in(source.path.read_bytes(), ending, codec, whole=True)
            if isinstance(row, BadRow):
                raise InputError(row.reason)
        read = row if isinstance(row, WarnedRow) else WarnedRow(row, ())
        text = with_title(read.columns.get("headline"), read.columns["news"])
        warnings = tuple(f"{Path(source.name).name}: {warning}" for warning in read.warnings)
        return Draft(text, source.path, warnings, read.has_unread_parts)


def read_sources(source: InputFile, draft: Path) -> list[dict[str, Any]]:
    """Read each source but the draft itself, which would support itself."""
    files = source_files(source)
    others = [path for path in files if not (draft.exists() and path.samefile(draft))]
    if not others:
        raise InputError(f"{source.name} holds no source but the draft")
    return sources_in(source, others)
