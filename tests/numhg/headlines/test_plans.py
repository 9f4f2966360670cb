"""The number first: plans, held searches, and a number that the user asks for."""

import json

import pytest

import numhg
from numhg.headlines.candidates.names import Names

QUAKE = (
    "An earthquake killed 52 people in Chile on Monday, officials say. "
    "The mayor, who is 61, spoke from a school. Repairs will cost $640,000."
)


def test_plans_are_ranked_and_come_with_their_evidence(write):
    plans = write(["quake kills 52"], article=QUAKE).plans
    assert (plans[0].figure, plans[0].formula, plans[0].evidence[0].text) == (
        "52",
        "Copy(52)",
        "52",
    )
    assert "640K" in [plan.figure for plan in plans]
    beliefs = [plan.probability for plan in plans]
    assert beliefs == sorted(beliefs, reverse=True) and sum(beliefs) <= 1
    assert len(write.searches) == 1


def test_the_best_plan_gets_a_search_when_no_beam_has_it(write):
    result = write(["mayor, 61, speaks"], article=QUAKE, held={"52": ["quake kills 52"]})
    assert result.headline == "quake kills 52"


def test_auto_leaves_a_headline_without_a_number_alone(write):
    result = write(["quake hits Chile"], article=QUAKE, held={"52": ["quake kills 52"]})
    assert (result.headline, len(write.searches)) == ("quake hits Chile", 1)


def test_one_numeral_falls_back_on_lesser_plans(write):
    held = {"52": ["52 killed, 61 hurt"], "61": ["mayor, 61, speaks"]}
    result = write(["quake hits Chile"], article=QUAKE, held=held, numerals="one")
    assert (result.headline, result.warnings) == ("mayor, 61, speaks", ())


def test_alternatives_have_different_figures(write):
    beams, held = ["quake kills 52", "52 die in quake"], {"640K": ["repairs to cost $640K"]}
    result = write(beams, article=QUAKE, held=held, n=2)
    assert result.alternatives == ("repairs to cost $640K",)


def test_the_same_figures_in_another_order_are_no_alternative(write):
    beams = ["mayor, 61, mourns 52", "52 mourned by mayor, 61", "repairs are going to cost $640K"]
    result = write(beams, article=QUAKE, n=2)
    assert beams[2] in (result.headline, *result.alternatives)


@pytest.mark.parametrize(
    ("number", "figure", "written", "headline"),
    [
        ("$640K", "640K", "repairs cost $640K", "repairs cost $640K"),
        (" $640K ", "640K", "repairs cost 640K", "repairs cost $640K"),
        ("640", "640", "repairs cost $640K", "repairs cost $640K"),
        ("$640,000", "640,000", "repairs cost $640K", "repairs cost $640,000"),
        ("640,000", "640,000", "repairs cost $640K", "repairs cost $640,000"),
        ("$0.64 Million", "0.64 million", "a $0.64 million bill", "a $0.64 million bill"),
        ("sixty-one", "61", "mayor, 61, speaks", "mayor, 61, speaks"),
    ],
)
@pytest.mark.parametrize("style", ["title", "sentence"])
def test_a_wanted_number_is_held_as_it_was_spelled(write, number, figure, written, headline, style):
    held = {figure: [written]}
    result = write(["quake kills 52"], article=QUAKE, held=held, number=number, style=style)
    assert result.headline.lower() == headline.lower()


@pytest.mark.parametrize(
    ("number", "message"),
    [
        ("$900K", r"does not give the number \$900K: the nearest that it gives is \$640,000"),
        ("$640M", r"the nearest that it gives is \$640,000"),
        ("£640K", r"does not give the number £640K"),
        ("$52", r"the nearest that it gives is \$640,000"),
        ("47", "the nearest that it gives is 52"),
        ("many", "must be one figure"),
        ("52 and 61", "must be one figure"),
    ],
)
def test_a_number_that_the_article_lacks_is_refused_before_any_search(write, number, message):
    with pytest.raises(numhg.InputError, match=message):
        write(["quake kills 52"], article=QUAKE, number=number)
    assert write.searches == []


def test_the_nearest_figure_is_of_the_same_kind(write):
    with pytest.raises(numhg.InputError, match="it has no figure of that kind"):
        write([], article="The mill opened in 2015, with 40 staff.", number="$21M")


@pytest.mark.parametrize("held", [{}, {"640K": ["mayor steals $640K"]}])
def test_a_number_that_is_in_no_true_headline_fails(write, reader, held):
    reader.disbelieves = ["steals"]
    with pytest.raises(numhg.InputError, match=r"no headline with the number \$640K could be"):
        write(["quake kills 52"], article=QUAKE, held=held, number="$640K")


def test_a_doubted_headline_is_warned_of_round_the_main_figure_and_refused_round_another(
    write, reader
):
    reader.doubts = ["quake"]
    held = {"640K": ["quake costs $640K"]}
    assert "may not be true" in write(["quake kills 52"], article=QUAKE, number="52").warnings[0]
    with pytest.raises(numhg.InputError, match="could be shown to be true"):
        write([], article=QUAKE, held=held, number="$640K")


def test_a_minor_figure_needs_no_more_support_than_the_main_one(write, reader):
    reader.half_believes = ["quake"]
    result = write([], article=QUAKE, held={"640K": ["quake costs $640K"]}, number="$640K")
    assert (result.headline, result.warnings) == ("quake costs $640K", ())


LEAD = "An earthquake killed 52 people in Chile on Monday, officials say."
SCHOOL = "The town will spend $2 million on a new school for the children of its fishermen."
ROAD = "A road will cost $1.6 million."


@pytest.mark.parametrize(
    ("number", "shown"),
    [("52", f"{LEAD} {ROAD} {SCHOOL}"), ("$2M", SCHOOL), ("$1.6M", f"{ROAD} {LEAD}")],
)
def test_a_minor_figure_is_written_from_its_own_sentence(write, number, shown):
    written = ["quake kills 52", "town will spend $2M on school", "road will cost $1.6M"]
    write(written, article=f"{LEAD} {ROAD} {SCHOOL}", number=number)
    assert write.shown == shown


def test_a_column_gives_the_number_only_when_asked(cli, tiny_t5, tmp_path):
    rows = [{"news": QUAKE, "number": number} for number in (61.0, 47, None)]
    (path := tmp_path / "rows.json").write_text(json.dumps(rows))

    def results(*flags, code):
        run = cli("generate", path, "--model", tiny_t5, "-o", tmp_path / "out.json", *flags)
        assert run.returncode == code
        return json.loads((tmp_path / "out.json").read_text())

    assert all(row["headline"] for row in results(code=0))
    held, refused, default = results("--column", "number=number", "--number", "52", code=2)
    # This model writes nonsense, which may or may not pass.
    assert "61" in (held["headline"] or held["error"])
    assert "52" in (default["headline"] or default["error"])
    assert "the nearest that it gives is 52" in refused["error"]
    assert results("--explain", code=0)[0]["plans"][0]["formula"] == "Copy(52)"
    misspelt = cli("generate", path, "--model", tiny_t5, "--column", "number=figure")
    assert misspelt.returncode == 2 and "no column is called 'figure'" in misspelt.stderr


def test_a_name_that_the_article_lacks_loses_and_is_warned_of(write):
    beams = ["quake kills 52 in Peru", "a big quake has now killed 52 of the people in Chile"]
    assert write(beams, article=QUAKE).headline == beams[1]
    assert write(beams[:1], article=QUAKE).warnings == (
        "the name Peru does not occur in the article",
    )


@pytest.mark.parametrize(
    ("hypothesis", "lacking"),
    [
        ("Osei's gift goes to Calif. library", ()),
        ("Osie's gift stuns Texas", ("Osie", "Texas")),
        ("texas gets gift from China", ("texas",)),
        ("NYC, US and UN react", ()),
        ("FBI reacts to Ibanez", ("FBI",)),
        ("Janitor Stuns Texas With Bequest", ("Texas",)),
        ("DOJ, or DJ, OKs gift after janitor dies", ()),
        ("Gift is worth $640K, or 4.2bn", ()),
    ],
)
def test_names(hypothesis, lacking):
    article = (
        "Walter Osei, of California, left money to Chinese readers in New York City. "
        "The U.S. envoy to the United Nations, Tomás Ibáñez, thanked him. "
        "So did the Department of Justice."
    )
    assert Names(article, {"gift"}, {"Texas", "Gift", "Dies"}).lacking(hypothesis) == lacking
