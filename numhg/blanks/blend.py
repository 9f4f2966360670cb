"""A second opinion where the ranker is unsure: how likely T5 finds each filled headline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from calc.article import Article
from mhnhg.spelling import article_case, fold
from mhnhg.window import excerpt
from numhg.blanks.ranker import Option
from numhg.blanks.slot import Slot
from numhg.models import Model

TERMS = ("ranker", "likelihood", "computed", "rounded", "characters")
_SURE = 0.93
_SHORTLIST = 5
_HOPELESS = 0.004
_ARTICLE_TOKENS = 176


def shortlist(options: Sequence[Option]) -> list[Option]:
    """The options worth a model's time: none, when the ranker is sure."""
    total = sum(option.probability for option in options)
    if not options or options[0].probability >= _SURE * total:
        return []
    return [option for option in options[:_SHORTLIST] if option.probability >= _HOPELESS * total]


def terms(
    model: Model, article: Article, slot: Slot, options: Sequence[Option]
) -> NDArray[np.float64]:
    """One row an option, with the columns `TERMS`."""
    from mhnhg.likelihood import log_likelihoods

    anchors = [numeral.start for option in options for numeral in option.derivation.evidence]
    shown = excerpt(article.text, model.tokenizer, _ARTICLE_TOKENS, slot.filled(" "), anchors)
    plain = fold(article.text)
    headlines = [article_case(fold(slot.filled(option.text)), plain) for option in options]
    source = model.prompt.format(article=shown.text)
    likelihoods = log_likelihoods(model.network, model.tokenizer, source, headlines)
    return np.array(
        [
            [
                np.log(option.probability),
                likelihood,
                not option.derivation.is_stated,
                option.derivation.rounding != "exact",
                len(option.text),
            ]
            for option, likelihood in zip(options, likelihoods, strict=True)
        ]
    )


def blend(
    model: Model,
    weights: Mapping[str, float],
    article: Article,
    slot: Slot,
    options: Sequence[Option],
    contenders: Sequence[Option],
) -> list[Option]:
    """Share out the contenders' probability anew. The other options keep theirs."""
    if len(contenders) < 2:
        return list(options)
    scores = terms(model, article, slot, contenders) @ [weights.get(term, 0) for term in TERMS]
    odds = np.exp(scores - scores.max())
    mass = sum(option.probability for option in contenders) * odds / odds.sum()
    revised = {option.text: float(share) for option, share in zip(contenders, mass, strict=True)}
    blended = [replace(o, probability=revised.get(o.text, o.probability)) for o in options]
    return sorted(blended, key=lambda option: -option.probability)
