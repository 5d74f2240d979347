"""`tickwright check`: find the usual mistakes in a game without running it."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated

import typer


def check(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as a JSON list.")] = False,
) -> None:
    """Find the usual mistakes in a game, without running it. The status is 1 if there are any."""
    from tickwright.analyzer import check_folder

    findings = check_folder(folder)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if as_json:
        print(json.dumps([finding.to_data() for finding in findings], indent=2))
    else:
        for finding in findings:
            print(finding)
        count = {0: "no problems", 1: "1 problem"}.get(len(findings), f"{len(findings)} problems")
        sys.stdout.flush()
        typer.echo(f"Found {count}.", err=True)
    raise typer.Exit(1 if findings else 0)
