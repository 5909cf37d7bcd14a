"""Text files as editors and spreadsheets save them."""

# The last three are Windows text, and what spreadsheets call "Macintosh" and "MS-DOS" CSV.
_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman", "cp850")


class EncodingError(ValueError):
    """The encoding that someone named does not exist, or is not the file's."""


def decode_text(data: bytes, encoding: str = "") -> str:
    """A file's text, without byte-order marks and with LF line ends. With no `encoding`, one is guessed."""
    text = _decode_as(data, encoding) if encoding else _decode_by_guess(data)
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    return text.replace("\ufeff", "").rstrip("\x1a\0")


def guess_encoding(data: bytes) -> str:
    """The likeliest encoding of whatever in a file is not plain UTF-8."""
    data = data.rstrip(b"\x1a")  # the end-of-file mark of MS-DOS, which chardet takes for binary data
    sample = data if b"\0" in data else b"".join(line for line in data.splitlines(True) if not _is_utf8(line))
    if not sample:
        return "utf-8"
    import chardet  # costly in time and memory, and most files are UTF-8

    guess = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return guess or ("utf-8" if _is_utf8(data) else "cp1252")  # chardet names none for text with a stray NUL


def _decode_by_guess(data: bytes) -> str:
    encoding = guess_encoding(data)
    if encoding.startswith("utf"):
        return data.decode(encoding, "replace")
    # One pasted line must not garble a file that is otherwise UTF-8.
    lines = data.removeprefix("\ufeff".encode()).splitlines(True)
    return "".join(line.decode("utf-8" if _is_utf8(line) else encoding, "replace") for line in lines)


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError:
        raise EncodingError(f"The file is not in {encoding}. Give another --encoding, or leave it out.") from None
    except (LookupError, ValueError):
        raise EncodingError(f"There is no encoding {encoding!r}. Try utf-8, cp1252, mac-roman or cp850.") from None


def _is_utf8(line: bytes) -> bool:
    return line.decode("utf-8", "ignore").encode() == line
