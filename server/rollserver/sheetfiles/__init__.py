"""Spreadsheets of character sheets, read and written. Pure: bytes come in, and values or bytes go out.

A file is read in steps. `formats` turns bytes into tables of text, `layout` finds the header and which way the table
runs, `wide` or `long` walks it, `headers` and `values` say what a label and a cell mean, and `roster` keeps the sheets.
"""

from rollserver.sheetfiles.model import Cast, ImportOptions
from rollserver.sheetfiles.reading import read_cast
from rollserver.sheetfiles.writing import write_cast, write_workbook

__all__ = ["Cast", "ImportOptions", "read_cast", "write_cast", "write_workbook"]
