"""The editor's page, in a real browser: the view for one headline."""

import pytest
from playwright.sync_api import expect

STORY = "🐄 A barn fire killed 14 cows on Monday. It did $200,000 in damage."
HOSTILE = "<img src=x onerror=\"document.title='ran'\"> Fire killed 14 cows. <script>1</script>"
ROWS = ["Animal,2022,2023", "Cows,410,520", "Pigs,77,93"]


def type_in(page, story, headline):
    page.get_by_label("Story", exact=True).fill(story)
    page.get_by_label("Headline", exact=True).fill(headline)


def test_a_numeral_leads_to_its_evidence_and_stays_in_sight(page, is_in_sight):
    type_in(page, "It rained on the town all day. " * 60 + STORY, "🐄 14 Cows Die in $200K Fire")
    expect(page.locator(".numeral")).to_have_text(["14 confirmed", "$200K confirmed"])
    page.get_by_role("button", name="$200K confirmed").click()
    expect(page.locator(".excerpt mark")).to_have_text("$200,000")
    expect(page.locator("#story-text mark")).to_have_text("$200,000")
    assert is_in_sight(page.locator(":focus")) and is_in_sight(page.locator(".excerpt mark"))


@pytest.mark.parametrize(
    ("headline", "label"),
    [
        ("Fire Does $200M Damage", "$200M contradicted"),
        ("Fire Hits Route 66", "66 not in the story"),
    ],
)
def test_a_wrong_figure_is_named_in_an_editors_words(page, headline, label):
    type_in(page, STORY, headline)
    expect(page.locator(".numeral")).to_have_text(label)
    page.locator(".numeral").click()
    shown = page.locator("#headline-result").inner_text()
    assert "the story" in shown and "formula" not in shown and "article" not in shown


def test_the_words_in_doubt_are_marked(page, reader):
    reader.disbelieves = ["stolen"]
    type_in(page, STORY, "🐄 14 Cows Stolen")
    expect(page.locator(".sentence mark")).to_have_text("Stolen")
    expect(page.locator(".verdict")).to_have_text("Check this")


@pytest.mark.parametrize(
    "table",
    ["\n".join(ROWS), "\n\n".join(f"| {row.replace(',', ' | ')} |" for row in ROWS)],
    ids=["commas", "bars"],
)
def test_a_sum_shows_its_working_and_its_cells(page, table):
    type_in(page, f"Farms sold these.\n\n{table}", "Cow Sales Rose 27% in 2023")
    page.get_by_role("button", name="27% confirmed").click()
    expect(page.locator(".details")).to_contain_text("Worked out: 410 to 520 is a rise of 27%.")
    expect(page.locator(".details th")).to_have_text(["Animal", "2022", "2023"])
    expect(page.locator(".details td mark")).to_have_text(["410", "520"])


def test_the_keys_and_the_button_share_one_history(page):
    headline, undo = page.locator("#headline"), page.locator("#undo")
    type_in(page, STORY, "Fire Does $200M Damage")
    page.get_by_role("button", name="Correct $200M to $200K").press("Enter")
    expect(headline).to_have_value("Fire Does $200K Damage")
    expect(headline).to_be_focused()
    page.keyboard.press("End")
    page.keyboard.type("!")
    page.keyboard.press("Control+z")
    expect(headline).to_have_value("Fire Does $200K Damage")
    undo.click()
    expect(headline).to_have_value("Fire Does $200M Damage")
    expect(page.locator("#story")).to_have_value(STORY)
    page.keyboard.press("Control+Shift+z")
    page.locator("#redo").click()
    expect(headline).to_have_value("Fire Does $200K Damage!")


def test_text_that_is_typed_over_can_be_had_back(page):
    page.locator("#headline").press_sequentially("Mine")
    page.keyboard.press("Control+a")
    page.keyboard.type("x")
    page.keyboard.press("Control+z")
    expect(page.locator("#headline")).to_have_value("Mine")


def test_suggestions_follow_the_settings_and_can_be_undone(page):
    type_in(page, "Fire killed six cows and 9 pigs.", "My Own Words Here")
    page.get_by_label("Words at most").fill("3")
    expect(page.locator("#counter")).to_have_text("17 characters, 4 of 3 words: too long")
    page.get_by_label("Style").select_option("sentence")
    with page.expect_request("**/v1/generate?*") as asked:
        page.get_by_role("button", name="Suggest").click()
    assert "style=sentence&max_words=3" in asked.value.url
    first = page.locator("#suggestions button").first
    first.click()
    expect(page.locator("#headline")).to_have_value(first.inner_text())
    page.keyboard.press("Control+z")
    expect(page.locator("#headline")).to_have_value("My Own Words Here")
    page.get_by_label("Words at most").fill("-2")
    expect(page.locator("#suggestions")).to_be_empty()
    page.get_by_role("button", name="Suggest").click()
    expect(page.locator("#suggestions")).to_contain_text("The limit on words must be")


def test_a_figure_is_sent_with_its_offset_and_a_pronoun_is_none(page):
    type_in(page, "🐄 No one saw it. Fire killed 9 cows and 9 pigs. One man died.", "")
    figures = page.locator("#story-text button")
    expect(figures).to_have_text(["9", "9", "One"])
    with page.expect_request("**/v1/generate?*") as asked:
        figures.nth(1).click()
    assert "number=9%4040&" in asked.value.url


def test_a_long_headline_is_shown_whole_and_copied(page):
    words = "Fire Kills 14 Cows " * 6
    type_in(page, STORY, words + "\nToo")
    page.keyboard.press("Enter")
    assert page.locator("#headline").evaluate("field => field.scrollHeight <= field.clientHeight")
    page.locator("#copy-headline").click()
    expect(page.locator("#copy-headline")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == words + "Too"


def test_markup_stays_text_and_a_reload_keeps_it_in_that_tab_alone(page, open_page, client):
    type_in(page, HOSTILE, "<b>14</b> Cows Die")
    page.reload()
    expect(page.locator("#headline-result .sentence")).to_have_text("<b>14 confirmed</b> Cows Die")
    page.locator(".numeral").click()
    expect(page.locator("#story-text")).to_have_text(HOSTILE)
    assert page.locator("main img, main script, main b").count() == 0
    assert page.evaluate("localStorage.length + document.cookie.length") == 0
    expect(open_page(client).locator("#story")).to_have_value("")


def test_a_reload_keeps_what_session_storage_has_no_room_for(page):
    page.evaluate("sessionStorage.setItem('other', 'x'.repeat(5 * 2 ** 20 - 2000))")
    type_in(page, STORY * 100, "14 Cows Die")
    assert page.evaluate("sessionStorage.getItem('story')") is None
    page.reload()
    expect(page.locator("#story")).to_have_value(STORY * 100)
    page.evaluate("history.replaceState = () => { throw new Error('full'); }; 0")
    page.locator("#story").fill(STORY * 101)
    expect(page.locator("#notice")).to_contain_text("a reload would lose it")


def test_a_dropped_file_is_read_and_a_bad_one_loses_nothing(page, drop, is_in_sight):
    story = page.locator("#story")
    story.fill("My own story.")
    drop(story, ("story.md", "# 14 Cows Die\n\nA **fire** killed 14 cows."))
    expect(page.locator(".numeral")).to_have_text("14 confirmed")
    for file, message in [
        (("story.pdf", "nothing"), "story.pdf: The file cannot be read"),
        (("empty.txt", " "), "empty.txt: The file has no text."),
        (("photo.png", "x"), "photo.png: This kind of file cannot be read."),
    ]:
        drop(story, file)
        expect(page.locator("#notice")).to_contain_text(message)
    assert is_in_sight(page.locator("#notice"))
    expect(story).to_have_value("A fire killed 14 cows.")
    page.locator("#undo").click()
    expect(story).to_have_value("My own story.")
