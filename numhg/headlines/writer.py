"""The generate job."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from calc.intake import Day, check_articles, one_each, take_article
from mhnhg.folders.folder import ModelFolder
from numhg.headlines.request import GivenHypotheses, Request, WrittenHeadline
from numhg.headlines.toolkit import Toolkit
from numhg.headlines.unchecked import check_is_joint, fusion, plain
from numhg.headlines.wanted import Number, RequestedNumber
from numhg.model_choice import generate_models
from numhg.models import ModelStore, store_of
from numhg.options import UNCHECKED, GenerateMethod, GenerateOptions, options_of


class HeadlineWriter:
    """Writes headlines whose numerals are checked. Make one and keep it: it holds the models."""

    method: GenerateMethod
    """The one in use, whether the options name it or leave it to the models."""
    folders: Mapping[str, ModelFolder]
    _write: Callable[[Sequence[Request]], list[WrittenHeadline]]

    def __init__(
        self, options: GenerateOptions | None = None, store: ModelStore | None = None
    ) -> None:
        self.options = options = options_of(GenerateOptions, options)
        RequestedNumber.read(options.number)
        self.folders, store = generate_models(options), store_of(store)
        self.method = options.method or ("mhnhg" if "mhnhg" in self.folders else "base")
        if options.method in UNCHECKED:
            method = plain if options.method == "plain" else fusion
            if options.method == "fusion":
                check_is_joint(self.folders["mhnhg"])
            self._write = partial(method, options, store.networks(self.folders, options))
        else:
            from numhg.headlines.pipeline import generate  # This imports torch.

            self._write = partial(generate, Toolkit(options, self.folders, store))

    def write(
        self,
        article: str,
        hypotheses: GivenHypotheses = None,
        date: Day = None,
        number: Number = None,
    ) -> WrittenHeadline:
        """MH-NHG fuses `hypotheses`, or else writes its own. `base` and `plain` ignore them."""
        return self.write_many([article], [hypotheses], [date], [number])[0]

    def write_many(
        self,
        articles: Sequence[str],
        hypotheses: Sequence[GivenHypotheses] | None = None,
        dates: Sequence[Day] | None = None,
        numbers: Sequence[Number] | None = None,
    ) -> list[WrittenHeadline]:
        """Faster than `write` in a loop, because the model takes the articles in batches."""
        check_articles(articles)
        hypotheses = one_each(hypotheses, "sets of hypotheses", articles)
        dates = one_each(dates, "dates", articles)
        numbers = one_each(numbers, "numbers", articles)
        requests = list(map(self._request, articles, hypotheses, dates, numbers))
        return self._write(requests) if requests else []

    def _request(
        self, text: str, hypotheses: GivenHypotheses, date: Day, number: Number
    ) -> Request:
        article, warnings = take_article(text, date, self.options.date)
        number = number if RequestedNumber.read(number) else self.options.number
        return Request(text, article, warnings, hypotheses, number)
