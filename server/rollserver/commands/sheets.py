"""Sheets."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from rollgrammar import plain
from rollserver.commands.arguments import PAGE_LENGTH, cut_page, json_weight, lines_or, next_page, page_bytes, take_page
from rollserver.engine.announcing import tell_players
from rollserver.engine.command import SYSTEM, command
from rollserver.engine.context import CommandContext
from rollserver.engine.editing import change_event, change_facts, edit_sheet
from rollserver.engine.permissions import check_may_name
from rollserver.errors import Refusal, past_limit
from rollserver.rules.model import Facts, Level, Standing
from rollserver.store.archive import Archive
from rollserver.text.times import format_moment
from rollserver.text.vocabulary import Vocabulary, fold, unknown
from rollserver.text.wording import listed
from rollserver.views.events.base import untyped
from rollserver.world.entities import Character, Sheet, Skill
from rollserver.world.names import tidy_name, tidy_title
from rollserver.world.sheets import TraitChange, read_edits, retired

_MOST_STANDING = 20
_READ_AT_ONCE = 100
_LONGEST_WORD = 200


def _is_too_long_for_a_name(context: CommandContext, typed: str) -> bool:
    return len(typed) > _LONGEST_WORD + 4 * context.game.limits.name_longest  # accents may be typed apart


def _readable(context: CommandContext, typed: str) -> Character:
    if _is_too_long_for_a_name(context, typed):
        raise past_limit("That name has too many characters", "name_longest", context.game.limits.name_longest)
    character = context.characters.one(typed or "me")
    if not context.world.controls(context.me, character):
        keeper = "the scene's runner and " if character.scene else f"{character.name} and " * (not character.is_npc)
        whose = f"{keeper}the monitors"
        raise Refusal(f"{character.name}'s sheet is for {whose} alone.", "forbidden")
    return character


def _tell_of_change(
    context: CommandContext, character: Character, what: str, changes: list[TraitChange] | None = None
) -> None:
    me = context.me
    event = change_event(character, context.system.id, me.name, what, changes or [])
    if character.is_npc or character.id == me.id:
        context.reply(event)
    else:
        tell_players(context.transaction, me.id, me.room, [me.id, character.id], event)


def _note(context: CommandContext, character: Character, note: str) -> None:
    context.game.store.add_sheet_change(character.id, context.system.id, context.now, context.me.name, [], note)
    _tell_of_change(context, character, f"{note}, by {context.me.name}.")


@command("+sheet[/<system>] [<name>]", "+sheet", "+sheet/pool", scope="read", aliases=("+stats",), switches=(SYSTEM,))
def sheet(context: CommandContext) -> None:
    """Shows a sheet for the room's system. Only its player and the monitors can read it."""
    character, system = _readable(context, context.text), context.system
    held = context.world.sheet(character.id, system.id)
    groups = {heading: levels for heading, levels in system.sheet(held.values).items() if levels}
    if gone := retired(system, held.values):
        groups["No longer in the game"] = [Level(trait, value, str(value)) for trait, value in gone.items()]
    lines = [f"{character.name}'s {system.id} sheet, {'approved' if held.approved else 'not approved'}"]
    lines += [f"{name}: {', '.join(f'{each.trait} {each.text}' for each in levels)}" for name, levels in groups.items()]
    lines += [f"Standing modifier: {each.name} {each.modifier}" for each in held.standing]
    if not held.values and character.id == context.me.id:
        lines.append(f"Nothing is set yet. Try: {system.examples[0]}")
    context.reply(
        untyped(
            "sheet",
            "\n".join(lines),
            "heading",
            who=character.name,
            system=system.id,
            approved=held.approved,
            values=held.values,
            groups=[
                {"heading": heading, "traits": [{"trait": each.trait, "text": each.text} for each in levels]}
                for heading, levels in groups.items()
            ],
            standing=[{"name": each.name, "modifier": each.modifier} for each in held.standing],
        )
    )


def _whose_and_what(context: CommandContext) -> tuple[str, str]:
    """Besides `me=str 12`, people type `str 12`, `str=12` and `me/str=12`."""
    if "=" not in context.text:
        return "me", context.required()
    left, right = context.split()
    if _is_too_long_for_a_name(context, left):
        return "me", context.text
    if context.characters.exact(left) or not (right[0].isdigit() or right == "-"):
        return left, right
    name, slash, trait = left.partition("/")
    return (name, f"{trait}={right}") if slash and context.characters.exact(name) else ("me", context.text)


def _worked_out(context: CommandContext, character: Character, changes: list[TraitChange]) -> str:
    """Whoever typed a final level where the sheet wants levels learned, or ranks, sees so at once."""
    groups = context.system.sheet(context.world.sheet(character.id, context.system.id).values)
    typed = {each.trait: each.new for each in changes if each.new}
    levels = (each for group in groups.values() for each in group if each.trait in typed)
    differing = [f"{each.trait} {each.text}" for each in levels if each.value not in (None, typed[each.trait])]
    return f" That makes {listed(differing)}." if differing else ""


@command(
    "+sheet/set[/<system>] <name or me>=<trait> <value>, ...",
    "+sheet/set me=Strength 12, Swords 2",
    "+sheet/set/chronicle me=Fighting 4, Fighting/Axes 1",
    scope="sheets",
    aliases=("+set",),
    switches=(SYSTEM,),
)
def set_traits(context: CommandContext) -> None:
    """Sets traits, all or none; a value of - unsets one. You edit your own sheet until a monitor approves it. For ten
    minutes, a roll that uses a trait you changed says so. +skills lists the traits."""
    name, typed = _whose_and_what(context)
    me, character, system = context.me, _readable(context, name), context.system
    held = context.world.sheet(character.id, system.id)
    if held.approved and not me.is_monitor:
        raise Refusal("That sheet is approved, so only a monitor can change it.", "forbidden")
    edits = read_edits(typed, system, held.values, context.game.limits.traits_per_sheet)
    if not edits:
        raise context.misused()
    check_may_name(context, system, (trait for trait in edits if edits[trait] is not None and trait not in held.values))
    changes = edit_sheet(context.transaction, character.id, system.id, edits, me.name, is_own=character.id == me.id)
    what = (", ".join(map(str, changes)) or "nothing changed") + f", by {me.name}" * (character.id != me.id)
    _tell_of_change(context, character, f"{what}.{_worked_out(context, character, changes)}", changes)


@command("+sheet/history[/<system>] [<name>] [page <n>]", "+sheet/history", scope="read", switches=(SYSTEM,))
async def history(context: CommandContext) -> None:
    """Lists a sheet's changes, newest first: who, when, and the old and new values."""
    name, page = take_page(context.text)
    character, system = _readable(context, name), context.system.id
    found, has_more = await context.from_archive(
        partial(_history_page, character.id, system, page, page_bytes(context))
    )
    if character.id not in context.world.characters or not context.world.controls(context.me, character):
        raise Refusal(f"{character.name}'s sheet is no longer yours to read.", "forbidden")
    lines = [line for _, line in found]
    if has_more:
        lines.append(next_page(context, page))
    title = f"{character.name}'s {system} sheet"
    text = lines_or(f"Changes to {title}:", lines, f"No changes to {title}.")
    fields = {"who": character.name, "system": system, "entries": [entry for entry, _ in found]}
    context.reply(untyped("sheet_history", text, "heading", **fields, page=page, more=has_more))


def _history_page(
    character: int, system: str, page: int, most_bytes: int, archive: Archive
) -> tuple[list[tuple[Facts, str]], bool]:
    def rows() -> Iterator[tuple[Facts, str]]:
        skip = 0
        while found := archive.sheet_changes(character, system, skip, _READ_AT_ONCE):
            skip += len(found)
            for each in found:
                what = ", ".join(filter(None, [*map(str, each.changes), each.note]))
                entry = {"time": each.time, "by": each.author, "changes": change_facts(each.changes), "note": each.note}
                yield entry, f"{format_moment(each.time)}, by {each.author}: {what}"

    return cut_page(rows(), page, most_bytes, json_weight, PAGE_LENGTH)


def _set_approval(context: CommandContext, approved: bool) -> None:
    characters = context.named_or_all(context.characters, context.required())
    if not characters:
        raise Refusal("No players are here. Name someone.", "not_found")
    for character in characters:
        context.world.sheets.update(context.world.sheet(character.id, context.system.id), approved=approved)
        _note(context, character, "approved" if approved else "opened for editing")


@command("+approve[/<system>] <names>", "+approve Nim", need="monitor", scope="sheets", switches=(SYSTEM,))
def approve(context: CommandContext) -> None:
    """Approves a sheet. Its player can no longer edit it, and receipts say that it was approved. all means the players
    here."""
    _set_approval(context, True)


@command("+unapprove[/<system>] <names>", "+unapprove Nim", need="monitor", scope="sheets", switches=(SYSTEM,))
def unapprove(context: CommandContext) -> None:
    """Lets a player edit their sheet again."""
    _set_approval(context, False)


@command(
    "+skills[/<system>] [<word>] [page <n>]",
    "+skills",
    "+skills/d100",
    "+skills sword",
    scope="read",
    aliases=("+traits",),
    switches=(SYSTEM,),
)
def skills(context: CommandContext) -> None:
    """Lists every trait of the room's system, or those with a word in their entry."""
    typed, page = take_page(context.text)
    wanted, groups = fold(typed[:_LONGEST_WORD]), context.system.catalogue()
    if wanted:
        found = {heading: [each for each in names if wanted in fold(each)] for heading, names in groups.items()}
        groups = {heading: names for heading, names in found.items() if names}
        if not groups:
            raise unknown(f"{context.system.id} trait", typed[:40], context.system.traits, "+skills lists them.")
    traits = ((heading, name) for heading, names in groups.items() for name in names)
    on_page, has_more = cut_page(traits, page, page_bytes(context), lambda each: 2 * json_weight(each[1]))
    groups = {}
    for heading, name in on_page:
        groups.setdefault(heading, []).append(name)
    lines = [f"{heading}: {', '.join(names)}" for heading, names in groups.items()]
    if has_more:
        lines.append(next_page(context, page))
    text = lines_or(f"Traits of {context.system.id}", lines, f"There is no page {page}.")
    context.reply(untyped("skills", text, "heading", system=context.system.id, groups=groups, page=page, more=has_more))


@command(
    "+skill/add[/<system>] <name>[=<definition>]",
    "+skill/add Telepathy=Presence, rating 12, trained only, resisted by Intelligence",
    "+skill/add/pool Haiku",
    "+skill/add/d100 Sailing=Agility",
    need="monitor",
    scope="sheets",
    switches=(SYSTEM,),
)
def add_skill(context: CommandContext) -> None:
    """Adds a skill to a system for the whole game, or redefines one. Everyone sees it in +skills."""
    typed, definition = context.split(both=False)
    system = context.system
    name = tidy_name(typed, context.game.limits, keywords_allowed=True)
    name = system.traits.exact(name) or name
    system.with_skill(name, definition := plain(definition))
    context.world.skills.put(Skill(system.id, name, definition))
    text = f"{name} is now a skill of {system.id}" + f" ({definition})" * bool(definition) + "."
    context.reply(untyped("skill_added", text, system=system.id, name=name, definition=definition))


def _set_standing(context: CommandContext, held: Sheet, without: str, *added: Standing) -> None:
    kept = [each for each in held.standing if fold(each.name) != fold(without)]
    if len(kept) + len(added) > _MOST_STANDING:
        raise Refusal(f"A character has {_MOST_STANDING} standing modifiers at most.", "limit")
    context.world.sheets.update(held, standing=(*kept, *added))


@command(
    "+mod/add[/<system>] <names>=<label> <modifier>",
    "+mod/add Nim=Sprained ankle -2",
    need="monitor",
    scope="run",
    switches=(SYSTEM,),
)
def add_modifier(context: CommandContext) -> None:
    """Puts a standing modifier, such as a wound, on characters. It applies to each of their tests in that system, and
    is named in each line, until lifted. Type it as you would after at: -1D in chronicle, +1 for harder in pool.
    One with the same label is replaced, so give a second wound a label of its own."""
    names, text = context.split()
    words = plain(text[:200]).split()
    start = next((index for index, word in enumerate(words) if word[0] in "+-"), None)
    if not start:
        raise context.misused("Give a label, then a modifier with its sign.")
    label = tidy_title(" ".join(words[:start]).rstrip(":,"), "modifier", context.game.limits)
    standing = Standing(label, context.system.read_standing(" ".join(words[start:])))
    for character in context.characters.typed_list(names, context.game.limits.recipients).characters:
        held = context.world.sheet(character.id, context.system.id)
        labels = {fold(each.name): each for each in held.standing}
        note = f"given the standing modifier {label} {standing.modifier}"
        _set_standing(context, held, label, standing)
        if replaced := labels.get(fold(label)):
            _note(context, character, f"{note} in place of {replaced.name} {replaced.modifier}")
            number = next(number for number in count(2) if fold(f"{label} {number}") not in labels)
            switches = "".join(f"/{switch}" for switch in context.switches)
            stacked = f"+mod/add{switches} {character.name}={label} {number} {standing.modifier}"
            context.reply(untyped("text", f"To stack them, give each its own label: {stacked}"))
        else:
            _note(context, character, note)


@command(
    "+mod/lift[/<system>] <names>=<label>", "+mod/lift Mick=Wound", need="monitor", scope="run", switches=(SYSTEM,)
)
def lift_modifier(context: CommandContext) -> None:
    """Takes a standing modifier off."""
    names, typed = context.split()
    for character in context.characters.typed_list(names, context.game.limits.recipients).characters:
        held = context.world.sheet(character.id, context.system.id)
        see = f"+sheet {character.name} lists them."
        label = Vocabulary("standing modifier", (each.name for each in held.standing), see=see).find(typed)
        _set_standing(context, held, label)
        _note(context, character, f"rid of the standing modifier {label}")
