"""Runs benchmarks and prints their rows."""

import argparse
import dataclasses
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from rich.console import Console
from rich.table import Table

from benchmarks.harness import Row, measure


def topics() -> list[str]:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [file.stem for file in files if "\ndef run(quick" in file.read_text(encoding="utf-8")]


def table_of(topic: str, rows: list[Row]) -> Table:
    table = Table("Work", "Ours", "Beside", "Ratio", "Target", "", title=topic, title_justify="left")
    for row in rows:
        bounds = [(">=", row.at_least), ("<=", row.at_most)]
        table.add_row(
            row.name + (f"\n[dim]{row.note}[/]" if row.note else ""),
            f"{row.ours:.4g} {row.unit}",
            "" if row.peer is None else f"{row.peer:.4g} {row.unit}, {row.peer_name}",
            "" if row.peer is None else f"{row.figure:.3g}",
            " ".join(f"{sign} {bound:.4g}" for sign, bound in bounds if bound is not None),
            {True: "[green]met[/]", False: "[red]missed[/]", None: ""}[row.is_met],
        )
    return table


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description="Measure Tickwright beside its peers.")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of: {', '.join(topics())}")
    parser.add_argument("--quick", action="store_true", help="only check that they run; figures mean little")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the rows to a file")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(topics()):
        parser.error(f"there is no benchmark {min(unknown)!r}; choose from {', '.join(topics())}")
    console, results = Console(width=None if sys.stdout.isatty() else 160), {}
    for topic in options.topics or topics():
        # A fresh process for each, as the peers get: the heap that one leaves behind slows the next.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            results[topic] = pool.submit(measure, topic, options.quick).result()
        console.print(table_of(topic, results[topic]))
        if options.json:
            data = {name: [dataclasses.asdict(row) for row in rows] for name, rows in results.items()}
            options.json.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")
    verdicts = [row.is_met for rows in results.values() for row in rows]
    console.print(f"{verdicts.count(True)} targets met, {verdicts.count(False)} missed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
