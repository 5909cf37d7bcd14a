"""The softcode that a MUSH's staff paste, and the lines that pass between its object and the robot.

The object keeps each request in an attribute until the robot has delivered its answer, so the relay itself keeps
nothing. A line to the robot starts with a secret that only those two know, and names its player by `%#`.

A MUSH evaluates text once, where it stands in code, and never what a substitution puts in. So typed text appears only
as `%0`, `v()` or `itext()`, and never as `##`. The robot's own commands are evaluated as it sends them, so all text in
them is escaped.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rollserver.client import Guest, Place

COMMANDS = ("+roll", "+contest", "+prove", "+sheet", "+odds", "+answer", "+verify")
#: Typed before any other command of the game.
ANY_COMMAND = "+dice"
AWAY = "The dice server is away, so nothing was done. Try again in a while."
#: Well within the 8,000 bytes that TinyMUX holds of a line.
COMMAND_BYTES = 7000
_LONGEST_TYPED = 1000
_MOST_PRESENT = 50
_OBJECT = "Dice Relay"
_END = "end"
_ID = re.compile(r"#[0-9]+:[0-9]*")
_NOT_PLAIN = re.compile(r"[!-/:-@\[-`{-~]")
_PIECE_CHARACTERS = 1500  # each takes four bytes at most, escaped or not

_BLOCK = r"""@create {object}
@set {object}=inherit
@set {object}=safe
@lock {object}=me
think [set({object},ROBOT:[num(*{robot})])]
&FN_ID {object}=%0:[crc32(get(%0/created))]
&FN_PERSON {object}=[u(FN_ID,%0)] [translate(name(%0),0)]
&FN_PLACE {object}=[u(FN_ID,%0)] [if(hasflag(%0,unfindable),Somewhere,left(translate(name(%0),0),60))]
&FN_SEEN {object}=not(hasflag(%0,dark))
&FN_PRESENT {object}=iter(extract(filter(FN_SEEN,lcon(%0,connect)),1,{most}),u(FN_PERSON,itext(0)),,%t)
&FN_SHOW {object}=if(strmatch(u(FN_ID,setr(0,before(%1,:))),%1),if(strmatch(%0,place),remit(%q0,%2),pemit(%q0,%2)))
&CMD_TYPED {object}=$^({verbs})([ /].*)?$:@assert hastype(%#,player);@assert hasflag(v(ROBOT),connected)=@pemit %#=\
{away};@break gt(strlen(%0),{longest})=@pemit %#=That is too long for the dice server.;@break gte(words(lattr(me/Q_*)),\
200)=@pemit %#=The dice server is busy. Try again in a while.;think [set(me,COUNT:[inc(v(COUNT))])][setq(1,Q_[secs()]_\
[v(COUNT)]_[rand(1000000000)])][set(me,%q1:[u(FN_PERSON,%#)]%t[u(FN_PLACE,%l)]%t[translate(%0,0)]%t\
[u(FN_PRESENT,%l)]%t{end})][pemit(v(ROBOT),[v(SECRET)] new %q1 [v(%q1)])]
@set {object}/CMD_TYPED=regexp
@set {object}/CMD_TYPED=no_parse
&CMD_HELLO {object}=$dice.hello *:@assert strmatch(%#,v(ROBOT));think [set(me,SECRET:%0)][iter(lattr(me/Q_*),\
pemit(%#,%0 old [itext(0)] [v(itext(0))]))][pemit(%#,%0 ok)]
&CMD_SHOW {object}=$dice.show *=*:@assert strmatch(%#,v(ROBOT));think [iter(%1,iter(extract(itext(0),2,1),\
u(FN_SHOW,first(itext(1)),itext(0),after(itext(1),|)),/),%t)][iter(%0,set(me,[itext(0)]:))][pemit(%#,[v(SECRET)] ok)]
think [set(#1,DICE_RELAY:@dolist {words}=@addcommand ##=[num({object})]/CMD_TYPED)]
think [if(strmatch(get(#1/STARTUP),*DICE_RELAY*),,set(#1,STARTUP:@trigger me/DICE_RELAY;[get(#1/STARTUP)]))]
@trigger #1/DICE_RELAY
@set *{robot}=unicode
@teleport *{robot}={object}
@teleport {object}=[config(master_room)]
"""


class Request(NamedTuple):
    """A command that a player typed. An old one was sent before, to a relay that may have carried it out."""

    id: str
    is_old: bool
    guest: Guest
    place: Place
    line: str | None  # None if the MUSH cut the request short
    present: list[Guest]


def softcode(robot: str, commands: Sequence[str] = COMMANDS) -> str:
    """`@addcommand` keeps the MUSH itself from evaluating a line while it looks for a command. Only God may use it."""
    words = (*commands, ANY_COMMAND)
    verbs = "|".join(map(re.escape, words))
    away = AWAY.replace(",", r"\,")
    fields = {"words": " ".join(words), "most": _MOST_PRESENT, "longest": _LONGEST_TYPED, "end": _END}
    return _BLOCK.replace("\\\n", "").format(object=_OBJECT, robot=robot, verbs=verbs, away=away, **fields)


def hello(secret: str) -> str:
    return f"dice.hello {secret}"


def read_request(text: str) -> Request | None:
    """`text` is what follows the secret."""
    try:
        age, request, rest = text.split(" ", 2)
        guest, place, *others = rest.split("\t")
        asker, where = Guest(*_named(guest)), Place(*_named(place))
        if others[-1:] != [_END]:
            return Request(request, age == "old", asker, where, None, [])
        present = [Guest(*_named(each)) for each in others[1:-1] if each]
    except ValueError:
        return None
    return Request(request, age == "old", asker, where, _command(others[0]), present)


def _named(field: str) -> tuple[str, str]:
    identity, _, name = field.partition(" ")
    if not _ID.fullmatch(identity):
        raise ValueError(field)
    return identity, name


def _command(typed: str) -> str:
    verb, _, rest = typed.partition(" ")
    if verb.lower() != ANY_COMMAND:
        return typed
    return rest.strip() or "help +roll"


def escaped(text: str) -> str:
    """Softcode that evaluates to the text. No tab is left in it, since tabs part one entry from the next."""
    plain = _NOT_PLAIN.sub(r"\\\g<0>", text.replace("\t", "    "))
    return re.sub(r"(?m)^ |(?<= ) | $", "%b", plain).replace("\r", "").replace("\n", "%r")


def entries(text: str, place: str = "", guests: Sequence[str] = ()) -> Iterator[str]:
    """What has the object show a text to a place, or to some players. Each entry fits in one command."""
    guests = [each for each in guests if _ID.fullmatch(each)]
    targets = [f"players {'/'.join(guests[at : at + 25])}" for at in range(0, len(guests), 25)]
    if _ID.fullmatch(place):
        targets.append(f"place {place}")
    for piece in _pieces(text):
        for target in targets:
            yield f"{target} |{escaped(piece)}"


def _pieces(text: str) -> Iterator[str]:
    """Whole lines where they fit."""
    while len(text) > _PIECE_CHARACTERS:
        cut = text.rfind("\n", 1, _PIECE_CHARACTERS)
        cut = cut if cut > 0 else _PIECE_CHARACTERS
        yield text[:cut]
        text = text[cut:].removeprefix("\n")
    yield text


def show(some: Iterable[str], answered: Iterable[str]) -> str:
    """The command that shows entries and forgets the requests that they answer, all at once."""
    return f"dice.show {' '.join(answered)}={'%t'.join(some)}"


def order_typed(request: Request) -> list[int]:
    """An id holds the time, a count and then a random number."""
    return [int(number) for number in re.findall("[0-9]+", request.id)]
