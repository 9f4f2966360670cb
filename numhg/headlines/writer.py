"""The generate job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from calc.errors import InputError
from calc.intake import Day, check_articles, one_each, take_article
from mhnhg.search.requests import GIVEN, Hypothesis, Node
from numhg.headlines.drafting import Draft, Drafter, folders_for
from numhg.headlines.gathering import Gatherer
from numhg.headlines.hypotheses import ModelHypothesis, given_nodes
from numhg.headlines.plans import Plan, Planner
from numhg.headlines.pool import Pool
from numhg.headlines.vetting import Vetted, Vetter
from numhg.headlines.wanted import Number, Wanted
from numhg.metrics.numerals import official_numerals
from numhg.options import GenerateOptions, options_of
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader
from numhg.verification.checker import Checker
from numhg.verification.judge import Judge
from numhg.verification.verdicts import NumeralCheck

Given = Sequence[str | ModelHypothesis] | None
_PLANS_SHOWN = 5


@dataclass(frozen=True)
class WrittenHeadline:
    headline: str
    numerals: tuple[NumeralCheck, ...]
    alternatives: tuple[str, ...]
    """Up to `n - 1` other headlines, the best first."""
    hypotheses: tuple[Hypothesis, ...]
    """What the decoder wrote, before it was recased, checked and repaired."""
    warnings: tuple[str, ...]
    nodes: tuple[Node, ...] = ()
    """The hypotheses that MH-NHG fused, with their weights."""
    plans: tuple[Plan, ...] = ()
    """The likeliest figures for this article's headline, the likeliest first."""
    support: float | None = None
    """As `verify` gives it."""


class HeadlineWriter:
    """Writes headlines whose numerals are checked. Make one and keep it: it holds the models."""

    def __init__(self, options: GenerateOptions | None = None) -> None:
        self.options = options = options_of(GenerateOptions, options)
        Wanted.read(options.number)
        self.folders = folders_for(options)
        planner = Planner.load(self.folders["planner"])
        drafter = Drafter(options, self.folders)
        self._gatherer = Gatherer(drafter, planner)
        self._reader = Reader(drafter.models["reader"])
        self._ranker = Ranker.load(self.folders["ranker"], drafter.headline_model)

    def write(
        self, article: str, hypotheses: Given = None, date: Day = None, number: Number = None
    ) -> WrittenHeadline:
        """MH-NHG fuses `hypotheses`, or else writes its own. The base method ignores them."""
        return self.write_many([article], [hypotheses], [date], [number])[0]

    def write_many(
        self,
        articles: Sequence[str],
        hypotheses: Sequence[Given] | None = None,
        dates: Sequence[Day] | None = None,
        numbers: Sequence[Number] | None = None,
    ) -> list[WrittenHeadline]:
        """Faster than `write` in a loop, because the model takes the articles in batches."""
        check_articles(articles)
        hypotheses = one_each(hypotheses, "sets of hypotheses", articles)
        dates, numbers = (
            one_each(dates, "dates", articles),
            one_each(numbers, "numbers", articles),
        )
        if not articles:
            return []
        dated = zip(articles, dates, strict=True)
        read, warnings = zip(
            *(take_article(*pair, self.options.date) for pair in dated), strict=True
        )
        numbers = [own if Wanted.read(own) else self.options.number for own in numbers]
        if self.options.numerals == "none" and any(map(Wanted.read, numbers)):
            raise InputError("a headline with no numerals cannot be built round a number")
        pools = list(map(self._gatherer.open, read, numbers))
        drafts = self._gatherer.fill(pools, articles, list(map(given_nodes, hypotheses, articles)))
        vetters = [
            Vetter(pool, Judge(Checker(pool.article, self._ranker), self._reader)) for pool in pools
        ]
        best = [vetter.best() for vetter in vetters]
        if rejected := {i: b.candidate for i, b in enumerate(best) if b and not b.is_sure}:
            self._gatherer.search_past(pools, drafts, rejected)
            best = [vetters[at].best() if at in rejected else own for at, own in enumerate(best)]
        return list(map(self._finish, vetters, best, drafts, warnings))

    def _finish(
        self, vetter: Vetter, best: Vetted | None, draft: Draft, warnings: tuple[str, ...]
    ) -> WrittenHeadline:
        pool = vetter.pool
        if best is None:
            raise InputError("the model wrote nothing for this article")
        if pool.wanted and (
            best.verification.flagged or not pool.wanted.is_in(best.candidate.text)
        ):
            raise InputError(
                f"no headline with the number {pool.wanted.text} could be shown to be true: "
                "choose another number, or none"
            )
        others = vetter.alternatives(best, self.options.n - 1)
        return WrittenHeadline(
            best.candidate.text,
            best.verification.numerals,
            tuple(other.candidate.text for other in others),
            tuple(h for h in pool.hypotheses if h.search != GIVEN),
            (*warnings, *self._warnings(best, 1 + len(others), pool)),
            tuple(draft.nodes),
            tuple(Plan.of(plan, pool.article) for plan in pool.plans[:_PLANS_SHOWN]),
            best.verification.support,
        )

    def _warnings(self, best: Vetted, count: int, pool: Pool) -> Iterator[str]:
        headline, result = best.candidate.text, best.verification
        if flagged := [check for check in result.numerals if check.verdict != "supported"]:
            yield from (f"{check.text} is {check.verdict}: {check.reason}" for check in flagged)
        elif result.flagged:
            yield f"the headline is {result.verdict}: {result.reason}"
        elif not best.is_sure:
            yield f"the headline has a support of only {result.support:.0%}: {result.reason}"
        for name in best.candidate.strangers:
            if name.lower() in headline.lower():
                yield f"the name {name} does not occur in the article"
        if best.faults.is_long:
            yield f"no whole headline had {pool.length} or fewer, so one was cut"
        if self.options.numerals == "one" and len(official_numerals(headline)) != 1:
            yield "no headline with exactly one supported numeral was found"
        if self.options.numerals == "none" and result.numerals:
            yield "no headline without a numeral was found"
        if count < self.options.n:
            yield f"only {count} of {self.options.n} headlines could be shown to be true"
