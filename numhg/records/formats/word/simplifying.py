"""Rewriting the markup that mammoth skips as markup that it reads."""

from lxml import etree

from calc.text.markup.tree import Element
from numhg.records.formats.word.package import VALUE, W

_WIDEST_TABLE = 63  # Word's own limit, in columns.


def simplify(part: Element) -> None:
    """Keep the text of fields and text boxes, the breaks between numbers, and cells' columns."""
    for deletion in list(part.iter(f"{W}del", f"{W}moveFrom", f"{W}rt", f"{W}rubyPr")):
        deletion.clear()
    etree.strip_elements(part, f"{W}rt", f"{W}rubyPr", f"{W}fldData", f"{W}tblPrEx")
    wrappers = ("fldSimple", "dir", "bdo", "ruby", "rubyBase")
    etree.strip_tags(part, *(W + name for name in wrappers))
    for gap in part.iter(f"{W}cr", f"{W}br", f"{W}ptab"):
        gap.tag = f"{W}tab" if gap.tag == f"{W}ptab" else f"{W}br"
        gap.attrib.clear()
    for box in list(part.iter(f"{W}txbxContent")):
        _lift_text_box(box)
    for row in part.iter(f"{W}tr"):
        _line_up_cells(row)


def _lift_text_box(box: Element) -> None:
    """Move a drawing's text after its paragraph, unless the file also has it in the older form."""
    is_drawn = next(box.iterancestors(f"{W}drawing"), None) is not None
    choices = box.iterancestors("{*}AlternateContent")
    is_repeated = any(choice.find("{*}Fallback//{*}txbxContent") is not None for choice in choices)
    paragraph = next(box.iterancestors(f"{W}p"), None)
    if is_drawn and not is_repeated and paragraph is not None:
        for block in reversed(box):
            paragraph.addnext(block)


def _line_up_cells(row: Element) -> None:
    """Fill the columns that a row skips, and give cells merged in the older way a span."""
    first = None
    for cell in row.findall(f"{W}tc"):
        merge = cell.find(f"{W}tcPr/{W}hMerge")
        if merge is None or first is None or merge.get(VALUE) == "restart":
            first = None if merge is None else cell
            continue
        if (span := first.find(f"{W}tcPr/{W}gridSpan")) is None:
            span = etree.SubElement(first.find(f"{W}tcPr"), f"{W}gridSpan", {VALUE: "1"})
        span.set(VALUE, str(int(span.get(VALUE)) + 1))
        row.remove(cell)
    if (skipped := row.find(f"{W}trPr/{W}gridBefore")) is not None:
        for _ in range(min(int(skipped.get(VALUE, 0)), _WIDEST_TABLE)):
            skipped.getparent().addnext(etree.Element(f"{W}tc"))
