"""Hard negatives for a headline model: its headline, with the numbers that the trees confuse."""

from calc.derivations.listing import derivations
from calc.intake import take_article
from mhnhg.text.spelling import article_case, fold
from mhnhg.training.learners import Example
from numhg.ranking.ranker import Ranker, shortlist
from numhg.ranking.scorer import Question
from numhg.training.tasks import only_slot

FIELDS = ("news", "date", "masked headline", "ans")
"""What follows the source and the target in an example."""


def contest(ranker: Ranker, example: Example) -> list[str]:
    """The right filling and then its rivals, or nothing where the trees are sure and right."""
    *_, news, date, masked, answer = example
    article, slot, answer = take_article(news, date)[0], only_slot(masked), answer.strip()
    options = ranker.rank(Question(article, slot, derivations(article)))
    rivals = [o.text for o in shortlist(options) or options[:1] if o.text != answer]
    filled = (slot.filled(number) for number in [answer, *rivals] if rivals)
    return [article_case(fold(headline), fold(news)) for headline in filled]
