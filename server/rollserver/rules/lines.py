"""The shape of a roll's line that systems which show their dice share, and the result of a contest."""

from collections.abc import Callable

from rollserver.rules.model import Facts
from rollserver.text.wording import listed

Detail = Callable[[Facts], str]


def attempt(side: Facts) -> str:
    """`Stealth at -2`"""
    return f"{side['trait']} at {side['modifiers']}" if "modifiers" in side else str(side["trait"])


def opposition(side: Facts, own_trait: str = "") -> str:
    """`Guard's Awareness (at +1)`, or only the name where the trait is the roller's own."""
    text = side["who"] if side["trait"] in (own_trait, side["who"]) else f"{side['who']}'s {side['trait']}"
    return f"{text} (at {side['modifiers']})" if "modifiers" in side else str(text)


def roll_line(roll: Facts, detail: Detail, clauses: str = "") -> str:
    """`Ann rolls <attempt><clauses>: <detail>`, then any opponent's side and the winner."""
    if "ranking" in roll:
        return contest_line(roll, detail, clauses)
    actor, *others = roll["sides"]
    text = f"{actor['who']} rolls {attempt(actor)}{clauses}"
    if others:
        text += f" against {opposition(others[0], actor['trait'])}"
    if shown := detail(actor):
        text += f": {shown}"
    if others and (shown := detail(others[0])):
        text += f"; {others[0]['who']}: {shown}"
    if "winner" in roll:
        text += f"; {roll['winner']} wins" if roll["winner"] else f"; {_no_winner(roll)}"
    return text


def contest_line(roll: Facts, detail: Detail, clauses: str = "") -> str:
    sides = {side["who"]: side for side in roll["sides"]}

    def entry(name: str) -> str:
        shown = detail(sides[name])
        return f"{name} ({shown})" if shown else name

    places, place = [], 1
    for names in roll["ranking"]:
        places.append(f"{place}. {listed(map(entry, names))}" + (", tied" if len(names) > 1 else ""))
        place += len(names)
    if roll.get("all_fail"):
        places = [listed(map(entry, sides))]
    verdict = f"{roll['winner']} wins" if roll["winner"] else _no_winner(roll)
    return f"Contest of {attempt(roll['sides'][0])}{clauses}: {verdict}; {'; '.join(places)}"


def _no_winner(roll: Facts) -> str:
    return "all fail, nobody wins" if roll.get("all_fail") else "a tie, nobody wins"
