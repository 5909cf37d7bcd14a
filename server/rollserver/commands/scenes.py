"""Scenes and their logs."""

from functools import partial

from rollserver.commands.arguments import check_capacity, estimated_listing, next_page, read_title, take_page
from rollserver.commands.calls import close_call
from rollserver.engine import permissions
from rollserver.engine.announcing import tell_room
from rollserver.engine.command import command
from rollserver.engine.context import CommandContext
from rollserver.errors import Refusal
from rollserver.ledger.receipts import random_receipt
from rollserver.store.archive import Archive
from rollserver.store.scenes import read_log, witnessed
from rollserver.text.wording import listed
from rollserver.views.events.base import untyped
from rollserver.views.logs import FORMATS, SPELLINGS, file_name, listing_line, page_of, write_log
from rollserver.views.rooms import scene_facts, scene_line
from rollserver.world.entities import Scene
from rollserver.world.finding import scene_named

_MOST_LISTED = 50


def running_scene(context: CommandContext) -> Scene:
    scene = context.world.scene_in(context.me.room)
    if scene is None:
        raise Refusal("No scene is running here. Start one with: +scene/start <title>", "not_found")
    return scene


def _tell(context: CommandContext, scene: Scene, how: str, text: str) -> None:
    event = untyped("scene", text, "notice", how=how, by=context.me.name, **scene_facts(context.world, scene))
    tell_room(context.transaction, context.me.id, scene.room, event)


@command(
    "+scene/start[/nolog] <title>",
    "+scene/start Ambush at the Ford",
    scope="run",
    speaks=True,
    aliases=("+scene/new", "+scene/create", "+scene/begin"),
    switches=("nolog",),
)
def start(context: CommandContext) -> None:
    """Starts a scene in this room, with you as its runner. You can then add NPCs of its own, speak and roll for them,
    call for rolls and keep the initiative, but you see nobody's sheet. It is logged, and everyone is told so, unless
    you add /nolog."""
    world, me, room = context.world, context.me, context.room
    title, is_logged = read_title(context, context.required(), "scene", also=","), "nolog" not in context.switches
    if other := world.scene_in(room.id):
        advice = "End it first, with +scene/end." if other.runner == me.id else "For your own: +room/new <name>"
        raise Refusal(f"{world.name_of(other.runner)} is running {other.title} here. {advice}")
    if is_logged and not me.is_monitor:
        check_capacity(
            context, [each for each in world.scenes if each.runner == me.id], "logs_per_player", "scene logs"
        )
    first = context.game.store.seq + 1
    scene = Scene(world.new_id(), random_receipt(), title, room.id, room.name, me.id, context.now, first, is_logged)
    logging = "What is said and rolled openly here is being logged." if is_logged else "It is not logged."
    _tell(context, world.scenes.put(scene), "started", f"{me.name} starts the scene {title}. {logging}")


@command("+scene/end", "+scene/end", scope="run", aliases=("+scene/stop", "+scene/close"))
def end(context: CommandContext) -> None:
    """Ends this room's scene. Its NPCs and its runner's calls go with it. Its runner, the room's maker or a monitor
    can."""
    world, scene = context.world, running_scene(context)
    if context.text:
        scene_named([scene], context.text, f"The scene here is {scene.title}, and only it can be ended from here.")
    if scene.runner != context.me.id:
        permissions.require(context, "keeper", "+scene/end on another's scene")
    npcs = [npc for each in sorted(world.npcs_in[scene.room]) if (npc := world.characters[each]).scene == scene.id]
    for call in world.calls:
        if (call.room, call.caller) == (scene.room, scene.runner):
            close_call(context, call, [])
    for npc in npcs:
        world.remove_npc(npc)
    scene = world.scenes.update(scene, last_seq=context.game.store.seq + 1, order=(), acting=0)
    log = f" For its log, type: +log {scene.code}" * scene.logged
    _tell(context, scene, "ended", f"{context.me.name} ends the scene {scene.title}.{log}")
    if not scene.logged:
        world.scenes.remove(scene)


@command("+scene", "+scene", scope="read")
def show(context: CommandContext) -> None:
    """Shows this room's scene. Any player can start one, and so have NPCs, calls for rolls, initiative and a log."""
    if context.text:
        raise Refusal(
            "+scene alone shows this room's. Start one with +scene/start <title>, or read one with +log.", "syntax"
        )
    facts = scene_facts(context.world, running_scene(context))
    context.reply(untyped("scenes", scene_line(facts), scenes=[facts]))


async def _logs(context: CommandContext) -> list[Scene]:
    """Those that the asker may read, newest first."""
    viewer = context.viewer
    logged = [scene for scene in context.world.scenes if scene.logged and viewer.may_hear(scene.room)][::-1]
    if viewer.is_monitor:
        return logged
    return await context.from_archive(lambda archive: list(witnessed(archive, logged, viewer.id)))


async def _find_log(context: CommandContext, typed: str) -> Scene:
    scenes, room = await _logs(context), context.me.room
    if not scenes:
        raise Refusal("You have been in no logged scene.", "not_found")
    if not typed:
        return next((scene for scene in scenes if scene.room == room), scenes[0])
    is_format = typed.lower() in (*FORMATS, *SPELLINGS, "ooc")
    return scene_named(scenes, typed, f"Type: +log/{typed.lower()}" if is_format else "+scenes lists them.")


@command("+scenes [page <n>]", "+scenes", scope="read", aliases=("+logs",))
async def list_logs(context: CommandContext) -> None:
    """Lists the logged scenes that you were in, newest first. A monitor gets them all."""
    if take_page(context.text)[0]:
        raise context.misused("To read one, use +log.")
    world = context.world
    text, fields = estimated_listing(
        context,
        "scenes",
        await _logs(context),
        lambda scene: [scene.title, scene.room_name, world.name_of(scene.runner)],
        partial(scene_facts, world),
        listing_line,
        "Scene logs:",
        "You have been in no logged scene.",
        most=_MOST_LISTED,
    )
    context.reply(untyped("scenes", text, "heading", **fields))


@command(
    "+log[/<format>][/ooc] [<scene>] [page <n>]",
    "+log",
    "+log/markdown",
    "+log/wiki/ooc",
    scope="read",
    switches=(*FORMATS, *SPELLINGS, "ooc"),
)
async def log(context: CommandContext) -> None:
    """Gives a scene's log as /text, /markdown, /wiki, /html or /json: what its room saw in character, with receipts,
    while you were there. /ooc adds out-of-character talk. Pages, whispers and private rolls are never in it. Name a
    scene by its id or title, or get this room's latest."""
    typed, page = take_page(context.text)
    scene = await _find_log(context, typed)
    formats = sorted({SPELLINGS.get(each, each) for each in context.switches - {"ooc"}}) or ["text"]
    if len(formats) > 1:
        raise Refusal(f"Choose one format, not {listed(formats)}.", "syntax")
    facts, witness = scene_facts(context.world, scene), None if context.me.is_monitor else context.me.id
    with_ooc, page_size = "ooc" in context.switches, context.game.limits.output_bytes // 4

    def work(archive: Archive) -> tuple[str, bool]:
        entries, has_more = page_of(facts, read_log(archive, scene, witness, with_ooc), formats[0], page, page_size)
        if page > 1 and not entries:
            raise Refusal(f"That log has no page {page}.", "not_found")
        return write_log(facts, entries, formats[0]), has_more

    content, has_more = await context.from_archive(work)
    fields = {"id": scene.code, "format": formats[0], "file": file_name(facts, formats[0]), "page": page}
    text = content + f"{next_page(context, page)}\n" * has_more
    context.reply(untyped("log", text.rstrip("\n"), **fields, content=content, more=has_more))


@command("+log/remove <scene>", "+log/remove Prologue", scope="run")
async def remove_log(context: CommandContext) -> None:
    """Takes an ended scene of yours off the list of logs. Its rolls are kept."""
    scene = await _find_log(context, context.required())
    if scene.runner != context.me.id:
        permissions.require(context, "monitor", "+log/remove on another's scene")
    if scene.last_seq is None:
        raise Refusal("That scene is still running. End it first, with +scene/end.")
    context.world.scenes.remove(scene)
    facts = scene_facts(context.world, scene)
    context.reply(untyped("scene", f"The log of {scene.title} is removed.", how="removed", by=context.me.name, **facts))
