import re
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

import rollserver
from event_schema import PUBLISHED, as_text, build, check_events
from rollserver import standalone
from rollserver.client import Proof, Roll, Side, event_schema
from rollserver.errors import Code

SCHEMA = event_schema()


def test_the_published_schema_is_the_one_that_the_reference_describes():
    assert PUBLISHED.read_text(encoding="utf-8") == as_text(build()), "Run: python tests/support/event_schema.py"
    Draft202012Validator.check_schema(SCHEMA)
    assert set(re.findall(r'"#/\$defs/([^"]*)"', as_text(SCHEMA))) <= SCHEMA["$defs"].keys()


def test_its_version_and_codes_are_the_servers(table):
    assert table.player("Ann").last("login")["schema"] == SCHEMA["version"]
    assert SCHEMA["$defs"]["Code"]["enum"] == list(get_args(Code))


def test_its_kinds_are_those_in_the_source():
    source = "".join(file.read_text(encoding="utf-8") for file in Path(rollserver.__file__).parent.rglob("*.py"))
    made = set(re.findall(r'(?:\buntyped[(,]\s*|\(\w*Event, [^)]*tag=)"(\w+)"', source))
    named_by_a_variable = {"roll", "proof", "page", "whisper"}
    assert made | named_by_a_variable == set(SCHEMA["properties"]["event"]["enum"])


def test_it_takes_a_roll_with_a_new_field_but_not_with_a_wrong_one():
    validator, roll = Draft202012Validator(SCHEMA), standalone.roll("3d6")
    assert validator.is_valid(roll) and validator.is_valid(roll | {"new": 1})
    for wrong in ({"id": "k7"}, {"sides": [{"who": "Ann", "total": "9"}]}, {"sides": [{}]}, {"event": "rol"}):
        assert not validator.is_valid(roll | wrong)


@pytest.mark.parametrize("change", [{"new": 1}, {"secrecy": "hush"}, {"time": "now"}, {"event": "rol"}])
def test_the_check_on_every_test_notices_drift_after_a_good_event(change):
    roll = standalone.roll("3d6")
    check_events([roll])
    with pytest.raises(AssertionError, match=r"docs/events\.md"):
        check_events([roll, roll | change])


@pytest.mark.parametrize(("typed", "name"), [(Roll, "roll"), (Proof, "proof"), (Side, "Side")])
def test_the_clients_types_agree_with_it(typed, name):
    assert typed.__annotations__.keys() <= SCHEMA["$defs"][name]["properties"].keys()
