"""Each job as the batch runner sees it: the fields that it reads, and those that it adds."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from numhg.blanks.filler import BlankFiller, FilledHeadline
from numhg.headlines.writer import HeadlineWriter, WrittenHeadline
from numhg.verification.verifier import Verification, Verifier

Tool = BlankFiller | HeadlineWriter | Verifier
Result = FilledHeadline | WrittenHeadline | Verification


@dataclass(frozen=True)
class Job:
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    line: str
    """The field that a `.txt` output holds."""
    run: Callable[[Sequence[Sequence[str]]], Sequence[Result]]
    chunk: int = 1
    """How many rows `run` should be given at once."""


def job_of(tool: Tool) -> Job:
    if isinstance(tool, BlankFiller):
        reads, writes = ("news", "masked headline"), ("calculation", "ans")
        return Job(reads, writes, "ans", lambda rows: [tool.fill(*row) for row in rows])
    if isinstance(tool, Verifier):
        reads, writes = ("news", "headline"), ("verdict", "numerals")
        return Job(reads, writes, "verdict", lambda rows: [tool.verify(*row) for row in rows])
    return Job(
        ("news",), ("headline",), "headline", lambda rows: tool.write_many([r[0] for r in rows]), 64
    )


def fields_of(result: Result, explain: bool) -> dict[str, Any]:
    """What a result adds to its row."""
    if isinstance(result, Verification):
        return {"verdict": result.verdict, "numerals": [_plain(n) for n in result.numerals]}
    fields: dict[str, Any]
    if isinstance(result, WrittenHeadline):
        fields = {"headline": result.headline}
        if result.alternatives:
            fields["alternatives"] = list(result.alternatives)
        if explain:
            fields["confidence"] = round(
                min((n.probability for n in result.numerals), default=1.0), 4
            )
            fields["numerals"] = [_plain(check) for check in result.numerals]
            fields["hypotheses"] = [_plain(hypothesis) for hypothesis in result.hypotheses]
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


def _plain(value: Any) -> dict[str, Any]:
    return {k: round(v, 4) if isinstance(v, float) else v for k, v in asdict(value).items()}
