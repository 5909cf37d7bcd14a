"""Scenes and their logs."""

from rollserver.commands.arguments import (
    check_capacity,
    estimated_weight,
    list_page,
    next_page,
    read_title,
    take_page,
)
from rollserver.engine import permissions
from rollserver.engine.command import command
from rollserver.engine.context import CommandContext
from rollserver.engine.logs import read_log
from rollserver.engine.scenes import end_scene, remove_log, running_scene, start_scene
from rollserver.errors import Refusal
from rollserver.store.archive import Archive
from rollserver.text.wording import listed
from rollserver.views.events.scenes import SceneList, SceneLog
from rollserver.views.logs import FORMATS, SPELLINGS, file_name, listing_line, page_of, write_log
from rollserver.views.rooms import scene_facts, scene_line
from rollserver.views.secrecy.history import logs_within_hearing, scenes_witnessed, witness_for
from rollserver.world.entities import Scene
from rollserver.world.finding import scene_named

_MOST_LISTED = 50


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
    start_scene(context, title, is_logged)


@command("+scene/end", "+scene/end", scope="run", aliases=("+scene/stop", "+scene/close"))
def end(context: CommandContext) -> None:
    """Ends this room's scene. Its NPCs and its runner's calls go with it. Its runner, the room's maker or a monitor
    can."""
    scene = running_scene(context)
    if context.text:
        scene_named([scene], context.text, f"The scene here is {scene.title}, and only it can be ended from here.")
    if scene.runner != context.me.id:
        permissions.require(context, "keeper", "+scene/end on another's scene")
    end_scene(context, scene)


@command("+scene", "+scene", scope="read")
def show(context: CommandContext) -> None:
    """Shows this room's scene. Any player can start one, and so have NPCs, calls for rolls, initiative and a log."""
    if context.text:
        raise Refusal(
            "+scene alone shows this room's. Start one with +scene/start <title>, or read one with +log.", "syntax"
        )
    facts = scene_facts(context.world, running_scene(context))
    context.reply(SceneList(text=scene_line(facts), scenes=[facts]))


async def _logs(context: CommandContext) -> list[Scene]:
    """Those that the asker may read, newest first."""
    logged, witness = logs_within_hearing(context.world, context.viewer)[::-1], witness_for(context.viewer)
    if witness is None:
        return logged
    return await context.from_archive(lambda archive: scenes_witnessed(logged, archive.room_visits(witness)))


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
    found = list_page(
        context,
        await _logs(context),
        lambda scene: listing_line(scene_facts(world, scene)),
        "Scene logs:",
        "You have been in no logged scene.",
        most=_MOST_LISTED,
        weigh=lambda scene: estimated_weight(scene.title, scene.room_name, world.name_of(scene.runner)),
    )
    scenes = [scene_facts(world, scene) for scene in found.entries]
    context.reply(SceneList(text=found.text, scenes=scenes, page=found.page, more=found.more))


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
    facts, witness = scene_facts(context.world, scene), witness_for(context.viewer)
    with_ooc, page_size = "ooc" in context.switches, context.game.limits.output_bytes // 4

    def work(archive: Archive) -> tuple[str, bool]:
        entries, has_more = page_of(facts, read_log(archive, scene, witness, with_ooc), formats[0], page, page_size)
        if page > 1 and not entries:
            raise Refusal(f"That log has no page {page}.", "not_found")
        return write_log(facts, entries, formats[0]), has_more

    content, has_more = await context.from_archive(work)
    text = content + next_page(context, page) if has_more else content.rstrip("\n")
    form, file = formats[0], file_name(facts, formats[0])
    context.reply(SceneLog(text=text, id=scene.code, format=form, file=file, page=page, content=content, more=has_more))


@command("+log/remove <scene>", "+log/remove Prologue", scope="run")
async def remove(context: CommandContext) -> None:
    """Takes an ended scene of yours off the list of logs. Its rolls are kept."""
    scene = await _find_log(context, context.required())
    if scene.runner != context.me.id:
        permissions.require(context, "monitor", "+log/remove on another's scene")
    remove_log(context, scene)
