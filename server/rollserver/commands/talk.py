"""Talk."""

import re

from msgspec.structs import astuple, replace

from rollgrammar import SentenceError
from rollserver.commands import permissions
from rollserver.commands.engine.announcing import check_room_to_wait, tell_players, tell_room, unveil
from rollserver.commands.engine.rolling import Prepared, check_count, prepare, roll_all
from rollserver.commands.engine.table import command
from rollserver.commands.engine.turn import Turn
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import listed
from rollserver.views.events import Event
from rollserver.world.entities import Character
from rollserver.world.finding import Finder

_INLINE_ROLL = re.compile(r"(?<!\\)\[\[([^\[\]]*)\]\]")
_QUOTES = '"“”„'
_SPEECH_OF_NPC = re.compile(rf"([:;{_QUOTES}]|(?:say|pose)\s)?\s*(.*)", re.IGNORECASE)


def _posed(name: str, mark: str, text: str) -> str:
    """`;` joins the text to the name, but never so as to spell a longer name."""
    is_joined = text.startswith(("'s ", "’s ")) or (mark == ";" and text[0] in "'’,.:;!?")
    return f"{name}{text}" if is_joined else f"{name} {text}"


def _said(name: str, verb: str, text: str) -> str:
    return (
        _posed(name, text[0], text[1:].strip()) if text[0] in ":;" and text[1:].strip() else f'{name} {verb}, "{text}"'
    )


def _unquoted(text: str) -> str:
    """`"hi"` and `say "hi"` mean `say hi`."""
    inner = text.removeprefix(text[0]) if text[0] in _QUOTES and text[-1] in _QUOTES else text
    quotes = sum(map(inner.count, _QUOTES))
    return (inner[:-1] if quotes == 1 and inner[-1] in _QUOTES else text) or text


def _unescaped(text: str) -> str:
    return text.replace("\\[[", "[[")


def _inline_rolls(turn: Turn, text: str, actor: Character) -> list[Prepared]:
    """All are checked before anything is said, so a mistyped one refuses the whole line."""
    typed = _INLINE_ROLL.findall(text) if "[[" in text else []
    if typed:
        permissions.require_scope(turn, "roll", "an inline roll")
        check_count(len(typed))
    prepared = []
    for sentence in typed:
        owned = sentence if actor.id == turn.me.id else f'"{actor.name}"\'s {sentence.strip()}'
        try:
            rolls, occasion = astuple(prepare(turn, owned))
        except (Refusal, SentenceError) as error:
            cause, code = (error.message, error.code) if isinstance(error, Refusal) else (str(error), "syntax")
            shown = f"[[{sentence[:40]}]]"
            advice = f"To say it as it is, put a backslash first: \\{shown}"
            raise Refusal(f"Nothing was said, as {shown} is read as a roll. {cause} {advice}", code) from None
        if occasion.secrecy != "public" or (occasion.citations and occasion.citations.used_up):
            raise Refusal("An inline roll is public, and has no to, helped by or hindered by. Use +roll for those.")
        prepared.append(Prepared(rolls, replace(occasion, command=f"[[{sentence}]]")))
    check_count(sum(len(each.rolls) for each in prepared))
    return prepared


def _speak(turn: Turn, how: str, words: str, line: str, actor: Character | None = None) -> None:
    me = turn.me
    rolls = _inline_rolls(turn, words, actor or me) if how != "ooc" else []
    turn.must_keep = False
    line, words = _unescaped(line), _unescaped(words)
    event = Event("speech", line, how=how, who=(actor or me).name, by=me.name, room=turn.room.name, words=words)
    tell_room(turn, me.id, me.room, event)
    if rolls:
        roll_all(turn, *rolls)


@command("say <text>", "say Well met!", '"Well met!', aliases=('"',), batched=True)
def say(turn: Turn) -> None:
    """Speaks to the room. A double quote is short for say."""
    if not turn.text.strip(_QUOTES + " "):
        raise turn.misused()
    words = _unquoted(turn.text)
    _speak(turn, "say", words, f'{turn.me.name} says, "{words}"')


@command(
    "pose <text>", ":draws a sword.", "pose leaps [[2d6+1]] feet.", aliases=(":", "emote", "em", "me"), batched=True
)
def pose(turn: Turn) -> None:
    """Shows your character doing something. A colon is short for pose. A roll in double square brackets is rolled,
    on a line of its own with its own receipt; that works in say, @emit and +as too. A backslash before the
    brackets keeps them as text."""
    _speak(turn, "pose", turn.text, _posed(turn.me.name, ":", turn.required()))


@command("; <text>", ";'s horse bolts.", aliases=("semipose",), batched=True)
def semipose(turn: Turn) -> None:
    """A pose with no space after your name, for text that starts with punctuation."""
    _speak(turn, "pose", turn.text, _posed(turn.me.name, ";", turn.required()))


@command("ooc <text>", "ooc Back in five minutes.", "ooc :nods.", batched=True)
def ooc(turn: Turn) -> None:
    """Speaks to the room out of character. Scene logs leave it out unless asked."""
    _speak(turn, "ooc", turn.text, f"<OOC> {_said(turn.me.name, 'says', turn.required())}")


@command("@emit <text>", "@emit Thunder rolls over the hills.", batched=True)
def emit(turn: Turn) -> None:
    """Narrates to the room. Your name comes first, so that nobody can forge another's line."""
    _speak(turn, "emit", turn.text, f"{turn.me.name} narrates: {turn.required()}")


def _name_and_text(turn: Turn, finder: Finder) -> tuple[str, str]:
    """Chat programs have no =. It is not guessed, or `page Will you come?` would go to Will."""
    name, _, text = turn.text.partition(" ")
    if "=" not in turn.text and text and finder.exact(name):
        raise Refusal(f"Put = after the name, as in: {turn.name} {name}={text[:40]}", "syntax")
    return turn.split()


def _could_pass_for_a_player(turn: Turn, line: str) -> bool:
    """Any player can run a scene, and call an NPC `Nim draws a knife and`."""
    world, start = turn.world, line[: turn.game.limits.name_longest + 1]
    names = (start[: gap.start()] for gap in re.finditer("[ ']", start))
    return any(each != turn.me.id and world.player(each) for name in names for each in world.names.alike(name))


@command("+as <npc>=<say or pose>", "+as Bandit1=Stand and deliver!", "+as Bandit1=:sneers.")
def speak_as(turn: Turn) -> None:
    """Speaks to your room for an NPC, or poses if the text starts with a colon. A hidden NPC is seen from then on."""
    name, text = _name_and_text(turn, turn.characters)
    npc = turn.characters.one(name)
    if not npc.is_npc or not turn.world.controls(turn.me, npc):
        raise Refusal(f"{npc.name} is not an NPC of yours.", "forbidden")
    found = _SPEECH_OF_NPC.fullmatch(text)
    assert found
    mark, words = (found[1] or "").strip().lower(), found[2]
    if not words:
        raise turn.misused()
    if mark in (":", ";", "pose"):
        how, line = "pose", _posed(npc.name, mark, words)
    else:
        words = _unquoted(words)
        how, line = "say", f'{npc.name} says, "{words}"'
    _speak(turn, how, words, line + f" (played by {turn.me.name})" * _could_pass_for_a_player(turn, line), npc)
    unveil(turn, [npc.id], turn.world.players_in[turn.me.room])
    turn.must_keep |= npc.hidden


def _recipients(turn: Turn, groups: tuple[str, ...]) -> tuple[list[Character], str]:
    names, text = _name_and_text(turn, turn.players)
    to = turn.players.typed_list(names, turn.game.limits.recipients, groups)
    monitors = [turn.world.characters[each] for each in sorted(turn.world.monitors)] if to.groups else []
    recipients = list({each.id: each for each in (*to.characters, *monitors)}.values())
    if not recipients:
        raise Refusal("This game has no monitors yet.", "not_found")
    return recipients, text


def _send_privately(turn: Turn, kind: str, room: int, recipients: list[Character], text: str) -> None:
    me, names = turn.me, [each.name for each in recipients]
    text = _unescaped(text)
    turn.must_keep = False
    if text[0] in ":;" and text[1:].strip():
        line = f"({kind} to {listed(names)}) {_said(me.name, '', text)}"
    else:
        line = _said(me.name, f"{kind}s {'to ' * (kind == 'whisper')}{listed(names)}", text)
    event = Event(kind, line, "private", by=me.name, to=names, words=text)
    tell_players(turn, me.id, room, [me.id, *(each.id for each in recipients)], event)


@command(
    "page <names>=<text>",
    "page Nim=Are you ready?",
    "page monitors=I need a ruling.",
    aliases=("p", "tell", "msg", "dm", "pm"),
)
def page(turn: Turn) -> None:
    """Sends a private message to players anywhere. One who is away gets it at their next login."""
    recipients, text = _recipients(turn, ("monitors",))
    if not all(each.is_monitor for each in recipients):
        permissions.check_not_muted(turn)
    check_room_to_wait(turn, turn.me, recipients)
    _send_privately(turn, "page", 0, recipients, text)
    if away := [each.name for each in recipients if each.id not in turn.game.registry.online]:
        turn.reply("text", f"It waits for {listed(away)}, who will get it at their next login.", "quiet")


@command("whisper <names>=<text>", "whisper Nim=Behind you.", aliases=("w",))
def whisper(turn: Turn) -> None:
    """Speaks privately to players in your room. The others learn nothing of it."""
    recipients, text = _recipients(turn, ())
    for each in recipients:
        if each.room != turn.me.room or each.id not in turn.game.registry.online:
            raise Refusal(f"{each.name} is not here. Use page for someone elsewhere or away.", "not_found")
    _send_privately(turn, "whisper", turn.me.room, recipients, text)
