"""What `bench.py` times: numhg's jobs, their peers, and the least that the arithmetic can take."""

import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any
from unittest.mock import patch

import numhg
from mhnhg.folders.folder import resolve
from mhnhg.search.requests import TEMPERATURE, Search
from numhg.headlines.searches import first_search
from numhg.model_choice import shipped
from numhg.models import Model
from numhg.reader.reader import Reader

Rows = list[dict[str, str]]
Work = Callable[[Rows], list[str] | None]
FIRST_SEARCH = first_search(numhg.GenerateOptions())
SAMPLES = Search(28, kind="cool-sampling")


@dataclass(frozen=True)
class Setup:
    size: str
    device: str
    rows: Rows
    """Those that will be timed."""


def column(rows: Rows, name: str) -> list[str]:
    return [row[name] for row in rows]


def blank(setup: Setup, int8: bool = True) -> Work:
    filler = numhg.BlankFiller(numhg.BlankOptions(size=setup.size, device=setup.device, int8=int8))

    def work(rows: Rows) -> list[str]:
        filled = filler.fill_many(column(rows, "news"), column(rows, "masked headline"))
        return [result.answers[0].value for result in filled]

    return work


def generate(setup: Setup, method: str, int8: bool = True) -> Work:
    options = numhg.GenerateOptions(size=setup.size, device=setup.device, method=method, int8=int8)
    writer = numhg.HeadlineWriter(options)
    return lambda rows: [written.headline for written in writer.write_many(column(rows, "news"))]


def verify(setup: Setup, method: str = "ranked") -> Work:
    options = numhg.VerifyOptions(size=setup.size, device=setup.device, method=method)
    verifier = numhg.Verifier(options)

    def work(rows: Rows) -> None:
        verifier.verify_many(column(rows, "news"), column(rows, "headline"))

    return work


def prompter(model: Model, setup: Setup) -> Callable[[Rows], list[str]]:
    """The prompts are made beforehand, so that a bare search is timed alone."""
    from mhnhg.text.excerpts import excerpt

    @cache
    def prompt(article: str) -> str:
        return model.prompt.format(article=excerpt(article, model.tokenizer))

    def prompts(rows: Rows) -> list[str]:
        return list(map(prompt, column(rows, "news")))

    prompts(setup.rows)
    return prompts


def search(setup: Setup, searches: Sequence[Search] = (FIRST_SEARCH,)) -> Work:
    """What the peers do: the searches alone, with no plans or checks."""
    model = Model("headline", shipped("headline", setup.size), setup.device)
    run, prompts = model.searcher.search, prompter(model, setup)
    return lambda rows: [found[0].text for found in run(prompts(rows), *searches)]


class Plain(Model):
    """The same model in transformers: in float32 on a CPU, and in bfloat16 on a GPU that has it."""

    @cached_property
    def tokenizer(self) -> Any:
        from mhnhg.folders.transformers_models import load_tokenizer

        return load_tokenizer(self.folder)

    @cached_property
    def network(self) -> Any:
        from mhnhg.devices import choose_device, precision
        from mhnhg.folders.transformers_models import load_merged

        device = choose_device(self.device)
        return load_merged(self.folder).to(device, precision(device))

    def generated(self, sources: list[str], **options: Any) -> list[str]:
        inputs = self.tokenizer(sources, padding=True, return_tensors="pt").to(self.network.device)
        options = {"max_new_tokens": FIRST_SEARCH.max_tokens} | options
        ids = self.network.generate(**inputs, **options)
        return self.tokenizer.batch_decode(ids, skip_special_tokens=True)


def base_in_transformers(setup: Setup) -> Work:
    model = Plain("headline", shipped("headline", setup.size), setup.device)
    prompts = prompter(model, setup)
    return lambda rows: model.generated(prompts(rows), num_beams=FIRST_SEARCH.width)


def blank_two_large_passes(setup: Setup) -> Work:
    """The hinoki pipeline's shape. It is untrained, so each pass is held to the gold's length."""
    model = Plain("formula", resolve("google/flan-t5-large"), setup.device)

    def work(rows: Rows) -> None:
        first = [f"{row['masked headline']} {row['news']}" for row in rows]
        for sources, field in ((first, "calculation"), (column(rows, "calculation"), "ans")):
            lengths = map(len, model.tokenizer(column(rows, field))["input_ids"])
            tokens = round(sum(lengths) / len(rows))
            model.generated(sources, num_beams=5, min_new_tokens=tokens, max_new_tokens=tokens)

    return work


def in_ctranslate2(setup: Setup, samples: int = 0, one_thread_each: bool = False) -> Work:
    """Beam search and any samples, on the CPU. The cores serve one worker, or one worker each."""
    import ctranslate2
    import torch

    model = Plain("headline", shipped("headline", setup.size), "cpu")
    tokenizer, prompts = model.tokenizer, prompter(model, setup)
    with tempfile.TemporaryDirectory() as scratch:
        model.network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        convert = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", scratch]
        del model.network
        subprocess.run(
            [*convert, "--output_dir", f"{scratch}/int8", "--quantization", "int8"], check=True
        )
        cores = torch.get_num_threads()
        workers = cores if one_thread_each else 1
        translator = ctranslate2.Translator(
            f"{scratch}/int8",
            compute_type="int8",
            inter_threads=workers,
            intra_threads=cores // workers,
        )

    def work(rows: Rows) -> list[str]:
        sources = [tokenizer.tokenize(p, add_special_tokens=True) for p in prompts(rows)]
        translate = partial(
            translator.translate_batch,
            sources,
            max_batch_size=math.ceil(len(sources) / workers),
            max_decoding_length=FIRST_SEARCH.max_tokens,
        )
        if samples:
            translate(
                beam_size=1,
                num_hypotheses=samples,
                sampling_topk=0,
                sampling_temperature=TEMPERATURE,
            )
        results = translate(beam_size=FIRST_SEARCH.width)
        return [tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]

    return work


def products(layers: Any) -> Callable[[int], None]:
    """The int8 matrix products of some layers alone, for a number of tokens."""
    import torch

    from mhnhg.runtime.int8 import Quantized, packed

    weights = [weight for weight in layers.parameters() if weight.numel() > 2**16]
    quantized = packed([Quantized.of(weight) for weight in weights])

    def multiply(tokens: int) -> None:
        inputs = {width: torch.ones(tokens, width) for width in {w.shape[1] for w in weights}}
        for weight, layer in zip(weights, quantized, strict=True):
            layer.kernel(inputs[weight.shape[1]])

    return multiply


def encoder_limit(setup: Setup) -> Work:
    model = Plain("headline", shipped("headline", setup.size), "cpu")
    multiply, prompts = products(model.network.encoder.block), prompter(model, setup)

    def work(rows: Rows) -> None:
        for ids in model.tokenizer(prompts(rows), verbose=False)["input_ids"]:
            multiply(len(ids))

    return work


def reader_limit(setup: Setup) -> Work:
    """For the passages that `verify` reads of each row, which are noted beforehand."""
    from mhnhg.entailment.classifier import load_classifier
    from mhnhg.entailment.network import pair_ids

    check, lengths = verify(setup), {}
    with patch.object(Reader, "log_odds", autospec=True, side_effect=Reader.log_odds) as asked:
        for row in setup.rows:
            asked.reset_mock()
            check([row])
            lengths[id(row)] = [
                len(pair_ids(reader.model.tokenizer, *pair))
                for reader, pairs in (call.args for call in asked.call_args_list)
                for pair in pairs
            ]
    multiply = products(load_classifier(shipped("reader", setup.size).base()).deberta.encoder.layer)

    def work(rows: Rows) -> None:
        for row in rows:
            for tokens in lengths.get(id(row), ()):
                multiply(tokens)

    return work


def bertscore(setup: Setup, direct: bool) -> Work:
    import bert_score

    from numhg.metrics import bertscore as ours

    def work(rows: Rows) -> None:
        texts = column(rows, "masked headline"), column(rows, "headline")
        if direct:
            bert_score.score(
                *texts, model_type=ours.MODEL, num_layers=ours.LAYER, device=setup.device
            )
        else:
            ours.bertscore([texts[0]], texts[1], setup.device)

    return work


PEERS: dict[str, Callable[[Setup], Work]] = {
    "blank-two-large-passes": blank_two_large_passes,
    "base-transformers": base_in_transformers,
    "base-ctranslate2": in_ctranslate2,
    "base-ctranslate2-workers": partial(in_ctranslate2, one_thread_each=True),
    "samples-ctranslate2": partial(in_ctranslate2, samples=SAMPLES.width),
    "samples-ctranslate2-workers": partial(
        in_ctranslate2, samples=SAMPLES.width, one_thread_each=True
    ),
}
JOBS: dict[str, Callable[[Setup], Work]] = {
    "blank": blank,
    "blank-float32": partial(blank, int8=False),
    "base": partial(generate, method="base"),
    "base-float32": partial(generate, method="base", int8=False),
    "base-search": search,
    "base-search-unpruned": partial(search, searches=[Search(FIRST_SEARCH.width)]),
    "samples-search": partial(search, searches=[FIRST_SEARCH, SAMPLES]),
    "mhnhg": partial(generate, method="mhnhg"),
    "mhnhg-float32": partial(generate, method="mhnhg", int8=False),
    "encoder-limit": encoder_limit,
    **PEERS,
    "verify": verify,
    "reader-limit": reader_limit,
    "verify-symbolic": partial(verify, method="symbolic"),
    "bertscore": partial(bertscore, direct=False),
    "bert-score-direct": partial(bertscore, direct=True),
}
