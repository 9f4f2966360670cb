"""A Markdown file, as one row: its story, and its title and date apart."""

import json
import re
import tomllib
from typing import Any

import yaml
from markdown_it import MarkdownIt

from calc.errors import InputError
from calc.text.markup import without_shortcodes
from calc.text.markup.tree import parse
from numhg.records.formats.pages import document_row
from numhg.records.formats.rows import BadRow, Row

_MAX_NESTING = 100  # A list takes two levels.
_FENCED = re.compile(
    r"(?s)\s*(?P<fence>---|\+\+\+)-*[ \t]*\n(?P<block>.*?\n)??((?P=fence)-*|\.\.\.)[ \t]*(\n|\Z)"
)
_BRACED = re.compile(r"(?s)\s*(?P<block>\{[ \t]*\n.*?\n\})[ \t]*\n")
_TITLES = ("title", "headline")
_DATES = ("published", "pubdate", "publishdate", "datepublished", "publishedat", "date")
_USUAL_SETTING = re.compile(r"(?im)^(?:title|headline|date|author|layout|tags|description)\s*:")
_SENTENCE = re.compile(r"\s.*[.!?]$|(?:\s\S+){3}")
_FOOTNOTE_MARK = re.compile(r"\[\^[^\]\s]+\]:?")


def markdown_row(source: str, whole: bool = False) -> Row:
    """Read Markdown, whose title is the front matter's, or else a heading at the top.

    With `whole`, as for a draft, teasers are kept.
    """
    try:
        stated, body = _front_matter(re.sub(r"\r\n?", "\n", source))
        root = parse(_as_html(body))
    except InputError as error:
        return BadRow({"news": source}, str(error))
    settings = {re.sub(r"[\W_]", "", str(key)).lower(): value for key, value in stated.items()}
    titles = [str(settings[key]) for key in _TITLES if settings.get(key)]
    for item in root.xpath("//ol[@start]/li[1]"):  # As likely a figure that opens a line.
        item.text = f"{item.getparent().get('start')}. {item.text or ''}"
    date = next(
        (settings[key] for key in _DATES if not isinstance(settings.get(key, True), bool)), None
    )
    try:
        return document_row(root, titles, date, whole)
    except InputError as error:
        return BadRow({"news": source}, str(error))


def _front_matter(source: str) -> tuple[dict[Any, Any], str]:
    """Split the front matter from the body. Prose between two rules is part of the body."""
    try:
        if braced := _BRACED.match(source):
            return json.loads(braced["block"]), source[braced.end() :]
        if not (fenced := _FENCED.match(source)):
            return {}, source
        block, body = fenced["block"] or "", source[fenced.end() :]
        settings = tomllib.loads(block) if fenced["fence"] == "+++" else _yaml_settings(block)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"its front matter cannot be read: {reason}") from None
    return ({}, f"{block}\n{body}") if settings is None else (settings, body)


def _yaml_settings(block: str) -> dict[Any, Any] | None:
    """Parse YAML settings, or return None for prose like `Update: The ferry rescued 17.`."""
    is_usual = _USUAL_SETTING.search(block)
    try:
        settings = yaml.safe_load(block)
    except yaml.YAMLError:
        if is_usual or re.match(r"\s*[a-z_-]+:", block):
            raise
        return None
    if not isinstance(settings, dict):
        return None
    has_sentence = any(
        not re.fullmatch(r"[a-z_][\w.-]*", str(key)) and _SENTENCE.search(str(value))
        for key, value in settings.items()
    )
    return None if has_sentence and not is_usual else settings


def _as_html(body: str) -> str:
    markdown = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    markdown.enable(["table", "strikethrough"])
    tokens = markdown.parse(_FOOTNOTE_MARK.sub("", without_shortcodes(body)))
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise InputError(
            f"its lists or quotations are nested too deeply: the limit is {_MAX_NESTING // 2 - 1}"
        )
    return str(markdown.renderer.render(tokens, markdown.options, {}))
