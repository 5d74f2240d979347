"""`tickwright check`: find the usual mistakes in a game without running it."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.terminal import say


def check(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as a JSON list.")] = False,
) -> None:
    """Find the usual mistakes in a game, without running it. The status is 1 if there are any."""
    from tickwright.analyzer import check_folder

    findings = check_folder(folder)
    if as_json:
        print(json.dumps([finding.to_data() for finding in findings], indent=2))
    else:
        for finding in findings:
            say(str(finding))
        count = {0: "no problems", 1: "1 problem"}.get(len(findings), f"{len(findings)} problems")
        say(f"Found {count}.", err=True)
    raise typer.Exit(1 if findings else 0)
