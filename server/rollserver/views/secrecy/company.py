"""Who is in a room with the asker, and what the asker may know of each at a glance."""

from collections.abc import Container, Iterator

from rollserver.text.wording import natural_order
from rollserver.views.events.live_view import Present
from rollserver.views.events.tracks import condition_shape, track_shape
from rollserver.views.secrecy.tracks import seen_by, seen_by_anyone
from rollserver.world.entities import Character
from rollserver.world.tracks import Holder
from rollserver.world.world import World


def company_of(world: World, asker: Character, online: Container[int]) -> Iterator[Present]:
    """The players who are online, and then the NPCs that exist for the asker."""
    players = [world.characters[each] for each in world.players_in[asker.room] if each in online]
    npcs = [world.characters[each] for each in world.npcs_in[asker.room]]
    system = world.rooms[asker.room].system
    for group in (players, [npc for npc in npcs if world.exists_for(asker, npc)]):
        for character in sorted(group, key=lambda each: natural_order(each.name)):
            is_controlled = world.controls(asker, character)
            if is_controlled:
                seen = seen_by(world, asker, character, system)
            else:
                seen = seen_by_anyone(world, Holder(character.id, system))
            yield Present(
                name=character.name,
                role=character.role,
                yours=is_controlled,
                hidden=is_controlled and character.hidden and _is_unseen(world, character, asker, players),
                tracks=list(map(track_shape, seen.tracks)),
                conditions=list(map(condition_shape, seen.conditions)),
            )


def _is_unseen(world: World, npc: Character, asker: Character, players: list[Character]) -> bool:
    return not npc.seen_by - {asker.id} or not all(world.exists_for(player, npc) for player in players)
