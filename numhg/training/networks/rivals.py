"""Hard negatives for a headline model: its headline, with the numbers that the trees confuse."""

from calc.derivations.listing import derivations
from calc.intake import take_article
from mhnhg.text.spelling import article_case, fold
from mhnhg.training.examples import PairWithBlank, TextPair
from numhg.ranking.ranker import Ranker, shortlist
from numhg.ranking.scorer import Question
from numhg.training.tasks import Fields, only_slot


def with_blank(pair: TextPair, row: Fields) -> PairWithBlank:
    return PairWithBlank(
        pair.source,
        pair.target,
        row["news"],
        row.get("date", ""),
        row["masked headline"],
        row["ans"],
    )


def choices_for(ranker: Ranker, example: PairWithBlank) -> list[str]:
    """The right filling and then its rivals, or nothing where the trees are sure and right."""
    article, _ = take_article(example.article, example.date)
    slot, answer = only_slot(example.masked_headline), example.answer.strip()
    options = ranker.rank(Question(article, slot, derivations(article)))
    rivals = [option.text for option in shortlist(options) or options[:1] if option.text != answer]
    if not rivals:
        return []
    headlines = (slot.filled(number) for number in [answer, *rivals])
    return [article_case(fold(headline), fold(example.article)) for headline in headlines]
