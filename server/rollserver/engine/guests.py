"""The life of a relay's guests and places: each is made when it is first named, and follows its outside name."""

from typing import Annotated

from msgspec import Meta, Struct

from rollserver.engine.people import add_person
from rollserver.engine.transaction import Transaction
from rollserver.errors import past_limit
from rollserver.text.vocabulary import fold
from rollserver.world.entities import Character, Outsider, Room, Token
from rollserver.world.guests import guest_name, place_name
from rollserver.world.naming import make_way_for
from rollserver.world.tables import Table
from rollserver.world.world import World


class Named(Struct, frozen=True, forbid_unknown_fields=True):
    """An outside person or place, as a relay names it."""

    id: Annotated[str, Meta(min_length=1, max_length=100)]
    name: Annotated[str, Meta(max_length=200)]


#: Where guests are while they are in none of the relay's places. No outside place can have its id.
ELSEWHERE = Named("", "Elsewhere")


def relay_key(world: World, token: Token) -> str:
    """A token that is revoked and made again under its name keeps its guests."""
    return f"{world.characters[token.owner].person}:{fold(token.name)}"


def known_guest(world: World, token: Token, guest: Named) -> Character | None:
    """The guest's character, if it has one and the outside name is still the same."""
    known = world.guests.get((relay_key(world, token), guest.id))
    return world.characters[known.local] if known and known.name == guest.name else None


def known_room(world: World, token: Token, place: Named) -> Room | None:
    known = world.places.get((relay_key(world, token), place.id))
    return world.rooms.get(known.local) if known and known.name == place.name else None


def character_for(transaction: Transaction, token: Token, guest: Named) -> Character:
    world, limits = transaction.world, transaction.game.limits
    if character := known_guest(world, token, guest):
        return character
    relay = relay_key(world, token)
    if known := world.guests.get((relay, guest.id)):
        name = guest_name(world, guest.name, limits, own=known.local)
        character = world.characters.update(world.characters[known.local], name="")  # out of its own way
        make_way_for(world, name)
        character = world.characters.update(character, name=name)
    else:
        _check_capacity(world.guests, relay, "guests", limits.guests_per_relay)
        elsewhere = room_for(transaction, token, ELSEWHERE)
        character = add_person(transaction, guest_name(world, guest.name, limits), password="")
        character = world.characters.update(character, room=elsewhere.id, left_at=transaction.game.store.seq)
        transaction.game.store.begin_room_visit(character.id, elsewhere.id)
    world.guests.put(Outsider(relay, guest.id, guest.name, character.id))
    return character


def room_for(transaction: Transaction, token: Token, place: Named) -> Room:
    """A place's room is locked, so that only monitors can walk in on people who cannot see them."""
    world, game = transaction.world, transaction.game
    if room := known_room(world, token, place):
        return room
    relay = relay_key(world, token)
    known = world.places.get((relay, place.id))
    if known and known.local in world.rooms:
        room = world.rooms[known.local]
        room = world.rooms.update(room, name=place_name(world, place.name, game.limits, own=room.id))
    else:
        if not known and place != ELSEWHERE:
            _check_capacity(world.places, relay, "places", game.limits.places_per_relay)
        name, system = place_name(world, place.name, game.limits), game.settings.game.system
        room = world.rooms.put(Room(world.new_id(), name, system, maker=token.owner, locked=True))
    world.places.put(Outsider(relay, place.id, place.name, room.id))
    return room


def _check_capacity(table: Table[tuple[str, str], Outsider], relay: str, what: str, most: int) -> None:
    if sum(each.relay == relay for each in table) >= most:
        raise past_limit(f"This relay has too many {what}", f"{what}_per_relay", most)
