"""Giving an NPC to a player, and taking the gift back. Neither loses a sheet."""

from itertools import count

from msgspec.structs import replace

from rollserver.errors import Refusal
from rollserver.world.entities import Character, Gift
from rollserver.world.world import World


def keep_gift(world: World, npc: Character, player: Character) -> Gift:
    """Notes all that a gift is about to replace."""
    given = world.sheets_of(npc.id)
    set_aside = tuple(world.sheet(player.id, sheet.system) for sheet in given)
    approved = frozenset(sheet.system for sheet in given if sheet.approved)
    gift = Gift(player.name, player.former_name, npc, set_aside, approved)
    world.characters.update(player, gifts=(*player.gifts, gift))
    return gift


def take_latest_gift(world: World, player: Character) -> Gift:
    if not player.gifts:
        raise Refusal(f"{player.name} holds no gift that can be taken back.", "not_found")
    world.characters.update(player, gifts=player.gifts[:-1])
    return player.gifts[-1]


def restore_npc(world: World, gift: Gift) -> Character:
    """The NPC as it was, but for a room or scene that has gone, or a name that has been taken."""
    npc = gift.npc
    scene = world.scenes.get(npc.scene)
    spare = (f"{npc.name} NPC{number or ''}" for number in count())
    return world.characters.put(
        replace(
            npc,
            name=next(name for name in spare if not world.names.alike(name)) if _is_taken(world, npc) else npc.name,
            room=npc.room if npc.room in world.rooms else world.meta.lobby,
            scene=npc.scene if scene and scene.last_seq is None else 0,
        )
    )


def _is_taken(world: World, npc: Character) -> bool:
    others = map(world.characters.__getitem__, world.names.alike(npc.name))
    return any(not other.scene or other.scene == npc.scene for other in others)
