"""Turning markup into the text that a person sees. Plain text does not import the parser."""

import re

ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});")
# A publishing system's own tags, which its pages never show.
_SHORTCODE = re.compile(
    r"""\[[a-z_-]+\ [a-z_-]+=[^\[\]]*\](?!\() | \[/[a-z_-]+\] | <!\[CDATA\[ | \]\]>
      | \{\{[<%][^{}]*[>%]\}\} | \{%[^{}]*%\}""",
    re.VERBOSE,
)


def may_hold_markup(text: str) -> bool:
    """Return whether a text needs to be parsed as HTML."""
    return "<" in text or bool(ENTITY.search(text) or _SHORTCODE.search(text))


def without_shortcodes(source: str) -> str:
    """Overwrite a publishing system's own tags with spaces."""
    return _SHORTCODE.sub(lambda match: " " * len(match[0]), source)
