"""The ways to find one blank's number. Each gives its answers, the best first."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivation import Derivation
from calc.derive import derivations
from calc.errors import FormulaError
from calc.formula import ARITHMETIC, Formula, Operand, calls, parse
from calc.numerals import find_numerals
from calc.units import CONVERSIONS
from mhnhg.beams import Search
from mhnhg.window import WINDOW
from numhg.blanks.blend import blend, shortlist
from numhg.blanks.ranker import Ranker
from numhg.blanks.slot import Slot
from numhg.evidence import Evidence, evidence_of
from numhg.models import Model
from numhg.tasks import blank_source

_BEAMS = 5
_MASKED_LM_TOKENS = 20
_ALTERNATIVES = 5
# Operands that need no mention in the article.
_CONSTANTS = {1, 100, 1000, 1900, 2000, *(ratio for _, _, ratio in CONVERSIONS)}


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
    options = tools.ranker.rank(article, slot, derivations(article))
    model = tools.models["headline"]
    options = blend(model, tools.ranker.blend_weights, article, slot, options, shortlist(options))
    return [_answer(article, o.derivation, o.probability) for o in options[:_ALTERNATIVES]]


def two_step(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    """T5 writes formulas. Those that fail, or that invent an operand, are dropped."""
    from calc.evaluation import evaluate

    answers = []
    listed = {str(d.formula): d for d in reversed(derivations(article))}
    for text, probability in _written(tools.models["formula"], article, slot):
        try:
            formula = parse(text, article.text)
            value = evaluate(formula).text
        except FormulaError:
            continue
        if is_grounded(formula, article):
            known = listed.get(str(formula))
            evidence = evidence_of(article, known) if known else ()
            answers.append(Answer(value, str(formula), probability, evidence))
    return answers


def two_step_neural(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    """The hinoki paper's form: a second T5, and no calculator, gives the formula's value."""
    text, probability = _written(tools.models["formula"], article, slot)[0]
    model = tools.models["value"]
    value = model.beams.search([model.prompt.format(formula=text)], Search(_BEAMS))[0][0]
    try:
        formula = str(parse(text, article.text))
    except FormulaError:
        formula = ""
    return [Answer(value.text, formula, probability * math.exp(value.log_probability))]


def one_step(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    return _traced(tools, article, slot, _written(tools.models["answer"], article, slot))


def masked_lm(tools: Tools, article: Article, slot: Slot) -> list[Answer]:
    from mhnhg.masked_lm import likeliest_tokens

    model = tools.models["masked-lm"]
    source = blank_source(model.prompt, article.text, slot, model.tokenizer, WINDOW)
    guesses = likeliest_tokens(model.network, model.tokenizer, source, _MASKED_LM_TOKENS)
    return _traced(tools, article, slot, guesses)


Method = Callable[[Tools, Article, Slot], list[Answer]]
# Each method, and the tasks of the models that it runs.
METHODS: dict[str, tuple[Method, tuple[str, ...]]] = {
    "ranked": (ranked, ("headline",)),
    "two-step": (two_step, ("formula",)),
    "two-step-neural": (two_step_neural, ("formula", "value")),
    "one-step": (one_step, ("answer",)),
    "masked-lm": (masked_lm, ("masked-lm",)),
}


def is_grounded(formula: Formula, article: Article) -> bool:
    """Whether each operand is in the article, or is a constant of arithmetic such as 100."""
    figures = {n.figure for n in (*article.numerals, article.year) if n}
    text = " ".join(article.text.lower().split())
    for node in calls(formula):
        is_arithmetic = node.operation in ARITHMETIC
        for argument in node.arguments if is_arithmetic else node.arguments[:1]:
            if not isinstance(argument, Operand):
                continue
            known = figures | _CONSTANTS if is_arithmetic else figures
            numerals = find_numerals(argument.text)
            if node.operation in ("Trans", "Span") or not numerals:
                if argument.text.lower() not in text:
                    return False
            elif numerals[0].kind != "day" and numerals[0].figure not in known:
                return False
    return bool(calls(formula))


def _answer(article: Article, derivation: Derivation, confidence: float) -> Answer:
    evidence = evidence_of(article, derivation)
    return Answer(derivation.text, str(derivation.formula), confidence, evidence)


def _written(model: Model, article: Article, slot: Slot) -> list[tuple[str, float]]:
    source = blank_source(model.prompt, article.text, slot, model.tokenizer, WINDOW)
    hypotheses = model.beams.search([source], Search(_BEAMS, max_tokens=64))[0]
    return [(hypothesis.text, math.exp(hypothesis.log_probability)) for hypothesis in hypotheses]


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
