"""From typed words to characters. An exact name beats a prefix, and a longer exact name beats a shorter one."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from rollgrammar import parse_names, plain, quote_names
from rollgrammar.syntax import Word, Words, format_words
from rollserver.errors import Refusal, past_limit
from rollserver.text.vocabulary import Vocabulary, ambiguous, fold, near_matches, shortened, unknown
from rollserver.text.wording import listed
from rollserver.world.entities import Character, Scene
from rollserver.world.verbs import VERBS
from rollserver.world.world import World

_RANGE = re.compile(r"(.*[^0-9])([0-9]{1,3})-([0-9]{1,3})")
_ENOUGH_TO_REFUSE = 8
_NEAR_CANDIDATES = 150
LONGEST_NAME_WORDS = 20
_LONGEST_LIST = 4000
_LONGEST_NAME = 500
_MOST_READINGS = 4
_MONITORS_ELSEWHERE = ("gm", "gms", "dm", "st", "staff", "monitor")
NameList = tuple[Character | str, ...]
_Members = frozenset[object]  # the ids and groups in a reading
_Choice = tuple[_Members, NameList]


class Names(NamedTuple):
    characters: list[Character]
    groups: frozenset[str] = frozenset()  # `all` or `monitors`, where typed and allowed
    as_typed: NameList = ()  # both, in order


class Finder:
    """Looks only among the characters that exist for one asker, so that no answer betrays another."""

    def __init__(self, world: World, asker: Character, admits: Callable[[Character], bool] | None = None) -> None:
        self._world = world
        self._asker = asker
        self._admits = admits or (lambda character: world.exists_for(asker, character))
        self._what = "character"

    @classmethod
    def of_players(cls, world: World, asker: Character) -> "Finder":
        finder = cls(world, asker, lambda character: not character.is_npc)
        finder._what = "player"
        return finder

    def exact(self, typed: str) -> Character | None:
        key = fold(typed)
        if key == "me":
            return self._asker
        found = []
        for name, owner in self._world.names.starting(key):
            if name != key:
                break
            found.append(self._world.characters[owner])
        # A scene's NPC may share its name with one that the runner cannot know of. In the scene, it is the one meant.
        return max(filter(self._admits, found), key=lambda character: character.scene, default=None)

    def starting(self, typed: str, most: int = _ENOUGH_TO_REFUSE) -> list[Character]:
        everyone = (self._world.characters[owner] for _, owner in self._world.names.starting(fold(typed)))
        return list(islice(filter(self._admits, everyone), most))

    def one(self, typed: str) -> Character:
        if len(typed) > _LONGEST_NAME:
            raise self.unknown(typed)
        name = plain(typed).strip().strip('"')
        if not name:
            raise Refusal(f"Name a {self._what}.", "syntax")
        return self.exact(name) or self._by_prefix(name)

    def _by_prefix(self, typed: str) -> Character:
        found = self.starting(typed)
        if len(found) > 1:
            raise ambiguous(typed, (character.name for character in found))
        if not found:
            raise self.unknown(typed)
        return found[0]

    def unknown(self, typed: str) -> Refusal:
        world, room = self._world, self._asker.room
        nearby = (world.characters[each] for each in sorted(world.npcs_in[room] | world.players_in[room]))
        candidates = [
            *islice(filter(self._admits, nearby), _NEAR_CANDIDATES),
            *self.starting(typed[:1], _NEAR_CANDIDATES),
            *self.starting("Sample", _NEAR_CANDIDATES),  # a newcomer is told to try them, from another room
        ]
        if self._what == "player" and (npc := Finder(world, self._asker).exact(typed)):
            return Refusal(f"{npc.name} is an NPC. Name a player.", "not_found")
        see = "look or WHO" if self._what == "player" else "look, WHO or +npcs"
        return unknown(self._what, typed, (each.name for each in candidates), f"Type {see} for names.")

    def in_range(self, typed: str) -> Iterator[Character]:
        """`Bandit1-3`. Nobody, unless the first of them exists."""
        found = _RANGE.fullmatch(typed)
        if not found or int(found[2]) >= int(found[3]):
            return
        for number in range(int(found[2]), int(found[3]) + 1):
            if character := self.exact(f"{found[1]}{number}"):
                yield character
            elif number == int(found[2]):
                return
            else:
                raise self.unknown(f"{found[1]}{number}")

    def could_go_on(self, typed: str) -> bool:
        """Whether more words could make it a name. It only saves work, so it looks at everyone."""
        return any(self._world.names.starting(f"{fold(typed)} "))

    def leading(self, words: Words, by_prefix: bool = True) -> tuple[list[Character], Words] | None:
        """The characters that the words start with (a range gives several), and the words after the name."""
        lengths = list(_name_lengths(words))
        for length in lengths:
            for name in dict.fromkeys((format_words(words[:length]), _without_possessive(words[:length]))):
                found = [exact] if (exact := self.exact(name)) else list(self.in_range(name))
                if found:
                    return found, words[length:]
        for length in lengths if by_prefix else ():
            name = _without_possessive(words[:length])
            if found := self.starting(name, _NEAR_CANDIDATES):
                if len(found) > 1 and words[length:]:
                    _refuse_misspelt_ending(name, words[length].stem, found)
                return [self._by_prefix(name)], words[length:]
        return None

    def require_leading(self, words: Words) -> tuple[list[Character], Words]:
        found = self.leading(words)
        if found is None:
            length = next((index + 1 for index, word in enumerate(words) if word.possessive), len(words))
            typed = _without_possessive(words[:length])
            refusal = self.unknown(typed)
            raise refusal if "Did you mean" in refusal.message or length == 1 else self.unknown(words[0].stem)
        return found

    def awkward_names(self) -> list[str]:
        world = self._world
        return [name for owner, name in world.awkward_names.items() if self._admits(world.characters[owner])]

    def typed_list(self, text: str, most: int, groups: tuple[str, ...] = ()) -> Names:
        """A list of names on its own, as before the `=` of a page."""
        if not text.strip():
            raise Refusal(f"Name at least one {self._what}.", "syntax")
        if len(text) > _LONGEST_LIST:
            raise past_limit("That is too many names", "recipients", most)
        quoted = quote_names(f" {plain(text)}", (), self.awkward_names())
        return _NameList(self, most, groups).read(parse_names(quoted.strip()))

    def listed(self, runs: tuple[Words, ...], most: int, groups: tuple[str, ...] = ()) -> Names:
        """The names after the `to` of a roll or a proof."""
        for run in runs[:most]:
            self._refuse_purpose(run)
        return _NameList(self, most, groups).read(runs)

    def _refuse_purpose(self, words: Words) -> None:
        """`to hit` is never short for Hitomi, though a whole name is a name even if it is a verb."""
        verb = words[0].text
        if words[0].quoted or verb.lower() not in VERBS or self.leading(words, by_prefix=False):
            return
        advice = f"A reason goes after #, as in: 1d20 # to {shortened(format_words(words))}"
        if found := self.starting(verb, _MOST_READINGS):
            names = listed((f"to {each.name}" for each in found), "or")
            raise Refusal(f"'to {verb}' could be a name or a reason. To send it, type: {names}. {advice}", "ambiguous")
        raise Refusal(f"There is no player '{verb}'. {advice}", "not_found")


class _NameList:
    """The reading of one list of names. Each word is looked up once, however often it is typed or tried."""

    def __init__(self, finder: Finder, most: int, groups: tuple[str, ...]) -> None:
        self._finder = finder
        self._most = most
        self._groups = groups
        self._known: dict[tuple[str, bool], list[_Choice]] = {}
        self._from_ranges = 0

    def read(self, runs: tuple[Words, ...]) -> Names:
        self._check_count(len(runs))
        for run in runs:
            self._check_count(len(run), 4)
        found = [each for run in runs for each in self._read_run(run)]
        characters = list({each.id: each for each in found if isinstance(each, Character)}.values())
        self._check_count(len(characters))
        return Names(characters, frozenset(each for each in found if isinstance(each, str)), tuple(found))

    def _check_count(self, count: int, for_each_name: int = 1) -> None:
        if count > for_each_name * self._most:
            raise past_limit("That is too many names", "recipients", self._most)

    def _read_run(self, words: Words) -> NameList:
        """Names separated only by spaces, which must have one reading."""
        names = [self._possible_names(words[start : start + LONGEST_NAME_WORDS]) for start in range(len(words))]
        readings = self._readings(names, by_prefix=False) or self._readings(names, by_prefix=True)
        if len(readings) > 1:
            spelt = (", ".join(f'"{getattr(each, "name", each)}"' for each in reading) for reading in readings)
            advice = "Type whole names, with commas or double quotes."
            raise Refusal(f"'{shortened(format_words(words))}' could be {' or '.join(spelt)}. {advice}", "ambiguous")
        if readings:
            return readings[0]
        stuck = self._last_readable(names)
        word = words[stuck].text
        if word.lower() in ("all", "monitors"):
            raise Refusal(f"'{word}' does not work here. Name {listed(['players', *self._groups], 'or')}.")
        if "monitors" in self._groups and word.lower() in _MONITORS_ELSEWHERE:
            raise Refusal(f"There is no player '{word}'. For the game masters, type: monitors", "not_found")
        raise self._finder.unknown(format_words(words[stuck:]))

    def _possible_names(self, words: Words) -> list[tuple[int, str]]:
        """Each run of leading words that could be one name, with its length, longest first."""
        names = []
        for length in sorted(_name_lengths(words)):
            names.append((length, format_words(words[:length])))
            if not self._finder.could_go_on(names[-1][1]):
                break
        return names[::-1]

    def _readings(self, names: list[list[tuple[int, str]]], by_prefix: bool) -> list[NameList]:
        """A few of the ways to read the words as names, worked out from the end so that no tail is read twice."""
        from_here: dict[int, dict[_Members, NameList]] = {len(names): {frozenset(): ()}}
        for start in reversed(range(len(names))):
            ways = (
                (members | later, head, tail)
                for length, name in names[start]
                if from_here[start + length]
                for members, head in self._meanings(name, by_prefix)
                for later, tail in from_here[start + length].items()
            )
            distinct = from_here[start] = {}
            for members, head, tail in ways:
                if members not in distinct:
                    is_new = len(members) == len(head) + len(tail)
                    distinct[members] = head + tail if is_new else _once_each(head + tail)
                    if len(distinct) == _MOST_READINGS:
                        break
        return list(from_here[0].values())

    def _last_readable(self, names: list[list[tuple[int, str]]]) -> int:
        """The furthest word that some reading gets to."""
        reached = {0}
        for start, possible in enumerate(names):
            if start in reached:
                reached.update(start + length for length, name in possible if self._meanings(name, by_prefix=True))
        return max(reached - {len(names)})

    def _meanings(self, typed: str, by_prefix: bool) -> list[_Choice]:
        key = (fold(typed), by_prefix)
        if key not in self._known:
            found = self._by_prefix(typed) if by_prefix else self._whole(typed)
            self._known[key] = [(frozenset(getattr(one, "id", one) for one in each), each) for each in found]
        return self._known[key]

    def _whole(self, typed: str) -> list[NameList]:
        if typed.lower() in ("all", "monitors"):
            return [(typed.lower(),)] if typed.lower() in self._groups else []
        if exact := self._finder.exact(typed):
            return [(exact,)]
        found = tuple(islice(self._finder.in_range(typed), self._most + 1))
        self._check_count(len(found))
        self._from_ranges += len(found)
        self._check_count(self._from_ranges, 4)
        return [found] if found else []

    def _by_prefix(self, typed: str) -> list[NameList]:
        whole = [reading for _, reading in self._meanings(typed, by_prefix=False)]
        if whole or typed.lower() in ("all", "monitors"):
            return whole
        return [(character,) for character in self._finder.starting(typed, _MOST_READINGS)]


def _once_each(reading: NameList) -> NameList:
    return tuple({each if isinstance(each, str) else each.id: each for each in reading}.values())


def scene_named(scenes: list[Scene], typed: str, see: str) -> Scene:
    """By its id, or the first of that title."""
    code = typed.upper()
    if by_code := next((scene for scene in scenes if scene.code == code), None):
        return by_code
    title = fold(Vocabulary("scene log", (scene.title for scene in scenes), see=see).find(typed))
    return next(scene for scene in scenes if fold(scene.title) == title)


def _refuse_misspelt_ending(start: str, ending: str, candidates: list[Character]) -> None:
    """`Sample Orge` is a whole name mistyped, not an ambiguous `Sample`."""
    by_ending = {fold(each.name).removeprefix(fold(start)).strip(): each.name for each in candidates}
    if near := near_matches(ending, by_ending):
        advice = f"Did you mean {listed((by_ending[each] for each in near), 'or')}?"
        raise Refusal(f"There is no character '{start} {ending}'. {advice}", "not_found")


def _name_lengths(words: Words) -> Iterator[int]:
    """How many of the leading words could be one name, most first. A quoted name is whole by itself."""
    if words[0].quoted:
        yield 1
        return
    words = words[:LONGEST_NAME_WORDS]
    usable = next((index for index, word in enumerate(words) if word.quoted or word.text == "/"), len(words))
    yield from range(usable, 0, -1)


def _without_possessive(words: Words) -> str:
    return format_words((*words[:-1], Word(words[-1].stem, words[-1].stem)))
