import pytest

import numhg
from mhnhg.search.requests import Hypothesis
from mhnhg.search.scoring import Trace
from numhg.models import Model

ARTICLE = "A barn fire killed 14 cows on Tomás Ibáñez's farm. It caused $200,000 in damage."


@pytest.fixture
def write(tiny_t5, monkeypatch):
    def run(*searches, article=ARTICLE, held=None, tokens=8, **options):
        """The model answers each free search with the next list of texts, and one that is held to
        a figure with those in `held`."""
        answers = iter(searches)

        class Scripted:
            def encode(self, sources):
                run.shown = sources[0].removeprefix("Write a headline: ")
                return sources

            def trace(self, asked):
                return [[[Trace(h, (), None) for h in self.answer(s)]] for _, (s,) in asked]

            def answer(self, search):
                run.searches.append(search)
                texts = (held or {}).get(search.figure, []) if search.figure else next(answers, [])
                return [Hypothesis(text, -5.0 - i, tokens) for i, text in enumerate(texts)]

        run.searches = []
        monkeypatch.setattr(Model, "searcher", Scripted())
        writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[tiny_t5], **options))
        return writer.write(article)

    run.article = ARTICLE
    return run
