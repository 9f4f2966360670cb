"""Plan: which figures the headline could be built round, from the article alone."""

from collections.abc import Sequence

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
        aside=source if wanted and source and _is_lesser(wanted, source, plans) else None,
        plans=plans,
        nodes=given if toolkit.writer.task == "mhnhg" else [],
    )


def _is_lesser(wanted: Wanted, source: Derivation, plans: Sequence[Option]) -> bool:
    """Return whether the wanted number is another amount, or mention, than the first plan's."""
    if not plans:
        return False
    first = plans[0].derivation
    is_elsewhere = wanted.offset is not None and source.origin != first.origin
    return is_elsewhere or source.quantity != first.quantity
