"""More opinions where the ranker is unsure.

One is how likely T5 finds each filled headline, and the other what the formula model proposes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from calc.article import Article
from mhnhg.t5.spelling import article_case, fold
from mhnhg.t5.window import excerpt
from numhg.models import Model
from numhg.ranking.proposals import Proposal
from numhg.ranking.ranker import Option
from numhg.ranking.slot import Slot

TERMS = (
    *("ranker", "likelihood", "amount_ranker", "amount_likelihood"),
    *("computed", "rounded", "truncated", "characters", "proposed"),
)
_SURE = 0.97
_SHORTLIST = 5
_HOPELESS = 0.004
_ARTICLE_TOKENS = 176
_WORTH_JOINING = 0.1
_UNPROPOSED = 0.02


def shortlist(options: Sequence[Option]) -> list[Option]:
    """The options worth a model's time: none, when the ranker is sure."""
    total = sum(option.probability for option in options)
    if not options or options[0].probability >= _SURE * total:
        return []
    return [option for option in options[:_SHORTLIST] if option.probability >= _HOPELESS * total]


def contenders_with(proposed: Sequence[Proposal], options: Sequence[Option]) -> list[Option]:
    """The shortlist, and the likely proposals that it lacks, whether the ranker has them or not."""
    ranked = {option.text: option for option in options}
    joined = {option.text: option for option in shortlist(options)}
    for proposal in proposed:
        derivation = proposal.derivation
        if proposal.probability >= _WORTH_JOINING:
            unranked = Option(derivation.text, 0.0, ((derivation, 1.0),))
            joined.setdefault(derivation.text, ranked.get(derivation.text, unranked))
    return list(joined.values())


def terms(
    model: Model,
    article: Article,
    slot: Slot,
    options: Sequence[Option],
    proposed: Sequence[Proposal] = (),
) -> NDArray[np.float64]:
    """One row an option, with the columns `TERMS`."""
    from mhnhg.t5.likelihood import log_likelihoods

    anchors = [numeral.start for option in options for numeral in option.derivation.evidence]
    shown = excerpt(article.text, model.tokenizer, _ARTICLE_TOKENS, slot.filled(" "), anchors)
    plain = fold(article.text)
    headlines = [article_case(fold(slot.filled(option.text)), plain) for option in options]
    source = model.prompt.format(article=shown.text)
    likelihoods = np.array(log_likelihoods(model.network, model.tokenizer, source, headlines))
    beliefs = np.array([option.probability for option in options])
    beliefs[beliefs == 0] = _HOPELESS * beliefs.max() / 10  # Proposals that no rule derives.
    # T5 is good at which amount is meant, and poor at how to round it: it prefers 7K to 7.5K. So
    # the forms of one amount also get terms in common.
    forms = [option.derivation for option in options]
    alike = np.array([[one.quantity == other.quantity for other in forms] for one in forms])
    votes = [sum(p.probability for p in proposed if p.derivation.text == o.text) for o in options]
    return np.column_stack(
        [
            np.log(beliefs),
            likelihoods,
            np.log(alike @ beliefs),
            np.where(alike, likelihoods, -np.inf).max(axis=1),
            [not form.is_stated for form in forms],
            [form.rounding != "exact" for form in forms],
            [form.rounding == "truncate" for form in forms],
            [len(option.text) for option in options],
            np.log(_UNPROPOSED + np.array(votes)),
        ]
    )


def blend(
    model: Model,
    weights: Mapping[str, float],
    article: Article,
    slot: Slot,
    options: Sequence[Option],
    contenders: Sequence[Option],
    proposed: Sequence[Proposal] = (),
) -> list[Option]:
    """Share out the contenders' probability anew. The other options keep theirs."""
    if len(contenders) < 2:
        return list(options)
    table = terms(model, article, slot, contenders, proposed)
    scores = table @ [weights.get(term, 0) for term in TERMS]
    odds = np.exp(scores - scores.max())
    mass = sum(option.probability for option in contenders) * odds / odds.sum()
    blended = {option.text: option for option in options}
    for option, share in zip(contenders, mass, strict=True):
        blended[option.text] = replace(option, probability=float(share))
    return sorted(blended.values(), key=lambda option: -option.probability)
