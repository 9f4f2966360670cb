"""The methods of `blank`. Each returns a list of answers for every blank, the best first."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from calc.derivations.derivation import Derivation
from calc.errors import FormulaError
from calc.formulas.formula import parse
from calc.quantities.scanning import find_numerals
from mhnhg.search.requests import Search
from numhg.blanks.reranking import rerank_with_reader
from numhg.evidence import Evidence, evidence_of
from numhg.models import Model
from numhg.ranking.proposals import Proposal, Proposer, best_outputs, blank_source
from numhg.ranking.ranker import Option, Ranker, is_decided, shortlists
from numhg.ranking.scorer import Question
from numhg.ranking.settings import SETTINGS
from numhg.ranking.topics import fates_counted
from numhg.reader.reader import Reader

_MASKED_LM_TOKENS = 20


@dataclass(frozen=True)
class Answer:
    """A number for a blank. `formula` is empty when the article has no derivation of it."""

    value: str
    formula: str
    confidence: float
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True)
class Tools:
    """The models that a method may use."""

    ranker: Ranker
    ranker_with_formulas: Ranker
    models: Mapping[str, Model]
    proposer: Proposer | None
    reader: Reader | None


Questions = Sequence[Question]


def ranked(tools: Tools, questions: Questions) -> list[list[Answer]]:
    """Rank the calculator's values. Each slower model runs only where the answer is in doubt."""
    reader = tools.reader
    assert reader, "this method's tasks include it"
    options = _blended(tools.ranker, None, questions)

    def undecided() -> list[Question]:
        return [q for q in questions if not is_decided(options[q], SETTINGS.blend_decisive_share)]

    # Editors lead with the dead, so the formula model learned to give that number even when a
    # headline counts the injured or the missing. It is left out for those headlines.
    asked = [q for q in undecided() if fates_counted(q.slot.before, q.slot.after) <= {"dead"}]
    options |= _blended(tools.ranker_with_formulas, tools.proposer, asked)
    options |= {q: rerank_with_reader(tools.ranker, reader, q, options[q]) for q in undecided()}
    return [
        [_answer(q, o.derivation, o.probability) for o in options[q][: SETTINGS.answers_shown]]
        for q in questions
    ]


def two_step(tools: Tools, questions: Questions) -> list[list[Answer]]:
    """Have T5 write formulas, and the calculator evaluate them."""
    proposed = Proposer(tools.models["formula"], margin=math.inf).proposals(questions)
    return list(map(_best_fitting_first, questions, proposed))


def two_step_neural(tools: Tools, questions: Questions) -> list[list[Answer]]:
    """Run the hinoki paper's system, in which a second T5 gives the formula's value."""
    from calc.formulas.evaluation import plain

    model, formulas = tools.models["value"], best_outputs(tools.models["formula"], questions)
    sources = [model.prompt.format(formula=beams[0][0]) for beams in formulas]
    values, answers = model.searcher.search(sources, Search(SETTINGS.formula_beams)), []
    for question, beams, (value, *_) in zip(questions, formulas, values, strict=True):
        text, probability = beams[0]
        try:
            formula = str(plain(parse(text, question.article.text)))
        except FormulaError:
            formula = ""
        answers.append([Answer(value.text, formula, probability * math.exp(value.log_probability))])
    return answers


def one_step(tools: Tools, questions: Questions) -> list[list[Answer]]:
    """Have T5 write the number directly."""
    return list(
        map(partial(_traced, tools), questions, best_outputs(tools.models["answer"], questions))
    )


def masked_lm(tools: Tools, questions: Questions) -> list[list[Answer]]:
    """Have a masked language model predict the number as one token."""
    from mhnhg.runtime.masked_lm import likeliest_tokens

    model = tools.models["masked-lm"]
    sources = (blank_source(model, question.article.text, question.slot) for question in questions)
    guess = partial(likeliest_tokens, model.masked_lm, model.tokenizer, count=_MASKED_LM_TOKENS)
    return list(map(partial(_traced, tools), questions, map(guess, sources)))


METHODS: dict[str, Callable[[Tools, Questions], list[list[Answer]]]] = {
    "ranked": ranked,
    "two-step": two_step,
    "two-step-neural": two_step_neural,
    "one-step": one_step,
    "masked-lm": masked_lm,
}


def _blended(
    ranker: Ranker, proposer: Proposer | None, questions: Questions
) -> dict[Question, list[Option]]:
    return dict(zip(questions, ranker.blend(shortlists(ranker, proposer, questions)), strict=True))


def _best_fitting_first(question: Question, proposals: Sequence[Proposal]) -> list[Answer]:
    """Rank formulas by probability, with a penalty where the value's scale is not the blank's."""
    answers = []
    for proposal in proposals:
        fits = proposal.derivation.scale == question.slot.shape.scale
        confidence = proposal.probability * (1 if fits else SETTINGS.wrong_scale_penalty)
        answers.append(_answer(question, proposal.derivation, confidence))
    return sorted(answers, key=lambda answer: -answer.confidence)


def _answer(question: Question, derivation: Derivation, confidence: float) -> Answer:
    evidence = evidence_of(question.article, derivation)
    return Answer(derivation.text, str(derivation.formula), confidence, evidence)


def _traced(tools: Tools, question: Question, guesses: Sequence[tuple[str, float]]) -> list[Answer]:
    """Keep the guesses that have a numeral, each with the likeliest derivation of it."""
    known = {o.text: o.derivation for o in tools.ranker.rank(question)}
    answers = []
    for guess, probability in guesses:
        if digits := next((n.digits for n in find_numerals(guess) if n.digits), None):
            bare, source = Answer(digits, "", probability), known.get(digits)
            answers.append(_answer(question, source, probability) if source else bare)
    return answers[: SETTINGS.answers_shown]
