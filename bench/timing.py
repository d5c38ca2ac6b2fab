"""Races in alternation, and the table of their results."""

import statistics
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

Side = Callable[[], float]


def timed(action: Callable[..., object], *arguments: object) -> Side:
    """The side whose figure is the seconds that the action takes."""

    def side() -> float:
        start = time.perf_counter()
        action(*arguments)
        return time.perf_counter() - start

    return side


def race(sides: list[Side], rounds: int, warm_up: int = 0) -> list[float]:
    """Each side's median. They take turns, and the one to go first changes each round."""
    figures: list[list[float]] = [[] for _ in sides]
    for number in range(warm_up + rounds):
        for turn in range(len(sides)):
            index = (number + turn) % len(sides)
            figure = sides[index]()
            if number >= warm_up:
                figures[index].append(figure)
    return [statistics.median(each) for each in figures]


def geometric_means(races: Iterable[list[float]]) -> list[float]:
    """For each side, the geometric mean of its medians in several races."""
    return [statistics.geometric_mean(side) for side in zip(*races, strict=True)]


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    by_interface: list[str] = field(default_factory=list)
    by_size: list[str] = field(default_factory=list)

    def ratio(
        self, measure: str, ours: float, rival: str, theirs: float, target: float | None = None
    ) -> None:
        ratio = ours / theirs
        against = f"{rival}: {seconds(theirs)}"
        self._add(measure, seconds(ours), against, f"{ratio:.3f}", target, ratio <= (target or 0))

    def figure(self, measure: str, ours: str, target: str, met: bool) -> None:
        self._add(measure, ours, "", "", target, met)

    def interfaces(self, measure: str, pairs: list[tuple[float, float]]) -> None:
        """Hearth's time and its rival's, through MCP, the kernel, Java and the shell."""
        cells = [f"{seconds(ours)}, {ours / theirs:.2f}" for ours, theirs in pairs]
        self.by_interface.append(f"| {measure} | {' | '.join(cells)} |")
        print(self.by_interface[-1], file=sys.stderr, flush=True)

    def growth(self, measure: str, pairs: list[tuple[float, float]]) -> None:
        """The times for an input and for ten times as much, through the same four."""
        cells = [f"{seconds(usual)}, {seconds(large)}" for usual, large in pairs]
        self.by_size.append(f"| {measure} | {' | '.join(cells)} |")
        print(self.by_size[-1], file=sys.stderr, flush=True)

    def _add(
        self, measure: str, ours: str, rival: str, ratio: str, target: object, met: bool
    ) -> None:
        verdict = "" if target is None else f"{target}, {'met' if met else '**missed**'}"
        self.lines.append(f"| {measure} | {ours} | {rival} | {ratio} | {verdict} |")
        print(self.lines[-1], file=sys.stderr, flush=True)

    def markdown(self) -> str:
        tables = {
            "| measure | Hearth | against | ratio | target |": self.lines,
            "| time, and ratio to PySpark | MCP | kernel | Java | shell |": self.by_interface,
            "| 10,000 and 100,000 rows | MCP | kernel | Java | shell |": self.by_size,
        }
        rule = "|---|---|---|---|---|"
        return "\n\n".join("\n".join([head, rule, *rows]) for head, rows in tables.items() if rows)
