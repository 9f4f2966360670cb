"""The methods that print a model's best beam, with no plan, check or repair."""

from collections.abc import Sequence
from dataclasses import replace

from calc.errors import InputError, ModelError
from mhnhg.folders.folder import ModelFolder, is_t5
from mhnhg.search.requests import Hypothesis, Node, Search
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import title_case, unfold
from numhg.headlines.hypotheses import given_nodes, with_own_hypotheses
from numhg.headlines.request import Request, WrittenHeadline
from numhg.headlines.wanted import Wanted
from numhg.models import Model, ModelStore, choose_models, task_of
from numhg.options import GenerateOptions


class PlainMethod:
    """Any encoder-decoder's own beam search: the baseline of a comparison."""

    def __init__(self, options: GenerateOptions, store: ModelStore) -> None:
        self.folders = choose_models(options, ("headline",), any_kind=True)
        self._model = store.networks(self.folders, options)["headline"]
        self._search = _search_for(options)

    def write(self, requests: Sequence[Request]) -> list[WrittenHeadline]:
        """A T5 is prompted as it is in training. Any other model gets the article alone."""
        _refuse_numbers("plain", requests)
        model = self._model
        if is_t5(model.folder.base().path):
            beams = model.searcher.search(_prompted(model, requests), self._search)
        else:
            beams = model.any_searcher.search([r.article.text for r in requests], self._search)
        return [_written(model.folder, *pair) for pair in zip(requests, beams, strict=True)]


class FusionMethod:
    """MH-NHG as in A et al. (2023): one model writes hypotheses, and another fuses them."""

    def __init__(self, options: GenerateOptions, store: ModelStore) -> None:
        if not any(task_of(name, "headline") == "mhnhg" for name in options.models):
            options = replace(options, models=(*options.models, f"shipped:fusion-{options.size}"))
        self.folders = choose_models(options, ("headline", "mhnhg"))
        if self.folders["mhnhg"].votes:
            raise ModelError(
                f"{self.folders['mhnhg'].name} is a voting model, and the fusion method needs "
                "one that was trained with --setting paper"
            )
        self._options, self._models = options, store.networks(self.folders, options)

    def write(self, requests: Sequence[Request]) -> list[WrittenHeadline]:
        """Fuse each request's hypotheses with its article, and decode the result."""
        _refuse_numbers("fusion", requests)
        options, network = self._options, self._models["mhnhg"]
        articles = [request.text for request in requests]
        given = [given_nodes(request.hypotheses, request.text) for request in requests]
        nodes = with_own_hypotheses(self._models["headline"], articles, given, options)
        readings = network.fuser.read(_prompted(network, requests))
        fused = network.fuser.fuse(list(zip(readings, nodes, strict=True)))
        beams = network.searcher.decode([(memory, [_search_for(options)]) for memory, _ in fused])
        return [
            _written(network.folder, request, its_beams, weighted)
            for request, its_beams, (_, weighted) in zip(requests, beams, fused, strict=True)
        ]


def _search_for(options: GenerateOptions) -> Search:
    return Search(max(options.beams, options.n), keep=options.n)


def _refuse_numbers(method: str, requests: Sequence[Request]) -> None:
    if any(Wanted.read(request.number) for request in requests):
        raise InputError(f"the {method} method cannot build a headline round a number")


def _prompted(model: Model, requests: Sequence[Request]) -> list[str]:
    return [model.prompt.format(article=excerpt(r.text, model.tokenizer)) for r in requests]


def _written(
    folder: ModelFolder, request: Request, beams: Sequence[Hypothesis], nodes: Sequence[Node] = ()
) -> WrittenHeadline:
    texts = [_as_printed(folder, beam.text, request) for beam in beams]
    headline, *others = dict.fromkeys(texts or [""])
    return WrittenHeadline(
        headline, (), tuple(others), tuple(beams), request.warnings, tuple(nodes)
    )


def _as_printed(folder: ModelFolder, text: str, request: Request) -> str:
    """Put back the accents and the capitals that numhg's training takes out of headlines."""
    if not folder.manifest:
        return text
    text = unfold(text, request.article.text)
    return title_case(text) if folder.settings.title_case else text
