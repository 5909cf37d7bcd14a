"""Tries every command of the table with the worst arguments that we know of, and finds its longest hold."""

from base64 import b64encode
from itertools import product

from big_game import LISTENERS, NAMES, PLAYER_NAMES

from rollserver.commands.table import COMMANDS
from rollserver.store.archive import Search

_LINE = 16_000
_FIFTY = ", ".join(PLAYER_NAMES[: LISTENERS - 1])
_MOST_DICE = "1000d1000000000000kh999"


def _repeated(piece, size=_LINE):
    return piece * (size // len(piece.encode()))


_ODD = (
    "x",
    "a b ",
    "\ufdfa",
    "e\u0301",
    "\U0001f3b2",
    '"',
    "(",
    "9",
    "a,",
    "\u203a ",
    "/a",
    "[[",
    "\\[",
    "Str 1 ",
    " ",
)
TEXTS = [_repeated(piece, size) + "z" for piece in _ODD for size in (_LINE // 2 - 50, 480)]
NAME_LISTS = [
    f"{_repeated(PLAYER_NAMES[0] + ' ', 6 * 199)}zzz",
    f"{_repeated('Ba ', 3 * 199)}zzz",
    f"{_repeated('Go1-50 ', 7 * 199)}zzz",
    _repeated("Go1-999, ", 400) + "zzz",
    _FIFTY,
    "Go1-50",
    "all",
    f"The Hal of {NAMES[599]}x",
    f"Night 99999 of {NAMES[5]}",
    "Wall",
    "me",
]
ROLLS = [
    f"Go1-50's {_MOST_DICE}",
    f"Go1-5's {_MOST_DICE}",
    f"Go1-50's {_MOST_DICE} to {_FIFTY}",
    f"Go1-50's {_MOST_DICE} to {', '.join(PLAYER_NAMES[:3])}",
    f"Go1-3's {_MOST_DICE} to {_FIFTY}",
    _MOST_DICE,
    "Go1-5's 50x 20d2!ro1kh3",
    "Go1-50's Strength",
    "/cofd Go1-5's 1000 with again 8, rote",
    "/v5 Go1-50's 30 diff 9 with hunger 5",
    "Strength vs Go1-50",
    f"1d6 to {_repeated('Ba ', 480)}zzz",
    f"{_repeated('Strength Ba ', 480)}",
    _repeated("1d6+", 490) + "1",
    "(" * 20 + _repeated("1d6*", 400) + "1" + ")" * 20,
    _repeated("(1)+", 490) + "1d6",
    "Strength" + _repeated(" at +1", 480),
    _repeated("1d6+", 100) + "1d6x2 loose words",
    f"[[{_MOST_DICE}]]" * 50,
    "[[Strength vs Go1]]" * 50,
    "".join(f"[[{_repeated('(1)+', 490)}1d{sides}]]" for sides in (6, 8)),
]
_SHORT_TEXTS = TEXTS[:6]
_LONG_TRACK = "\u00e9" * 36
#: In this order, so that each undo has a long history to make again.
_TRACK_LINES = {
    "+track": [f"+track Go1-50=Health -{number} # {_LONG_TRACK * 5}" for number in range(100)],
    "+sheet/set": ["+sheet/set/coc Go1-50=Power 60, Sanity 40, Luck 3/9"],
    "+track/undo": ["+track/undo Go1-50=Health", f"+track/undo Go1-50={_LONG_TRACK} 18"],
}


def lines_for(command, receipts):
    name = command.name
    yield from command.examples
    yield from _TRACK_LINES.get(name, ())
    yield from (f"{name} {each}" for each in ("", "page 999", *TEXTS, *NAME_LISTS, *ROLLS, *receipts))
    yield from (f"{name} {_repeated(piece)}" for piece in _ODD)
    yield f"{name} {' '.join(receipts * 30)}"
    yield f"{name} /pool 4+3{f' helped by {receipts[-1]}' * 28}"
    if "=" in command.usage or any("=" in each for each in command.examples):
        yield from (f"{name} {left}={right}" for left, right in product(NAME_LISTS, [*ROLLS, *_SHORT_TEXTS, *receipts]))
        yield from (f"{name} {left}={right}" for left, right in product(("me", "Wall"), [*TEXTS, *NAME_LISTS]))
        yield from (f"{name} {left}=1" for left in TEXTS)


class Stage:
    """Ann runs a scene with fifty NPCs in a room of her own, before fifty listeners, and has her fill of things."""

    def __init__(self, big):
        self.big = big
        self.ann = big.log_in("Ann")
        self.listeners = [big.log_in(name) for name in PLAYER_NAMES[:LISTENERS]]
        self._restore()
        for number in range(99):
            self._do(f"+macro/set m{number}=+roll 1d6 # " + "\u00e9" * 1900)
        for number in range(49):
            self._do(f"+task/new {'Wall' if not number else f'Task {number}'}=goal 900, with {_FIFTY}")
            self._do(f"+call {_FIFTY}=Strength # " + "\u00e9" * 450)
        for _ in range(450):
            self._do("+task/roll Wall=Strength")
        self.receipts = [self._receipt(f"+contest Go1-50={_MOST_DICE}"), self._receipt(f"+roll/secret {_MOST_DICE}")]
        self.receipts.append(self._receipt("+contest/pool Go1-50=1000+3"))
        self._receipt(f"+contest Go1-50={_MOST_DICE}")

    def _do(self, line):
        self.big.reactor.skip(200)
        self.ann.do(line)

    def _receipt(self, line):
        self._do(line)
        return next(self.big.game.store.archive.search(Search(kinds=["roll"]))).record().id

    def _restore(self):
        """Mends what the last line broke up."""
        world = self.big.game.world
        if not self.ann.protocol.session.player:
            self.ann = self.big.log_in("Ann")
        if self.ann.protocol.session.player != world.player_named("Ann").id:
            self._do("+char Ann")
        room = next((room for room in world.rooms if room.name == "Arena"), None)
        if room is None or world.player_named("Ann").room != room.id:
            self._do("+join Arena" if room else "+room/new Arena")
            return self._restore()
        for listener in self.listeners:
            if world.characters[listener.protocol.session.player].room != room.id:
                listener.do("+join Arena")
        if not world.scene_in(room.id):
            self._do("+scene/start/nolog Siege")
        held = {world.name_of(npc) for npc in world.npcs_in[room.id]}
        if held != {f"Go{number}" for number in range(1, 51)}:
            self._do("+scene/end")
            self._do("+scene/start/nolog Siege")
            self._do("+npc/add Go x50=Strength 11")
            for name in ("Health", *(f"{_LONG_TRACK} {number}" for number in range(19))):
                self._do(f"+track/add/shown Go1-50={name} 900/900")
        return None

    def hold(self, line, is_visitor=False):
        """The longest turn of the reactor that the line causes."""
        reactor = self.big.reactor
        reactor.skip(200)  # so that every share is whole
        typist = self.big.visitor() if is_visitor else self.ann
        reactor.longest = 0
        was_carried_out, longest = typist.type(line), reactor.longest
        assert b'"code":"internal"' not in typist.tail, line[:200]
        assert not any(each.disconnecting for each in self.listeners), f"a listener was dropped by {line[:200]}"
        if is_visitor:
            typist.protocol.connectionLost()
        if was_carried_out:
            reactor.skip(200)
            self._restore()
        return longest


def worst_holds(stage, names):
    """For each command that a player may type: its longest hold, the line, and how many lines were tried."""
    for name in names or COMMANDS:
        need = COMMANDS[name].need
        if need not in ("monitor", "owner"):
            lines = list(dict.fromkeys(lines_for(COMMANDS[name], stage.receipts)))
            yield name, *max((stage.hold(line, need == "visitor"), line) for line in lines), len(lines)
    if not names:
        yield (
            "no such command",
            *max((stage.hold(mark + text), text) for text in TEXTS for mark in "+{"),
            2 * len(TEXTS),
        )


def import_holds(big, switch, traits):
    """The longest hold of an import with the most rows, and of undoing it."""
    mon, reactor = big.log_in("Mon"), big.reactor
    names = (f"Extra {name} {first}x" for name, first in product(NAMES, "ABCE"))
    rows = [name + ",3" * len(traits) for name, _ in zip(names, range(19_990), strict=False)]
    data = "\n".join([",".join(["Name", *traits]), *rows]).encode()
    for start in range(0, len(data), 9000):
        reactor.skip(1)
        mon.do(f"+import/data {b64encode(data[start : start + 9000]).decode()}")
    for line in (f"+import/preview/{switch}", f"+import/accept/{switch}", "+import/undo"):
        reactor.skip(200)
        reactor.longest = 0
        mon.do(line)
        yield line, reactor.longest
