"""The parts of an xlsx archive that its worksheets need. Transitional and Strict Open XML differ here only in their
namespaces, so names are matched without them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring, iterparse  # type: ignore[import-untyped]

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_TRUE = ("1", "true")


class SheetPart(NamedTuple):
    name: str
    path: str
    is_visible: bool


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        overrides = self._xml("[Content_Types].xml").iterfind("{*}Override")
        self._types = {each.attrib["PartName"].lstrip("/"): each.attrib["ContentType"] for each in overrides}
        self._path = self._part(".main+xml") or "xl/workbook.xml"
        self._book = self._xml(self._path)

    def _xml(self, path: str) -> Element:
        root: Element = fromstring(self._archive.read(path))
        return root

    def _part(self, type_ending: str) -> str:
        return next((path for path, kind in self._types.items() if kind.endswith(type_ending)), "")

    def _says(self, element: str, flag: str) -> bool:
        return any(each.get(flag) in _TRUE for each in self._book.iterfind("{*}" + element))

    @property
    def counts_from_1904(self) -> bool:
        return self._says("workbookPr", "date1904")

    @property
    def is_uncalculated(self) -> bool:
        return self._says("calcPr", "fullCalcOnLoad")

    def worksheets(self) -> Iterator[SheetPart]:
        folder, file = posixpath.split(self._path)
        paths = {
            each.get("Id"): posixpath.normpath(posixpath.join("/", folder, each.attrib["Target"])).lstrip("/")
            for each in self._xml(posixpath.join(folder, "_rels", f"{file}.rels"))
            if each.get("Type", "").endswith("worksheet")
        }
        for sheet in self._book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.attrib.items() if key.endswith("}id")), "")
            if link in paths:
                yield SheetPart(sheet.attrib["name"], paths[link], sheet.get("state", "visible") == "visible")

    def strings(self) -> list[str]:
        """The shared strings, without the phonetic readings that may follow one."""
        path, strings = self._part("sharedStrings+xml"), []
        if path:
            with self._archive.open(path) as xml:
                for _, node in iterparse(xml):
                    if node.tag.endswith("}si"):
                        runs = (*node.iterfind("{*}t"), *node.iterfind("{*}r/{*}t"))
                        strings.append(unescape("".join(run.text or "" for run in runs)))
                        node.clear()
        return strings

    def number_formats(self) -> dict[str, str]:
        """The number format of each cell style."""
        from openpyxl.styles.numbers import BUILTIN_FORMATS  # slow to import, and most runs never need it

        if "xl/styles.xml" not in self._archive.namelist():
            return {}
        styles = self._xml("xl/styles.xml")
        codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        codes |= {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
        used = (each.get("numFmtId", "0") for each in styles.iterfind("{*}cellXfs/*"))
        return {str(style): codes.get(number, "") for style, number in enumerate(used)}


def unescape(text: str) -> str:
    """A workbook writes a carriage return as `_x000D_`. Half a surrogate pair becomes the mark of a lost letter."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
