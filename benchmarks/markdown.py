"""Results as Markdown."""

from collections.abc import Mapping, Sequence

from benchmarks.timing import Timing


def table(rows: Sequence[Mapping[str, str]]) -> str:
    """Return a table with a column for each key. A cell that was not measured is a dash."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    body = [[row.get(name, "–") for name in names] for row in rows]
    lines = [names, ["---"] * len(names), *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def cell(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s ({timing.score:.3f})"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"
