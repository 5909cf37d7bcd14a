"""Adding a person, and adding a character to a person."""

from rollserver.engine.transaction import Transaction
from rollserver.errors import past_limit
from rollserver.world.entities import Character, Person
from rollserver.world.naming import make_way_for


def add_person(transaction: Transaction, name: str, password: str) -> Character:
    """Returns the person's first character."""
    world = transaction.world
    person = Person(world.new_id(), (), password)
    return _begin(transaction, person, Character(person.id, name, "player", world.meta.lobby, person.id))


def add_alt(transaction: Transaction, person: Person, name: str) -> Character:
    """To other players, the character is just like a newcomer's."""
    world = transaction.world
    return _begin(transaction, person, Character(world.new_id(), name, "player", world.meta.lobby, person.id))


def give_as_alt(transaction: Transaction, character: Character, person: Person) -> Character:
    """Makes an NPC a person's further character, or moves one that was given so and has never been played."""
    world = transaction.world
    if not character.is_npc:
        former = world.person_of(character)
        world.people.update(former, characters=tuple(each for each in former.characters if each != character.id))
    world.characters.update(character, name="")  # so that its own name is not in the way
    player = Character(
        character.id,
        character.name,
        "player",
        world.meta.lobby,  # as a newcomer's is, since its room may be locked
        person.id,
        former_name=character.name,  # which shows an import that a monitor chose the name
        description=character.description,
        is_unplayed=True,
    )
    return _begin(transaction, person, player)


def _begin(transaction: Transaction, person: Person, player: Character) -> Character:
    world, most = transaction.world, transaction.game.limits.characters_per_person
    if len(person.characters) >= most:
        raise past_limit("That is too many characters for one person", "characters_per_person", most)
    make_way_for(world, player.name)
    world.people.update(person, characters=(*person.characters, player.id))
    transaction.game.store.begin_room_visit(player.id, player.room)
    return world.characters.put(player)
