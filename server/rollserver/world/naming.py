"""Giving a character a name that others may hold, without betraying an NPC that is hidden."""

from itertools import count

from rollserver.errors import Refusal
from rollserver.text.vocabulary import fold
from rollserver.world.entities import Character
from rollserver.world.world import World


def check_name_is_free(world: World, name: str, asker: Character | None, advice: str) -> None:
    """Refuses a name that is too like one that the asker knows of. A newcomer is an asker of None."""
    other = world.namesake(name, asker)
    if other:
        clash = "is taken" if fold(other.name) == fold(name) else f"looks too like {other.name}"
        raise Refusal(f"The name {name} {clash}. {advice}")


def make_way_for(world: World, name: str) -> None:
    """Renames NPCs that the name's new holder cannot know of, since refusing the name would betray them."""
    for npc in map(world.characters.__getitem__, world.names.alike(name)):
        world.characters.update(npc, name=spare_name(world, npc))


def spare_name(world: World, npc: Character) -> str:
    """The first of `Thug NPC`, `Thug NPC1` and so on that is like no other name."""
    names = (f"{npc.name} NPC{number or ''}" for number in count())
    return next(name for name in names if not world.names.alike(name))
