"""A model's own beam, with no plan, check or repair: the baseline of any comparison."""

from collections.abc import Sequence

from calc.errors import InputError
from mhnhg.folders.folder import is_t5
from mhnhg.search.requests import Hypothesis, Search
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import title_case, unfold
from numhg.headlines.request import Request
from numhg.headlines.wanted import Wanted
from numhg.headlines.written import WrittenHeadline
from numhg.models import ModelStore, choose_models
from numhg.options import GenerateOptions


class PlainMethod:
    def __init__(self, options: GenerateOptions, store: ModelStore) -> None:
        self.folders = choose_models(options, ("headline",), any_kind=True)
        self._model = store.networks(self.folders, options)["headline"]
        self._search = Search(max(options.beams, options.n), keep=options.n)

    def write(self, requests: Sequence[Request]) -> list[WrittenHeadline]:
        if any(Wanted.read(request.number) for request in requests):
            raise InputError("the plain method cannot build a headline round a number")
        return list(map(self._written, requests, self._beams(requests)))

    def _beams(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        """A T5 is prompted as it is in training. Any other model gets the article alone."""
        model = self._model
        if not is_t5(model.folder.base().path):
            return model.any_searcher.search([r.article.text for r in requests], self._search)
        shown = (excerpt(request.text, model.tokenizer) for request in requests)
        return model.searcher.search([model.prompt.format(article=a) for a in shown], self._search)

    def _written(self, request: Request, beams: list[Hypothesis]) -> WrittenHeadline:
        texts = [self._as_printed(beam.text, request) for beam in beams]
        headline, *others = dict.fromkeys(texts or [""])
        return WrittenHeadline(headline, (), tuple(others), tuple(beams), request.warnings)

    def _as_printed(self, text: str, request: Request) -> str:
        """Training took the accents and the capitals out of numhg's own models' headlines."""
        folder = self._model.folder
        if not folder.manifest:
            return text
        text = unfold(text, request.article.text)
        return title_case(text) if folder.settings.title_case else text
