"""What MH-NHG's votes learn from: each article's hypotheses, and what they are worth."""

from mhnhg.search.requests import Search, voting_searches
from mhnhg.search.traces import retrace
from mhnhg.text.spelling import unfold
from mhnhg.training.learners import Example
from mhnhg.training.options import TrainOptions
from mhnhg.training.votes import Contest
from numhg.headlines.style import in_style
from numhg.models import Model
from numhg.training.worth import worths


def contests(model: Model, options: TrainOptions, examples: list[Example]) -> list[Contest]:
    """Given hypotheses compete with the model's own, so that it learns how far to trust them."""
    searches, greedy = voting_searches(options.searches, options.seed), [Search(1, kind="greedy")]
    read = model.searcher.encode([source for source, *_ in examples]) if examples else []
    drafts = [given for _, _, _, *given in examples]
    pairs = list(zip(read, drafts, strict=True))
    found = model.searcher.trace([(own, greedy if given else searches) for own, given in pairs])
    asked = [(memory, given) for (_, memory), given in pairs if given]
    retraced = iter(retrace(model.network, model.tokenizer, asked))
    made = []
    for (_, gold, article, *given), traced in zip(examples, found, strict=True):
        own = [trace for traces in traced for trace in traces]
        nodes, rivals = (next(retraced), own) if given else (own, [])
        texts = [gold, *(trace.hypothesis.text for trace in nodes + rivals)]
        gold, *texts = (in_style(unfold(text, article), model.folder.settings) for text in texts)
        made.append(Contest(nodes, rivals, worths(texts, gold).tolist()))
    return made
