"""Who may look back at what.

A player is a witness of what was delivered to them, and of what was public in a room while they were in it, online or
not. The archive is asked for one witness's rows, and each record among them still goes through `disclose`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from math import inf

from rollserver.ledger.records import Announced, Mark
from rollserver.views.secrecy.disclosure import BYSTANDER, Disclosure, Viewer, disclose
from rollserver.world.entities import Scene
from rollserver.world.world import World

#: The rule above, as a condition on a row `h` of the table `history`.
WITNESSED = """(EXISTS (SELECT 1 FROM deliveries WHERE player = :witness AND seq = h.seq) OR (h.secrecy = 'public'
    AND (SELECT room FROM stays WHERE player = :witness AND first <= h.seq ORDER BY first DESC, rowid DESC LIMIT 1)
    = h.room))"""
#: The kinds of event that a scene's log holds, where they were public.
LOGGED_KINDS = ("speech", "roll", "proof", "reveal", "void", "initiative", "track", "conditions")


def witness_for(viewer: Viewer) -> int | None:
    """The player to whose rows a search or a log is confined. A monitor's is not confined."""
    return None if viewer.is_monitor else viewer.id


def logs_within_hearing(world: World, viewer: Viewer) -> list[Scene]:
    return [scene for scene in world.scenes if scene.logged and viewer.may_hear(scene.room)]


def scenes_witnessed(scenes: Iterable[Scene], room_visits: Iterable[tuple[int, int, int]]) -> list[Scene]:
    """The scenes during which a player was in the room. A visit is a room, and a first and last place in history."""
    visits = sorted(room_visits)
    witnessed = []
    for scene in scenes:
        # Visits do not overlap, so only the last to begin before the scene ended can tell.
        place = bisect_right(visits, (scene.room, scene.last_seq or inf, inf))
        if place and scene.overlaps(*visits[place - 1]):
            witnessed.append(scene)
    return witnessed


def disclose_in_log(record: Announced, marks: Sequence[Mark]) -> Disclosure | None:
    """A log is made to be published, so whoever asks for it gets what a bystander saw."""
    return disclose(record, BYSTANDER, marks)
