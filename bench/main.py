"""Runs groups of races, and prints their table as Markdown."""

import argparse
import os
import platform
import sys
import time
import traceback

import bulk
import changes
import charts
import databases
import diagnosis
import features
import functions
import large
import lineage
import models
import overhead
import python
import queries
import rules
import shortcuts
import starting
import streams
import tables
import tenfold
import workbooks
from stage import Stage
from timing import Report

GROUPS = {
    group.__name__: group
    for group in (
        starting.start,
        starting.cold,
        queries.local,
        queries.delta,
        queries.warm,
        queries.notebook,
        python.python,
        tables.cell,
        queries.java,
        features.features,
        tenfold.tenfold,
        charts.charts,
        changes.changes,
        streams.streams,
        diagnosis.diagnosis,
        bulk.export,
        bulk.csv,
        workbooks.xlsx,
        databases.postgres,
        rules.rules,
        models.models,
        lineage.lineage,
        models.model_plan,
        models.models_side_by_side,
        overhead.idle,
        overhead.catalog,
        functions.wasm,
        large.tpch,
        large.comet,
        large.questions,
        shortcuts.shortcuts,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        epilog="\n".join(f"{name:10} {group.__doc__}" for name, group in GROUPS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("groups", nargs="*", choices=list(GROUPS), metavar="GROUP")
    names = parser.parse_args().groups or list(GROUPS)
    stage = Stage()
    report = Report()
    failed = []
    try:
        for name in names:
            print(time.strftime("%X"), name, file=sys.stderr)
            try:
                GROUPS[name](stage, report)
            except Exception:
                traceback.print_exc()
                failed.append(name)
    finally:
        stage.hearth("engine", "stop")
        print(f"{platform.machine()}, {os.cpu_count()} cores\n\n{report.markdown()}")
    if failed:
        sys.exit(f"These groups failed: {' '.join(failed)}")


main()
