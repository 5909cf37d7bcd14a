"""A card explains a roll in any system, and tells no more than the rest of its event."""

import re
from pathlib import Path

import pytest

import rollserver
from rollserver.rules.catalog import SYSTEMS
from rollserver.views import rolls


def spelt(row):
    """A row in short: `6/d6:kept + 3 = 9`."""

    def spell(item):
        if isinstance(item, str):
            return item
        return ":".join([f"{item['face']}/d{item['sides']}", *item.get("fates", ())])

    return " ".join(map(spell, row["items"])) + (f" = {row['total']}" if "total" in row else "")


def drawn(roll, index=0):
    side = roll["card"]["sides"][index]
    figures = ", ".join(f"{each['label']} {each['value']}" for each in side["figures"])
    return "; ".join(map(spelt, side["rows"])), figures, tuple(side.get("verdict", {}).values())


@pytest.mark.parametrize(
    ("line", "faces", "rows", "figures", "verdict"),
    [
        ("+roll 2d6+1d4-1", (3, 4, 2), "3/d6 4/d6 + 2/d4 - 1 = 8", "", ()),
        ("+roll 2d20kh1 >= 15", (4, 17), "4/d20:dropped 17/d20:kept = 17", "", ("Success", "good")),
        ("+roll 1d6r1!", (1, 6, 2), "1/d6:rerolled 6/d6:exploded 2/d6 = 8", "", ()),
        ("+roll 2d10cs>=8", (9, 2), "9/d10:success 2/d10 = 1", "", ()),
        ("+roll 2x 1d6", (5, 2), "5/d6 = 5; 2/d6 = 2", "", ()),
        ("+roll 2dF", (1, 3), "-1/d3 1/d3 = 0", "", ()),
        ("+roll 31d1", (), "31 dice = 31", "", ()),
        ("+roll level 10", (6, 6, 6), "", "", ("Critical failure", "bad")),
        (
            "+roll/chronicle 2D+1B at +3 vs 9",
            (2, 6, 5),
            "2/d6:dropped 6/d6:kept 5/d6:kept + 3 = 14",
            "dice 2D+1B+3, difficulty 9, degrees 2",
            ("Success", "good"),
        ),
        (
            "+roll/pool 2+2 need 2",
            (6, 5),
            "6/d10:success 5/d10",
            "difficulty 8, each die needs 6 or more, successes 1, needed 2",
            ("Partial success", "mixed"),
        ),
        ("+roll/pool/open 2+3", (4, 9), "4/d10:dropped 9/d10:kept + 3 = 12", "open result 12", ()),
        (
            "+roll/d100/flip-succeed 45% diff 4",
            (72,),
            "72/d100 flipped = 27",
            "chance 45%, flip to succeed, ones digit 7, difficulty 4, roll success",
            ("Yes, but", "mixed"),
        ),
    ],
)
def test_a_card_explains_its_roll(table, line, faces, rows, figures, verdict):
    roll = table.player("Ann").roll(line, *faces)
    assert drawn(roll) == (rows, figures, verdict)
    assert "room_saw" not in roll["card"]


def test_a_replayed_roll_has_the_card_that_it_had(table):
    ann = table.player("Ann")
    roll = ann.roll("+roll 3d6r1kh2+1")
    table.restart()
    ann = table.log_in("Ann")
    ann.do(f"+verify {roll['id']}")
    assert ann.last("roll")["card"] == roll["card"]


def test_a_monitor_who_sees_more_is_told_what_the_room_saw(table):
    mon, ann = table.monitor(), table.player("Ann")
    seen = ann.roll("+roll level 10 vs level 8", 3, 3, 3, 4, 4, 4)
    assert seen["card"]["verdict"] == {"text": "Ann wins", "tone": "good"}
    assert drawn(seen) == drawn(seen, 1) == ("", "", ())
    assert drawn(mon.last("roll")) == ("3/d6 3/d6 3/d6 = 9", "target 10, margin 1", ("Success", "good"))
    assert mon.last("roll")["card"]["room_saw"] == "Ann makes a successful level 10 roll against level 8"
    ann.roll("+roll/blind 1d6")
    assert mon.last("roll")["card"]["room_saw"] == "Ann makes a roll (blind) (to the monitors)"


def test_dice_have_no_fates_where_the_target_is_kept_back(table):
    mon, ann = table.monitor(), table.player("Ann")
    roll = ann.roll("+roll/pool 2+0 at +Sample Poet's Intimidation", 10, 1)
    assert drawn(roll)[:2] == ("10/d10 1/d10", "successes 1")
    mon.do("+call/hidden/pool Ann=2+0 diff 5")
    assert drawn(ann.roll("+answer", 9, 1)) == ("9/d10 1/d10", "", ())
    assert drawn(mon.last("roll"))[0] == "9/d10:success 1/d10"
    assert "difficulty" not in mon.last("roll")["card"]["room_saw"]


def test_no_card_is_drawn_for_a_listener_who_reads_only_the_line(table, monkeypatch):
    ann = table.player("Ann")
    del ann.protocol.send  # the harness reads every event as JSON
    monkeypatch.delattr(rolls, "card_of")
    assert ann.type("+roll 2d6").startswith(">> Ann rolls 2d6")


def test_a_sheet_says_how_to_roll_from_it(table):
    ann = table.player("Ann", "Swords 2")
    ann.do("+sheet")
    (swords,) = ann.last("sheet")["groups"][1]["traits"]
    assert swords["text"] == f"{swords['level']} (2 learned)" and swords["note"] == "2 learned"
    ann.do("+sheet/set/pool me=Intelligence 2, Writing 1")
    ann.do("+sheet/pool")
    sheet = ann.last("sheet")
    attributes, skills = sheet["groups"]
    assert [each["trait"] for each in attributes["traits"] if each["can_roll"]] == ["Intelligence"]
    assert skills["rolled_with"] == attributes["heading"]
    assert (sheet["guide"]["switches"], sheet["guide"]["hint"]) == (["open"], "+1 makes it harder.")


def test_only_the_rules_name_a_system():
    """Help may give one as an example, so this looks for what code would use: an import, or an id as a whole string."""
    ids = "|".join(system.id for system in SYSTEMS)
    naming = re.compile(rf"""rules\.({ids})\b|(?:==|!=|\[|\bin \(|case) ?["']({ids})["']""")
    root = Path(rollserver.__file__).parent
    files = [file for file in root.rglob("*.py") if root / "rules" not in file.parents]
    assert len(files) > 100
    assert [file.name for file in files if naming.search(file.read_text("utf-8"))] == []
    in_script = re.compile(rf"""["'`]({ids}|wod|v5|savage)["'`]|\b({ids}): """)
    assert [file.name for file in root.rglob("*.js") if in_script.search(file.read_text("utf-8"))] == []
