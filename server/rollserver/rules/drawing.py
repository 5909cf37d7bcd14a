"""Where dice come from, as far as the rules care."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from rollserver.errors import Refusal


class DiceSource(Protocol):
    def draw(self, count: int, sides: int) -> list[int]:
        """That many dice, each from 1 to `sides`."""


class ThrownDice:
    """Dice that were thrown on a table, handed out in the order given."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = list(faces)
        self._used = 0

    def draw(self, count: int, sides: int) -> list[int]:
        faces = self._take(count)
        for face in faces:
            if not 1 <= face <= sides:
                raise Refusal(f"A d{sides} cannot show {face}.")
        return faces

    def draw_listed(self, count: int, listed: Sequence[int]) -> list[int]:
        """Dice with listed faces are given as they lie. Where it cannot be mistaken for a face, the number of a side
        will do too, as 10 does for the 0 of a d10."""
        by_side = dict(enumerate(listed, 1))
        is_clear = all(by_side.get(face, face) == face for face in listed)
        meanings = (by_side if is_clear else {}) | {face: face for face in listed}
        faces = self._take(count)
        for face in faces:
            if face not in meanings:
                raise Refusal(f"A die with the faces {', '.join(map(str, dict.fromkeys(listed)))} cannot show {face}.")
        return [meanings[face] for face in faces]

    def _take(self, count: int) -> list[int]:
        faces = self._faces[self._used : self._used + count]
        self._used += count
        if len(faces) < count:
            raise Refusal(f"Too few dice: the rules draw at least {self._used}, and {len(self._faces)} were given.")
        return faces

    def check_all_used(self) -> None:
        if self._used < len(self._faces):
            raise Refusal(f"Too many dice: the rules draw {self._used}, and {len(self._faces)} were given.")
