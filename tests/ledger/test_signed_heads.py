"""The signature at the end of an exported ledger, and the key that makes it."""

import json
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rollserver.cli.ledger import ledger, verify
from rollserver.store.backups import back_up, restore
from rollserver.store.keys import KEY_FILE, signing_secret
from second_verifier import check_signature, unsigned

RELEASED = Path(__file__).parents[1] / "releases/0.1.0"


def export(folder, *options):
    result = CliRunner().invoke(ledger, ["--data", str(folder), *options], catch_exceptions=False)
    return [json.loads(line) for line in result.stdout.splitlines()]


def check(lines, *options):
    text = "".join(json.dumps(line) + "\n" for line in lines)
    result = CliRunner().invoke(verify, ["-", *options], input=text, catch_exceptions=False)
    return result.exit_code, result.output


@pytest.fixture
def signed(table):
    table.player("Ann").roll("+roll 3d6")
    assert not (table.folder / KEY_FILE).exists()
    return export(table.folder)


def test_the_key_is_made_once_and_is_private(table, signed):
    assert export(table.folder)[-1] == signed[-1]
    assert stat.S_IMODE((table.folder / KEY_FILE).stat().st_mode) == 0o600
    assert not list(table.folder.glob(".new*"))


def test_a_key_that_is_given_must_be_the_one_that_signed(signed, new_table):
    for key in (check_signature(signed[-1]), signed[-1]["key"].upper()):
        assert check(signed, "--key", key)[0] == 0
    code, said = check(signed, "--key", check_signature(export(new_table().folder)[-1]))
    assert code == 1 and "another key" in said and "Good" not in said


def test_an_unsigned_ledger_passes_unless_a_key_is_given(signed):
    stripped = [*signed[:-1], unsigned(signed[-1])]
    assert check(stripped)[1].startswith("Good ledger")
    for key in (signed[-1]["key"], ""):
        assert check(stripped, "--key", key) == (
            1,
            "The file is not signed, so it cannot be from the key that you gave.\n",
        )


def test_a_ledger_that_is_cut_short_cannot_keep_its_signature(signed):
    header, first, _, trailer = signed
    code, said = check([header, first, trailer | {"records": 1, "head": first["hash"]}])
    assert code == 1 and "signature does not match" in said


def test_an_empty_ledgers_signature_does_not_vouch_for_a_view(table):
    _, trailer = export(table.folder)
    assert check([{"format": 1, "kind": "view", "page": 1, "viewer": "Ann"}, trailer])[0] == 1


def test_a_backup_brings_the_key_back_and_sets_another_aside(table, signed, new_table, tmp_path):
    back_up(table.folder, tmp_path / "backup")
    other = new_table()
    replaced = signing_secret(other.folder)
    other.close()
    aside = restore(tmp_path / "backup", other.folder, replace=True)
    assert export(other.folder) == signed and signing_secret(aside) == replaced
    assert stat.S_IMODE((other.folder / KEY_FILE).stat().st_mode) == 0o600


def test_a_backup_with_no_key_leaves_the_folders_own(table, signed):
    secret = signing_secret(table.folder)
    table.close()
    restore(RELEASED / "game.backup", table.folder, replace=True)
    assert signing_secret(table.folder) == secret


def test_a_damaged_key_is_reported_and_kept_and_the_ledger_still_comes(table, signed):
    (table.folder / KEY_FILE).write_text("oops")
    result = CliRunner().invoke(ledger, ["--data", str(table.folder)])
    assert "is damaged" in result.stderr and "not signed" in result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == unsigned(signed[-1])
    assert (table.folder / KEY_FILE).read_text() == "oops"


def test_a_server_starts_without_cryptography():
    program = (
        "import sys; sys.modules['OpenSSL'] = None; import rollserver.cli.serving, rollserver.net.web.site;"
        "print('cryptography' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
