"""Showing a job's result to a person at a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rich.text import Text

from mhnhg.search.requests import Node
from numhg.blanks.filler import FilledHeadline
from numhg.cli.messages import emit_rich, printable
from numhg.evidence import Evidence
from numhg.headlines.hypotheses import Hypotheses
from numhg.headlines.request import WrittenHeadline
from numhg.running.chunks import RowResult
from numhg.verification.drafts.source_checks import SourceEvidence
from numhg.verification.verdicts import NumeralCheck, Verification

_COLOURS = {"supported": "green", "doubtful": "yellow", "unsupported": "red", "no-numerals": "dim"}


def show(done: RowResult, explain: bool) -> None:
    """Print one row's result in colour."""
    result = done.result
    if isinstance(result, FilledHeadline):
        lines = list(_filled(result, explain))
    elif isinstance(result, WrittenHeadline):
        lines = list(_written(result, explain))
    elif isinstance(result, Hypotheses):
        lines = [_text(f"{h.text}  ({h.search}, {h.model})") for h in result.hypotheses]
        lines.append(Text())
    elif isinstance(result, Verification):
        headline = _coloured(done.record.get("headline"), result.numerals)
        for words in result.doubted_words:
            headline.stylize(f"underline {_COLOURS['doubtful']}", words.start, words.end)
        lines = [
            headline + _text(f"  [{result.verdict}]", _COLOURS[result.verdict]),
            *_checks(result.numerals, explain),
        ]
        if result.support is not None and (explain or result.verdict == "doubtful"):
            lines.append(_text(f"  support {result.support:.0%}, {result.reason}", "dim"))
    else:
        lines = [_text(f"Row {done.record.number} failed: {done.fields['error']}", "red")]
    lines += [
        _text(f"  warning: {warning}", "yellow") for warning in done.fields.get("warnings", ())
    ]
    emit_rich(*lines, soft_wrap=True)


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text).replace("\n", " "), style))


def _filled(result: FilledHeadline, explain: bool) -> Iterator[Text]:
    yield _text(result.headline, "bold")
    for answer, others in zip(result.answers, result.alternatives, strict=True):
        if answer.value:
            confidence = f"  ({answer.confidence:.0%})" if explain else ""
            yield _text(f"  {answer.value} = {answer.formula or 'no formula'}{confidence}")
        if explain:
            yield from _quotes(answer.evidence)
            for other in others:
                yield _text(
                    f"  or {other.value} = {other.formula}  ({other.confidence:.0%})", "dim"
                )


def _written(result: WrittenHeadline, explain: bool) -> Iterator[Text]:
    yield _coloured(result.headline, result.numerals)
    yield from (_text(f"  or: {other}") for other in result.alternatives)
    if explain:
        yield from _checks(result.numerals, explain)
        for plan in result.plans:
            yield _text(f"  {plan.probability:6.0%}  plan: {plan.figure} = {plan.formula}", "dim")
        yield from _nodes(result.nodes)
        for hypothesis in () if result.nodes else result.hypotheses:
            yield _text(f"  {hypothesis.log_probability:6.1f}  {hypothesis.text}", "dim")


def _nodes(nodes: Iterable[Node]) -> Iterator[Text]:
    """Yield a line for each distinct hypothesis, with its total weight."""
    weights: defaultdict[str, float] = defaultdict(float)
    for node in nodes:
        origin = ", ".join(filter(None, [node.search, node.model])) or "given"
        weights[f"{node.text}  ({origin})"] += node.weight
    yield from (_text(f"  {weight:6.0%}  {line}", "dim") for line, weight in weights.items())


def _coloured(headline: str, checks: Iterable[NumeralCheck]) -> Text:
    text = _text(headline, "bold")
    for check in checks:
        text.stylize(_COLOURS[check.verdict], check.start, check.end)
    return text


def _checks(checks: Iterable[NumeralCheck], explain: bool) -> Iterator[Text]:
    for check in checks:
        label = _text(f"  {check.text}: {check.verdict}", _COLOURS[check.verdict])
        how = f"computed: {check.working or check.formula}" if check.computed else check.formula
        yield label + _text(f", {check.reason or how}")
        yield from _quotes(check.evidence)
        if explain and check.rule:
            yield _text(f"    decided by: {check.rule}", "dim")
        if check.corrected_headline:
            yield _text(f"    suggestion: {check.corrected_headline}")


def _quotes(evidence: Iterable[Evidence]) -> Iterator[Text]:
    for span in evidence:
        source = f"{span.source}: " if isinstance(span, SourceEvidence) else ""
        quote = _text(f"    {source}“{span.quote}”", "dim")
        quote.highlight_words([span.text], "underline")
        yield quote
