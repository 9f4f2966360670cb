import json
import random

import pytest

import numhg
from mhnhg.folders.folder import resolve
from numhg.training.networks.calibration import fit_calibration
from numhg.verification.calibration import PRIOR

NEWS = "Police held 7."
ROWS = [
    {"news": NEWS, "headline": "7 held", "supported": True},
    {"news": NEWS, "headline": "7 shot", "supported": "FALSE"},
]


def train(base, folder, rows=ROWS, **options):
    (folder / "pairs.json").write_text(json.dumps(rows))
    chosen = numhg.TrainOptions(base=str(base), device="cpu", learning_rate=0.02, **options)
    return numhg.train("reader", folder / "pairs.json", folder / "reader", chosen)


@pytest.mark.parametrize("lora_rank", [0, 4])
def test_a_tiny_reader_learns_and_verify_uses_it(tiny_deberta, tiny_t5, tmp_path, lora_rank):
    trained = train(tiny_deberta, tmp_path, epochs=120, split=False, lora_rank=lora_rank)
    assert resolve(trained.folder).is_adapter == bool(lora_rank)
    verifier = numhg.Verifier(numhg.VerifyOptions(models=[tiny_t5, trained.folder]))
    assert [verifier.verify(NEWS, row["headline"]).flagged for row in ROWS] == [False, True]


def test_a_label_that_is_neither_true_nor_false_is_refused(tiny_deberta, tmp_path):
    with pytest.raises(numhg.InputError, match="'supported' must be true or false, not 'maybe'"):
        train(tiny_deberta, tmp_path, [ROWS[0] | {"supported": "maybe"}], split=False)


@pytest.mark.models
def test_a_finished_run_fits_its_joining_on_held_out_rows(tiny_deberta, tmp_path):
    rows = [row | {"news": f"Police held 7{'.' * at}"} for at in range(30) for row in ROWS]
    weights = resolve(train(tiny_deberta, tmp_path, rows).folder).settings.blend
    assert weights.keys() == PRIOR.keys() and weights != PRIOR


@pytest.mark.parametrize("false_cases", [300, 3000])
def test_support_is_calibrated_at_equal_priors_whatever_the_share_of_false_pairs(false_cases):
    """For these two normal distributions, the true log odds are 2 * (reader - 1)."""
    chance = random.Random(0)
    cases = [
        ({"reader": chance.gauss(2 if is_true else 0, 1), group: 1.0}, is_true)
        for group in ("numerals", "no_numerals")
        for is_true in [True] * 3000 + [False] * false_cases
    ]
    weights = fit_calibration(cases)
    fitted = [weights[name] for name in ("reader", "numerals", "no_numerals")]
    assert fitted == pytest.approx([2, -2, -2], abs=0.25)
