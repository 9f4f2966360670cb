"""Checking each of a draft's sentences, with each numeral in the source that suits it best."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from calc.errors import InputError
from calc.rewriting import Span
from calc.text.date_stamps import is_a_credit
from calc.text.dates import find_dateline
from calc.text.normalizing import normalize
from numhg.reader.reader import Reader
from numhg.verification.claims import claims
from numhg.verification.drafts.disagreements import Disagreement, Dispute, disputes
from numhg.verification.drafts.source_checks import (
    SourceCheck,
    best_for_each_numeral,
    checks_by_source,
)
from numhg.verification.drafts.sources import SourceSet
from numhg.verification.judge import Judge, read_ahead
from numhg.verification.settings import SETTINGS
from numhg.verification.verdicts import Verification

_NO_SUCH = "the article gives no "
_AT_ONCE = 8  # Sentences that share the reader's batches.


@dataclass(frozen=True, kw_only=True)
class SentenceVerification(Verification):
    """The verdict on one sentence of a draft.

    `draft[start:end]` is `headline`, and its numerals' offsets count from `start`.
    """

    headline: str
    start: int
    end: int
    disagreements: tuple[Disagreement, ...] = ()


def verify_sentences(
    draft: str,
    sentences: Sequence[Span],
    skipped: Container[Span],
    sources: SourceSet,
    reader: Reader | None,
) -> Iterator[SentenceVerification]:
    """Check each of the draft's sentences that claims a figure, and yield it when it is done."""
    claiming = (one for one in _with_numerals(draft, sentences) if one[1:] not in skipped)
    while spans := list(islice(claiming, _AT_ONCE)):
        yield from _verify_together(spans, sources, reader)


def _verify_together(
    spans: Sequence[tuple[str, int, int]], sources: SourceSet, reader: Reader | None
) -> Iterator[SentenceVerification]:
    source_checks: dict[str, Mapping[str, Sequence[SourceCheck]]] = {}
    refusals: dict[str, str] = {}
    for sentence, _, _ in spans:
        try:
            source_checks[sentence] = checks_by_source(sentence, sources.judges_for(sentence))
        except InputError as error:  # It is too long. The other sentences are still checked.
            refusals[sentence] = str(error).replace("the headline", "the sentence")
    read_ahead(reader, _first_readings(source_checks))
    for sentence, start, end in spans:
        if sentence in refusals:
            reason = f"this was not checked: {refusals[sentence]}"
            result, disputed = Verification("doubtful", (), reason=reason), []
        elif any((by_source := source_checks[sentence]).values()):
            result, chosen = _verify(sentence, by_source)
            passed = {
                at: o for at, o in enumerate(chosen) if result.numerals[at].verdict == "supported"
            }
            disputed = list(disputes(passed, by_source))
            result = _as_updated(_naming_sources(result, chosen, len(sources)), disputed)
        else:
            continue
        disagreements = tuple(dispute.disagreement for dispute in disputed)
        notes = (f"the sources disagree on {d.numeral}: {d.reason}" for d in disagreements)
        fields = vars(replace(result, warnings=(*sources.warnings, *notes)))
        yield SentenceVerification(
            **fields, headline=sentence, start=start, end=end, disagreements=disagreements
        )


def _naming_sources(
    result: Verification, chosen: Sequence[SourceCheck], count: int
) -> Verification:
    """Put each source's name in the place of `the article`."""

    def named(reason: str | None, name: str) -> str | None:
        if not reason:
            return None
        if count > 1 and reason.startswith(_NO_SUCH):
            return f"no source gives {reason.removeprefix(_NO_SUCH)}"
        words, mark, quoted = reason.partition(": “")
        words = words.replace("the article", name).replace("the table", f"the table in {name}")
        return f"{words if name in words else f'in {name}, {words}'}{mark}{quoted}"

    pairs = list(zip(result.numerals, (checked.source for checked in chosen), strict=True))
    blamed = [name for check, name in pairs if check.verdict == result.verdict]
    checks = tuple(replace(check, reason=named(check.reason, name)) for check, name in pairs)
    return replace(
        result, numerals=checks, reason=named(result.reason, (blamed or [pairs[0][1]])[0])
    )


def _as_updated(result: Verification, disputed: Sequence[Dispute]) -> Verification:
    """Doubt each figure that a later source replaces, and show the newer one."""
    for at, newer, support in (d for d in disputed if d.disagreement.is_newer):
        checks = list(result.numerals)
        checks[at] = replace(
            checks[at], verdict="doubtful", reason=newer.reason, rule="newer source"
        )
        if not result.flagged:
            left = result.support and min(result.support, 1 - support)
            result = replace(result, verdict="doubtful", support=left, reason=newer.reason)
        result = replace(result, numerals=tuple(checks))
    return result


def _first_readings(
    source_checks: Mapping[str, Mapping[str, Sequence[SourceCheck]]],
) -> Iterator[tuple[Judge, str]]:
    """Yield each sentence whose numerals share one best source, with that source's judge."""
    for sentence, by_source in source_checks.items():
        chosen = best_for_each_numeral(by_source)
        if len({checked.source for checked in chosen}) == 1:
            yield chosen[0].judge, sentence


def _with_numerals(draft: str, sentences: Sequence[Span]) -> Iterator[tuple[str, int, int]]:
    for start, end in sentences:
        if dateline := find_dateline(draft[start:end]):
            start += dateline.end
        text = normalize(draft[start:end]).text
        if claims(text) and not is_a_credit(text):
            yield draft[start:end], start, end


def _verify(
    sentence: str,
    by_source: Mapping[str, Sequence[SourceCheck]],
) -> tuple[Verification, Sequence[SourceCheck]]:
    """Return the result for the first choice of sources that passes, or else for the likeliest."""
    choices = _choices(by_source)[: SETTINGS.source_choices_read]
    passing = (choice for choice in choices if not _judged(sentence, choice, in_full=False).flagged)
    chosen = next(passing, choices[0])
    result = _judged(sentence, chosen, in_full=True)
    named = tuple(
        replace(check, evidence=checked.named(check.evidence))
        for check, checked in zip(result.numerals, chosen, strict=True)
    )
    return replace(result, numerals=named), chosen


def _judged(sentence: str, chosen: Sequence[SourceCheck], in_full: bool) -> Verification:
    judge = chosen[0].judge
    if len({checked.source for checked in chosen}) == 1:
        return judge.verify(sentence, in_full)
    return judge.verify_across(sentence, [checked.checked for checked in chosen], in_full)


def _choices(by_source: Mapping[str, Sequence[SourceCheck]]) -> list[Sequence[SourceCheck]]:
    """List each numeral's best source, and then each other source that gives all the numerals."""
    best = best_for_each_numeral(by_source)
    whole = [
        source_checks
        for source_checks in by_source.values()
        if source_checks
        and source_checks != best
        and all(checked.is_given for checked in source_checks)
    ]
    return [
        best,
        *sorted(whole, key=lambda source_checks: -sum(o.word_overlap for o in source_checks)),
    ]
