"""Changing and removing rooms."""

from rollserver.engine.announcing import tell_room
from rollserver.engine.calls import drop_calls
from rollserver.engine.context import CommandContext
from rollserver.engine.presence import move
from rollserver.errors import Refusal
from rollserver.views.rooms import room_changed
from rollserver.world.entities import Room


def tell_of_change(context: CommandContext, room: Room, what: str) -> None:
    tell_room(context.transaction, context.me.id, room.id, room_changed(room, context.me.name, what))


def remove_room(context: CommandContext, room: Room) -> None:
    """Whoever is in the room goes to the lobby. Its calls are dropped, and its macros are no longer shared."""
    world = context.world
    if world.scene_in(room.id):
        raise Refusal(f"A scene is running in {room.name}. End it first, with +scene/end.")
    lobby = world.rooms[world.meta.lobby]
    tell_of_change(context, room, "removes this room.")
    for player in sorted(world.players_in[room.id]):
        move(context.transaction, world.characters[player], lobby)
    for npc in sorted(world.npcs_in[room.id]):
        world.characters.update(world.characters[npc], room=lobby.id)
    drop_calls(world, lambda call: call.room == room.id)
    for macro in world.macros:
        if macro.shared_in == room.id:
            world.macros.update(macro, shared_in=0)
    world.rooms.remove(room)
