"""The one spelling of a record's bytes, and the hashes that chain records together."""

from hashlib import sha256
from typing import Any

import msgspec

START = "0" * 64
FORMAT = 1
#: Keys of an exported line that are not part of the record.
ENVELOPE = ("n", "prev", "hash")
_encode = msgspec.json.Encoder(order="sorted").encode


def canonical(record: Any) -> bytes:
    """UTF-8 JSON with sorted keys and no spaces."""
    return _encode(record)


def digest(body: bytes) -> str:
    return sha256(body).hexdigest()


def link(previous: str, body: bytes) -> str:
    return link_digest(previous, digest(body))


def link_digest(previous: str, of_body: str) -> str:
    return sha256((previous + of_body).encode()).hexdigest()


def seal(salt: str, terms: str) -> str:
    """A commitment that tells nothing without its salt: to the terms of a hidden call, or to a head."""
    return sha256(f"{salt} {terms}".encode()).hexdigest()
