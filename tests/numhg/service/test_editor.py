"""The editor's page, in a real browser."""

import pytest
from playwright.sync_api import expect

STORY = "🐄 A barn fire killed 14 cows on Monday. It did $200,000 in damage."
HOSTILE = "<img src=x onerror=\"document.title='ran'\"> Fire killed 14 cows. <script>1</script>"

expect.set_options(timeout=60_000)


@pytest.fixture
def open_page(browser):
    """At a phone's width. Nothing may go wrong in the console, or be asked of another address."""
    context, faults = browser.new_context(viewport={"width": 390, "height": 700}), []

    def opened(client):
        page, home = context.new_page(), str(client.base_url)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.on("request", lambda asked: asked.url.startswith(home) or faults.append(asked.url))
        page.goto(home)
        return page

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def page(open_page, client):
    return open_page(client)


def type_in(page, story, headline):
    page.get_by_label("Story", exact=True).fill(story)
    page.get_by_label("Headline", exact=True).fill(headline)


def intercept(page, handler):
    """The handler stays to the end, since removing one can strand a request that is under way."""
    page.route("**/v1/verify*", handler)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_numeral_is_marked_and_leads_to_its_evidence(page):
    type_in(page, "It rained on the town all day. " * 60 + STORY, "🐄 14 Cows Die in $200K Fire")
    expect(page.locator(".numeral")).to_have_text(["14 supported", "$200K supported"])
    page.get_by_role("button", name="$200K supported").click()
    expect(page.locator("#headline-result code")).to_have_text("Paraphrase(200,000,K)")
    expect(page.locator("mark")).to_have_text("$200,000")
    expect(page.locator("mark")).to_be_in_viewport()
    assert fits_the_screen(page)


def test_a_correction_is_taken_and_undone_by_keyboard(page):
    type_in(page, STORY, "Fire Does $200M Damage")
    expect(page.locator(".numeral")).to_have_text("$200M unsupported")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#headline")).to_have_value("Fire Does $200K Damage")
    expect(page.locator(".numeral")).to_have_text("$200K supported")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_have_value("Fire Does $200M Damage")
    expect(page.locator("#headline")).to_be_focused()


def test_a_slow_answer_never_overwrites_a_newer_one(page):
    """Here the first answer comes last, even though the page has withdrawn its question."""
    page.evaluate("""() => {
      const real = fetch;
      window.fetch = async (address, { signal, ...rest }) => {
        const response = await real(address, rest);
        if (String(rest.body).includes("99 Cows")) await new Promise((go) => (window.go = go));
        return response;
      };
    }""")
    type_in(page, STORY, "99 Cows Die")
    while not page.evaluate("Boolean(window.go)"):
        page.wait_for_timeout(50)
    page.locator("#headline").fill("14 Cows Die")
    expect(page.locator(".numeral")).to_have_text("14 supported")
    expect(page.locator("#status")).to_have_text("Working…")
    page.evaluate("go()")
    expect(page.locator("#status")).to_have_text("Ready")
    expect(page.locator(".numeral")).to_have_text("14 supported")


def test_suggestions_follow_the_settings_and_a_chosen_figure(page):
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
    with page.expect_request("**/v1/generate?*") as asked:
        page.locator("#story-text").get_by_role("button", name="9").click()
    assert "number=9" in asked.value.url


def test_markup_stays_text_and_a_reload_keeps_it_in_that_tab_alone(page, open_page, client):
    type_in(page, HOSTILE, "<b>14</b> Cows Die")
    page.reload()
    expect(page.locator("#headline-result .sentence")).to_have_text("<b>14 supported</b> Cows Die")
    expect(page.locator("#story-text")).to_have_text(HOSTILE)
    assert page.locator("main img, main script, main b").count() == 0
    assert page.evaluate("localStorage.length + document.cookie.length") == 0
    expect(open_page(client).locator("#story")).to_have_value("")


def test_a_dropped_file_is_read_and_a_bad_one_loses_nothing(page):
    def drop(name, text):
        files = page.evaluate_handle(
            "([name, text]) => { const data = new DataTransfer(); "
            "data.items.add(new File([text], name)); return data; }",
            [name, text],
        )
        page.dispatch_event("#story", "drop", {"dataTransfer": files})

    drop("story.md", "# 14 Cows Die\n\nA **fire** killed 14 cows.")
    expect(page.locator(".numeral")).to_have_text("14 supported")
    drop("story.pdf", "nothing")
    expect(page.locator("#story-error")).to_contain_text("story.pdf: the file cannot be read")
    expect(page.locator("#story")).to_have_value("A fire killed 14 cows.")
    expect(page.locator("#undo-headline")).to_be_enabled()
    page.locator("#headline").fill("Words That Undo Would Lose")
    expect(page.locator("#undo-headline")).to_be_disabled()


def test_it_asks_for_the_token_and_goes_on(open_page, start):
    page = open_page(start(token="sésame"))
    expect(page.locator("#status")).to_have_text("The service needs its token.")
    type_in(page, STORY, "14 Cows Die")
    for token, status in ("wrong", "That token was refused."), ("sésame", "Ready"):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text(status)
    expect(page.locator(".numeral")).to_have_text("14 supported")


def test_a_late_refusal_is_not_held_against_a_newer_token(open_page, start):
    page, held = open_page(start(token="right")), []
    expect(page.locator("#status")).to_have_text("The service needs its token.")
    intercept(page, lambda route: route.continue_() if held else held.append(route))
    type_in(page, STORY, "14 Cows Die")
    while not held:
        page.wait_for_timeout(50)
    page.get_by_label("Token").fill("right")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(page.locator(".numeral")).to_have_text("14 supported")
    expect(page.locator("#status")).to_have_text("Ready")


def test_it_says_when_the_service_is_down_and_recovers(page):
    is_down = True
    intercept(page, lambda route: route.abort() if is_down else route.continue_())
    type_in(page, STORY, "14 Cows Die")
    expect(page.locator("#status")).to_contain_text("not answering")
    is_down = False
    expect(page.locator(".numeral")).to_have_text("14 supported")


def test_a_draft_against_its_sources(page):
    page.get_by_role("button", name="Draft and sources").click()
    draft = "🐄 It was sad. The barn fire killed 14 cows. It did $200M in damage."
    page.get_by_label("Draft", exact=True).fill(draft)
    page.get_by_label("Source 1", exact=True).fill(STORY)
    other = {
        "name": "wire.txt",
        "mimeType": "text/plain",
        "buffer": b"The barn fire killed 16 cows.",
    }
    page.get_by_label("Add files").set_input_files(other)
    expect(page.get_by_label("wire.txt", exact=True)).to_have_value("The barn fire killed 16 cows.")
    page.reload()
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator(".numeral")).to_have_text(["14 supported", "$200M unsupported"])
    expect(page.locator(".warning").last).to_contain_text("the sources disagree on 14: wire.txt")
    page.locator(".numeral").first.click()
    expect(page.locator("#draft-results mark")).to_have_text(["14", "16"])
    assert fits_the_screen(page)
    page.get_by_role("button", name="Correct $200M to $200K").click()
    expect(page.locator("#draft")).to_have_value(draft.replace("200M", "200K"))
    page.locator("#undo-draft").click()
    expect(page.locator("#draft")).to_have_value(draft)


def test_the_words_in_doubt_are_marked(page, reader):
    reader.disbelieves = ["stolen"]
    type_in(page, STORY, "🐄 14 Cows Stolen")
    expect(page.locator(".sentence mark")).to_have_text("Stolen")
    expect(page.locator(".verdict")).to_have_text("Doubtful")
