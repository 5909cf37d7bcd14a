"""Odds."""

from functools import partial

from rollserver.commands.arguments import cut_page, json_weight, take_page
from rollserver.commands.engine.rolling import casting_for
from rollserver.commands.engine.table import RULES, command
from rollserver.commands.engine.turn import Turn
from rollserver.commands.rolls import is_contest, prepare_contest
from rollserver.commands.tasks import find_task, sees_goal
from rollserver.rules.refusal import Refusal
from rollserver.views.chances import finishing_event, ladder_event, odds_event
from rollserver.views.events import Event
from rollserver.world.casting import Bound

_SWITCHES = (RULES, "secret", "blind")
_MOST_AT_ONCE = 6


def _bind(turn: Turn, text: str) -> list[Bound]:
    casting, _ = casting_for(turn)
    return _checked(turn, casting.rolls(casting.parse(text)[0], turn.switches))


def _checked(turn: Turn, rolls: list[Bound]) -> list[Bound]:
    world = turn.world
    for part in (part for bound in rolls if bound.rules.id != "dice" for part in bound.plan.parts):
        if part.character and not world.controls(turn.me, world.characters[part.character]):
            advice = "A number can stand in for it; see help " + turn.system.id
            raise Refusal(f"Those odds would give away {part.who}'s sheet. {advice}", "forbidden")
    if len(rolls) > _MOST_AT_ONCE:
        raise Refusal(f"Ask for the odds of {_MOST_AT_ONCE} rolls at most at once.", "limit")
    return rolls


@command(
    "+odds[/<switches>] <roll>",
    "+odds 4d6kh3",
    "+odds str at -2",
    "+odds level 12 vs level 10",
    "+odds me, Nim=1d20",
    switches=_SWITCHES,
)
async def odds(turn: Turn) -> None:
    """Gives the exact chances of anything that +roll takes, or of a contest as <names>=<roll>. It draws no dice, tells
    nobody else, and refuses a sheet that you may not read. In JSON a very long distribution comes in
    pages: add page 2."""
    typed, (turn.text, page) = turn.text, take_page(turn.text)
    rolls = _checked(turn, prepare_contest(turn).rolls) if is_contest(turn) else _bind(turn, turn.text)
    turn.text, screen, most_bytes = typed, turn.session.screen, turn.game.limits.output_bytes // len(rolls)

    def work(bound: Bound) -> Event:
        return _page_of_distribution(odds_event(bound, screen.width, screen.screen_reader), page, most_bytes)

    for bound in rolls:
        turn.show(await turn.in_worker("compute", partial(work, bound)))


def _page_of_distribution(event: Event, page: int, most_bytes: int) -> Event:
    """The exact fractions of a large roll run to megabytes, which would pass for a client that does not read."""
    rows, has_more = cut_page(event.data["distribution"].items(), page, most_bytes, json_weight)
    if has_more or page > 1:
        event.data |= {"distribution": dict(rows), "page": page, "more": has_more}
    return event


@command("+odds/ladder[/<switches>] <roll>", "+odds/ladder Nim's Dexterity", switches=_SWITCHES)
async def ladder(turn: Turn) -> None:
    """Gives the chance of success at each difficulty, to help you pick a fair one."""
    screen = turn.session.screen
    for bound in _bind(turn, turn.required()):
        turn.show(await turn.in_worker("compute", partial(ladder_event, bound, screen.width, screen.screen_reader)))


@command("+odds/task[/<switches>] <task>=<roll>", "+odds/task Forge=Strength", switches=_SWITCHES)
async def task_odds(turn: Turn) -> None:
    """Gives the expected number of such rolls that it takes to finish a task."""
    name, text = turn.split()
    task = find_task(turn, name)
    if task.goal is None or not sees_goal(turn.me, task):
        raise Refusal(f"{task.name} has no goal that you know of.")
    turn.take_system(task.system)
    for bound in _bind(turn, text):
        turn.show(await turn.in_worker("compute", partial(finishing_event, bound, task.name, task.goal - task.tally)))
