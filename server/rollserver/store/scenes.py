"""What a scene's room saw, read back for its log."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from rollserver.rules.model import Facts
from rollserver.store.archive import LAST, Archive, Search
from rollserver.views.events.base import as_data
from rollserver.views.logs import without_drafts_of_order
from rollserver.views.rolls import record_event
from rollserver.views.secrecy.disclosure import BYSTANDER, disclose
from rollserver.world.entities import Scene

_KINDS = ("speech", "roll", "proof", "reveal", "void", "initiative")


def witnessed(archive: Archive, scenes: Iterable[Scene], player: int) -> Iterator[Scene]:
    """Those that the player was in. Stays do not overlap, so only the last to begin before a scene ended can tell."""
    room_visits = sorted(archive.room_visits(player))
    for scene in scenes:
        place = bisect_right(room_visits, (scene.room, scene.last_seq or LAST, LAST))
        if place and scene.overlaps(*room_visits[place - 1]):
            yield scene


def read_log(archive: Archive, scene: Scene, witness: int | None, with_ooc: bool) -> Iterator[Facts]:
    """Whoever asks, it is disclosed as to a bystander, because a log is made to be published."""
    after, before = scene.first_seq - 1, scene.last_seq or LAST
    search = Search(witness, None, _KINDS, scene.room, ("public",), after=after, before=before, oldest_first=True)
    return without_drafts_of_order(_entries(archive, search, with_ooc))


def _entries(archive: Archive, search: Search, with_ooc: bool) -> Iterator[Facts]:
    for row in archive.search(search):
        if not row.is_record:
            data = row.data()
            data.pop("cursor", None)
            if with_ooc or data.get("how") != "ooc":
                yield data
        elif disclosure := disclose(record := row.record(), BYSTANDER, archive.marks(record)):
            event = record_event(disclosure)
            yield as_data(event.event) | {"text": event.text}
