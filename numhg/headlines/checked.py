"""The methods that plan, search and check: MH-NHG, and the base model alone."""

from collections.abc import Iterator, Sequence

from calc.errors import InputError
from mhnhg.search.requests import GIVEN
from numhg.headlines.drafting import Draft, Drafter, folders_for
from numhg.headlines.gathering import Gatherer
from numhg.headlines.hypotheses import given_nodes
from numhg.headlines.plans import Plan, Planner
from numhg.headlines.pool import Pool
from numhg.headlines.request import Request
from numhg.headlines.vetting import Vetted, Vetter
from numhg.headlines.wanted import Wanted
from numhg.headlines.written import WrittenHeadline
from numhg.metrics.numerals import official_numerals
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader
from numhg.verification.checker import Checker
from numhg.verification.judge import Judge

_PLANS_SHOWN = 5


class CheckedMethod:
    def __init__(self, options: GenerateOptions) -> None:
        self.options, self.folders = options, folders_for(options)
        planner = Planner.load(self.folders["planner"])
        drafter = Drafter(options, self.folders)
        self._gatherer = Gatherer(drafter, planner)
        self._reader = Reader(drafter.models["reader"])
        self._ranker = Ranker.load(self.folders["ranker"], drafter.headline_model)

    def write(self, requests: Sequence[Request]) -> list[WrittenHeadline]:
        if self.options.numerals == "none" and any(Wanted.read(r.number) for r in requests):
            raise InputError("a headline with no numerals cannot be built round a number")
        pools = [self._gatherer.open(r.article, r.number) for r in requests]
        given = [given_nodes(r.hypotheses, r.text) for r in requests]
        drafts = self._gatherer.fill(pools, [r.text for r in requests], given)
        vetters = [
            Vetter(pool, Judge(Checker(pool.article, self._ranker), self._reader)) for pool in pools
        ]
        best = [vetter.best() for vetter in vetters]
        if rejected := {i: b.candidate for i, b in enumerate(best) if b and not b.is_sure}:
            self._gatherer.search_past(pools, drafts, rejected)
            best = [vetters[at].best() if at in rejected else own for at, own in enumerate(best)]
        return list(map(self._finish, vetters, best, drafts, requests))

    def _finish(
        self, vetter: Vetter, best: Vetted | None, draft: Draft, request: Request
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
            (*request.warnings, *self._warnings(best, 1 + len(others), pool)),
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
            yield f"the headline may not be true; {result.reason}"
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
