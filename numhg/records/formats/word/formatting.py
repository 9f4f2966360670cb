"""Applying the formatting that changes what a run says, whether set directly or by a style."""

from collections.abc import Iterable

from lxml import etree

from calc.text.markup.tree import Element
from numhg.records.formats.word.package import VALUE, M, W

Format = dict[str, str]

_OFF = ("0", "false", "off")
_TOGGLES = ("vanish", "strike")  # Set by both a paragraph's style and a run's, these cancel out.
_HIDING = (*_TOGGLES, "dstrike")
_PROPERTIES = [W + name for name in (*_HIDING, "vertAlign", "position", "color", "highlight")]
_HOLDS_NO_TEXT = (f"{W}rPr", f"{W}fldChar", f"{W}instrText")
_NO_FILL = (None, "auto", "none", "ffffff", "white")
_RAISED = 4  # In half points.


class Styles:
    """The formatting that each style gives, with what it inherits."""

    def __init__(self, sheets: Iterable[Element]) -> None:
        self._styles: dict[str | None, Element] = {}
        self._formats: dict[str | None, Format] = {}
        self.defaults: Format = {}
        self.usual_paragraph: str | None = None
        for sheet in sheets:
            self.defaults |= _format_of(sheet.find(f"{W}docDefaults/{W}rPrDefault"))
            for style in sheet.iter(f"{W}style"):
                self._styles.setdefault(style.get(f"{W}styleId", ""), style)
                is_default = style.get(f"{W}default", "0") not in _OFF
                if is_default and style.get(f"{W}type") == "paragraph":
                    self.usual_paragraph = style.get(f"{W}styleId")

    def format_of(self, name: str | None) -> Format:
        """Return a style's formatting. A style that is not defined has none."""
        if name not in self._formats:
            self._formats[name] = {}  # A style may be based on itself.
            if (style := self._styles.get(name)) is not None:
                inherited = self.format_of(_value(style, f"{W}basedOn"))
                self._formats[name] = inherited | _format_of(style)
        return self._formats[name]


def apply_formatting(part: Element, styles: Styles) -> None:
    """Remove hidden, struck-out and blacked-out text, and mark raised text as a superscript."""
    has_background = part.find(f"{W}background") is not None
    for paragraph in list(part.iter(f"{W}p")):
        named = _value(paragraph, f"{W}pPr/{W}pStyle") or styles.usual_paragraph
        shared = styles.format_of(named)
        tables = (_value(t, f"{W}tblPr/{W}tblStyle") for t in paragraph.iterancestors(f"{W}tbl"))
        defaults = styles.defaults | styles.format_of(next(tables, None))
        is_framed = next(paragraph.iterancestors(f"{W}tc", f"{W}txbxContent"), None) is not None
        backdrop = (shared | _format_of(paragraph)).get("backdrop")
        is_on_white = not (has_background or is_framed) and backdrop in _NO_FILL
        before = ""
        for run in list(paragraph.iter(f"{W}r", f"{M}r")):
            if next(run.iterancestors(f"{W}p"), None) is not paragraph:
                continue  # It is in a text box, which has paragraphs of its own.
            own = styles.format_of(_value(run, f"{W}rPr/{W}rStyle"))
            cancelled = {key: "0" for key in _TOGGLES if _is_on(shared, key) and _is_on(own, key)}
            format = defaults | shared | own | cancelled | _format_of(run)
            if _is_unseen(format, is_on_white):
                run[:] = [child for child in run if child.tag in _HOLDS_NO_TEXT]
            elif run.tag == f"{W}r" and (alignment := _alignment(format, before)):
                run[:] = [etree.Element(f"{W}rPr"), *(c for c in run if c.tag != f"{W}rPr")]
                etree.SubElement(run[0], f"{W}vertAlign", {VALUE: alignment})
            before = run.findtext(f"{W}t") or before


def _value(parent: Element, path: str) -> str | None:
    child = parent.find(path)
    return None if child is None else str(child.get(VALUE))


def _format_of(owner: Element | None) -> Format:
    format: Format = {}
    for properties in () if owner is None else owner.iterchildren(f"{W}rPr", f"{W}pPr"):
        is_of_a_run = properties.tag == f"{W}rPr"
        for setting in properties.iterchildren(*_PROPERTIES):
            format[setting.tag.removeprefix(W)] = setting.get(VALUE, "1").lower()
        for shading in properties.iterchildren(f"{W}shd"):
            format["fill" if is_of_a_run else "backdrop"] = shading.get(f"{W}fill", "auto").lower()
    return format


def _is_on(format: Format, name: str) -> bool:
    return format.get(name, "0") not in _OFF


def _is_unseen(format: Format, is_on_white: bool) -> bool:
    colour, highlight = format.get("color", "auto"), format.get("highlight")
    if any(_is_on(format, name) for name in _HIDING):
        return True
    if highlight not in _NO_FILL:
        return highlight == "black" and colour in ("auto", "000000")
    if format.get("fill") not in _NO_FILL:
        return colour == format["fill"]
    return colour == "ffffff" and is_on_white


def _alignment(format: Format, before: str) -> str | None:
    """Return a run's vertical alignment. Text that is only moved up must touch a word to count."""
    position = format.get("position", "")
    is_raised = position.isdecimal() and int(position) >= _RAISED and before[-1:].strip()
    return format.get("vertAlign") or ("superscript" if is_raised else None)
