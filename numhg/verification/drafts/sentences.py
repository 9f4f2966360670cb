"""Each of a draft's sentences, with every numeral checked in the source that suits it best."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from calc.errors import InputError
from calc.rewriting import Span
from calc.text.date_stamps import is_a_credit
from calc.text.dates import find_dateline
from calc.text.spacing import spaced
from numhg.reader.reader import Reader
from numhg.verification.claims import claims
from numhg.verification.drafts.disagreements import Disagreement, Dispute, disputes
from numhg.verification.drafts.opinions import Opinion, best_for_each_numeral, opinions_on
from numhg.verification.drafts.sources import Library
from numhg.verification.judge import Judge, read_ahead
from numhg.verification.verdicts import Verification

_NO_SUCH = "the article gives no "
_AT_ONCE = 8  # Sentences that share the reader's batches.
_MOST_READINGS = 3  # Among enough sources, one would get a false sentence past the reader.


@dataclass(frozen=True, kw_only=True)
class SentenceVerification(Verification):
    """`draft[start:end]` is `headline`, and its numerals' offsets count from `start`."""

    headline: str
    start: int
    end: int
    disagreements: tuple[Disagreement, ...] = ()


def verify_sentences(
    draft: str,
    sentences: Sequence[Span],
    skipped: Container[Span],
    library: Library,
    reader: Reader | None,
) -> Iterator[SentenceVerification]:
    """Check each of the draft's sentences that claims a figure, and yield it when it is done."""
    claiming = (one for one in _with_numerals(draft, sentences) if one[1:] not in skipped)
    while spans := list(islice(claiming, _AT_ONCE)):
        yield from _verify_together(spans, library, reader)


def _verify_together(
    spans: Sequence[tuple[str, int, int]], library: Library, reader: Reader | None
) -> Iterator[SentenceVerification]:
    opinions: dict[str, Mapping[str, Sequence[Opinion]]] = {}
    refusals: dict[str, str] = {}
    for sentence, _, _ in spans:
        try:
            opinions[sentence] = opinions_on(sentence, library.judges_for(sentence))
        except InputError as error:  # It is too long. The other sentences are still checked.
            refusals[sentence] = str(error).replace("the headline", "the sentence")
    read_ahead(reader, _first_readings(opinions))
    for sentence, start, end in spans:
        if sentence in refusals:
            reason = f"this was not checked: {refusals[sentence]}"
            result, disputed = Verification("doubtful", (), reason=reason), []
        elif any((by_source := opinions[sentence]).values()):
            result, chosen = _verify(sentence, by_source)
            passed = {
                at: o for at, o in enumerate(chosen) if result.numerals[at].verdict == "supported"
            }
            disputed = list(disputes(passed, by_source))
            result = _as_updated(_naming_sources(result, chosen, len(library)), disputed)
        else:
            continue
        found = tuple(dispute.disagreement for dispute in disputed)
        notes = (f"the sources disagree on {d.numeral}: {d.reason}" for d in found)
        fields = vars(replace(result, warnings=(*library.warnings, *notes)))
        yield SentenceVerification(
            **fields, headline=sentence, start=start, end=end, disagreements=found
        )


def _naming_sources(result: Verification, chosen: Sequence[Opinion], count: int) -> Verification:
    """Put each source's name in the place of `the article`."""

    def named(reason: str | None, name: str) -> str | None:
        if not reason:
            return None
        if count > 1 and reason.startswith(_NO_SUCH):
            return f"no source gives {reason.removeprefix(_NO_SUCH)}"
        own, mark, quoted = reason.partition(": “")
        own = own.replace("the article", name).replace("the table", f"the table in {name}")
        return f"{own if name in own else f'in {name}, {own}'}{mark}{quoted}"

    pairs = list(zip(result.numerals, (opinion.source for opinion in chosen), strict=True))
    blamed = [name for check, name in pairs if check.verdict == result.verdict]
    checks = tuple(replace(check, reason=named(check.reason, name)) for check, name in pairs)
    return replace(
        result, numerals=checks, reason=named(result.reason, (blamed or [pairs[0][1]])[0])
    )


def _as_updated(result: Verification, disputed: Sequence[Dispute]) -> Verification:
    """Doubt each figure that a later source replaces, and show the newer one."""
    for at, newer, support in (d for d in disputed if d.disagreement.is_newer):
        checks = list(result.numerals)
        checks[at] = replace(checks[at], verdict="doubtful", reason=newer.reason)
        if not result.flagged:
            left = result.support and min(result.support, 1 - support)
            result = replace(result, verdict="doubtful", support=left, reason=newer.reason)
        result = replace(result, numerals=tuple(checks))
    return result


def _first_readings(
    opinions: Mapping[str, Mapping[str, Sequence[Opinion]]],
) -> Iterator[tuple[Judge, str]]:
    """The sentences whose numerals all have one best source."""
    for sentence, by_source in opinions.items():
        chosen = best_for_each_numeral(by_source)
        if len({opinion.source for opinion in chosen}) == 1:
            yield chosen[0].judge, sentence


def _with_numerals(draft: str, sentences: Sequence[Span]) -> Iterator[tuple[str, int, int]]:
    for start, end in sentences:
        if dateline := find_dateline(draft[start:end]):
            start += dateline.end
        text = spaced(draft[start:end]).text
        if claims(text) and not is_a_credit(text):
            yield draft[start:end], start, end


def _verify(
    sentence: str,
    by_source: Mapping[str, Sequence[Opinion]],
) -> tuple[Verification, Sequence[Opinion]]:
    """The first choice of sources that passes, or else the likeliest."""
    tried = []
    for chosen in _choices(by_source)[:_MOST_READINGS]:
        if len({opinion.source for opinion in chosen}) == 1:
            result = chosen[0].judge.verify(sentence)
        else:
            result = chosen[0].judge.verify_across(sentence, [o.checked for o in chosen])
        named = tuple(
            replace(check, evidence=opinion.named(check.evidence))
            for check, opinion in zip(result.numerals, chosen, strict=True)
        )
        tried.append((replace(result, numerals=named), chosen))
        if not result.flagged:
            return tried[-1]
    return tried[0]


def _choices(by_source: Mapping[str, Sequence[Opinion]]) -> list[Sequence[Opinion]]:
    """Each numeral's best source, and then each other source that gives all of the numerals."""
    best = best_for_each_numeral(by_source)
    whole = [
        opinions
        for opinions in by_source.values()
        if opinions and opinions != best and all(opinion.is_given for opinion in opinions)
    ]
    return [best, *sorted(whole, key=lambda opinions: -sum(o.nearness for o in opinions))]
