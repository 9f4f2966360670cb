"""The names that a release promised. More may come, and none may go."""

import pickle
import re
import traceback

import pytest

import numhg

NAMES = (
    "BlankFiller BlankOptions FormulaError GenerateOptions HeadlineWriter HypothesisOptions "
    "HypothesisWriter InputError ModelError ModelOptions NumhgError ReadOptions TrainOptions "
    "Verifier VerifyOptions audit calculate run_file score submit train"
)
READING = "encoding column device"
JOB = f"{READING} output text size model int8 float32 seed ray resume"
FLAGS = {
    "blank": f"{JOB} headline method explain date",
    "generate": f"{JOB} lines method numerals n max-words searches explain date",
    "hypotheses": f"{JOB} lines searches",
    "verify": f"{JOB} headline method threshold explain date",
    "submit": f"{READING} output blank generate size model seed resume",
    "calc": "file encoding",
    "score": f"{READING} gold tgt_path task metrics operations json markdown latex per-row "
    "pre_path num_gt_path num_type_path seed",
    "audit": f"{READING} gold task operations formulas json csv html metrics",
    "train": f"{READING} output targets base epochs minutes lora-rank encoder-layers "
    "article-tokens batch-size learning-rate dropout int8 bfloat16 split no-split setting "
    "searches all-nodes formula-model checkpoint-minutes seed",
}


def test_every_exported_name_resolves():
    assert set(NAMES.split()) <= set(numhg.__all__)
    assert [getattr(numhg, name).__name__ for name in numhg.__all__] == numhg.__all__


def test_a_result_and_its_parts_have_exported_types():
    result = numhg.Verifier(numhg.VerifyOptions(method="symbolic")).verify(
        "It has 3 cats.", "3 Cats"
    )
    assert isinstance(result, numhg.Verification)
    assert isinstance(result.numerals[0], numhg.NumeralCheck)
    assert isinstance(result.numerals[0].evidence[0], numhg.Evidence)


@pytest.mark.parametrize("name", ["NumhgError", "InputError", "ModelError", "FormulaError"])
def test_a_traceback_names_an_error_as_users_import_it(name):
    error = getattr(numhg, name)("Oh")
    assert traceback.format_exception_only(error)[0].startswith(f"numhg.{name}: Oh")
    assert type(pickle.loads(pickle.dumps(error))) is type(error)


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_its_flags(cli, command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"--([\w-]+)", cli(command, "-h").stdout))
