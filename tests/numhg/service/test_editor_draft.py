"""The editor's page, in a real browser: a draft against its sources."""

import json

import pytest
from playwright.sync_api import expect

import numhg

SOURCE = "A barn fire killed 14 cows on Monday. It did $200,000 in damage. Repairs cost $9M."
DRAFT = "🐄 Sad. The fire did $200M in damage. It killed 14 cows. Repairs cost $9B."
LABELS = ["$200M contradicted", "14 confirmed", "$9B contradicted"]
CHECK = "**/v1/verify-draft?*"


@pytest.fixture
def page(page):
    page.get_by_role("button", name="Draft and sources").click()
    page.get_by_label("Draft", exact=True).fill(DRAFT)
    page.get_by_label("Source 1", exact=True).fill(SOURCE)
    return page


def check(page, labels=LABELS):
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator("#draft-results .numeral")).to_have_text(labels)
    expect(page.locator("#draft-summary")).not_to_contain_text("Checking")


def test_a_correction_is_checked_alone_and_can_be_undone(page):
    check(page)
    expect(page.locator("#draft-behind u.contradicted")).to_have_text(["$200M", "$9B"])
    with page.expect_request(CHECK) as asked:
        page.get_by_role("button", name="Correct $9B to $9M").click()
    skipped = [DRAFT[start:end] for start, end in asked.value.post_data_json["skip"]]
    assert skipped == ["The fire did $200M in damage.", "It killed 14 cows."]
    expect(page.locator(".numeral")).to_have_text([*LABELS[:2], "$9M confirmed"])
    expect(page.locator("#next-flag")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(page.locator("#draft")).to_have_value(DRAFT)
    expect(page.locator(".numeral")).to_have_text(LABELS)


def test_results_follow_an_edit_and_survive_a_reload(page):
    check(page)
    page.route(CHECK, lambda route: None)  # No more is ever answered.
    page.get_by_role("button", name="Edit").first.click()
    page.keyboard.type(" 🐄 So sad.")
    expect(page.locator("#draft")).to_have_value(DRAFT.replace("damage.", "damage. 🐄 So sad."))
    page.reload()
    expect(page.locator(".numeral")).to_have_text(LABELS)
    expect(page.locator("#draft-behind u")).to_have_text(["$200M", "14", "$9B"])
    expect(page.locator("#draft-summary")).to_contain_text("Checking…")


def test_flags_are_stepped_through_filtered_and_dismissed(page, is_in_sight):
    check(page)
    page.get_by_label("Only what needs attention").check()
    for button, numeral in [("Next", 0), ("Next", 2), ("Next", 0), ("Previous", 2)]:
        page.get_by_role("button", name=f"{button} flag").click()
        expect(page.locator(".current .numeral")).to_have_text(LABELS[numeral])
        assert is_in_sight(page.locator(".checked.current")) and is_in_sight(page.locator(":focus"))
    page.get_by_role("button", name="Dismiss").first.dblclick()
    page.reload()
    expect(page.locator(".numeral")).to_have_text(LABELS[2:])
    expect(page.locator("#draft-summary")).to_have_text(
        "Sentences checked: 3. Flagged: 1. Dismissed: 1."
    )


def test_a_dropped_source_keeps_its_title_and_restarts_the_check(page, drop):
    check(page)
    drop(page.locator("#draft-results"), ("wire.md", "# Barn Burns\n\nThe fire killed 16 cows."))
    wire = page.get_by_label("wire.md", exact=True)
    expect(wire).to_have_value("Barn Burns\n\nThe fire killed 16 cows.")
    expect(page.locator("#draft")).to_have_value(DRAFT)
    page.get_by_role("button", name="14 check this").click()
    expect(page.locator(".details mark")).to_have_text(["14", "16"])
    page.get_by_label("Name").last.fill("Wire")
    for at, day in enumerate(["2024-03-01", "2024-03-02"]):
        page.locator("#sources [type=date]").nth(at).fill(day)
    expect(page.locator("#draft-results")).to_contain_text("Wire, which is newer, says")


def test_a_double_click_removes_one_source_and_undo_restores_it(page):
    page.get_by_role("button", name="Add a source").click()
    page.keyboard.type("Another.")
    page.get_by_role("button", name="Remove Source 1").dblclick()
    expect(page.locator("#sources textarea")).to_have_value("Another.")
    page.locator("#undo").click()
    expect(page.get_by_label("Source 1", exact=True)).to_have_value(SOURCE)


def test_rows_are_shown_as_they_come_and_a_cut_off_check_goes_on(page, client):
    body = {"draft": DRAFT, "sources": {"Source 1": SOURCE}}
    first = client.post("/v1/verify-draft", json=body).json()[0]
    cut, is_failing = json.dumps(first) + '\n{"head', True
    page.route(CHECK, lambda route: route.fulfill(body=cut) if is_failing else route.continue_())
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator("#status")).to_contain_text("cut off")
    expect(page.locator(".numeral")).to_have_text(LABELS[:1])
    is_failing = False
    expect(page.locator(".numeral")).to_have_text(LABELS)


def test_the_report_has_the_version_the_sources_and_the_evidence(page):
    check(page)
    page.get_by_role("button", name="Dismiss").first.click()
    page.evaluate("window.print = () => dispatchEvent(new Event('beforeprint')); 0")
    page.get_by_role("button", name="Print a report").click()
    page.emulate_media(media="print")
    expect(page.locator("main")).to_be_hidden()
    report = page.locator("#report")
    for words in (f"numhg {numhg.__version__}", "reader=", "Source 1", DRAFT, "dismissed this"):
        expect(report).to_contain_text(words)
    expect(report.locator(".excerpt mark")).to_have_text(["$200,000", "14", "$9M"])
