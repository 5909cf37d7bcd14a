"""The names that guests and their places go by. An outside name may be taken, or may not be a name here at all."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from rollconfig import Limits
from rollserver.errors import Refusal
from rollserver.text.safety import clean
from rollserver.text.vocabulary import fold
from rollserver.world.names import tidy_name, tidy_title, without_marks
from rollserver.world.world import World

_ROOM_FOR_AN_ENDING = len(" Guest9999")


def guest_name(world: World, given: str, limits: Limits, own: int = 0) -> str:
    """The first of `Ann`, `Ann Guest`, `Ann Guest2` and so on that is like no name but the guest's `own`."""

    def is_free(name: str) -> bool:
        # As for any newcomer, an NPC that players cannot know of makes way.
        alike = (world.characters[each] for each in world.names.alike(name) if each != own)
        return all(other.hidden or other.scene for other in alike)

    return next(filter(is_free, _guest_names(_plain(given, limits), limits)))


def _guest_names(wanted: str, limits: Limits) -> Iterator[str]:
    joined = wanted.replace(" ", "_")  # which hides a word that +roll would read as part of its sentence
    stem = ""
    for spelling in (wanted, joined):
        with suppress(Refusal):
            yield tidy_name(spelling, limits)
            break
    for spelling in (joined, wanted):
        with suppress(Refusal):
            stem = tidy_name(f"{spelling[: limits.name_longest - _ROOM_FOR_AN_ENDING]} Guest", limits)
    for number in count(1):
        yield f"{stem or 'Guest'}{number if number > 1 or not stem else ''}"


def place_name(world: World, given: str, limits: Limits, own: int = 0) -> str:
    """The first of `Docks`, `Docks 2` and so on that no room has but the place's `own`."""
    try:
        stem = tidy_title(_plain(given, limits), "room", limits)
    except Refusal:
        stem = "Somewhere"
    taken = {fold(room.name) for room in world.rooms if room.id != own}
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if fold(name) not in taken)


def _plain(given: str, limits: Limits) -> str:
    return without_marks(clean(given))[: limits.name_longest].strip()
