"""Plan: which figures the headline could be built round, from the article alone."""

from calc.derivations.derivation import Derivation
from calc.errors import InputError
from numhg.headlines.hypotheses import given_nodes
from numhg.headlines.request import Request
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.headlines.wanted import Wanted
from numhg.ranking.ranker import Option
from numhg.verification.checker import Checker


def plan(toolkit: Toolkit, request: Request) -> Story:
    article, checker = request.article, Checker(request.article, toolkit.trees)
    if wanted := Wanted.read(request.number):
        if toolkit.options.numerals == "none":
            raise InputError("a headline with no numerals cannot be built round a number")
        wanted.check(checker)
    given = given_nodes(request.hypotheses, request.text)
    plans = toolkit.planner.plan(article, checker.values.listed())
    source = wanted.source(checker) if wanted else None
    return Story(
        toolkit,
        request,
        checker,
        toolkit.house_style.names_in(article),
        wanted,
        aside=source if source and plans and not _is_alike(source, plans[0]) else None,
        plans=plans,
        nodes=given if toolkit.writer.task == "mhnhg" else [],
    )


def _is_alike(source: Derivation, plan: Option) -> bool:
    """Whether they are one amount, however each is rounded or scaled."""
    return source.quantity == plan.derivation.quantity
