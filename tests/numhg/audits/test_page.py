"""The audit page, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

import numhg

NEWS = "(May 1, 2014  9:00 AM) Café  owner Ann O’Neil opened in 1974. She has 22 cats and 40 hens."
HOSTILE = " <script>document.title = 'ran'</script><img src=picture.png>"
ROWS = [
    (NEWS, "Cafe Turns ____", "Subtract(2014,1974)", "40"),
    (NEWS, "Cafe Has ____ More Hens", "Subtract(41,22)", "19"),
    ("A barn holds 14 cows and 9 pigs." + HOSTILE, "____ Cows", "Copy(14)", "14"),
    ("Six boats left.", "____ Boats", "Trans(Six)", "6"),
    ("It has 3 doors.", "____ Doors", "Copy(3)", "3"),
]
SYSTEMS = {"ours": "22 18 14 6 3", "<b>their_system_with_a_rather_long_name</b>": "40 18 9 7 3"}
LEAST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour.startsWith("rgba") ? behind(node.parentElement) : colour;
  };
  const hasText = (node) => [...node.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
  return Math.min(...[...document.querySelectorAll("main *")].filter(hasText).map((node) => {
    const style = getComputedStyle(node);
    const ratio = light(style.color) / light(behind(node));
    return Math.max(ratio, 1 / ratio) * (style.opacity === "1");
  }));
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder, fields = tmp_path_factory.mktemp("page"), ("news", "masked", "calculation", "ans")
    (folder / "gold.json").write_text(json.dumps([dict(zip(fields, r, strict=True)) for r in ROWS]))
    files = [folder / f"{index}.txt" for index in range(2)]
    for file, answers in zip(files, SYSTEMS.values(), strict=True):
        file.write_text("\n".join(answers.split()))
    html = numhg.audit(files, folder / "gold.json", names=list(SYSTEMS)).as_html()
    (folder / "audit.html").write_text(html, encoding="utf-8")
    return (folder / "audit.html").as_uri()


@pytest.fixture
def page(browser, address):
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    yield page
    assert (set(requests), errors) == ({address}, [])
    page.close()


def shown(page):
    # A row has no inner text until a later frame draws it, so these tests read its text content.
    return list(map(int, page.locator("details:visible summary > small").all_text_contents()))


def test_it_opens_on_the_errors_and_users_text_stays_text(page):
    assert (shown(page), page.title()) == ([1, 2, 3, 4], "numhg audit")
    assert page.locator(".headings > span").all_inner_texts() == ["Row", "Gold", *SYSTEMS]
    page.click("#row-3 summary")
    assert HOSTILE.strip() in page.text_content("#row-3")


def test_the_worst_operation_is_found_by_sorting_and_a_click_filters_to_it(page):
    table = page.locator("#by-operation")
    table.get_by_role("button", name="ours", exact=True).click()
    cells = table.locator("tbody tr").first.locator("th, td").all_inner_texts()
    assert [" ".join(cell.split()) for cell in cells] == [
        "Subtract",
        "2",
        "0.0 0.0 to 65.8 (0 right)",
        "50.0 9.5 to 90.5 (1 right)",
        "-50.0 -100.0 to 56.3",
    ]
    table.get_by_role("button", name="ours", exact=True).click()
    assert table.locator("tbody th").last.inner_text() == "Subtract"
    table.get_by_role("button", name="Subtract").click()
    assert shown(page) == [1, 2]


def test_the_gold_operands_are_marked_apart_and_a_missing_one_is_said(page):
    page.click("#row-1 summary"), page.click("#row-2 summary")
    assert page.locator("#row-1 mark.gold").all_text_contents() == ["2014", "1974"]
    assert page.locator("#row-1 mark.chosen").all_text_contents() == ["22"]
    expect(page.locator("#row-2")).to_contain_text("Gold: 22. Not found in the article: 41.")


@pytest.mark.parametrize(
    ("name", "label", "rows"),
    [
        ("system", "ours", [1, 2]),
        ("compare", "they disagree", [1, 3, 4]),
        ("compare", "only ours is right", [3, 4]),
        ("compare", "none is right", [2]),
        ("cause", "all rows", [1, 2, 3, 4, 5]),
    ],
)
def test_a_filter(page, name, label, rows):
    page.select_option(f"[name={name}]", label=label)
    assert shown(page) == rows


def test_the_address_holds_the_view_and_back_undoes_it(page):
    page.select_option("[name=operation]", "Copy")
    page.click("#row-3 summary")
    page.locator("#by-operation").get_by_role("button", name="ours", exact=True).click()
    view = page.url
    page.go_back()
    assert (page.input_value("[name=operation]"), shown(page)) == ("", [1, 2, 3, 4])
    assert page.locator("details[open], [aria-sort]").count() == 0
    page.goto("about:blank"), page.goto(view)
    assert (page.input_value("[name=operation]"), shown(page)) == ("Copy", [3])
    expect(page.locator("#row-3 p")).to_be_visible()
    assert page.locator("#by-operation tbody th").first.inner_text() == "Subtract"


def is_in_view(page, part):
    return 0 <= page.locator(part).bounding_box()["y"] < page.viewport_size["height"]


def test_a_pasted_link_and_a_new_filter_bring_their_rows_into_view(page, address):
    page.goto(f"{address}#open=5")
    assert is_in_view(page, "#row-5 p")
    expect(page.locator("#row-5 summary")).to_be_focused()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.select_option("[name=operation]", "Subtract")
    assert is_in_view(page, "#row-1")


def test_a_links_unknown_filter_is_named(page, address):
    page.goto(f"{address}#operation=Divide&colour=red&open=9")
    expect(page.locator("[name=ignored]")).to_contain_text(
        "no colour=red or operation=Divide or open=9"
    )


def test_each_histogram_has_a_key(page):
    assert page.locator(".legend > span").all_inner_texts() == list(SYSTEMS)


def test_a_label_is_not_searched(browser, tmp_path):
    (tmp_path / "gold.json").write_text(json.dumps([{"news": "6 left.", "headline": "6 Go"}]))
    (tmp_path / "ours.txt").write_text("7 Go")
    with browser.new_page() as page:
        page.set_content(numhg.audit(tmp_path / "ours.txt", tmp_path / "gold.json").as_html())
        page.fill("[name=words]", "numeral")
        assert shown(page) == [] and "Gold numeral" in page.text_content("#row-1")


def test_a_tables_filter_replaces_the_last_and_reset_clears_it(page):
    page.click("[data-filter=operation][value=Subtract]")
    page.click("[data-filter=kind][value=copied]")
    assert shown(page) == [3]
    page.get_by_role("button", name="Reset").click()
    assert shown(page) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("'hens'", [1, 2]),
        ("(boats), left?", [4]),
        ("hens cats", [1, 2]),
        ('"hens cats"', []),
        ('"cats and 40 hens"', [1, 2]),
        ('"Turns 22"', [1]),
        ('"7 boats"', [4]),
        ('"0 hens"', []),
        ('"40 hen"', []),
    ],
)
def test_search_takes_punctuation_phrases_and_filled_headlines(page, words, rows):
    page.fill("[name=words]", words)
    assert shown(page) == rows


def test_search(page):
    for words, rows in (("o'neil  CAFE owner", [1, 2]), ("“café owner”", [1, 2]), ("doors", [])):
        page.fill("[name=words]", words)
        assert shown(page) == rows
    assert page.input_value("[name=cause]") == "error"
    assert "The filters hide 1 more" in page.inner_text("output")
    page.click("[name=clear]")
    assert shown(page) == [5]


@pytest.mark.parametrize("width", [390, 1200])
def test_nothing_overflows_and_the_focus_is_never_behind_the_bar(page, width):
    page.set_viewport_size({"width": width, "height": 500})
    page.focus("#row-1 summary")
    for _ in range(4):
        page.keyboard.press("Enter"), page.keyboard.press("Tab")
    assert page.locator("details[open]").count() == 4
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.eval_on_selector_all(
        "section", "all => all.every(s => s.scrollWidth <= s.clientWidth)"
    )
    page.focus("#row-4 summary")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    for _ in range(3):
        page.keyboard.press("Shift+Tab")
        bar, focused = (page.locator(part).bounding_box() for part in ("#bar", "summary:focus"))
        assert focused["y"] >= bar["y"] + bar["height"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_contrast_meets_wcag_aa(page, scheme):
    page.emulate_media(color_scheme=scheme)
    assert page.evaluate(LEAST_CONTRAST) >= 4.5
