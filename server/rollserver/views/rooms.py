"""A room as one player sees it."""

from collections.abc import Container

from rollserver.rules.model import Facts
from rollserver.views.events.base import Event, untyped
from rollserver.world.entities import Character, Scene
from rollserver.world.world import World

MOST_NAMES = 60


def some_names(names: list[str]) -> str:
    more = len(names) - MOST_NAMES
    return ", ".join(names[:MOST_NAMES]) + f", and {more} more" * (more > 0)


def room_line(room: Facts) -> str:
    locked = ", locked" if room["locked"] else ""
    return f"Room: {room['name']} ({room['system']}{locked}), {room['online']} online"


def scene_facts(world: World, scene: Scene) -> Facts:
    return {
        "id": scene.code,
        "title": scene.title,
        "room": scene.room_name,
        "runner": world.characters[scene.runner].name,
        "started": scene.started,
        "logged": scene.logged,
        "running": scene.last_seq is None,
    }


def scene_line(scene: Facts) -> str:
    logging = "It is being logged." if scene["logged"] else "It is not logged."
    return f"Scene: {scene['title']}, run by {scene['runner']}. {logging}"


def initiative_event(scene: Scene, is_new_turn: bool = False) -> Event:
    order = [{"who": each.name, "score": each.score} for each in scene.order]
    fields: Facts = {"order": order, "round": scene.round}
    text = "Initiative: " + (", ".join(f"{each.name} ({each.score})" for each in scene.order) or "nobody yet") + "."
    if acting := next((each.name for each in scene.order if each.character == scene.acting), ""):
        whose = f"Round {scene.round}: it is {acting}'s turn."
        fields["acting"], text = acting, whose if is_new_turn else f"{text} {whose}"
    return untyped("initiative", text, "notice", **fields)


def room_event(world: World, viewer: Character, online: Container[int]) -> Event:
    room = world.rooms[viewer.room]
    players = sorted(world.names_of(player for player in world.players_in[room.id] if player in online))
    npcs = (world.characters[npc] for npc in world.npcs_in[room.id])
    npc_names = sorted(npc.name for npc in npcs if world.exists_for(viewer, npc))
    fields: Facts = {"name": room.name, "system": room.system, "description": room.description, "locked": room.locked}
    lines = [f"Room: {room.name} ({room.system}{', locked' * room.locked})"]
    lines += [f"Description: {room.description}"] if room.description else []
    lines += [f"{label}: {some_names(names)}" for label, names in (("Here", players), ("NPCs", npc_names)) if names]
    if scene := world.scene_in(room.id):
        fields["scene"] = scene_facts(world, scene)
        lines.append(scene_line(fields["scene"]))
    return untyped("room", "\n".join(lines), "heading", **fields, players=players, npcs=npc_names)
