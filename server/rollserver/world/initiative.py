"""A scene's initiative order, and how the turn moves through it."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from rollserver.world.entities import Initiative, Scene
from rollserver.world.world import World


def with_entries(scene: Scene, entries: Iterable[Initiative]) -> Scene:
    """Of equal scores, the one entered first goes first. Whoever is acting carries on."""
    new = {each.character: each for each in entries}
    kept = [each for each in scene.order if each.character not in new]
    return replace(scene, order=tuple(sorted([*kept, *new.values()], key=lambda each: -each.score)))


def with_next_turn(scene: Scene) -> Scene:
    ids = [each.character for each in scene.order]
    place = ids.index(scene.acting) + 1 if scene.acting in ids else 0
    return replace(scene, acting=ids[place % len(ids)], round=scene.round + (place == len(ids)))


def with_previous_turn(scene: Scene) -> Scene:
    ids = [each.character for each in scene.order]
    place = ids.index(scene.acting)
    return replace(scene, acting=ids[place - 1], round=scene.round - (place == 0))


def with_delay(scene: Scene, after: Initiative) -> Scene:
    """Whoever is acting moves to just after a later place, and takes its score. The turn passes on."""
    delaying = next(each for each in scene.order if each.character == scene.acting)
    order = [each for each in scene.order if each != delaying]
    order.insert(order.index(after) + 1, replace(delaying, score=after.score))
    return replace(with_next_turn(scene), order=tuple(order))


def without(scene: Scene, leaving: Container[int]) -> Scene:
    """If whoever is acting leaves, the turn passes to the next who stays."""
    order = tuple(each for each in scene.order if each.character not in leaving)
    if not order:
        return replace(scene, order=(), acting=0, round=1)
    while scene.acting in leaving:
        scene = with_next_turn(scene)
    return replace(scene, order=order)


def up_to_date(world: World, scene: Scene) -> Scene:
    """Characters are removed and renamed by commands that know nothing of the order."""
    scene = without(scene, {each.character for each in scene.order if each.character not in world.characters})
    return replace(scene, order=tuple(replace(each, name=world.name_of(each.character)) for each in scene.order))
