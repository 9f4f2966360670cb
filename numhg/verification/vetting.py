"""The reader's choice among calculations and cells: for a true claim, and for a wrong one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from calc.derivations.matching import is_near
from numhg.evidence import evidence_of
from numhg.reader.reader import Reader, probability
from numhg.verification import joining
from numhg.verification.arithmetic.wording import in_words, readable, working
from numhg.verification.checks import with_finding
from numhg.verification.findings import Finding
from numhg.verification.rules.corrections import correction, with_numerals
from numhg.verification.ruling import CheckedNumeral, Ruling, Sentence
from numhg.verification.verdicts import NumeralCheck

_MOST_NUMERALS = 3  # In one sentence, for which the right value is looked for.
_SURELY_FALSE = 0.05  # Above this support, a figure that the article can give may well be right.
_CLEARLY_BETTER = 1.5  # In log odds.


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
        found == [n.finding] for found, n in zip(options, sentence.numerals, strict=True)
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
    opinions = reader.read_short_each([trial.statements for trial in trials])
    readings = (
        Reading(finding, joining.log_odds(opinion, trial.findings, reader.weights))
        for finding, trial, opinion in zip(findings, trials, opinions, strict=True)
    )
    return sorted(readings, key=lambda reading: -reading.log_odds)


def with_right_values(ruling: Ruling, sentence: Sentence, reader: Reader, whole: str) -> Ruling:
    """Tell what the article gives in place of each wrong figure that is a sum or a cell.

    `whole` is the text that the sentence stands in, which a correction repeats.
    """
    checks, reason = list(ruling.checks), ruling.reason
    wrong = [at for at, check in enumerate(checks) if check.verdict != "supported"]
    for at in wrong[:_MOST_NUMERALS]:
        numeral = sentence.numerals[at]
        if checks[at].suggestion or (numeral.finding.calculation and not checks[at].formula):
            continue  # It is mended already, or only its direction is wrong.
        if numeral.finding.verdict != "unsupported" and ruling.support > _SURELY_FALSE:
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
    if not readings or probability(readings[0].log_odds) < joining.SURE:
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
    if rivals and rivals[0].log_odds > log_odds - _CLEARLY_BETTER:
        return replace(told, formula=None)
    told = replace(told, verdict="unsupported", formula=None, computed=False)
    mended = correction(replace(best, right=right, is_clear=True), article)
    if not mended or claim.quantity.hedge not in (None, "about"):
        return told
    headline = with_numerals(whole, {claim.numeral: mended})
    return replace(told, suggestion=mended, corrected_headline=headline)


def _passes(sentence: Sentence, reader: Reader, threshold: float) -> bool:
    if any(finding.verdict == "unsupported" for finding in sentence.findings):
        return False
    log_odds = joining.log_odds(
        reader.read(*sentence.statements), sentence.findings, reader.weights
    )
    return probability(log_odds) >= threshold


def _options(numeral: CheckedNumeral) -> list[Finding]:
    """Return the numeral's own finding and its alternatives, without any that is unsupported."""
    own = numeral.finding
    used = set(own.source.evidence) if own.source and own.verdict != "unsupported" else set()
    others = [
        other
        for other in (*own.alternatives, *numeral.worksheet.fitting)
        if other.source and set(other.source.evidence) != used
    ]
    return [finding for finding in (own, *others) if finding.verdict != "unsupported"]


def _with(sentence: Sentence, at: int, finding: Finding) -> Sentence:
    numerals = list(sentence.numerals)
    if finding is not numerals[at].finding:
        check = with_finding(numerals[at].check, finding, numerals[at].article)
        numerals[at] = numerals[at]._replace(finding=finding, check=check)
    return replace(sentence, numerals=numerals)
