"""Scenes and their logs."""

from functools import partial

from rollserver.commands import permissions
from rollserver.commands.arguments import check_room_for, estimated_listing, next_page, read_title, take_page
from rollserver.commands.calls import close_call
from rollserver.commands.engine.announcing import tell_room
from rollserver.commands.engine.table import command
from rollserver.commands.engine.turn import Turn
from rollserver.ledger.receipts import random_receipt
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import listed
from rollserver.store.archive import Archive
from rollserver.store.scenes import read_log, witnessed
from rollserver.views.events import Event
from rollserver.views.logs import FORMATS, SPELLINGS, file_name, listing_line, page_of, write_log
from rollserver.views.rooms import scene_facts, scene_line
from rollserver.world.entities import Scene
from rollserver.world.finding import scene_named

_MOST_LISTED = 50


def running_scene(turn: Turn) -> Scene:
    scene = turn.world.scene_in(turn.me.room)
    if scene is None:
        raise Refusal("No scene is running here. Start one with: +scene/start <title>", "not_found")
    return scene


def _tell(turn: Turn, scene: Scene, how: str, text: str) -> None:
    event = Event("scene", text, "notice", how=how, by=turn.me.name, **scene_facts(turn.world, scene))
    tell_room(turn, turn.me.id, scene.room, event)


@command(
    "+scene/start[/nolog] <title>",
    "+scene/start Ambush at the Ford",
    aliases=("+scene/new", "+scene/create", "+scene/begin"),
    switches=("nolog",),
)
def start(turn: Turn) -> None:
    """Starts a scene in this room, with you as its runner. You can then add NPCs of its own, speak and roll for them,
    call for rolls and keep the initiative, but you see nobody's sheet. It is logged, and everyone is told so, unless
    you add /nolog."""
    world, me, room = turn.world, turn.me, turn.room
    title, is_logged = read_title(turn, turn.required(), "scene", also=","), "nolog" not in turn.switches
    if other := world.scene_in(room.id):
        advice = "End it first, with +scene/end." if other.runner == me.id else "For your own: +room/new <name>"
        raise Refusal(f"{world.name_of(other.runner)} is running {other.title} here. {advice}")
    if is_logged and not me.is_monitor:
        check_room_for(turn, [each for each in world.scenes if each.runner == me.id], "logs_per_player", "scene logs")
    first = turn.game.store.seq + 1
    scene = Scene(world.new_id(), random_receipt(), title, room.id, room.name, me.id, turn.now, first, is_logged)
    logging = "What is said and rolled openly here is being logged." if is_logged else "It is not logged."
    _tell(turn, world.scenes.put(scene), "started", f"{me.name} starts the scene {title}. {logging}")


@command("+scene/end", "+scene/end", aliases=("+scene/stop", "+scene/close"))
def end(turn: Turn) -> None:
    """Ends this room's scene. Its NPCs and its runner's calls go with it. Its runner, the room's maker or a monitor
    can."""
    world, scene = turn.world, running_scene(turn)
    if turn.text:
        scene_named([scene], turn.text, f"The scene here is {scene.title}, and only it can be ended from here.")
    if scene.runner != turn.me.id:
        permissions.require(turn, "keeper", "+scene/end on another's scene")
    npcs = [npc for each in sorted(world.npcs_in[scene.room]) if (npc := world.characters[each]).scene == scene.id]
    for call in world.calls:
        if (call.room, call.caller) == (scene.room, scene.runner):
            close_call(turn, call, [])
    for npc in npcs:
        world.remove_npc(npc)
    scene = world.scenes.update(scene, last_seq=turn.game.store.seq + 1, order=(), acting=0)
    log = f" For its log, type: +log {scene.code}" * scene.logged
    _tell(turn, scene, "ended", f"{turn.me.name} ends the scene {scene.title}.{log}")
    if not scene.logged:
        world.scenes.remove(scene)


@command("+scene", "+scene")
def show(turn: Turn) -> None:
    """Shows this room's scene. Any player can start one, and so have NPCs, calls for rolls, initiative and a log."""
    if turn.text:
        raise Refusal(
            "+scene alone shows this room's. Start one with +scene/start <title>, or read one with +log.", "syntax"
        )
    facts = scene_facts(turn.world, running_scene(turn))
    turn.reply("scenes", scene_line(facts), scenes=[facts])


async def _logs(turn: Turn) -> list[Scene]:
    """Those that the asker may read, newest first."""
    viewer = turn.viewer
    logged = [scene for scene in turn.world.scenes if scene.logged and viewer.may_hear(scene.room)][::-1]
    if viewer.is_monitor:
        return logged
    return await turn.from_archive(lambda archive: list(witnessed(archive, logged, viewer.id)))


async def _find_log(turn: Turn, typed: str) -> Scene:
    scenes, room = await _logs(turn), turn.me.room
    if not scenes:
        raise Refusal("You have been in no logged scene.", "not_found")
    if not typed:
        return next((scene for scene in scenes if scene.room == room), scenes[0])
    is_format = typed.lower() in (*FORMATS, *SPELLINGS, "ooc")
    return scene_named(scenes, typed, f"Type: +log/{typed.lower()}" if is_format else "+scenes lists them.")


@command("+scenes [page <n>]", "+scenes", aliases=("+logs",))
async def list_logs(turn: Turn) -> None:
    """Lists the logged scenes that you were in, newest first. A monitor gets them all."""
    if take_page(turn.text)[0]:
        raise turn.misused("To read one, use +log.")
    world = turn.world
    text, fields = estimated_listing(
        turn,
        "scenes",
        await _logs(turn),
        lambda scene: [scene.title, scene.room_name, world.name_of(scene.runner)],
        partial(scene_facts, world),
        listing_line,
        "Scene logs:",
        "You have been in no logged scene.",
        most=_MOST_LISTED,
    )
    turn.reply("scenes", text, "heading", **fields)


@command(
    "+log[/<format>][/ooc] [<scene>] [page <n>]",
    "+log",
    "+log/markdown",
    "+log/wiki/ooc",
    switches=(*FORMATS, *SPELLINGS, "ooc"),
)
async def log(turn: Turn) -> None:
    """Gives a scene's log as /text, /markdown, /wiki, /html or /json: what its room saw in character, with receipts,
    while you were there. /ooc adds out-of-character talk. Pages, whispers and private rolls are never in it. Name a
    scene by its id or title, or get this room's latest."""
    typed, page = take_page(turn.text)
    scene = await _find_log(turn, typed)
    formats = sorted({SPELLINGS.get(each, each) for each in turn.switches - {"ooc"}}) or ["text"]
    if len(formats) > 1:
        raise Refusal(f"Choose one format, not {listed(formats)}.", "syntax")
    facts, witness = scene_facts(turn.world, scene), None if turn.me.is_monitor else turn.me.id
    with_ooc, page_size = "ooc" in turn.switches, turn.game.limits.output_bytes // 4

    def work(archive: Archive) -> tuple[str, bool]:
        entries, has_more = page_of(facts, read_log(archive, scene, witness, with_ooc), formats[0], page, page_size)
        if page > 1 and not entries:
            raise Refusal(f"That log has no page {page}.", "not_found")
        return write_log(facts, entries, formats[0]), has_more

    content, has_more = await turn.from_archive(work)
    fields = {"id": scene.code, "format": formats[0], "file": file_name(facts, formats[0]), "page": page}
    text = content + f"{next_page(turn, page)}\n" * has_more
    turn.reply("log", text.rstrip("\n"), **fields, content=content, more=has_more)


@command("+log/remove <scene>", "+log/remove Prologue")
async def remove_log(turn: Turn) -> None:
    """Takes an ended scene of yours off the list of logs. Its rolls are kept."""
    scene = await _find_log(turn, turn.required())
    if scene.runner != turn.me.id:
        permissions.require(turn, "monitor", "+log/remove on another's scene")
    if scene.last_seq is None:
        raise Refusal("That scene is still running. End it first, with +scene/end.")
    turn.world.scenes.remove(scene)
    facts = scene_facts(turn.world, scene)
    turn.reply("scene", f"The log of {scene.title} is removed.", how="removed", by=turn.me.name, **facts)
