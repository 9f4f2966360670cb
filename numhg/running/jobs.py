"""Each job as the batch runner sees it: the fields that it reads, and those that it adds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from calc.errors import InputError
from numhg.blanks.filler import BlankFiller, FilledHeadline
from numhg.headlines.hypotheses import Hypotheses, HypothesisWriter, added_to
from numhg.headlines.request import WrittenHeadline
from numhg.headlines.writer import HeadlineWriter
from numhg.records.fields import ReadOptions, Record
from numhg.records.formats.rows import Row
from numhg.records.headline_columns import each_headline, for_first_headline
from numhg.records.pipe import record_of
from numhg.records.reading import InputFile
from numhg.running.notes import foreign_note
from numhg.verification.drafts.sentences import SentenceVerification
from numhg.verification.verdicts import Verification
from numhg.verification.verifier import Verifier

Tool = BlankFiller | HeadlineWriter | HypothesisWriter | Verifier
Result = FilledHeadline | WrittenHeadline | Hypotheses | Verification
Column = Sequence[Any]
Rows = Sequence[Sequence[Any]]
_BATCHED = 64


@dataclass(frozen=True)
class JobSpec:
    """What the runner needs to know about a job: the fields it reads and writes, and its batch."""

    reads: tuple[str, ...]
    writes: tuple[str, ...]
    line: str | None
    """The field that a `.txt` output holds, if a line can hold the result."""
    run: Callable[[Rows], Sequence[Result]]
    """Takes rows that have the fields of `reads`, followed by those of `may_read`."""
    chunk: int
    """How many rows `run` should be given at once."""
    may_read: tuple[str, ...] = ()

    def records(self, source: InputFile) -> Iterator[Record]:
        """Yield a file's records, with one for each headline column."""
        read, headlines = self._reading(source.options)
        for column in headlines[1:]:  # Check that every headline column exists.
            for _ in source.read_as(read.with_column("headline", column)).records(self.reads):
                pass
        for record in source.read_as(read).records(self.reads, self.writes + self.may_read):
            if refusal := self._refusal(record):
                raise InputError(f"{source.name}, row {record.number}: {refusal}")
            yield from each_headline(record, headlines)

    def live_records(self, rows: Iterable[Row], options: ReadOptions) -> Iterator[Record]:
        """Yield records for rows that arrive one by one, from a pipe or a request."""
        read, headlines = self._reading(options)
        for number, row in enumerate(rows, 1):
            record = record_of(number, row, self.reads + self.writes + self.may_read, read)
            checked = replace(record, error=record.error or self._refusal(record))
            yield from each_headline(checked, headlines)

    def _reading(self, options: ReadOptions) -> tuple[ReadOptions, list[str]]:
        """Return the read options and the headline columns. Only `verify` takes several."""
        if "headline" in self.reads:
            return for_first_headline(options), options.columns_named("headline")
        return options, list(filter(None, [options.column_for("headline")]))

    def _refusal(self, record: Record) -> str | None:
        return foreign_note(record, record.names.get(self.writes[-1]))

    def inputs(self, record: Record) -> list[Any]:
        """Return the record's values that `run` takes."""
        return [*map(record.require, self.reads), *map(record.value, self.may_read)]


def fingerprints(tool: Tool) -> dict[str, str]:
    """Return a digest of each of the job's models."""
    return {task: folder.fingerprint() for task, folder in tool.folders.items()}


def job_of(tool: Tool) -> JobSpec:
    """Describe a job object, such as a `Verifier`, for the runner."""
    if not isinstance(tool, Tool):
        raise InputError(f"the job must be one such as numhg.Verifier(), not {tool!r:.60}")

    if isinstance(tool, BlankFiller):
        reads, writes = ("news", "masked headline"), ("calculation", "ans")
        return JobSpec(reads, writes, "ans", _by_columns(tool.fill_many), _BATCHED, ("date",))
    if isinstance(tool, Verifier):
        reads, writes = ("news", "headline"), ("verdict", "numerals")
        chunk = _BATCHED if "reader" in tool.folders else 1  # Rules gain nothing from batches.
        return JobSpec(reads, writes, "verdict", _by_columns(tool.verify_many), chunk, ("date",))
    if isinstance(tool, HypothesisWriter):

        def add(articles: Column, earlier: Column) -> Sequence[Result]:
            return list(map(added_to, earlier, tool.write_many(articles), articles))

        return JobSpec(
            ("news",), ("hypotheses",), None, _by_columns(add), _BATCHED, ("hypotheses",)
        )

    def write(
        articles: Column, dates: Column, numbers: Column, hypotheses: Column | None = None
    ) -> Sequence[Result]:
        return tool.write_many(articles, hypotheses, dates, numbers)

    may_read = ("date", "number", *(["hypotheses"] if "mhnhg" in tool.folders else []))
    return JobSpec(("news",), ("headline",), "headline", _by_columns(write), _BATCHED, may_read)


def _by_columns(work: Callable[..., Sequence[Result]]) -> Callable[[Rows], Sequence[Result]]:
    return lambda rows: work(*zip(*rows, strict=True))


def fields_of(result: Result, explain: bool) -> dict[str, Any]:
    """Return the fields that a result adds to its row."""
    fields: dict[str, Any]
    if isinstance(result, Verification):
        fields = {"verdict": result.verdict, "numerals": [_plain(n) for n in result.numerals]}
        for numeral in () if explain else fields["numerals"]:
            del numeral["rule"]
        fields |= {"support": _rounded(result.support), "reason": result.reason}
        if result.doubted_words:
            fields["doubted_words"] = [_plain(words) for words in result.doubted_words]
        if isinstance(result, SentenceVerification) and result.disagreements:
            fields["disagreements"] = [_plain(dispute) for dispute in result.disagreements]
    elif isinstance(result, Hypotheses):
        fields = {"hypotheses": [*result.earlier, *map(_plain, result.hypotheses)]}
    elif isinstance(result, WrittenHeadline):
        fields = {"headline": result.headline}
        if result.alternatives:
            fields["alternatives"] = list(result.alternatives)
        if explain:
            fields |= _explanation(result)
    else:
        answers = [_plain(answer) for answer in result.answers]
        names = {"calculation": "formula", "ans": "value"}
        names |= {"confidence": "confidence", "evidence": "evidence"} if explain else {}
        fields = {name: [answer[key] for answer in answers] for name, key in names.items()}
        if explain:
            fields["alternatives"] = [[_plain(a) for a in rest] for rest in result.alternatives]
        if len(answers) == 1:  # Only a headline with several blanks gets lists.
            fields = {name: values[0] for name, values in fields.items()}
    return fields | ({"warnings": list(result.warnings)} if result.warnings else {})


def _explanation(result: WrittenHeadline) -> dict[str, Any]:
    """Return what `--explain` adds. An unchecked headline has only its hypotheses."""
    hypotheses = {"hypotheses": [_plain(h) for h in result.nodes or result.hypotheses]}
    beams = {"beams": [_plain(beam) for beam in result.hypotheses]} if result.nodes else {}
    if result.support is None:
        return hypotheses | beams
    return {
        "confidence": round(min((check.probability for check in result.numerals), default=1.0), 4),
        "support": _rounded(result.support),
        "numerals": [_plain(check) for check in result.numerals],
        **hypotheses,
        "plans": [_plain(plan) for plan in result.plans],
        **beams,
    }


def _plain(value: Any) -> dict[str, Any]:
    return {name: _rounded(part) for name, part in asdict(value).items()}


def _rounded(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else value
