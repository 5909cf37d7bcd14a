"""An extended test, for someone who works on it or runs it."""

from rollserver.rules.model import Facts
from rollserver.text.times import format_moment, format_span
from rollserver.text.wording import counted, listed
from rollserver.world.entities import Task
from rollserver.world.world import World


def task_facts(world: World, task: Task, with_goal: bool) -> Facts:
    facts: Facts = {
        "name": task.name,
        "system": task.system,
        "owner": world.name_of(task.owner),
        "helpers": world.names_of(task.helpers),
        "tally": task.tally,
        "rolls": sum(not each.void for each in task.contributions),
        "interval": task.interval,
        "goal_hidden": task.goal_hidden,
    }
    if with_goal and task.goal is not None:
        facts |= {"goal": task.goal, "reached": task.tally >= task.goal}
    return facts


def task_line(task: Facts) -> str:
    successes = counted(task["goal" if "goal" in task else "tally"], "success", "successes")
    text = f"{task['owner']}'s task {task['name']} ({task['system']}): "
    text += f"{task['tally']} of {successes}" if "goal" in task else successes
    notes = [f" after {counted(task['rolls'], 'roll')}"]
    notes += ["goal reached"] * task.get("reached", False) + ["the goal is hidden"] * task["goal_hidden"]
    notes += [f"helped by {listed(task['helpers'])}"] * bool(task["helpers"])
    notes += [f"{format_span(task['interval'])} between rolls"] * bool(task["interval"])
    return f"{text}{'; '.join(notes)}."


def contribution_line(entry: Facts) -> str:
    void = ", void" if entry["void"] else ""
    return f"{format_moment(entry['time'])}: {entry['who']} added {entry['count']} (receipt {entry['receipt']}{void})"
