"""A draft and its sources, from files to rows."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.records.fields import ReadOptions, Record
from numhg.records.reading import Source, open_source
from numhg.running.chunks import Done
from numhg.running.jobs import fields_of
from numhg.verification.drafts.sources import Sources
from numhg.verification.verifier import Verifier


def draft_rows(verifier: Verifier, sources: Sources, draft: str) -> list[Done]:
    rows = []
    for number, result in enumerate(verifier.verify_draft(sources, draft), 1):
        columns = {"headline": result.headline, "start": result.start, "end": result.end}
        record = Record(number, columns, {"headline": "headline"})
        rows.append(Done(record, result, fields_of(result, explain=True)))
    return rows


def read_draft(name: str, options: ReadOptions) -> tuple[str, Path]:
    """Its text, and its file. A page's or a document's title is checked too, so it comes first."""
    with open_source(name, ReadOptions(encoding=options.encoding)) as source:
        if source.is_text:
            return "\n".join(source.lines()), source.path
        if not source.is_page:
            raise InputError(f"the draft must be one article, and {source.name} is not")
        (record,) = source.records(["news"], ["headline"])
        parts = record.get("headline"), _article(record, source.name)
        return "\n\n".join(filter(None, parts)), source.path


def read_sources(source: Source, draft: Path) -> Iterator[dict[str, Any]]:
    """Each file, or each row of a table. A draft among its sources would support itself."""
    files = [source.path] if source.is_dataset else source.files
    files = [path for path in files if not (draft.exists() and path.samefile(draft))]
    if not files:
        raise InputError(f"{source.name} holds no source but the draft")
    for path in files:
        name = path.name if source.path.is_dir() else Path(source.name).name
        records = list(replace(source, path=path, name=name).records(["news"], ["date"]))
        for record in records:
            label = name if len(records) == 1 else f"{name}, row {record.number}"
            yield {"name": label, "news": _article(record, label), "date": record.value("date")}


def _article(record: Record, name: str) -> str:
    try:
        return record.require("news")
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
