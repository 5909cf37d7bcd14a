"""What a scene's room saw, read back from history for its log."""

from collections.abc import Iterator

from rollserver.store.archive import LAST, Archive, Search
from rollserver.views.events.base import as_data
from rollserver.views.logs import Entry, without_drafts_of_order
from rollserver.views.rolls import record_event
from rollserver.views.secrecy.history import LOGGED_KINDS, disclose_in_log
from rollserver.world.entities import Scene


def read_log(archive: Archive, scene: Scene, witness: int | None, with_ooc: bool) -> Iterator[Entry]:
    after, before = scene.first_seq - 1, scene.last_seq or LAST
    search = Search(witness, None, LOGGED_KINDS, scene.room, ("public",), after=after, before=before, oldest_first=True)
    return without_drafts_of_order(_entries(archive, search, with_ooc))


def _entries(archive: Archive, search: Search, with_ooc: bool) -> Iterator[Entry]:
    for row in archive.search(search):
        if row.is_record:
            record = row.record()
            if disclosure := disclose_in_log(record, archive.marks(record)):
                message = record_event(disclosure)
                yield as_data(message.event) | {"text": message.text}
        else:
            data = row.data()
            data.pop("cursor", None)
            if with_ooc or data.get("how") != "ooc":
                yield data
