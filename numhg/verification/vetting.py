"""Having the reader choose among calculations and cells.

For a true claim it finds the derivation that is meant, and for a wrong one the right value.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from calc.derivations.matching import is_near
from numhg.evidence import evidence_of
from numhg.reader.reader import Reader, probability
from numhg.verification.arithmetic.wording import in_words, readable, working
from numhg.verification.findings import Finding
from numhg.verification.rules.corrections import correction, with_numerals
from numhg.verification.ruling import CheckedNumeral, Ruling, Sentence
from numhg.verification.settings import SETTINGS
from numhg.verification.verdicts import NumeralCheck, with_finding


class Reading(NamedTuple):
    """A finding that could replace a numeral's own, and the log odds of the sentence with it."""

    finding: Finding
    log_odds: float


def with_best_derivations(sentence: Sentence, reader: Reader, threshold: float) -> Sentence:
    """Return the sentence with other derivations of its numerals, if only those let it pass."""
    if _passes(sentence, reader, threshold):
        return sentence
    options = [_options(numeral) for numeral in sentence.numerals]
    is_settled = all(
        choices == [n.finding] for choices, n in zip(options, sentence.numerals, strict=True)
    )
    if is_settled or not all(options):
        return sentence
    best = sentence
    for at, findings in enumerate(options):
        best = _with(best, at, findings[0])
    for at, findings in enumerate(options):
        if len(findings) > 1:
            best = _with(best, at, readings_of(best, at, findings, reader)[0].finding)
    return best if _passes(best, reader, threshold) else sentence


def readings_of(
    sentence: Sentence, at: int, findings: Sequence[Finding], reader: Reader
) -> list[Reading]:
    """Read the sentence with each finding for one of its numerals. The likeliest comes first."""
    trials = [_with(sentence, at, finding) for finding in findings]
    scores = reader.read_short_each([trial.statements for trial in trials])
    readings = (
        Reading(finding, trial.calibrated(score, reader))
        for finding, trial, score in zip(findings, trials, scores, strict=True)
    )
    return sorted(readings, key=lambda reading: -reading.log_odds)


def with_right_values(ruling: Ruling, sentence: Sentence, reader: Reader, whole: str) -> Ruling:
    """Add the right value to the check of each wrong figure that is a sum or a cell.

    `whole` is the full text that contains the sentence, which a correction repeats.
    """
    checks, reason = list(ruling.checks), ruling.reason
    wrong = [at for at, check in enumerate(checks) if check.verdict != "supported"]
    for at in wrong[: SETTINGS.numerals_corrected]:
        numeral = sentence.numerals[at]
        if checks[at].suggestion or (numeral.finding.calculation and not checks[at].formula):
            continue  # It is mended already, or only its direction is wrong.
        if (
            numeral.finding.verdict != "unsupported"
            and ruling.support > SETTINGS.max_support_to_correct
        ):
            continue
        readings = readings_of(sentence, at, as_guesses(numeral.worksheet.guesses), reader)
        if right := _with_right_value(checks[at], numeral, readings, whole):
            checks[at], reason = right, right.reason or reason
    return replace(ruling, checks=checks, reason=reason)


def as_guesses(findings: Sequence[Finding]) -> list[Finding]:
    """Mark findings as giving another figure than the claim's, which the reader is shown."""
    return [replace(finding, verdict="supported", is_a_guess=True) for finding in findings]


def _with_right_value(
    check: NumeralCheck, numeral: CheckedNumeral, readings: Sequence[Reading], whole: str
) -> NumeralCheck | None:
    claim, article = numeral.finding.claim, numeral.article
    if not readings or probability(readings[0].log_odds) < SETTINGS.support_to_publish:
        return None
    (best, log_odds), *others = readings
    exact = best.calculation.result if best.calculation else best.source
    is_in_points = exact and (claim.quantity.unit, exact.unit) == ("percent", "percentage point")
    if not exact or (is_near(claim.quantity, exact) and not is_in_points):
        return None  # The figure is right, so some word is wrong.
    right, cell = readable(exact, claim.numeral), article.cell_of(exact.origin)
    if best.calculation:
        reason = working(best.calculation)
    elif cell:
        reason = f"the table gives {in_words(right)} for {cell.name}"
    else:
        reason = f"the article gives {exact.origin.text}"
    sum_done = working(best.calculation) if best.calculation else None
    told = replace(check, reason=reason, evidence=evidence_of(article, exact), working=sum_done)
    rivals = [
        r for r in others if r.finding.source and abs(r.finding.source.size / exact.size - 1) > 0.02
    ]
    if rivals and rivals[0].log_odds > log_odds - SETTINGS.correction_margin:
        return replace(told, formula=None)
    told = replace(told, verdict="unsupported", formula=None, computed=False, rule="right value")
    mended = correction(replace(best, right=right, is_clear=True), article)
    if not mended or claim.quantity.hedge not in (None, "about"):
        return told
    headline = with_numerals(whole, {claim.numeral: mended})
    return replace(told, suggestion=mended, corrected_headline=headline)


def _passes(sentence: Sentence, reader: Reader, threshold: float) -> bool:
    is_refuted = any(finding.verdict == "unsupported" for finding in sentence.findings)
    return not is_refuted and sentence.support(reader) >= threshold


def _options(numeral: CheckedNumeral) -> list[Finding]:
    """Return the numeral's own finding and its alternatives, without any that is unsupported."""
    current = numeral.finding
    used = (
        set(current.source.evidence)
        if current.source and current.verdict != "unsupported"
        else set()
    )
    others = [
        other
        for other in (*current.alternatives, *numeral.worksheet.fitting)
        if other.source and set(other.source.evidence) != used
    ]
    return [finding for finding in (current, *others) if finding.verdict != "unsupported"]


def _with(sentence: Sentence, at: int, finding: Finding) -> Sentence:
    numerals = list(sentence.numerals)
    if finding is not numerals[at].finding:
        check = with_finding(numerals[at].check, finding, numerals[at].article)
        numerals[at] = numerals[at]._replace(finding=finding, check=check)
    return replace(sentence, numerals=numerals)
