"""Markup, as the text that a person sees. Plain text is spared the parser's import."""

import re

ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});")
# A publishing system's own tags, which its pages never show.
_SHORTCODE = re.compile(
    r"""\[[a-z_-]+\ [a-z_-]+=[^\[\]]*\](?!\() | \[/[a-z_-]+\] | <!\[CDATA\[ | \]\]>
      | \{\{[<%][^{}]*[>%]\}\} | \{%[^{}]*%\}""",
    re.VERBOSE,
)


def may_hold_markup(text: str) -> bool:
    return "<" in text or bool(ENTITY.search(text) or _SHORTCODE.search(text))


def without_shortcodes(source: str) -> str:
    return _SHORTCODE.sub(lambda match: " " * len(match[0]), source)
