"""Rooms."""

from functools import lru_cache

from rollserver.commands import permissions
from rollserver.commands.arguments import check_room_for, listing, read_title, short_note
from rollserver.commands.engine.announcing import check_room_to_wait, tell_players, tell_room
from rollserver.commands.engine.presence import move
from rollserver.commands.engine.table import SYSTEM, command
from rollserver.commands.engine.turn import Turn
from rollserver.rules.model import Facts
from rollserver.rules.refusal import Refusal
from rollserver.rules.vocabulary import fold
from rollserver.rules.wording import listed
from rollserver.views.events import Event
from rollserver.views.rooms import room_event, room_line
from rollserver.world.entities import Room
from rollserver.world.names import likenesses

# A new room's name is held against every other. Only names that have passed `tidy_title` are kept, so each is short.
_likenesses = lru_cache(maxsize=2048)(likenesses)


def _tell_of_change(turn: Turn, room: Room, what: str) -> None:
    fields = {"name": room.name, "system": room.system, "description": room.description, "locked": room.locked}
    event = Event("room_changed", f"{turn.me.name} {what}", "notice", by=turn.me.name, **fields)
    tell_room(turn, turn.me.id, room.id, event)


def _check_not_lobby(turn: Turn) -> None:
    if turn.room.id == turn.world.charter.lobby:
        raise Refusal("That cannot be done to the lobby, where everyone starts.")


def _show_room(turn: Turn) -> None:
    turn.show(room_event(turn.world, turn.me, turn.game.registry.online))


@command("look [<name>]", "look", "look Nim", aliases=("l",))
def look(turn: Turn) -> None:
    """Shows your room: its rule system, who is here, and its scene. With a name, says what that character is."""
    if fold(turn.text) in ("", "here", "around", "room", fold(turn.room.name)):
        _show_room(turn)
        return
    character = turn.characters.one(turn.text.removeprefix("at "))
    what = {"npc": "an NPC", "owner": "the game's owner"}.get(character.role, f"a {character.role}")
    sheet = f" For the sheet, type: +sheet {character.name}" * turn.world.controls(turn.me, character)
    turn.reply("character", f"{character.name} is {what}.{sheet}", name=character.name, role=character.role)


@command("+rooms [page <n>]", "+rooms", aliases=("+where", "+room/list"))
def rooms(turn: Turn) -> None:
    """Lists the rooms."""
    world, online, viewer = turn.world, turn.game.registry.online, turn.viewer

    def facts(room: Room) -> Facts:
        count = len(online.keys() & world.players_in[room.id])
        return {"name": room.name, "system": room.system, "locked": room.locked, "online": count}

    entries = (facts(room) for room in world.rooms if viewer.may_hear(room.id))
    advice = "Go to one with +join <room>, or make one with +room/new <name>."
    text, fields = listing(turn, "rooms", entries, room_line, advice, advice)
    turn.reply("rooms", text, **fields)


@command(
    "+room/new[/<system>] <name>",
    "+room/new The Docks",
    "+room/new/pool Poets' Corner",
    aliases=("+room/create", "@dig"),
    switches=(SYSTEM,),
)
def new_room(turn: Turn) -> None:
    """Makes a room and takes you there. As its maker you can describe it, lock it and choose its rule system."""
    world, me = turn.world, turn.me
    name = read_title(turn, turn.required(), "room")
    if turn.session.rooms is not None:
        raise Refusal("A token that is confined to some rooms cannot make another.", "forbidden")
    wanted = likenesses(name)
    if other := next((room for room in world.rooms if wanted & _likenesses(room.name)), None):
        raise Refusal(f"There is a room {other.name} already. Go there with: +join {other.name}")
    if not me.is_monitor:
        check_room_for(turn, [room for room in world.rooms if room.maker == me.id], "rooms_per_player", "rooms")
    system = world.catalog.named(turn.switches, turn.game.settings.game.system)
    move(turn, me, world.rooms.put(Room(world.new_id(), name, system.id, maker=me.id)))


@command("+join <room>", "+join Sample Pool Bar", aliases=("go", "+room/join", "@tel"))
def join(turn: Turn) -> None:
    """Takes you to a room. The start of its name is enough."""
    if not turn.text:
        raise turn.misused("+rooms lists them.")
    room, me = turn.world.room_named(turn.text), turn.me
    if not turn.viewer.may_hear(room.id):
        raise Refusal(f"This token does not work in {room.name}.", "forbidden")
    if room.id == me.room:
        _show_room(turn)
    elif room.locked and not (me.is_monitor or me.id == room.maker or me.id in room.guests):
        raise Refusal(f"{room.name} is locked. Ask its maker or a monitor for an invitation.", "forbidden")
    else:
        move(turn, me, room)


@command("+system [<id>]", "+system", "+system pool", switches=(SYSTEM,))
def system(turn: Turn) -> None:
    """Shows the rules in force here, house rules included. With an id, a monitor or the room's maker changes the
    room's system."""
    systems = turn.world.catalog.systems
    if turn.text:
        permissions.require(turn, "keeper", "+system <id>")
        permissions.require_scope(turn, "rooms", "+system <id>")
        chosen = turn.world.catalog.find(turn.text)
        room = turn.world.rooms.update(turn.room, system=chosen.id)
        _tell_of_change(turn, room, f"sets this room to play {chosen.id}: {chosen.summary}. See: help {chosen.id}")
        return
    shown = turn.system
    house_rules = shown.house_rules()
    lines = [f"System: {shown.id} ({shown.summary}). See: help {shown.id}"]
    lines += [f"House rule: {name} = {str(value).lower()}" for name, value in house_rules.items()]
    lines.append(f"This room plays {turn.room.system}. The systems are {listed(systems)}.")
    fields = {"id": shown.id, "summary": shown.summary, "house_rules": house_rules, "systems": list(systems)}
    turn.reply("system", "\n".join(lines), "heading", **fields)


@command("+room/describe [<text>]", "+room/describe Tarred ropes and gulls.")
def describe(turn: Turn) -> None:
    """Sets what look shows of this room. With no text, clears it."""
    room = turn.world.rooms.update(turn.room, description=short_note(turn.text, "A description"))
    _tell_of_change(turn, room, "changes the room's description.")


@command("+room/lock", "+room/lock")
def lock(turn: Turn) -> None:
    """Keeps out all but monitors, those here now, and those you invite."""
    _check_not_lobby(turn)
    guests = frozenset(turn.world.players_in[turn.room.id]) | turn.room.guests
    _tell_of_change(turn, turn.world.rooms.update(turn.room, locked=True, guests=guests), "locks the room.")


@command("+room/unlock", "+room/unlock")
def unlock(turn: Turn) -> None:
    """Lets anyone in again, and forgets the guest list."""
    _tell_of_change(turn, turn.world.rooms.update(turn.room, locked=False, guests=frozenset()), "unlocks the room.")


@command("+room/invite <names>", "+room/invite Nim")
def invite(turn: Turn) -> None:
    """Tells players of this room, and lets them in even when it is locked."""
    me, room = turn.me, turn.room
    guests = turn.players.typed_list(turn.text, turn.game.limits.recipients).characters
    check_room_to_wait(turn, me, guests)
    ids, names = [each.id for each in guests], [each.name for each in guests]
    turn.world.rooms.update(room, guests=room.guests.union(ids))
    text = f"{me.name} invites {listed(names)} to {room.name}. To go there, type: +join {room.name}"
    tell_players(turn, me.id, room.id, [me.id, *ids], Event("invited", text, by=me.name, to=names, room=room.name))


@command("+room/eject <name>", "+room/eject Nim")
def eject(turn: Turn) -> None:
    """Sends a player to the lobby and takes them off the guest list. Lock the room to keep them out."""
    _check_not_lobby(turn)
    world, player = turn.world, turn.players.one(turn.required())
    if player.is_monitor:
        raise Refusal("A monitor cannot be sent out.", "forbidden")
    if player.room != turn.room.id and player.id not in turn.room.guests:
        raise Refusal(f"{player.name} is neither here nor a guest.", "not_found")
    room = world.rooms.update(turn.room, guests=turn.room.guests - {player.id})
    _tell_of_change(turn, room, f"sends {player.name} out.")
    if player.room == room.id:
        move(turn, player, world.rooms[world.charter.lobby])


@command("+room/remove <this room's name>", "+room/remove Green Room")
def remove(turn: Turn) -> None:
    """Removes the room that you are in, and sends everyone in it to the lobby. Its rolls and logs are kept."""
    _check_not_lobby(turn)
    if turn.world.room_named(turn.required()).id != turn.room.id:
        raise Refusal("Go to that room first. Only the room that you are in can be removed.")
    remove_room(turn, turn.room)


def remove_room(turn: Turn, room: Room) -> None:
    world = turn.world
    if world.scene_in(room.id):
        raise Refusal(f"A scene is running in {room.name}. End it first, with +scene/end.")
    lobby = world.rooms[world.charter.lobby]
    _tell_of_change(turn, room, "removes this room.")
    for player in sorted(world.players_in[room.id]):
        move(turn, world.characters[player], lobby)
    for npc in sorted(world.npcs_in[room.id]):
        world.characters.update(world.characters[npc], room=lobby.id)
    for call in world.calls:
        if call.room == room.id:
            world.calls.remove(call)
    for macro in world.macros:
        if macro.shared_in == room.id:
            world.macros.update(macro, shared_in=0)
    world.rooms.remove(room)
