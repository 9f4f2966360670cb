"""The requests and replies, for `/openapi.json`. The library reads and writes the rows."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from calc.errors import InputError
from mhnhg.search.requests import Hypothesis, Node
from numhg.blanks.methods import Answer
from numhg.evidence import Evidence
from numhg.headlines.planner import Plan
from numhg.service.parsing import flags_model
from numhg.verification.drafts.disagreements import Disagreement
from numhg.verification.drafts.source_checks import SourceEvidence
from numhg.verification.verdicts import HeadlineVerdict, NumeralCheck, Words

JSON_LINES = "application/x-ndjson"
_REFERENCE = "#/components/schemas/{model}"
_Spans = set[tuple[int, int]]


class Story(BaseModel):
    """An article. Any other field is returned unchanged."""

    model_config = ConfigDict(extra="allow")
    news: str
    date: str | None = Field(None, description="The day of publication, as YYYY-MM-DD.")


class VerifyRow(Story):
    """An article with the headline to check."""

    headline: str


class BlankRow(Story):
    """An article with a masked headline."""

    masked_headline: str = Field(alias="masked headline", description="With ____ for a number.")


class GenerateRow(Story):
    """An article that needs a headline."""

    hypotheses: list[str] | None = Field(None, description="Your own drafts, to steer it.")


class DraftSource(Story):
    """One source of a draft."""

    name: str | None = None
    warnings: list[str] = Field([], description="From reading its file. Each row repeats them.")


class DraftRequest(BaseModel):
    """A draft, with the sources to check it against."""

    sources: list[str | DraftSource] | dict[str, str | DraftSource]
    draft: str
    skip: _Spans = Field(set(), description="The start and end of sentences to leave unchecked.")


def skipped_spans(body: dict[str, Any]) -> _Spans:
    """Return the `skip` of a request to check a draft."""
    try:
        return TypeAdapter(_Spans).validate_python(body.get("skip", ()))
    except ValidationError:
        raise InputError("'skip' must be a list of pairs of offsets, such as [[0, 42]]") from None


class Reply(BaseModel):
    """The request's row, with the result. In a list, a failed row has an `error` and no result."""

    model_config = ConfigDict(extra="allow")
    warnings: list[str] = []
    error: str | None = None


class Verified(Reply):
    """The result of checking a headline."""

    verdict: HeadlineVerdict | None
    numerals: list[NumeralCheck] | None
    support: float | None
    reason: str | None
    doubted_words: list[Words] = []


class Generated(Reply):
    """A written headline."""

    headline: str | None
    alternatives: list[str] = []
    confidence: float | None = None
    support: float | None = None
    numerals: list[NumeralCheck] = []
    hypotheses: list[Node | Hypothesis | str] = []
    beams: list[Hypothesis] = []
    plans: list[Plan] = []


class Filled(Reply):
    """The answer for a blank. For a headline with several blanks, each field is a list."""

    ans: str | list[str] | None
    calculation: str | list[str] | None
    confidence: float | list[float] | None = None
    evidence: list[Evidence] | list[list[Evidence]] = []
    alternatives: list[Answer] | list[list[Answer]] = []


@dataclass(frozen=True)
class SourcedCheck(NumeralCheck):
    """A numeral's check, whose evidence names its source."""

    evidence: tuple[SourceEvidence, ...] = ()


class VerifiedSentence(BaseModel):
    """The result of checking one sentence of a draft."""

    headline: str = Field(description="The sentence, which is draft[start:end].")
    start: int
    end: int
    verdict: HeadlineVerdict
    numerals: list[SourcedCheck]
    support: float | None
    reason: str | None
    doubted_words: list[Words] = []
    disagreements: list[Disagreement] = []
    warnings: list[str] = []


class Read(Story):
    """The text of an uploaded file."""

    headline: str | None = None
    warnings: list[str] = []
    sources: list[DraftSource] = Field([], description="A spreadsheet's sheets, or its articles.")


class Figure(BaseModel):
    """A figure in a story, with its offsets."""

    text: str
    start: int
    end: int


class Refusal(BaseModel):
    """The reason for an error status."""

    error: str


def described(request: Any, reply: Any, flags: type[BaseModel] | None = None) -> dict[str, Any]:
    """Return a route's OpenAPI arguments. `request` is None if the body is a file's bytes."""
    content: dict[str, Any] = {"application/octet-stream": {}}
    if request:
        schema = TypeAdapter(request).json_schema(ref_template=_REFERENCE)
        schema.pop("$defs", None)
        content = {"application/json": {"schema": schema}}
    extra: dict[str, Any] = {"requestBody": {"required": True, "content": content}}
    if flags:
        extra["parameters"] = [
            {"name": name, "in": "query", "schema": schema}
            for name, schema in flags.model_json_schema()["properties"].items()
        ]
    refusals = {status: {"model": Refusal} for status in (401, 403, 408, 413, 422, 500, 503)}
    return {"openapi_extra": extra, "responses": {200: {"model": reply}, **refusals}}


def described_rows(row: Any, reply: Any, options: type) -> dict[str, Any]:
    """Describe a route that takes one row or a list of rows."""
    return described(row | list[row], reply | list[reply], flags_model(options))


def described_draft(options: type) -> dict[str, Any]:
    """Describe the route that checks a draft, which can also stream its rows."""
    route = described(DraftRequest, list[VerifiedSentence], flags_model(options, for_rows=False))
    route["responses"][200]["content"] = {JSON_LINES: {}}
    return route


def request_components() -> dict[str, Any]:
    """Return the schemas that the requests' descriptions refer to."""
    requests: Any = VerifyRow | BlankRow | GenerateRow | DraftRequest
    return dict(TypeAdapter(requests).json_schema(ref_template=_REFERENCE)["$defs"])
