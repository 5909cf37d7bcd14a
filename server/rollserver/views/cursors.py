"""Places in history, in a form that shows nothing of how much lies between two of them."""

import secrets
from hashlib import blake2s
from hmac import compare_digest

from rollserver.errors import Refusal

_TAG, _PLACE, _SALT = 8, 6, 4
_BODY = _PLACE + _SALT


class Cursors:
    """The place is masked with a keyed hash of its own keyed tag, as in SIV encryption."""

    def __init__(self, key: str) -> None:
        self._tagger = blake2s(key=bytes.fromhex(key), digest_size=_TAG)
        self._masker = blake2s(key=bytes.fromhex(key), digest_size=_BODY)

    def of_event(self, seq: int) -> str:
        """The same each time, so that a client can tell a repeat."""
        return self._wrap(seq.to_bytes(_PLACE) + bytes(_SALT))

    def of_moment(self, seq: int) -> str:
        """Different each time, or two equal ones would show that nothing secret had happened between."""
        return self._wrap(seq.to_bytes(_PLACE) + (1 + secrets.randbelow(256**_SALT - 1)).to_bytes(_SALT))

    def read(self, cursor: str) -> int:
        return int.from_bytes(self._unwrap(cursor)[:_PLACE])

    def read_bound(self, cursor: str) -> int:
        """The first place that is not before the cursor. A moment comes just after the event whose place it has."""
        plain = self._unwrap(cursor)
        return int.from_bytes(plain[:_PLACE]) + any(plain[_PLACE:])

    def _unwrap(self, cursor: str) -> bytes:
        try:
            data = bytes.fromhex(cursor)
        except ValueError:
            data = b""
        if len(data) == _TAG + _BODY:
            plain = self._mask(data[:_TAG], data[_TAG:])
            if compare_digest(self._wrap(plain), data.hex()):
                return plain
        raise Refusal("That is no cursor of this game. Use the cursor of an event that you were sent.", "not_found")

    def _wrap(self, plain: bytes) -> str:
        tagger = self._tagger.copy()
        tagger.update(plain)
        tag = tagger.digest()
        return (tag + self._mask(tag, plain)).hex()

    def _mask(self, tag: bytes, body: bytes) -> bytes:
        masker = self._masker.copy()
        masker.update(tag)
        return (int.from_bytes(body) ^ int.from_bytes(masker.digest())).to_bytes(_BODY)
