"""The life of a scene, from its start to the removal of its log."""

from rollserver.engine.announcing import tell_room
from rollserver.engine.calls import close_call
from rollserver.engine.conditions import end_terms
from rollserver.engine.context import CommandContext
from rollserver.errors import Refusal
from rollserver.ledger.receipts import random_receipt
from rollserver.views.events.scenes import SceneChange
from rollserver.views.rooms import scene_changed, scene_facts
from rollserver.world.entities import Scene


def running_scene(context: CommandContext) -> Scene:
    scene = context.world.scene_in(context.me.room)
    if scene is None:
        raise Refusal("No scene is running here. Start one with: +scene/start <title>", "not_found")
    return scene


def start_scene(context: CommandContext, title: str, is_logged: bool) -> None:
    world, room, first_seq = context.world, context.room, context.game.store.seq + 1
    code, runner = random_receipt(), context.me.id
    scene = Scene(world.new_id(), code, title, room.id, room.name, runner, context.now, first_seq, is_logged)
    _tell_room(context, world.scenes.put(scene), "started")


def end_scene(context: CommandContext, scene: Scene) -> None:
    """The scene's NPCs and its runner's calls end with it. It is kept only for its log."""
    world = context.world
    for call in world.calls:
        if call.room == scene.room and call.caller == scene.runner:
            close_call(context, call)
    for npc in [world.characters[each] for each in sorted(world.npcs_in[scene.room])]:
        if npc.scene == scene.id:
            world.remove_npc(npc)
    end_terms(context, scene)
    scene = world.scenes.update(scene, last_seq=context.game.store.seq + 1, order=(), acting=0, clocks=())
    _tell_room(context, scene, "ended")
    if not scene.logged:
        world.scenes.remove(scene)


def remove_log(context: CommandContext, scene: Scene) -> None:
    if scene.last_seq is None:
        raise Refusal("That scene is still running. End it first, with +scene/end.")
    context.world.scenes.remove(scene)
    context.reply(scene_changed(scene_facts(context.world, scene), "removed", context.me.name))


def _tell_room(context: CommandContext, scene: Scene, how: SceneChange) -> None:
    event = scene_changed(scene_facts(context.world, scene), how, context.me.name)
    tell_room(context.transaction, context.me.id, scene.room, event)
