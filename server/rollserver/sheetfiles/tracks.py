"""Tracks in a spreadsheet: a header such as `Health (track)` over cells such as `8/12` or `2/9 harm shown`."""

import re

from msgspec.structs import replace

from rollgrammar import plain
from rollserver.errors import Refusal
from rollserver.rules.tracks import Track
from rollserver.world.tracks import LEVEL, read_level

#: The second is for a track that shares its name with an ability, where `(track)` would read as a specialty.
MARKS = ("track", "as a track")
TRACK_HEADER = re.compile(rf"'?(?P<name>.+?) ?[(\[](?P<mark>{'|'.join(MARKS)})[)\]]", re.IGNORECASE)
_CELL = re.compile(rf"'?{LEVEL}(?P<notes>(?:[ ,]+(?:harm|shown))*)", re.IGNORECASE)


def looks_like_track(text: str) -> bool:
    return "/" in text and _CELL.fullmatch(text) is not None


def read_track(name: str, text: str) -> Track:
    cell = _CELL.fullmatch(plain(text).replace(" of ", "/"))
    if not cell:
        raise Refusal(
            f"{name} is a track, which reads as 8/12 or 8. If a spreadsheet made a date of it, type it as 8 of 12."
        )
    notes = cell["notes"].lower()
    return replace(read_level(name, cell), harm="harm" in notes, shown="shown" in notes)


def format_track(track: Track) -> str:
    return " ".join([track.level(), *track.notes()])


def imported_over(old: Track | None, track: Track) -> Track:
    """A cell changes only what it states."""
    if old is None:
        return track
    most = old.most if track.most is None else track.most
    return replace(old, value=track.value, most=most, harm=old.harm or track.harm, shown=old.shown or track.shown)
