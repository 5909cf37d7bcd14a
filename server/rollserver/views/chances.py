"""The events of `+odds`. Each works out its odds, so each belongs in a worker."""

from rollserver.errors import Refusal
from rollserver.rules.odds import expected_rolls
from rollserver.text.wording import listed
from rollserver.views.events.base import Event, untyped
from rollserver.views.odds import decimal, ladder_lines, odds_data, odds_lines
from rollserver.world.binding import Bound


def _title(bound: Bound, with_conditions: bool = True) -> str:
    described = []
    for part in bound.plan.parts:
        is_anyones = not part.reads and len(bound.plan.parts) == 1
        words = part.trait if part.who == part.trait or is_anyones else f"{part.who}'s {part.trait}"
        words += f" at {part.modifiers}" * bool(part.modifiers)
        described.append(words + "".join(f" ({each.name} {each.modifier})" for each in part.standing))
    title = described[0] + f" against {listed(described[1:])}" * (len(described) > 1)
    conditions = bound.rules.conditions(bound.plan.terms) if with_conditions else ""
    return f"{title} ({conditions})" if conditions else title


def odds_event(bound: Bound, width: int, screen_reader: bool) -> Event:
    odds, title = bound.rules.odds(bound.plan.terms), _title(bound)
    names = [part.who for part in bound.plan.parts if part.role != "passive"]
    text = "\n".join([f"Odds of {title}", *odds_lines(odds, width, screen_reader, names)])
    return untyped("odds", text, "heading", system=bound.rules.id, title=title, names=names, **odds_data(odds))


def ladder_event(bound: Bound, width: int, screen_reader: bool) -> Event:
    rows, title = bound.rules.ladder(bound.plan.terms), _title(bound, with_conditions=False)
    text = "\n".join([f"Chance of success for {title}", *ladder_lines(rows, width, screen_reader)])
    steps = [{"label": label, "success": str(chance), "chance": float(chance)} for label, chance in rows]
    return untyped("ladder", text, "heading", system=bound.rules.id, title=title, steps=steps)


def finishing_event(bound: Bound, task: str, remaining: int) -> Event:
    odds, title = bound.rules.odds(bound.plan.terms), _title(bound)
    if not odds.progress:
        raise Refusal("That roll neither succeeds nor fails, so it cannot count. Give it a difficulty.")
    expected = expected_rolls(odds.progress, remaining)
    fields = {"task": task, "title": title, "remaining": max(remaining, 0)}
    if expected is None:
        return untyped(
            "task_odds", f"{title} would {'practically ' * bool(odds.remainder)}never finish {task}.", **fields
        )
    text = f"{task} needs {max(remaining, 0)} more. With {title}, that takes {decimal(expected)} rolls on average."
    return untyped("task_odds", text, **fields, expected_rolls=str(expected))
