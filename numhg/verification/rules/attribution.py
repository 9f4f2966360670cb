"""Rules on whether a number belongs to the thing that the headline gives it to.

The ranker estimates this statistically, and these rules decide where the article is explicit. The
three tables near the end list them, each with an example.

A `source` is a derivation of the claim's figure, and its `origin` is the article's numeral that it
starts from. A `rival` is another numeral nearby. A `fate` is what happened to the people that a
number counts, such as `dead` or `injured`. Windows around a numeral are measured in characters.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.quantities.nouns import counted, is_people, may_be_people
from calc.quantities.numerals import Numeral
from numhg.ranking.features.context import stems
from numhg.ranking.topics import FATES, fate, topics_in, words_of
from numhg.verification.claims import Claim
from numhg.verification.rules.periods import (
    CLAUSE_BREAK,
    claimed_length,
    claimed_period,
    clause_of,
    length_of,
    period_in,
)

_NEIGHBOURS = 6
_ROUGHLY = r"(?: (?:about|just|only|nearly|some))? $"
_COMPARED_WITH = re.compile(
    rf"(?i)\b(?:(?:up|down|rise|fall|drop) from|compared (?:to|with)){_ROUGHLY}"
)
_FROM = re.compile(rf"(?i)\bfrom{_ROUGHLY}")
_LOOKS_BACK = re.compile(r"(?i)\b(?:from|was|were|had|once|old|previous|former|last|past|ago)\b")


class Misattribution(NamedTuple):
    """The reason why a figure is about something other than the claim's subject."""

    reason: str
    rival: Numeral | None
    """The numeral that is about the right thing."""
    rule: str = ""


@dataclass(frozen=True)
class _Case:
    """A claim and a derivation that gives its figure, with what several rules need to know."""

    claim: Claim
    source: Derivation
    article: Article

    @property
    def origin(self) -> Numeral:
        return self.source.origin

    @cached_property
    def claimed_fate(self) -> str | None:
        return fate(self.claim.slot.before, self.claim.slot.after)

    @cached_property
    def stated_fate(self) -> str | None:
        return _fate(self.origin, self.article)

    @cached_property
    def claimed_period(self) -> str | None:
        return claimed_period(self.claim, self.article)

    @cached_property
    def stated_period(self) -> str | None:
        return period_in(clause_of(self.origin, self.article), self.article)

    @cached_property
    def rivals(self) -> list[Numeral]:
        """Other amounts in the same unit, in this sentence or one beside it, the nearest first."""
        origin, article = self.origin, self.article
        at = bisect_left(article.numerals, origin.start, key=lambda numeral: numeral.start)
        rivals = [
            numeral
            for numeral in article.numerals[max(0, at - 2 * _NEIGHBOURS) : at + 2 * _NEIGHBOURS]
            if (numeral.kind, numeral.unit) == ("cardinal", origin.unit)
            and numeral.value != origin.value
            and abs(article.sentence_of(numeral) - article.sentence_of(origin)) <= 1
        ]
        return sorted(rivals, key=lambda numeral: abs(numeral.start - origin.start))[:_NEIGHBOURS]


def misattribution(
    claim: Claim, sources: Iterable[Derivation], article: Article
) -> Misattribution | None:
    """Return None if any source fits the claim, and otherwise the fault of the first source."""
    first = None
    for source in sources:
        if not (mistake := next(_misattributions(_Case(claim, source, article)), None)):
            return None
        first = first or mistake
    return first


def _misattributions(case: _Case) -> Iterator[Misattribution]:
    for name, rule in SOURCE_RULES.items():
        if mistake := rule(case):
            yield mistake._replace(rule=name)
    rivals = case.rivals if case.source.is_stated_cardinal else []
    for rival in rivals:
        for name, rival_rule in RIVAL_RULES.items():
            if reason := rival_rule(case, rival):
                yield Misattribution(reason, rival, name)


def explicit_link(claim: Claim, source: Derivation, article: Article) -> str | None:
    """Return the name of a rule by which the article links `source` to this very claim, if any."""
    case = _Case(claim, source, article)
    return next((name for name, rule in LINK_RULES.items() if rule(case)), None)


def adds_other_things(claim: Claim, source: Derivation, article: Article) -> bool:
    """Return whether a total adds unlike things: `9 Houses`, from `six houses and three barns`."""
    claimed = claim.quantity.noun
    if not source.rule.is_total or claimed in (None, "people"):
        return False
    nouns = (article.quantity(numeral).noun for numeral in source.evidence)
    parts = set(stems(list(filter(None, nouns))))
    return len(parts) > 1 and not parts.isdisjoint(stems([str(claimed)]))


def _mixed_fates(case: _Case) -> Misattribution | None:
    if not (case.source.rule.is_total and case.claimed_fate) or len(_joint_fates(case.claim)) > 1:
        return None
    if len(fates := _fates(case.source, case.article) - {None}) < 2:
        return None
    right = (n for n in case.source.evidence if _fate(n, case.article) == case.claimed_fate)
    reason = f"it adds the {' to the '.join(sorted(map(str, fates)))}"
    return Misattribution(reason, next(right, None))


def _other_ordinal(case: _Case) -> Misattribution | None:
    claim, article = case.claim, case.article
    if not claim.numeral.is_rank:
        return None
    if any(n.counts and n.figure == claim.numeral.figure for n in article.numerals):
        return None
    verb, noun = stems(words_of(claim.before)[-1:]), set(stems(words_of(claim.after))[:1])
    for rank in (numeral for numeral in article.numerals if numeral.is_rank):
        follows = verb and verb == stems(words_of(article.before(rank, 24))[-1:])
        if follows or noun.intersection(stems(words_of(article.after(rank, 40))[:2])):
            return Misattribution(f"the article says {rank.text}", rank)
    return None


def _one_more_of_another_fate(case: _Case) -> Misattribution | None:
    """Fault adding one to `11 others` when the people mentioned before had another fate."""
    wanted, origin = case.claimed_fate, case.origin
    if not (case.source.rule.adds_one and wanted and wanted == case.stated_fate):
        return None
    earlier = (n for n in case.rivals if n.start < origin.start)
    if any(_fate(n, case.article) not in (None, wanted) for n in earlier):
        return Misattribution(f"the article's count of the {wanted} is {origin.text}", origin)
    return None


def _things_for_people(case: _Case) -> Misattribution | None:
    """Fault a count of things that is given to a kind of people whom the article never names."""
    claim, origin, article = case.claim, case.origin, case.article
    if not case.source.is_stated_cardinal:
        return None
    claimed, sourced = claim.quantity.noun, article.quantity(origin).noun
    counts_people = claimed and is_people(claimed) and claimed not in ("people", "dead")
    if not (claimed and counts_people and sourced) or may_be_people(sourced):
        return None
    nearby = set(stems(words_of(article.text[max(0, origin.start - 3000) : origin.end + 3000])))
    mentions_them = not nearby.isdisjoint(stems([*words_of(claim.before)[-1:], claimed]))
    if mentions_them or set(stems([sourced])) & set(stems(words_of(claim.after))):
        return None
    return Misattribution(f"{origin.text} counts {sourced} in the article", None)


def _other_fate(case: _Case, rival: Numeral) -> str | None:
    wanted, stated = case.claimed_fate, case.stated_fate
    if wanted and stated and stated != wanted and _fate(rival, case.article) == wanted:
        return f"{case.origin.text} is the article's count of the {stated}, not of the {wanted}"
    return None


def _other_noun(case: _Case, rival: Numeral) -> str | None:
    origin, article, slot = case.origin, case.article, case.claim.slot
    if case.claimed_fate and case.claimed_fate == case.stated_fate:
        return None
    noun, stated_noun = _noun(slot.after), _noun(article.after(origin, 40))
    if not (noun and stated_noun and noun == _noun(article.after(rival, 40))):
        return None
    beside = stems(words_of(CLAUSE_BREAK.split(article.after(origin, 60))[0]))
    is_apart = noun not in beside and stated_noun not in stems(words_of(slot.filled(" ")))
    if is_apart and article.sentence_of(rival) == article.sentence_of(origin):
        return f"{origin.text} counts something else in the article"
    return None


def _other_period(case: _Case, rival: Numeral) -> str | None:
    claimed, stated = case.claimed_period, case.stated_period
    if claimed and stated and claimed != stated:
        if period_in(clause_of(rival, case.article), case.article) in (claimed, None):
            return f"the article gives {case.origin.text} for {stated}, not for {claimed}"
    return None


def _other_duration(case: _Case, rival: Numeral) -> str | None:
    if (length := claimed_length(case.claim)) and length_of(rival, case.article) == length:
        if (stated := length_of(case.origin, case.article)) not in (None, length):
            return f"the article gives {case.origin.text} for {stated}"
    return None


def _earlier_figure(case: _Case, rival: Numeral) -> str | None:
    claim, origin, article = case.claim, case.origin, case.article
    if not _is_former(origin, rival, article):
        return None
    names_its_period = case.claimed_period and case.claimed_period == case.stated_period
    if claim.slot.others or names_its_period or _LOOKS_BACK.search(claim.slot.filled("")):
        return None
    if claim.quantity.movement.role == "level" or _COMPARED_WITH.search(article.before(origin, 40)):
        return f"{origin.text} is the article's earlier figure"
    return None


def _named_parts(case: _Case) -> bool:
    """Accept a total that names its parts, or that sums two nouns under a third: `9 Buildings`."""
    source, article = case.source, case.article
    if not source.rule.is_total:
        return False
    if len(fates := _joint_fates(case.claim)) > 1:
        return fates == _fates(source, article)
    nouns = [case.claim.quantity.noun, *(article.quantity(n).noun for n in source.evidence)]
    between = article.text[case.origin.end : source.evidence[-1].start]
    is_listed = re.fullmatch(r"(?: \w+){1,2} and ", between)
    return bool(is_listed and all(nouns) and len(set(stems(list(filter(None, nouns))))) == 3)


def _age(case: _Case) -> bool:
    return case.source.rule.is_an_age and case.claim.slot.is_age


def _same_duration(case: _Case) -> bool:
    length, article = claimed_length(case.claim), case.article
    if not (case.source.is_stated and length and length_of(case.origin, article) == length):
        return False
    return any(length_of(rival, article) not in (None, length) for rival in case.rivals)


def _same_period(case: _Case) -> bool:
    period, origin, article = case.claimed_period, case.origin, case.article
    if not (period and case.source.is_stated and case.stated_period == period):
        return False
    return any(
        _is_former(origin, n, article) or _is_former(n, origin, article) for n in case.rivals
    )


# Each table is tried in order. A comment gives a headline, and then what its article says.
SOURCE_RULES: dict[str, Callable[[_Case], Misattribution | None]] = {
    "mixed fates": _mixed_fates,  # `14 Dead`: 3 died and 11 were hurt.
    "other ordinal": _other_ordinal,  # `1st Title`: her third title.
    "one more": _one_more_of_another_fate,  # `12 Hurt`: 3 died, and 11 others were hurt.
    "things for people": _things_for_people,  # `40 Children`: 40 houses.
}
"""The rules that fault a derivation by itself."""
RIVAL_RULES: dict[str, Callable[[_Case, Numeral], str | None]] = {
    "other fate": _other_fate,  # `11 Dead`: 3 died and 11 were hurt.
    "other noun": _other_noun,  # `3 Houses`: six houses and three barns.
    "other period": _other_period,  # `610 This Year`: 820 this year, and 610 last year.
    "other duration": _other_duration,  # `$2M in 2020`: $2M for the quarter, and $9M for the year.
    "earlier figure": _earlier_figure,  # `Cases Rise to 610`: 820, up from 610.
}
"""The rules that find a nearby figure which the claim should have used."""
LINK_RULES: dict[str, Callable[[_Case], bool]] = {
    "named parts": _named_parts,  # `14 Killed or Hurt`: 3 died and 11 were hurt.
    "age": _age,  # `Dies at 80`: born in 1940, in an article of 2020.
    "same duration": _same_duration,  # `$9M in 2020`: $2M for the quarter, and $9M for the year.
    "same period": _same_period,  # `610 Last Year`: 820, up from 610 last year.
}
"""The rules that accept a claim outright, whatever the ranker's probability for it."""


def _is_former(old: Numeral, new: Numeral, article: Article) -> bool:
    """Return whether `old` is the earlier figure, as in `new, up from old` or `from old to new`."""
    if article.sentence_of(old) != article.sentence_of(new):
        return False
    before, follows_to = article.before(old, 40), article.before(new, 4).endswith(" to ")
    is_compared = new.start < old.start and _COMPARED_WITH.search(before)
    is_range = re.search(r"\b(?:rang\w+|anywhere) from", before)
    return bool(is_compared or (follows_to and _FROM.search(before) and not is_range))


def _noun(after: str) -> str | None:
    """Return the stem of the plural noun that directly follows a number."""
    word = re.match(r"[KMBT]? [A-Za-z]+\b", after)
    if not (word and counted(word[0].lstrip("KMBT"))):
        return None
    return next(iter(stems(words_of(word[0])[-1:])), None)


def _fate(numeral: Numeral, article: Article) -> str | None:
    return None if numeral.unit else fate(article.before(numeral, 50), article.after(numeral, 120))


def _fates(source: Derivation, article: Article) -> set[str | None]:
    return {_fate(numeral, article) for numeral in source.evidence}


def _joint_fates(claim: Claim) -> set[str]:
    joined = re.match(r"(?i)\w? (?:people )?[a-z]+(?: or | and |/|, )[a-z]+", claim.slot.after)
    return topics_in(words_of(joined[0])) & FATES if joined else set()
