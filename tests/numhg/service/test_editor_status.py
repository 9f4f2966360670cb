"""The editor's page, in a real browser: what it does when the service is not simply there.

A route's handler stays to the end of a test, since removing one can strand a request.
"""

import pytest
from playwright.sync_api import expect

VERIFY = "**/v1/verify?*"


def type_in(page, headline="14 Cows Die"):
    page.get_by_label("Story", exact=True).fill("A barn fire killed 14 cows on Monday.")
    page.get_by_label("Headline", exact=True).fill(headline)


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
    type_in(page, "99 Cows Die")
    while not page.evaluate("Boolean(window.go)"):
        page.wait_for_timeout(50)
    page.locator("#headline").fill("14 Cows Die")
    expect(page.locator(".numeral")).to_have_text("14 confirmed")
    page.evaluate("go()")
    expect(page.locator("#status")).to_have_text("Ready")
    expect(page.locator(".numeral")).to_have_text("14 confirmed")


def test_it_asks_for_the_token_and_gives_the_focus_back(open_page, start):
    page = open_page(start(token="sésame"))
    expect(page.locator("#status")).to_have_text("The service needs its token.")
    expect(page.get_by_label("Token")).to_be_focused()
    type_in(page)
    for token, status in ("wrong", "That token was refused."), ("sésame", "Ready"):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text(status)
    expect(page.locator(".numeral")).to_have_text("14 confirmed")
    expect(page.locator("#headline")).to_be_focused()


def test_a_late_refusal_is_not_held_against_a_newer_token(open_page, start):
    page, held = open_page(start(token="right")), []
    expect(page.locator("#status")).to_have_text("The service needs its token.")
    page.route(VERIFY, lambda route: route.continue_() if held else held.append(route))
    type_in(page)
    while not held:
        page.wait_for_timeout(50)
    page.get_by_label("Token").fill("right")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(page.locator(".numeral")).to_have_text("14 confirmed")
    expect(page.locator("#status")).to_have_text("Ready")


@pytest.mark.parametrize(
    ("fail", "status"),
    [
        (lambda route: route.abort(), "The service is not answering. Trying again…"),
        (lambda route: route.fulfill(status=503), "The service is busy. Trying again…"),
        (lambda route: route.fulfill(body='{"verd'), "The answer was cut off. Trying again…"),
    ],
    ids=["down", "busy", "cut off"],
)
def test_it_says_that_it_is_trying_only_while_it_is(page, fail, status):
    expect(page.locator("#status")).to_have_text("Ready")
    is_failing = True
    page.route("**/v1/*", lambda route: fail(route) if is_failing else route.continue_())
    type_in(page)
    expect(page.locator("#status")).to_have_text(status)
    page.locator("#story").fill("")
    expect(page.locator("#status")).to_have_text("The last request did not get through.")
    type_in(page)
    expect(page.locator("#status")).to_have_text(status)
    is_failing = False
    expect(page.locator(".numeral")).to_have_text("14 confirmed")
    expect(page.locator("#status")).to_have_text("Ready")


def test_a_frozen_service_is_named_and_asked_again(page):
    page.clock.install()
    page.reload()
    expect(page.locator("#status")).to_have_text("Ready")
    held = []
    page.route(VERIFY, lambda route: route.continue_() if held else held.append(route))
    type_in(page)
    expect(page.locator("#story-text button")).to_have_text("14")
    while not held:
        page.wait_for_timeout(50)
    page.clock.fast_forward(20_000)
    expect(page.locator("#status")).to_contain_text("No answer for")
    page.clock.fast_forward(150_000)
    expect(page.locator(".numeral")).to_have_text("14 confirmed")


def test_a_fault_of_the_services_is_not_shown_raw(page):
    page.route(VERIFY, lambda route: route.fulfill(status=500, json={"error": "KeyError(3)"}))
    type_in(page)
    expect(page.locator("#headline-result")).to_have_text(
        "The service failed on this. Your text is unchanged."
    )
