"""Extended tests."""

import re
from typing import Any

from msgspec.structs import asdict, astuple, replace

from rollgrammar import plain
from rollserver.commands.arguments import (
    check_capacity,
    estimated_listing,
    listing,
    read_title,
    short_note,
    take_page,
    whole_number,
)
from rollserver.engine import permissions
from rollserver.engine.announcing import check_inbox_capacity, tell_players
from rollserver.engine.citing import find_receipt
from rollserver.engine.command import RULES, SYSTEM, command
from rollserver.engine.context import CommandContext
from rollserver.engine.rolling import Prepared, prepare, roll_all
from rollserver.errors import Refusal, past_limit
from rollserver.ledger.records import Roll
from rollserver.rules.catalog import rules_named
from rollserver.text.times import format_span, read_interval, read_span
from rollserver.text.vocabulary import Vocabulary, fold
from rollserver.text.wording import listed
from rollserver.views.events.base import untyped
from rollserver.views.secrecy.disclosure import Viewer
from rollserver.views.tasks import contribution_line, task_facts, task_line
from rollserver.world.entities import Character, Contribution, Task

_LARGEST_GOAL = 100_000
_MOST_OPTIONS = 10
_MOST_OFFERED = 10
_SIGNS = {"+": 1, "-": -1}
_OPTION = re.compile(
    r"(?:(?:hidden|goal)\s*)*([0-9]+)(?:\s+success(?:es)?)?(?:\s+hidden)?|hidden(?:\s+goal)?|(every|for|with)\s+(.+)",
    re.IGNORECASE,
)
_BETWEEN_OPTIONS = re.compile(
    r'(?:\s*,\s*(?=(?:goal|hidden|every|for|with)\b|[0-9])|\s+(?=(?:every|for|with)\s))(?=(?:[^"]*"[^"]*")*[^"]*$)',
    re.IGNORECASE,
)
_NO_VERDICT = "That roll neither succeeds nor fails, so it cannot count. Give it a difficulty."


def sees_goal(viewer: Character, task: Task) -> bool:
    return not task.goal_hidden or viewer.is_monitor or viewer.id == task.maker


def _visible_tasks(context: CommandContext) -> list[Task]:
    me, viewer = context.me, context.viewer
    known = [task for task in context.world.tasks if me.is_monitor or me.id in task.watchers]
    return [task for task in known if viewer.may_hear(task.room)]


def _full_name(context: CommandContext, task: Task) -> str:
    return f"{context.world.name_of(task.owner)}'s {task.name}"


def find_task(context: CommandContext, typed: str) -> Task:
    """Two players may have tasks of one name, so a task also goes by `Ann's Book`."""
    tasks = _visible_tasks(context)
    full = {_full_name(context, task): task for task in tasks}
    short = Vocabulary("task", {task.name for task in tasks}, see="+task lists yours.")
    typed = typed.strip('"“”')
    if found := Vocabulary("task", full).exact(typed):
        return full[found]
    name = fold(short.find(typed))
    same = {title: task for title, task in full.items() if fold(task.name) == name}
    own = [task for task in same.values() if task.owner == context.me.id]
    if len(same) > 1 and not own:
        raise Refusal(f"That could be {listed(list(same)[:_MOST_OFFERED], 'or')}. Type which.", "ambiguous")
    return (own or list(same.values()))[0]


def _task_to_change(context: CommandContext, typed: str) -> Task:
    task = find_task(context, typed)
    if not context.me.is_monitor and task.maker != context.me.id:
        raise Refusal(f"Only {context.world.name_of(task.maker)} or a monitor can change {task.name}.", "forbidden")
    return task


def _tell_watchers(context: CommandContext, task: Task, what: str, also: set[int] | None = None, **fields: Any) -> None:
    world, me = context.world, context.me
    watchers = [
        each for player in sorted({me.id, *task.watchers, *(also or ())}) if (each := world.characters.get(player))
    ]
    for with_goal in (True, False):
        facts = task_facts(world, task, with_goal)
        event = untyped("task", f"{what} {task_line(facts)}", by=me.name, **facts, **fields)
        told = [each.id for each in watchers if sees_goal(each, task) == with_goal]
        tell_players(context.transaction, me.id, task.room, told, event)


def _change_terms(context: CommandContext, task: Task, what: str, **changes: Any) -> None:
    """Terms that a monitor sets are no longer the player's to change."""
    changed = context.world.tasks.update(task, maker=context.me.id, **changes)
    _tell_watchers(context, changed, f"{context.me.name} {what}.", also=task.watchers)


def _helpers(context: CommandContext, typed: str, owner: int) -> tuple[int, ...]:
    if typed.lower() in ("none", "nobody"):
        return ()
    named = context.characters.typed_list(typed, context.game.limits.recipients).characters
    _check_workers(context, named)
    return tuple(each.id for each in named if each.id != owner)


def _check_workers(context: CommandContext, workers: list[Character]) -> None:
    if npc := next((each for each in workers if each.is_npc and (each.hidden or each.scene)), None):
        raise Refusal(f"A task outlasts a scene and names its workers, so {npc.name} cannot be one.")
    check_inbox_capacity(context.transaction, context.me, [each for each in workers if not each.is_npc])


def _with_option(context: CommandContext, task: Task, option: str) -> Task:
    found = _OPTION.fullmatch(option)
    if not found:
        raise context.misused(f"I did not understand '{option[:40]}'.")
    goal, word, rest = found.groups()
    if word is None:
        goal = whole_number(goal, "A goal", 1, _LARGEST_GOAL) if goal else task.goal
        return replace(task, goal=goal, goal_hidden=task.goal_hidden or "hidden" in option.lower())
    if word.lower() == "every":
        return replace(task, interval=read_interval(rest))
    if word.lower() == "with":
        return replace(task, helpers=_helpers(context, rest, task.owner))
    owner = context.characters.one(rest)
    if owner.id != context.me.id:
        permissions.require(context, "monitor", "a task for someone else")
    _check_workers(context, [owner])
    return replace(task, owner=owner.id)


@command(
    "+task/new[/<system>] <name>[=goal <n>, hidden, every <time>, for <name>, with <names>]",
    "+task/new Sea Wall=goal 10, every 1 day, with Nim and Mick",
    "+task/new/pool Novel",
    scope="roll",
    speaks=True,
    switches=(SYSTEM, "hidden"),
)
def new_task(context: CommandContext) -> None:
    """Starts an extended test: a tally of successes in pool, and of successful rolls elsewhere. All that follows the =
    is optional. A hidden goal is seen only by you and the monitors. A monitor can start one for someone else. Its
    workers and the monitors see it, for as long as it is kept."""
    world, me = context.world, context.me
    typed, options = context.split(both=False)
    name = read_title(context, typed, "task")
    task = Task(0, name, context.system.id, me.room, me.id, me.id, goal_hidden="hidden" in context.switches)
    terms = list(filter(None, _BETWEEN_OPTIONS.split(" ".join(short_note(options, "What follows the =").split()))))
    if len(terms) > _MOST_OPTIONS:
        raise context.misused("Give each option once.")
    for option in terms:
        task = _with_option(context, task, option)
    if any(each.owner == task.owner and fold(each.name) == fold(name) for each in world.tasks):
        raise Refusal(f"There is a task {name} already. Choose another name.")
    if not me.is_monitor:
        check_capacity(context, [each for each in world.tasks if each.owner == me.id], "tasks_per_player", "tasks")
    helpers = tuple(each for each in task.helpers if each != task.owner)
    task = world.tasks.put(replace(task, id=world.new_id(), helpers=helpers))
    _tell_watchers(context, task, f"{me.name} starts a task; roll with +task/roll {name}=<roll>.")


def _check_worker(context: CommandContext, task: Task, character: int, name: str) -> None:
    if character not in task.workers:
        raise Refusal(f"{name} does not work on {task.name}. Its maker can add them with +task/helpers.", "forbidden")
    most = context.game.limits.rolls_per_task
    if len(task.contributions) >= most:
        raise past_limit(f"{task.name} has too many rolls", "rolls_per_task", most)


def _count(context: CommandContext, task: Task, roll: Roll, **changes: Any) -> None:
    count, who = rules_named(roll.system).progress(roll.outcome), roll.parts[0].who
    contributions = (*task.contributions, Contribution(roll.id, who, count, roll.time))
    holds_secrets = task.holds_secrets or (roll.audience.secrecy != "public" and roll.by_id != task.maker)
    task = context.world.tasks.update(task, contributions=contributions, holds_secrets=holds_secrets, **changes)
    _tell_watchers(context, task, f"{who} adds {count}.", receipt=roll.id, added=count)


@command(
    "+task/roll[/<switches>] <task>=<roll>", "+task/roll Forge=Strength at -1", scope="roll", switches=(RULES, "secret")
)
def roll_towards(context: CommandContext) -> None:
    """Rolls towards a task, with any traits and difficulty. A failure loses nothing."""
    name, text = context.split()
    world, task = context.world, find_task(context, name)
    context.take_system(task.system)
    rolls, roll_context = astuple(prepare(context, text))
    if len(rolls) > 1:
        raise Refusal("Make one roll at a time towards a task.")
    rules, plan = rolls[0]
    worker = plan.parts[0]
    _check_worker(context, task, worker.character, worker.who)
    if not rules.has_verdict(plan.terms):
        raise Refusal(_NO_VERDICT)
    if (
        worker.character in task.last_rolled
        and (wait := task.last_rolled[worker.character] + task.interval - context.now) > 0
    ):
        raise Refusal(f"{worker.who} can roll for {task.name} again in {format_span(wait + 999)}.", "limit")
    told = {context.me.id, *world.monitors, *(each.id for each in roll_context.to.characters)}
    left_out = [each.name for player in sorted(task.watchers - told) if (each := world.player(player))]
    if roll_context.secrecy != "public" and left_out:
        raise Refusal(f"The tally would give that roll away to {listed(left_out)}. Name them after to, or roll openly.")
    (roll,) = roll_all(context, Prepared(rolls, replace(roll_context, task=task.name)))
    _count(context, task, roll, last_rolled=task.last_rolled | {worker.character: context.now})


@command("+task/count <task>=<receipt>", "+task/count Forge=K7QF2M", scope="roll", audited=True)
def count_earlier(context: CommandContext) -> None:
    """Counts an earlier roll by one of its workers into a task. Where the task has an interval, only a monitor can."""
    name, receipt = context.split()
    world, task, found = context.world, find_task(context, name), find_receipt(context, receipt)
    roll, rules = found.countable_roll(), rules_named(found.record.system)
    if task.interval or task.maker != context.me.id:
        permissions.require(context, "monitor", "+task/count on a task with an interval, or on another's")
    _check_worker(context, task, roll.parts[0].character, roll.parts[0].who)
    if roll.system not in (task.system, "dice"):
        raise Refusal(f"{roll.id} was rolled under {roll.system}, and {task.name} is played under {task.system}.")
    if not rules.has_verdict(rules.read_terms(roll.terms)):
        raise Refusal(_NO_VERDICT)
    if any(each.receipt == roll.id for each in task.contributions):
        raise Refusal(f"{roll.id} is counted in {task.name} already.")
    viewers = [Viewer(each.id, each.is_monitor) for player in task.watchers if (each := world.player(player))]
    if not context.me.is_monitor and not all(map(found.is_shown_to, viewers)):
        raise Refusal(f"Not everyone on the task has seen {roll.id}. First type: +reveal {roll.id}")
    _count(context, task, roll)


def take_out_of_tallies(context: CommandContext, receipt: str) -> None:
    for task in context.world.tasks:
        if any(each.receipt == receipt for each in task.contributions):
            kept = tuple(replace(each, void=True) if each.receipt == receipt else each for each in task.contributions)
            _tell_watchers(context, context.world.tasks.update(task, contributions=kept), f"{receipt} is void.")


def _split_sign(typed: str) -> tuple[int, str]:
    """1 or -1 for a change, 0 for a new value, and the rest."""
    sign = _SIGNS.get(plain(typed[0]), 0)
    return sign, typed[1:].strip() if sign else typed


def _new_goal(task: Task, typed: str) -> int | None:
    """Its refusals may name the goal, since whoever may change a task sees that."""
    if typed.lower() == "none":
        return None
    sign, amount = _split_sign(typed)
    if not sign:
        return whole_number(typed, "A goal", 1, _LARGEST_GOAL)
    goal = (task.goal or 0) + sign * whole_number(amount, "A change of goal", 0, _LARGEST_GOAL)
    if not 1 <= goal <= _LARGEST_GOAL:
        raise Refusal(f"That would make the goal {goal:,}, and a goal is from 1 to {_LARGEST_GOAL:,}, or none.")
    return goal


def _new_interval(task: Task, typed: str) -> int:
    if typed.lower() == "none":
        return 0
    sign, amount = _split_sign(typed)
    interval = task.interval + sign * read_span(amount) if sign else read_interval(typed)
    if interval < 0:
        raise Refusal(f"The interval is only {format_span(task.interval)}. To clear it, set it to none.")
    return interval


@command(
    "+task/goal[/hidden or /shown] <task>=<n or none>",
    "+task/goal Forge=12",
    scope="roll",
    audited=True,
    switches=("hidden", "shown"),
)
def set_goal(context: CommandContext) -> None:
    """Sets or clears a task's goal, or with a sign, as in +2, changes it. /hidden keeps it from the workers, and it
    stays so until /shown."""
    name, typed = context.split()
    task = _task_to_change(context, name)
    is_hidden = "hidden" in context.switches or (task.goal_hidden and "shown" not in context.switches)
    goal = _new_goal(task, typed)
    if is_hidden and task.goal_hidden and task.maker == context.me.id:
        facts = task_facts(context.world, context.world.tasks.update(task, goal=goal), True)
        context.reply(untyped("task", f"Only you are told. {task_line(facts)}", by=context.me.name, **facts))
    else:
        _change_terms(context, task, "sets the goal", goal=goal, goal_hidden=is_hidden)


@command("+task/interval <task>=<time or none>", "+task/interval Forge=2 hours", scope="roll", audited=True)
def set_interval(context: CommandContext) -> None:
    """Sets the least time between one worker's rolls, or with a sign, as in +1 day, changes it."""
    name, typed = context.split()
    task = _task_to_change(context, name)
    _change_terms(context, task, "sets the interval", interval=_new_interval(task, typed))


@command("+task/helpers <task>=<names or none>", "+task/helpers Forge=Nim, Mick", scope="roll", speaks=True)
def set_helpers(context: CommandContext) -> None:
    """Sets who else may roll towards a task. They see its tally and history."""
    name, typed = context.split()
    task = _task_to_change(context, name)
    helpers = _helpers(context, typed, task.owner)
    if task.holds_secrets and not context.me.is_monitor and not task.watchers.issuperset(helpers):
        raise Refusal(f"{task.name} holds another's private roll, so only a monitor can add a helper.", "forbidden")
    _change_terms(context, task, "sets the helpers", helpers=helpers)


@command("+task/waive <task>", "+task/waive Forge", need="monitor", scope="run")
def waive(context: CommandContext) -> None:
    """Lets each worker roll again now, whatever the interval."""
    task = context.world.tasks.update(find_task(context, context.required()), last_rolled={})
    _tell_watchers(context, task, f"{context.me.name} waives the wait.")


@command("+task/remove <task>", "+task/remove Forge", scope="roll", audited=True)
def remove(context: CommandContext) -> None:
    """Ends a task and forgets its tally. Its rolls are kept."""
    task = _task_to_change(context, context.required())
    context.world.tasks.remove(task)
    _tell_watchers(context, task, f"{context.me.name} removes a task.", removed=True)


def _name_before_page(context: CommandContext) -> str:
    """A task may itself be called `Copy page 2`."""
    name, _ = take_page(context.text)
    if name != context.text:
        typed = fold(context.text)
        if any(typed in (fold(task.name), fold(_full_name(context, task))) for task in _visible_tasks(context)):
            name, context.text = context.text, f"{context.text} page 1"
    return name


@command("+task [<task>] [page <n>]", "+task", "+task Forge", scope="read", aliases=("+tasks",))
def show(context: CommandContext) -> None:
    """Shows your tasks, or one of them. A monitor sees them all."""
    world, name = context.world, _name_before_page(context)
    text, fields = estimated_listing(
        context,
        "tasks",
        [find_task(context, name)] if name else _visible_tasks(context),
        lambda task: [task.name, *world.names_of(task.workers)],
        lambda task: task_facts(world, task, sees_goal(context.me, task)),
        task_line,
        "Tasks:",
        "You have no tasks. Start one with: +task/new <name>=goal <n>",
    )
    context.reply(untyped("tasks", text, "heading", **fields))


@command("+task/history <task> [page <n>]", "+task/history Forge", scope="read")
def history(context: CommandContext) -> None:
    """Lists each roll of a task, with its receipt."""
    name = _name_before_page(context)
    if not name:
        raise context.misused()
    task = find_task(context, name)
    facts = task_facts(context.world, task, sees_goal(context.me, task))
    entries, heading = map(asdict, task.contributions), task_line(facts)
    text, fields = listing(context, "entries", entries, contribution_line, heading, heading)
    context.reply(untyped("task_history", text, "heading", **facts, **fields))
