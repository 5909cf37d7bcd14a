"""Types the examples of the pages on notation and rule systems, and compares what comes back."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from rollconfig import load_settings
from rollserver import standalone
from rollserver.rules.catalog import SYSTEMS

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {"notation.md": "argo", "systems/README.md": "argo"} | {f"systems/{each.id}.md": each.id for each in SYSTEMS}
RECEIPT = "K7QF2M"  # stands for that of the roll before


def rows(page, first_heading):
    tables = re.findall(rf"^\| {first_heading} .*\n.*\n((?:\|.*\n)+)", (DOCS / page).read_text("utf-8"), re.MULTILINE)
    assert tables
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for table in tables for row in table.splitlines()]


@pytest.mark.parametrize(("page", "system"), PAGES.items())
def test_the_examples_show_what_the_page_says(new_table, page, system):
    table = new_table(f"game.system={system}")
    mon, ann, _ = table.monitor(), table.player("Ann"), table.player("Nim")
    receipt = RECEIPT
    for typed, dice, shown, *_ in rows(page, r"Typed \| Dice"):
        typist = mon if typed.startswith("Mon: ") else ann
        table.dice(*map(int, dice.split()))
        answer = typist.do(typed.removeprefix("Mon: ").replace(RECEIPT, receipt)).replace(receipt, RECEIPT)
        assert not table.scripted.faces
        assert not shown or shown in re.sub(r"^>> | \[\w{6}\]$", "", answer, flags=re.MULTILINE).splitlines()
        receipt = typist.last("roll")["id"] if dice else receipt
        table.wait(601)
    for command in re.findall(r"`(\+skill/add .*?)`", (DOCS / page).read_text("utf-8")):
        mon.do(command)


def test_another_tools_notation_is_refused_with_ours(table):
    ann = table.player("Ann")
    for theirs, _, ours in rows("notation.md", "Refused"):
        assert ours in ann.refused(f"+roll {theirs}")
        ann.roll(f"+roll {ours}")


@pytest.mark.parametrize("system", [each.id for each in SYSTEMS])
def test_every_setting_is_listed_with_its_default(system):
    defaults = {key: value for key, value in load_settings().systems[system].items() if key != "sample"}
    listed = {key: default for keys, default, _ in rows(f"systems/{system}.md", "Key") for key in keys.split("`, `")}
    assert listed.keys() == defaults.keys()
    for key, default in listed.items():
        assert default == json.dumps(defaults[key]) or isinstance(defaults[key], list | dict)


def test_the_example_of_house_rules_loads(tmp_path):
    (text,) = re.findall(r"```toml\n(.*?)```", (DOCS / "systems/README.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "game.toml").write_text(text, "utf-8")
    (added,) = (name for name, skill in tomllib.loads(text)["systems"]["argo"]["skills"].items() if skill)
    assert standalone.roll(added, config=tmp_path / "game.toml")["sides"][0]["trait"] == added
