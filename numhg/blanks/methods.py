"""The ways to find one blank's number. Each gives its answers, the best first."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from calc.derivation import Derivation
from calc.errors import FormulaError
from calc.formula import parse
from calc.scanning import find_numerals
from mhnhg.search.requests import Search
from numhg.evidence import Evidence, evidence_of
from numhg.models import Model
from numhg.ranking.proposals import BEAMS, Proposer, blank_source, written
from numhg.ranking.ranker import Ranker, contenders_with, shortlist
from numhg.ranking.scorer import Question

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
    proposer: Proposer | None


def ranked(tools: Tools, question: Question) -> list[Answer]:
    options = tools.ranker.rank(question)
    contenders = shortlist(options)
    if contenders and tools.proposer:
        contenders = contenders_with(tools.proposer.proposals(question), options)
    options = tools.ranker.blend(question, options, contenders)
    return [_answer(question, o.derivation, o.probability) for o in options[:_ALTERNATIVES]]


def two_step(tools: Tools, question: Question) -> list[Answer]:
    """T5 writes formulas, and the calculator gives their values."""
    proposed = Proposer(tools.models["formula"]).proposals(question)
    return [_answer(question, p.derivation, p.probability) for p in proposed]


def two_step_neural(tools: Tools, question: Question) -> list[Answer]:
    """The hinoki paper's form: a second T5, and no calculator, gives the formula's value."""
    text, probability = written(tools.models["formula"], question)[0]
    model = tools.models["value"]
    value = model.beams.search([model.prompt.format(formula=text)], Search(BEAMS))[0][0]
    try:
        formula = str(parse(text, question.article.text))
    except FormulaError:
        formula = ""
    return [Answer(value.text, formula, probability * math.exp(value.log_probability))]


def one_step(tools: Tools, question: Question) -> list[Answer]:
    return _traced(tools, question, written(tools.models["answer"], question))


def masked_lm(tools: Tools, question: Question) -> list[Answer]:
    from mhnhg.t5.masked_lm import likeliest_tokens

    model = tools.models["masked-lm"]
    source = blank_source(model, question.article.text, question.slot)
    guesses = likeliest_tokens(model.masked_lm, model.tokenizer, source, _MASKED_LM_TOKENS)
    return _traced(tools, question, guesses)


Method = Callable[[Tools, Question], list[Answer]]
# Each method, and the tasks of the models that it runs.
METHODS: dict[str, tuple[Method, tuple[str, ...]]] = {
    "ranked": (ranked, ("headline", "formula")),
    "two-step": (two_step, ("formula",)),
    "two-step-neural": (two_step_neural, ("formula", "value")),
    "one-step": (one_step, ("answer",)),
    "masked-lm": (masked_lm, ("masked-lm",)),
}


def _answer(question: Question, derivation: Derivation, confidence: float) -> Answer:
    evidence = evidence_of(question.article, derivation)
    return Answer(derivation.text, str(derivation.formula), confidence, evidence)


def _traced(tools: Tools, question: Question, guesses: Sequence[tuple[str, float]]) -> list[Answer]:
    """The guesses that hold a numeral, each with the likeliest derivation that gives it."""
    known = {o.text: o.derivation for o in tools.ranker.rank(question)}
    answers = []
    for guess, probability in guesses:
        if digits := next((n.digits for n in find_numerals(guess) if n.digits), None):
            bare, source = Answer(digits, "", probability), known.get(digits)
            answers.append(_answer(question, source, probability) if source else bare)
    return answers[:_ALTERNATIVES]
