"""`ledger` and `verify`, which need no server."""

import io
from pathlib import Path
from typing import BinaryIO

import click

from rollserver.cli.options import data_option, output_option, settings_for, write_out
from rollserver.text.wording import counted


@click.command()
@data_option
@click.option("--as", "player", metavar="NAME", help="Only this player's view, which is safe to hand to them.")
@output_option
def ledger(data: Path, player: str | None, output: Path | None) -> None:
    """Write the whole ledger, secret rolls included, as JSON Lines."""
    from rollserver.ledger.export import ledger_lines, view_lines
    from rollserver.rules.catalog import Catalog
    from rollserver.store.archive import search_for
    from rollserver.store.reading import read_game
    from rollserver.text.safety import ascii_json
    from rollserver.views.receipts import view_entry
    from rollserver.views.replays import disclosed
    from rollserver.views.secrecy.disclosure import Viewer

    with read_game(data, Catalog.from_settings(settings_for(None, None, ()).systems)) as (world, archive):
        if player is None:
            lines = ledger_lines(archive.ledger())
        else:
            found = world.require_player(player)
            viewer = Viewer(found.id, found.is_monitor)
            rows = archive.search(search_for(viewer)._replace(oldest_first=True))
            lines = view_lines(found.name, (view_entry(seen) for _, seen in disclosed(rows, archive, viewer)))
        # ASCII outlasts a shell that recodes what it redirects. Bytes that are not UTF-8 are left for verify to find.
        escaped = (
            line if line.isascii() else ascii_json(line.decode(errors="replace").encode()).encode() for line in lines
        )
        write_out((line + b"\n" for line in escaped), output, private=True)


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--holds", metavar="HASH", multiple=True, help="An earlier head, or a digest from +verify, to look for.")
def verify(file: BinaryIO, holds: tuple[str, ...]) -> None:
    """Check the chain, commitments, dice and verdicts of a ledger or view. Exit 1 names the first bad record."""
    from rollserver.ledger.verification import VerificationError, verify
    from rollserver.text.safety import clean

    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    # PowerShell's `>` writes UTF-16.
    encoding = "utf-16" if buffered.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        report = verify(io.TextIOWrapper(buffered, encoding, errors="replace"), [each.lower() for each in holds])
    except VerificationError as error:
        click.echo(clean(str(error)), err=True)
        raise SystemExit(1) from None
    counts = f"{counted(report.records, 'record')}, {counted(report.rolls, 'roll')}"
    if report.viewer is None:
        click.echo(f"Good ledger: {counts}. Head: {report.head}")
    else:
        click.echo(f"Good view for {clean(report.viewer)}: {counts}.")
    if unseeded := report.rolls - report.rolls_with_seeds:
        click.echo(f"The dice of {counted(unseeded, 'roll')} were not checked, since this view may not see them.")


COMMANDS = (ledger, verify)
