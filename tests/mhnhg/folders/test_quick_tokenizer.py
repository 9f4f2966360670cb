import json

import pytest

from mhnhg.folders.folder import resolve
from mhnhg.folders.quick_tokenizer import quick_tokenizer
from mhnhg.folders.transformers_models import load_tokenizer

TEXTS = ["", " A barn  burned , $640K lost . ", "naïve </s> [SEP] <extra_id_0> 火", "word " * 40]
CALLS = [
    {},
    {"truncation": True, "max_length": 12},
    {"add_special_tokens": False},
    {"text_pair": "6 cows die", "truncation": True, "max_length": 24},
]


@pytest.mark.parametrize("model", ["tiny_t5", "tiny_deberta"])
def test_it_reads_and_writes_as_transformers_does(request, model):
    folder = resolve(request.getfixturevalue(model))
    quick, whole = quick_tokenizer(folder), load_tokenizer(folder)
    assert type(quick) is not type(whole)
    assert (len(quick), quick.get_vocab()) == (len(whole), whole.get_vocab())
    assert quick(TEXTS)["input_ids"] == whole(TEXTS)["input_ids"]
    for text in TEXTS:
        for options in CALLS:
            assert (ids := quick(text, **options)["input_ids"]) == whole(text, **options)[
                "input_ids"
            ]
            for skips in (False, True):
                assert quick.decode(ids, skips) == whole.decode(ids, skip_special_tokens=skips)


def test_a_changed_tokenizer_is_read_again_and_one_that_tidies_still_does(tiny_t5, copy_of):
    folder = resolve(copy_of(tiny_t5))
    ids = quick_tokenizer(folder)("Hi .", add_special_tokens=False)["input_ids"]
    assert quick_tokenizer(folder).decode(ids) == "Hi ."
    settings = folder.path / "tokenizer_config.json"
    tidying = json.loads(settings.read_bytes()) | {"clean_up_tokenization_spaces": True}
    settings.write_text(json.dumps(tidying))
    assert quick_tokenizer(folder).decode(ids) == "Hi."
