import json

import pytest

import numhg

POLICE = "Police said the barn fire killed 14 cows on Monday. Two crews fought it for 5 hours."
INSURER = "The insurer put the damage from the barn fire at $200,000. It has 90 staff."
SOURCES = {"police": POLICE, "insurer": INSURER}


@pytest.fixture(params=["symbolic", "ranked"])
def verifier(request, tiny_t5):
    models = [tiny_t5] if request.param == "ranked" else []
    return numhg.Verifier(numhg.VerifyOptions(method=request.param, models=models))


def sources_of(row):
    return [span.source for numeral in row.numerals for span in numeral.evidence]


def test_each_sentence_with_a_numeral_is_a_row(verifier):
    draft = (
        "(May 1, 2014 9:00 AM) <p>It was sad.  The fire killed\n14&nbsp;cows.</p>"
        "<p>No one saw it. The damage was $200 million.</p>"
    )
    cows, damage = verifier.verify_draft(SOURCES, draft)
    assert [draft[row.start : row.end] for row in (cows, damage)] == [
        cows.headline,
        damage.headline,
    ]
    assert cows.headline == "The fire killed\n14&nbsp;cows."
    assert (cows.verdict, sources_of(cows)) == ("supported", ["police"])
    assert (damage.verdict, sources_of(damage)) == ("unsupported", ["insurer"])
    (span,) = damage.numerals[0].evidence
    assert INSURER[span.start : span.end] == "$200,000"


def test_a_sentence_may_draw_on_two_sources_but_no_sum_may(verifier):
    draft = "The fire killed 14 cows and did $200,000 in damage. It killed 104 cows and staff."
    both, added = verifier.verify_draft(SOURCES, draft)
    assert (both.verdict, sources_of(both)) == ("supported", ["police", "insurer"])
    assert added.verdict == "unsupported"


def test_the_reader_sees_both_sources_and_can_doubt(tiny_t5, reader):
    reader.disbelieves = ["saved"]
    verifier = numhg.Verifier(numhg.VerifyOptions(models=[tiny_t5]))
    (row,) = verifier.verify_draft(SOURCES, "The fire saved 14 cows and did $200,000 in damage.")
    assert row.verdict == "doubtful"
    assert "14 cows" in reader.asked[0][0] and "$200,000" in reader.asked[0][0]


@pytest.mark.parametrize(
    ("sentence", "other", "disagrees"),
    [
        ("The barn fire killed 14 cows.", "Sixteen cows died in the barn fire, a vet said.", True),
        ("The barn fire killed 14 cows.", "The barn fire killed fourteen cows.", False),
        ("The barn fire killed 14 cows.", "The barn fire burned for 5 hours.", False),
        ("The barn fire killed 14 cows.", "The council hired 30 teachers.", False),
        ("Milk prices rose 5% in May.", "Milk prices fell 5% in May.", True),
        ("Milk prices rose 5% in May.", "Milk prices rose 5.1% in May.", False),
    ],
)
def test_sources_that_disagree(verifier, sentence, other, disagrees):
    (row,) = verifier.verify_draft([f"{POLICE} Milk prices rose 5% in May.", other], sentence)
    assert row.verdict == "supported"
    assert [dispute.source for dispute in row.disagreements] == (["source 2"] if disagrees else [])
    assert any("the sources disagree" in warning for warning in row.warnings) == disagrees


@pytest.mark.parametrize(
    ("sentence", "evidence"),
    [("Tolls will fall 5% in May.", "5%"), ("The mayor gave $4,000.", "$900")],
)
def test_a_wrong_figure_is_held_against_the_source_that_is_about_it(verifier, sentence, evidence):
    by_chance, about_it = (
        "The mayor, 21, said work takes 20 months, up from 19.",
        "Tolls will rise 5% in May. It cost $900.",
    )
    (row,) = verifier.verify_draft([by_chance, about_it], sentence)
    assert row.verdict == "unsupported" and "source 1" not in sources_of(row)
    assert {span.text for span in row.numerals[0].evidence} <= {evidence}


def test_each_source_has_its_own_date(verifier):
    source = {"name": "old", "news": "The mill shut last year.", "date": "2011-05-01"}
    rows = verifier.verify_draft([INSURER, source], "The mill shut in 2010. It shut in 2015.")
    assert [row.verdict for row in rows] == ["supported", "unsupported"]


def test_a_sentence_that_is_too_long_is_flagged_alone(verifier):
    table = "Scores were " + ", ".join(map(str, range(100, 150)))
    long, short = verifier.verify_draft(SOURCES, f"{table}.\n\nIt killed 14 cows.")
    assert long.flagged and "not checked" in long.reason and not short.flagged


@pytest.mark.parametrize(
    ("sources", "draft", "named"),
    [
        ([], "6 died.", "from 1 to"),
        ([" "], "6 died.", "source 1"),
        (7, "6", "list"),
        (["x"], " ", "empty"),
    ],
)
def test_bad_input(verifier, sources, draft, named):
    with pytest.raises(numhg.InputError, match=named):
        verifier.verify_draft(sources, draft)


def test_the_command_leaves_the_draft_out_of_its_own_sources(cli, tmp_path):
    (tmp_path / "police.txt").write_text(POLICE)
    (tmp_path / "wires.jsonl").write_text(
        "".join(json.dumps({"body": t}) + "\n" for t in (INSURER, "No."))
    )
    (draft := tmp_path / "draft.txt").write_bytes(
        b"\r\n14 Cows Die\r\n\r\nDamage was $200K. It hurt 77 men."
    )
    flags = ("--draft", draft, "--method", "symbolic")
    done = cli("verify", tmp_path, *flags)
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert done.returncode == 1
    assert [row["verdict"] for row in rows] == ["supported", "supported", "unsupported"]
    assert [draft.read_text()[row["start"] : row["end"]] for row in rows] == [
        r["headline"] for r in rows
    ]
    assert rows[1]["numerals"][0]["evidence"][0]["source"] == "wires.jsonl, row 1"
    assert "police.txt: “" in cli("verify", tmp_path, *flags, "--readable").stdout
    assert "is an input too" in cli("verify", tmp_path / "police.txt", *flags, "-o", draft).stderr
    assert "no source but the draft" in cli("verify", draft, *flags).stderr


def test_a_drafts_title_is_checked_too(cli, tmp_path):
    (draft := tmp_path / "draft.md").write_text("# 41 Cows Die\n\nThe fire killed **14** cows.")
    cli(
        "verify",
        "--text",
        POLICE,
        "--draft",
        draft,
        "--method",
        "symbolic",
        "-o",
        tmp_path / "out.txt",
    )
    assert (tmp_path / "out.txt").read_text() == "unsupported\nsupported\n"


def test_one_dictionary_is_one_source(verifier):
    source = {"name": "police", "news": POLICE, "date": "2024-03-15"}
    rows = verifier.verify_draft(source, "It killed 14 cows. It killed 15 cows.")
    assert [row.verdict for row in rows] == ["supported", "unsupported"]
    assert sources_of(rows[0]) == ["police"] and "police gives no 15" in rows[1].reason


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (
            "3 May 2025\nThe crash killed three people.",
            "5 May 2025\nThe crash killed five.",
            "doubtful",
        ),
        (
            "5 May 2025\nThe crash killed three people.",
            "3 May 2025\nThe crash killed five.",
            "supported",
        ),
        (
            "The crash killed three people.",
            "The number killed in the crash has risen to five.",
            "doubtful",
        ),
        ("The crash killed three people.", "The crash killed five people.", "supported"),
    ],
)
def test_a_figure_that_a_later_source_replaces_is_doubtful(verifier, first, second, verdict):
    (row,) = verifier.verify_draft([first, second], "The crash killed three people.")
    assert (row.verdict, row.numerals[0].verdict) == (verdict, verdict)
    assert [span.text for span in row.disagreements[0].evidence] == ["five"]
    assert ("source 2, which is newer" in (row.reason or "")) == (verdict == "doubtful")


def test_a_sentence_may_lean_on_its_neighbours_but_not_stray_from_the_subject(reader):
    reader.doubts = [""]
    source = "The walking group in Tarn lost 2.7 kg in 2024."
    draft = "Keen walkers met in Tarn. Keen walkers shed 2.7 kg. Floods ruined Spain in 2024."
    rows = numhg.Verifier(numhg.VerifyOptions(threshold=0.4)).verify_draft([source], draft)
    assert [row.verdict for row in rows] == ["supported", "doubtful"]


def test_a_source_may_disagree_in_other_words(reader):
    reader.doubts = ["900"]
    sentence = "About 4,000 angry nurses walked through central Tarn over pay cuts."
    sources = [sentence, "Police in Tarn put the crowd of nurses at 900."]
    (row,) = numhg.Verifier().verify_draft(sources, sentence)
    assert [dispute.source for dispute in row.disagreements] == ["source 2"]


def test_a_figure_of_something_else_is_no_disagreement(reader):
    reader.disbelieves = ["victim was 52"]
    sources = [
        "The victim of the crash was 34.",
        "The driver in the crash was 52, and the victim a nurse.",
    ]
    (row,) = numhg.Verifier().verify_draft(sources, "The crash victim was 34.")
    assert not row.flagged and not row.disagreements


@pytest.mark.parametrize(
    "line",
    [
        "By Ann Lee | March 3, 2025",
        "March 3, 2025",
        "Updated 3 March 2025 at 10:15",
        "4 min read",
        "Anyone with news should call (555) 010-4477, ext. 21.",
        "Ring police on 101 or +44 20 7946 0958.",
    ],
)
def test_bylines_dates_and_telephone_numbers_are_no_claims(verifier, line):
    rows = verifier.verify_draft(SOURCES, f"Barn fire\n\n{line}\n\nIt killed 14 cows.")
    assert [row.headline for row in rows] == ["It killed 14 cows."]


def test_only_the_sources_that_bear_on_a_sentence_are_consulted(verifier):
    others = [f"The council hired {n} teachers for the autumn term." for n in range(10, 60)]
    (row,) = verifier.verify_draft([*others, POLICE], "The barn fire killed 14 cows.")
    assert (row.verdict, sources_of(row)) == ("supported", ["source 51"])


def test_a_source_may_be_the_path_of_a_file(verifier, tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("Town,Cases\nBrill,1200\nAshby,340\n")
    for sources, name in [(path, "cases.csv"), ([path], "cases.csv"), ({"Data": path}, "Data")]:
        (row,) = verifier.verify_draft(sources, "Ashby had 340 cases.")
        (span,) = row.numerals[0].evidence
        assert (row.verdict, span.source, span.row) == ("supported", name, "Ashby")
