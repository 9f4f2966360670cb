"""Mending figures that are right but cannot be printed, such as `1,284K` and `Surges 187`."""

import re
from collections.abc import Sequence

from calc.formulas.decimals import rounded, spell
from calc.quantities.currencies import SIGN_OF
from calc.quantities.numerals import LETTER_OF
from calc.quantities.units import plural
from numhg.headlines.candidates.hedging import Edit, hedging_edit
from numhg.verification.findings import Finding

_NOTHING_FOLLOWS = re.compile(
    r"(?i)\W*$|[,;:]| (?:as|after|amid|at|on|in|to|for|from|since|over|with|despite|ahead)\b"
)


def mended(headline: str, findings: Sequence[Finding], keeps_figures: bool = False) -> str:
    """Mend each figure's spelling or hedge. `keeps_figures` protects one that the user chose."""
    edits = (
        _in_a_larger_scale(finding)
        or _with_its_unit(finding)
        or _without_an_echo(finding)
        or hedging_edit(finding, keeps_figures)
        for finding in findings
    )
    for start, end, text in sorted(filter(None, edits), reverse=True):
        headline = headline[:start] + text + headline[end:]
    return headline


def _in_a_larger_scale(finding: Finding) -> Edit | None:
    numeral = finding.claim.numeral
    letter, larger = LETTER_OF.get(numeral.scale), LETTER_OF.get(1000 * numeral.scale)
    if not (letter and larger and numeral.figure >= 1000):
        return None
    written = numeral.digits + letter
    figure = spell(rounded(numeral.figure / 1000, 1, False))
    is_short = numeral.text.endswith(written)  # `1,284 million` is a way to write it.
    return (numeral.end - len(written), numeral.end, figure + larger) if is_short else None


def _with_its_unit(finding: Finding) -> Edit | None:
    """Add the article's unit to a rise or a fall that is a bare number."""
    claim, numeral, source = finding.claim, finding.claim.numeral, finding.source
    if numeral.unit or not (source and source.is_stated and source.unit):
        return None
    is_a_move = claim.quantity.movement.role == "change" and numeral.kind == "cardinal"
    if not (is_a_move and _NOTHING_FOLLOWS.match(claim.after)) or finding.verdict == "unsupported":
        return None
    if source.unit in SIGN_OF:
        return numeral.start, numeral.start, SIGN_OF[source.unit]
    words = source.unit if numeral.value == 1 else plural(source.unit)
    return numeral.end, numeral.end, "%" if source.unit == "percent" else f" {words}"


def _without_an_echo(finding: Finding) -> Edit | None:
    """Drop the repeated word in `$2 trillion trillion` or `$528 million dollars`."""
    numeral = finding.claim.numeral
    echo = re.match(r"(?i)[- ](?:\w+illion|dollars?)\b", finding.claim.after)
    is_whole = numeral.text.startswith("$") and numeral.scale > 1
    return (numeral.end, numeral.end + echo.end(), "") if echo and is_whole else None
