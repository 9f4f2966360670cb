"""The generate job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from calc.errors import InputError
from calc.intake import Day, check_articles, one_each, take_article
from mhnhg.search.requests import GIVEN, Hypothesis, Node
from numhg.headlines.candidates import Candidate
from numhg.headlines.drafting import Draft, Drafter, folders_for
from numhg.headlines.gathering import Gatherer
from numhg.headlines.hypotheses import CUT, ModelHypothesis, given_nodes
from numhg.headlines.plans import Plan, Planner
from numhg.headlines.pool import Pool
from numhg.headlines.wanted import Number, Wanted
from numhg.metrics.numerals import official_numerals
from numhg.options import GenerateOptions, options_of
from numhg.verification.verdicts import NumeralCheck

Given = Sequence[str | ModelHypothesis] | None
_PLANS_SHOWN = 5


@dataclass(frozen=True)
class WrittenHeadline:
    headline: str
    numerals: tuple[NumeralCheck, ...]
    alternatives: tuple[str, ...]
    """The other `n - 1` headlines, the best first."""
    hypotheses: tuple[Hypothesis, ...]
    """What the decoder wrote, before it was recased, checked and repaired."""
    warnings: tuple[str, ...]
    nodes: tuple[Node, ...] = ()
    """The hypotheses that MH-NHG fused, with their weights."""
    plans: tuple[Plan, ...] = ()
    """The likeliest figures for this article's headline, the likeliest first."""


class HeadlineWriter:
    """Writes headlines whose numerals are checked. Make one and keep it: it holds the models."""

    def __init__(self, options: GenerateOptions | None = None) -> None:
        self.options = options = options_of(GenerateOptions, options)
        Wanted.read(options.number)
        self.folders = folders_for(options)
        planner = Planner.load(self.folders["planner"])
        self._gatherer = Gatherer(Drafter(options, self.folders), planner)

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
        pools = list(map(self._gatherer.open, read, numbers))
        drafts = self._gatherer.fill(pools, articles, list(map(given_nodes, hypotheses, articles)))
        return list(map(self._finish, pools, drafts, warnings))

    def _finish(self, pool: Pool, draft: Draft, warnings: tuple[str, ...]) -> WrittenHeadline:
        if not pool.candidates:
            raise InputError("the model wrote nothing for this article")
        chosen: dict[str, Candidate] = {}
        for candidate in pool.ranked():
            if len(chosen) < self.options.n:
                shortened = pool.length.shortened(candidate, pool.checker)
                chosen.setdefault(shortened.text.lower(), shortened)
        best, *others = chosen.values()
        return WrittenHeadline(
            best.text,
            best.checks,
            tuple(other.text for other in others),
            tuple(h for h in pool.hypotheses if h.search != GIVEN),
            (*warnings, *[CUT] * draft.is_cut, *self._warnings([best, *others], pool)),
            tuple(draft.nodes),
            tuple(Plan.of(plan, pool.article) for plan in pool.plans[:_PLANS_SHOWN]),
        )

    def _warnings(self, chosen: list[Candidate], pool: Pool) -> Iterator[str]:
        for rank, candidate in enumerate(chosen):
            where = f" in alternative {rank}" if rank else ""
            for check in candidate.checks:
                if check.verdict != "supported":
                    yield f"{check.text}{where} is {check.verdict}: {check.reason}"
            for name in candidate.strangers:
                if name.lower() in candidate.text.lower():
                    yield f"the name {name}{where} does not occur in the article"
            if pool.wanted and not pool.wanted.is_in(candidate.text):
                yield f"the number {pool.wanted.text} is missing{where}"
        if chosen[0] not in pool.candidates:
            yield f"no whole headline had {pool.length} or fewer, so one was cut"
        if self.options.numerals == "one" and len(official_numerals(chosen[0].text)) != 1:
            yield "no headline with exactly one supported numeral was found"
        if len(chosen) < self.options.n:
            yield f"only {len(chosen)} distinct headlines were found"
