"""Cuts a WebSocket's bytes into frames, to refuse a long message from its headers alone.

wsproto tells of a message only as its bytes arrive, and not of the length that it declares.
"""

_FINAL, _CONTROL, _MASKED = 0x80, 0x08, 0x80
_LENGTH_BYTES = {126: 2, 127: 8}


class MessageTooLong(Exception):
    pass


class Frames:
    """Whether a frame is well formed is left to whoever is handed it."""

    def __init__(self, longest_message: int) -> None:
        self._longest = longest_message
        self._held = bytearray()
        self._earlier_fragments = 0

    def receive(self, data: bytes) -> None:
        self._held += data

    def next_frame(self) -> bytes | None:
        held = self._held
        if len(held) < 2:
            return None
        length = held[1] & ~_MASKED
        header = 2 + _LENGTH_BYTES.get(length, 0)
        if len(held) < header:
            return None
        if header > 2:
            length = int.from_bytes(held[2:header])
        is_control = held[0] & _CONTROL
        message = length if is_control else length + self._earlier_fragments
        if message > self._longest:
            raise MessageTooLong
        end = header + (4 if held[1] & _MASKED else 0) + length
        if len(held) < end:
            return None
        if not is_control:
            self._earlier_fragments = 0 if held[0] & _FINAL else message
        frame = bytes(held[:end])
        del held[:end]
        return frame
