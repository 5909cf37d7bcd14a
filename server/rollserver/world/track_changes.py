"""One change to a track, as its history keeps it, and what a track would be without one."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollserver.rules.tracks import Track
from rollserver.text.vocabulary import fold
from rollserver.world.tracks import Holder

How = Literal["added", "removed", "gained", "lost", "set", "taken_back"]


class Hearers(Struct, frozen=True, omit_defaults=True):
    """Who overhears a change: everyone in a room, or only some of its players. With no room, nobody does."""

    room: int = 0
    only: frozenset[int] | None = None


class TrackChange(Struct, frozen=True, omit_defaults=True):
    holder: Holder
    name: str
    how: How
    old: Track | None
    new: Track | None
    time: int
    by: str
    by_id: int = 0
    amount: int = 0  # of a gain or a loss, as it was typed
    stopped: bool = False  # at a bound
    reason: str = ""
    receipt: str = ""
    is_secret: bool = False  # the room had not seen what the receipt's roll came to
    hearers: Hearers = Hearers()
    place: int = 0  # among the changes that one command made
    takes_back: int = 0  # an entry's id


class Entry(NamedTuple):
    """A change in history. One that has been taken back no longer stands, and nor does the taking back."""

    id: int
    stands: bool
    change: TrackChange


def without_entry(taken: Entry, recent: Iterable[Entry], track: Track | None) -> Track | None:
    """The track as it would be had one change never been made. `recent` is its holder's history, newest first.

    The later changes are made again, since one that stopped at a bound may now go further.
    """
    entries = _entries_since(taken, recent)
    if not entries:
        old, new = taken.change.old, taken.change.new
        return track.at(track.value + old.value - new.value) if track and old and new else track
    result = last = entries[0].change.old
    for entry in entries:
        result = _following(result, last, entry.change.old)
        if entry.stands and entry.id != taken.id:
            result = _made_again(entry.change, result)
        last = entry.change.new
    return _following(result, last, track)


def _entries_since(taken: Entry, recent: Iterable[Entry]) -> list[Entry]:
    """Oldest first, from before every change that has been taken back since. Empty if `recent` stops short of that."""
    entries, first = [], taken.id
    for entry in recent:
        if fold(entry.change.name) == fold(taken.change.name):
            entries.append(entry)
            first = min(first, entry.change.takes_back or first)
            if entry.id <= first:
                return entries[::-1]
    return []


def _following(result: Track | None, last: Track | None, found: Track | None) -> Track | None:
    """Carries over what happened between two entries, as when a gift replaces a sheet or a trait moves a most."""
    if found == last:
        return result
    if result and last and found and found.value == last.value:
        return found.at(result.value)
    return found


def _made_again(change: TrackChange, track: Track | None) -> Track | None:
    if change.how in ("added", "removed"):
        return change.new
    if track is None or change.new is None:
        return None
    if change.how == "set":
        return track.at(change.new.value)
    return track.at(track.value + (change.amount if change.how == "gained" else -change.amount))


def as_a_setting(change: TrackChange) -> TrackChange:
    """The change with nothing left to show that a roll gave it."""
    how = "set" if change.how in ("gained", "lost") else change.how
    return replace(change, how=how, amount=0, stopped=False, receipt="")
