"""The style that a page gives to each element, from its own sheets and attributes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect
import tinycss2
from lxml.etree import XPathError

from calc.text.markup.tree import OFFSET, Element

Style = dict[str, str]
_VISIBILITY_PROPERTIES = frozenset(
    "display visibility opacity font-size text-decoration text-decoration-line "
    "vertical-align left text-indent".split()
)
_SHOWING = frozenset("block flex grid inline inline-block table visible".split())


def styles_of(root: Element) -> dict[Element, Style]:
    """Return the style properties that affect visibility. No linked sheet is fetched."""
    styles: defaultdict[Element, Style] = defaultdict(dict)
    translator = cssselect.HTMLTranslator()
    sheets = "\n".join(OFFSET.sub("", sheet.text or "") for sheet in root.iter("style"))
    for selector, style in sorted(_rules(sheets), key=lambda rule: rule[0].specificity()):
        with suppress(cssselect.SelectorError, XPathError, RecursionError):
            for element in root.xpath(translator.selector_to_xpath(selector)):
                styles[element] |= style
    for element in root.xpath("//*[@style]"):
        styles[element] |= _style(element.get("style"))
    return styles


def _rules(sheet: Any, is_conditional: bool = False) -> Iterator[tuple[cssselect.Selector, Style]]:
    """Yield a sheet's rules. A media query may show an element, but may not hide one."""
    for rule in tinycss2.parse_stylesheet(sheet):
        if rule.type == "at-rule" and rule.content and not is_conditional:
            yield from _rules(rule.content, is_conditional=True)
        elif rule.type == "qualified-rule":
            style = _style(rule.content)
            if is_conditional:
                style = {name: value for name, value in style.items() if value in _SHOWING}
            with suppress(cssselect.SelectorError, RecursionError):
                selectors = cssselect.parse(tinycss2.serialize(rule.prelude)) if style else []
                yield from ((one, style) for one in selectors if not one.pseudo_element)


def _style(declarations: Any) -> Style:
    return {
        part.lower_name: tinycss2.serialize(part.value).strip().lower()
        for part in tinycss2.parse_blocks_contents(declarations)
        if part.type == "declaration" and part.lower_name in _VISIBILITY_PROPERTIES
    }
