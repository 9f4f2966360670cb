"""The ways to find one blank's number. Each gives its answers, the best first."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivation import Derivation
from calc.errors import FormulaError
from calc.formula import parse
from calc.listing import derivations
from calc.numerals import find_numerals
from mhnhg.search.requests import Search
from numhg.evidence import Evidence, evidence_of
from numhg.models import Model
from numhg.ranking.blend import blend, contenders_with, shortlist
from numhg.ranking.proposals import BEAMS, blank_source, proposals, written
from numhg.ranking.ranker import Ranker
from numhg.ranking.slot import Slot

_MASKED_LM_TOKENS = 20
_ALTERNATIVES = 5


@dataclass(frozen=True)
class Answer:
    """A number for a blank. `formula` is empty when the article has no derivation of it."""

    value: str
    formula: str
    confidence: float
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Tools:
    ranker: Ranker
    models: Mapping[str, Model]


def ranked(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    listed, ranker = derivations(article), tools.ranker
    options = ranker.rank(article, slot, listed)
    contenders, weights, proposed = shortlist(options), ranker.blend_weights, []
    if contenders and "formula" in tools.models:
        proposed, weights = (
            proposals(tools.models["formula"], article, slot, listed),
            ranker.joint_weights,
        )
        contenders = contenders_with(proposed, options)
    model = tools.models["headline"]
    options = blend(model, weights, article, slot, options, contenders, proposed)
    return [_answer(article, o.derivation, o.probability) for o in options[:_ALTERNATIVES]]


def two_step(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    """T5 writes formulas, and the calculator gives their values."""
    proposed = proposals(tools.models["formula"], article, slot, derivations(article))
    return [_answer(article, p.derivation, p.probability) for p in proposed]


def two_step_neural(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    """The hinoki paper's form: a second T5, and no calculator, gives the formula's value."""
    text, probability = written(tools.models["formula"], article, slot)[0]
    model = tools.models["value"]
    value = model.beams.search([model.prompt.format(formula=text)], Search(BEAMS))[0][0]
    try:
        formula = str(parse(text, article.text))
    except FormulaError:
        formula = ""
    return [Answer(value.text, formula, probability * math.exp(value.log_probability))]


def one_step(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    return _traced(tools, article, slot, written(tools.models["answer"], article, slot))


def masked_lm(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    from mhnhg.t5.masked_lm import likeliest_tokens

    model = tools.models["masked-lm"]
    source = blank_source(model, article.text, slot)
    guesses = likeliest_tokens(model.masked_lm, model.tokenizer, source, _MASKED_LM_TOKENS)
    return _traced(tools, article, slot, guesses)


Method = Callable[[Tools, Article, Slot], list[Answer]]
# Each method, and the tasks of the models that it runs.
METHODS: dict[str, tuple[Method, tuple[str, ...]]] = {
    "ranked": (ranked, ("headline", "formula")),
    "two-step": (two_step, ("formula",)),
    "two-step-neural": (two_step_neural, ("formula", "value")),
    "one-step": (one_step, ("answer",)),
    "masked-lm": (masked_lm, ("masked-lm",)),
}


def _answer(article: Article, derivation: Derivation, confidence: float) -> Answer:
    evidence = evidence_of(article, derivation)
    return Answer(derivation.text, str(derivation.formula), confidence, evidence)


def _traced(
    tools: Tools, article: Article, slot: Slot, guesses: Sequence[tuple[str, float]]
) -> list[Answer]:
    """The guesses that hold a numeral, each with the likeliest derivation that gives it."""
    known = {o.text: o.derivation for o in tools.ranker.rank(article, slot, derivations(article))}
    answers = []
    for guess, probability in guesses:
        if digits := next((n.digits for n in find_numerals(guess) if n.digits), None):
            bare = Answer(digits, "", probability)
            answers.append(
                _answer(article, known[digits], probability) if digits in known else bare
            )
    return answers[:_ALTERNATIVES]
