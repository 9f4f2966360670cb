"""Removing from a tree what a person would not read as its words."""

import re

from calc.text.markup.styles import Style, styles_of
from calc.text.markup.tree import BLOCKS, CELLS, OFFSET, Element, empty, words_in

_NEVER_READ = frozenset(
    "audio button canvas datalist del iframe noembed noframes noscript object rp rt s script "
    "select strike style svg template textarea title video".split()
)
# What the usual linked sheets hide. A class such as `md:block` or `d-md-block` shows it again.
_HIDING_CLASSES = frozenset(
    "d-none hidden hide invisible is-hidden line-through screen-reader-text sr-only "
    "visually-hidden visuallyhidden".split()
)
_SHOWING_CLASS = re.compile(r"(?:\w+:|d-\w\w+-)(?:block|flex|grid|inline|table)")
_NOTHING = re.compile(r"0+(?:\.0+)?[a-z%]*")
_OFF_SCREEN = re.compile(r"-(?:999|\d{4})")
_NOTE_LINK = re.compile(r"(?i)footnote|noteref|fnref|\bfn\b|cite_ref")
_NOTE_MARK = re.compile(r"[\[(]?\d[\d\s,.\-–\[\]()]*|[\[(]\w+ ?\d*[\])]|[a-z*†‡§]")
_TEN, _EXPONENT = re.compile(r"(?<![\d.,$£€])10$"), re.compile(r"[-−–]?\d\d?")
_SUPERSCRIPTS = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_LENGTH = re.compile(r"(?:\b|\d)(?:[kcm]?m|ft|mi|yd|in)$")


def remove_unseen(root: Element) -> None:
    """Empty hidden and struck-out elements, and footnote marks."""
    styles = styles_of(root)
    # A page that hides its whole story shows it again by a script.
    frames = set(root.xpath("//body | //main/ancestor-or-self::* | /html"))
    frames |= set(root.xpath("//h1[not(ancestor::template)]/ancestor::*[.//p]"))
    for element in list(root.iter("*")):
        style = styles.get(element, {})
        if element.tag in _NEVER_READ or (element not in frames and _is_hidden(element, style)):
            if element.tag in CELLS and not _keeps_its_place(element, style):
                element.tag = "span"
            empty(element)
        elif element.tag == "span" and style.get("display") == "block":
            element.tag = "div"
        elif element.tag not in BLOCKS:
            _lower(element, style)


def _is_hidden(element: Element, style: Style) -> bool:
    classes = element.get("class", "")
    is_hidden_by_class = not _HIDING_CLASSES.isdisjoint(classes.split())
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    return (
        element.get("hidden") not in (None, "until-found")
        or (element.tag == "dialog" and element.get("open") is None)
        or (is_hidden_by_class and not _SHOWING_CLASS.search(classes))
        or style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or any(_NOTHING.fullmatch(style.get(name, "")) for name in ("opacity", "font-size"))
        or any(_OFF_SCREEN.match(style.get(name, "")) for name in ("left", "text-indent"))
        or "line-through" in decoration
    )


def _keeps_its_place(cell: Element, style: Style) -> bool:
    """Return whether an unseen cell leaves a gap in its row, as one that is struck out does."""
    classes = set(cell.get("class", "").split()) - {"invisible", "line-through"}
    is_removed = cell.get("hidden") is not None or not _HIDING_CLASSES.isdisjoint(classes)
    return not is_removed and style.get("display") != "none"


def _lower(element: Element, style: Style) -> None:
    """Bring raised text down to the line, where it must not join the figure before it."""
    is_raised = element.tag == "sup" or style.get("vertical-align") == "super"
    about = " ".join(element.get(name, "") for name in ("class", "id", "role", "rel", "href"))
    if not (is_raised or element.tag == "sub" or _NOTE_LINK.search(about)):
        return
    text, before = words_in(element), _text_before(element)
    after = OFFSET.sub("", element.tail or "")
    if element.tag == "sub" and not before[-1:].isdigit():
        return  # CO2, or the lower half of a fraction.
    is_linked = _NOTE_LINK.search(about) or element.xpath("ancestor-or-self::a | .//a")
    if is_raised and not is_linked and _TEN.search(before) and _EXPONENT.fullmatch(text):
        for part in element.iter():
            part.text = _raised(part.text or "")
        return
    if not _NOTE_MARK.fullmatch(text):
        return  # 21st
    if after.startswith(("/", "⁄")):
        element.text = " " + (element.text or "")
        return
    empty(element)
    if text in ("2", "3") and _LENGTH.search(before) and not re.search(r"[$£€][\d.,]+m$", before):
        element.text = "²" if text == "2" else "³"
    elif after[:1].isdigit():
        element.text = " "


def _raised(text: str) -> str:
    """Write an exponent in superscript characters, and leave the marks of offsets as they are."""
    return re.sub(
        f"{OFFSET.pattern}|.", lambda m: m[0] if m[1] else m[0].translate(_SUPERSCRIPTS), text
    )


def _text_before(element: Element) -> str:
    return OFFSET.sub("", "".join(element.xpath("preceding::text()[1]")))
