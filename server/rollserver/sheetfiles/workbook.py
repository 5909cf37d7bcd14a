"""xlsx workbooks: checking the archive, choosing the worksheets, and how their numbers are shown."""

import copy
import io
import re
import sys
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from rollconfig import Limits
from rollserver.errors import Refusal, past_limit
from rollserver.sheetfiles.grid import Grid, quoted
from rollserver.sheetfiles.package import Package
from rollserver.sheetfiles.worksheet import Worksheet
from rollserver.text.vocabulary import fold
from rollserver.text.wording import listed

SAVE_AS = "Save the sheets as CSV or xlsx."
_CHUNK = 1 << 16
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_OTHER_ZIPS = {
    "content.xml": "an OpenDocument file (.ods)",
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers document",
    "word/document.xml": "a Word document",
}


def read_workbook(data: bytes, limits: Limits, worksheet: str) -> list[Grid]:
    """The named worksheet, or else all that are not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_kind(archive.namelist())
            _check_unpacked_size(archive, limits.import_unpacked_bytes)
            return _grids(archive, limits, worksheet)
    except Refusal:
        raise
    except Exception as error:  # a damaged archive or its XML fails in too many ways to list
        raise Refusal(f"The workbook is damaged or cut short. {SAVE_AS}") from error


def _check_kind(members: list[str]) -> None:
    for member, kind in _OTHER_ZIPS.items():
        if member in members:
            raise Refusal(f"The file is {kind}. {SAVE_AS}")
    if "[Content_Types].xml" not in members:
        raise Refusal(f"The file is a zip archive, not a workbook. {SAVE_AS}")


def _check_unpacked_size(archive: zipfile.ZipFile, most: int) -> None:
    total = 0
    for claimed in archive.infolist():
        if claimed.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack all at once
            raise Refusal(f"The workbook is packed in a way that spreadsheets do not use. {SAVE_AS}")
        member = copy.copy(claimed)
        member.file_size = sys.maxsize  # count what comes out, not what the header says will
        with archive.open(member) as stream:
            while chunk := stream.read(_CHUNK):
                total += len(chunk)
                if total > most:
                    raise past_limit("The workbook unpacks to too many bytes", "import_unpacked_bytes", most)


def _grids(archive: zipfile.ZipFile, limits: Limits, wanted: str) -> list[Grid]:
    package = Package(archive)
    sheets = list(package.worksheets())
    if wanted:
        chosen = [sheet for sheet in sheets if fold(sheet.name) == fold(wanted)]
        if not chosen:
            titles = listed(quoted(sheet.name) for sheet in sheets)
            raise Refusal(f"There is no worksheet {quoted(wanted)}. The workbook has {titles}.")
    else:
        chosen = [sheet for sheet in sheets if sheet.is_visible]
    strings, format_number = package.strings(), _number_formatter(package)
    grids = []
    for sheet in {sheet.path: sheet for sheet in chosen}.values():  # a part is unpacked once only
        with archive.open(sheet.path) as xml:
            rows = Worksheet(strings, format_number, package.is_uncalculated).read(xml, limits)
        grids.append(Grid(rows, sheet.name if len(sheets) > 1 else ""))
    return grids


def _number_formatter(package: Package) -> Callable[[str, str], str]:
    from openpyxl.styles.numbers import is_date_format  # slow to import, and most runs never need it
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    formats, epoch = package.number_formats(), MAC_EPOCH if package.counts_from_1904 else WINDOWS_EPOCH

    @lru_cache(maxsize=4096)
    def format_number(saved: str, style: str) -> str:
        number, code = float(saved), formats.get(style, "")
        if is_date_format(code):
            with suppress(ValueError, OverflowError):
                return str(from_excel(number, epoch)).removesuffix(" 00:00:00")
        if "%" in _FORMAT_LITERAL.sub("", code):
            return f"{number * 100:.12g}%"
        return f"{number:.12g}"  # twelve digits hide the noise of binary fractions

    return format_number
