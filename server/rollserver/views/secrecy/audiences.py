"""Who is told of a roll or proof as it happens. The answer is frozen into its record."""

from collections.abc import Collection, Iterable

from rollserver.errors import Refusal
from rollserver.ledger.records import Announced, Audience, Secrecy
from rollserver.rules.model import Part
from rollserver.world.entities import Character
from rollserver.world.finding import Names
from rollserver.world.world import World

NOBODY = Names([])
_THE_ROOM = Audience()


def secrecy_of(switches: Collection[str], to: Names) -> Secrecy:
    if "blind" in switches:
        if "secret" in switches or to.characters:
            raise Refusal("A blind roll goes to the monitors alone. Type it without /secret or to.", "syntax")
        return "blind"
    if "secret" in switches:
        return "secret"
    return "private" if to.characters or to.groups else "public"


def audience_for(
    world: World,
    online: Collection[int],
    author: Character,
    room: int,
    secrecy: Secrecy,
    to: Names,
    parts: Iterable[Part],
    also: Collection[int] = (),
) -> Audience:
    """`author` is whoever chose the terms: the roller, or the caller of a call."""
    to_monitors = "monitors" in to.groups or secrecy == "blind" or (secrecy == "secret" and not author.is_monitor)
    copied = False
    if not (to_monitors or author.is_monitor):
        used = {part.character for part in parts if part.reads or part.standing}
        untold = used.difference([author.id], also, [character.id for character in to.characters])
        owners = filter(None, map(world.player, untold))
        copied = any(secrecy != "public" or owner.room != room or owner.id not in online for owner in owners)
    if secrecy == "public" and not copied and not also:
        return _THE_ROOM
    return Audience(
        secrecy,
        tuple((character.id, character.name) for character in to.characters),
        tuple(sorted({*also, *(world.monitors if to_monitors or copied else ())})),
        "named" if to_monitors else "copied" if copied else "",
    )


def told_directly(record: Announced) -> set[int]:
    """Those who get the record wherever they are, and on their next login if they are away."""
    audience = record.audience
    told = {*audience.also, *dict(audience.named)}
    return told if audience.secrecy == "public" else told | {record.by_id}
