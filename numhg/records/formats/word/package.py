"""The XML parts inside a Word file, in the namespaces of transitional OOXML."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

from calc.errors import InputError
from calc.text.markup.tree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
VALUE = f"{W}val"

_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": M[1:-1].encode(),
}
_LARGEST_UNPACKED = 50_000_000  # Bytes of text and markup. Pictures are not unpacked.


class Package:
    """A Word file's contents. `parts` holds each XML part by its name, and may be changed."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._unpacked = 0
        names = (name for name in self._archive.namelist() if name.endswith((".xml", ".rels")))
        self.parts = {name: _transitional(self._read(name)) for name in names}

    def parts_with_root(self, *tags: str) -> dict[str, Element]:
        """Return the parts of the given kinds, without those of Word's stock of building blocks."""
        parts = self.parts.items()
        return {name: root for name, root in parts if root.tag in tags and "glossary/" not in name}

    def related(self, part: str, identifier: str) -> tuple[str, bytes] | None:
        """Return the name and content of what a part refers to, if that is inside the file."""
        folder, name = posixpath.split(part)
        for link in self.parts.get(posixpath.join(folder, "_rels", f"{name}.rels"), ()):
            if link.get("Id") == identifier:
                path = posixpath.join(folder, unquote(link.get("Target", "")))
                target = posixpath.normpath(path).lstrip("/")
                if target in self._archive.namelist():
                    return target, self._read(target)
        return None

    def saved(self) -> io.BytesIO:
        """Return a Word file that holds the parts as they now are."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, root in self.parts.items():
                archive.writestr(name, etree.tostring(root))
        return file

    def _read(self, name: str) -> bytes:
        self._unpacked += self._archive.getinfo(name).file_size
        if self._unpacked > _LARGEST_UNPACKED:
            raise InputError(f"it unpacks to more than {_LARGEST_UNPACKED // 10**6} MB")
        return self._archive.read(name)


def _transitional(xml: bytes) -> Element:
    for strict, transitional in _STRICT.items():
        xml = xml.replace(strict, transitional)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(xml, parser)


def text_run(text: str) -> Element:
    """Make a run of plain text."""
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}t").text = text
    return run
