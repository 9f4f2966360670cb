"""What MH-NHG's votes learn from: each article's hypotheses, and what they are worth."""

from mhnhg.search.requests import Search, voting_searches
from mhnhg.search.scoring import TextsToScore, score_texts
from mhnhg.training.examples import PairWithHypotheses
from mhnhg.training.options import TrainOptions
from mhnhg.training.votes import Graded
from numhg.models import Model
from numhg.training.rewards import rewards_as_printed


def grade(model: Model, options: TrainOptions, examples: list[PairWithHypotheses]) -> list[Graded]:
    """Given hypotheses compete with the model's own, so that it learns how far to trust them."""
    searches, greedy = voting_searches(options.searches, options.seed), [Search(1, kind="greedy")]
    articles = model.searcher.encode([example.source for example in examples]) if examples else []
    pairs = list(zip(articles, (example.hypotheses for example in examples), strict=True))
    searched = model.searcher.trace(
        [(article, greedy if given else searches) for article, given in pairs]
    )
    asked = [TextsToScore(memory, given) for (_, memory), given in pairs if given]
    retraced = iter(score_texts(model.network, model.tokenizer, asked))
    graded = []
    for example, by_search in zip(examples, searched, strict=True):
        written = [trace for traces in by_search for trace in traces]
        nodes, rivals = (next(retraced), written) if example.hypotheses else (written, [])
        texts = [trace.hypothesis.text for trace in nodes + rivals]
        rewards = rewards_as_printed(texts, example, model.folder.settings)
        graded.append(Graded(nodes, rivals, rewards))
    return graded
