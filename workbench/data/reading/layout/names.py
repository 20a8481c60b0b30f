"""The names of the columns, which may be spread over several rows, or repeated."""

from collections import Counter

from workbench.data.notices import Notice
from workbench.data.reading.layout.header import Top, filled, is_figure
from workbench.data.reading.layout.resemblance import UsualRows
from workbench.data.reading.text_grid import Row, TextGrid
from workbench.errors import Refusal
from workbench.wording import distinct_names, quoted

_MOST_ROWS = 3
_REDCAP_STATUS = "Complete?"


def name_rows(top: Top, found: int, grid: TextGrid) -> range:
    """The rows that together name the columns: the one `found`, and any that complete it."""
    rows = range(found, found + 1)
    while len(rows) < _MOST_ROWS and rows.stop < len(top.rows) - 1 and _completes_from_below(top, rows):
        rows = range(rows.start, rows.stop + 1)
    while len(rows) < _MOST_ROWS and rows.start > 0 and _completes_from_above(top, rows, grid):
        rows = range(rows.start - 1, rows.stop)
    return rows


def joined(rows: list[Row]) -> Row:
    """One name for each column from the rows of a header. A name that needs its heading is joined to it."""
    names = rows[-1]
    for upper in reversed(rows[:-1]):
        names = _under_headings(upper, names)
    return names


def told_apart(names: list[str], body: TextGrid, notices: list[str]) -> list[str]:
    """`names`, with a number on each repeat of a form's standard question.

    Two measurements of one name are refused, since in a file of new patients they could be swapped unnoticed.
    """
    repeated = _repeated(list(names))
    if repeated and _REDCAP_STATUS not in names:
        columns = zip(names, body.columns, strict=True)
        samples = [(name, cells.drop_null()[:50].to_pylist()) for name, cells in columns if name in repeated]
        measured = {name for name, cells in samples if 2 * sum(map(is_figure, cells)) > len(cells)}
        check_names([name for name in names if name in measured])
    if repeated:
        numbering = f"More than one column is named {quoted(repeated)}, so the later ones were numbered."
        notices.append(Notice(numbering, numbering))
    return distinct_names(names) if repeated else names


def check_names(names: list[str]) -> None:
    if repeated := _repeated(list(names)):
        raise Refusal(f"More than one column is named {quoted(repeated)}. Give each a name of its own.")


def _repeated(names: Row) -> list[str]:
    return [name for name, times in Counter(filled(names)).items() if times > 1]


def _completes_from_below(top: Top, rows: range) -> bool:
    """Whether the next row names the columns that lie under a heading."""
    last = top.rows[rows.stop - 1]
    below = top.rows[rows.stop]
    if None not in last and not _repeated(last):
        return False
    usual = UsualRows(top.rows[rows.stop :])
    further = top.rows[rows.stop + 1]
    # The next row may hold headings itself, with gaps that only the one after it fills.
    lower = below if usual.compare(further).fits else [cell or further[at] for at, cell in enumerate(below)]
    spans = [span for span in _spans(last, lower) if len(span) > 1]
    under_headings = [at for span in spans for at in span]
    found = usual.compare(below)
    if found.misfits and found.is_nearly_all_words:
        newly_named = {cell for at, cell in enumerate(below) if cell and not last[at]}
        return len(newly_named) > 1 or any(len({below[at] for at in span}) > 1 for span in spans)
    if not spans:
        return False
    # Visits are numbered, as patients' values are. But no patient lacks just the values that have plain names.
    has_no_others = len(filled(below)) == len(under_headings)
    return has_no_others and not found.familiar and len(set(filled(last))) >= len(spans) + 2


def _completes_from_above(top: Top, rows: range, grid: TextGrid) -> bool:
    """Whether the row before holds names that these rows lack, or headings that tell their names apart."""
    above = top.rows[rows.start - 1]
    if grid.follows_gap(rows.start) or filled(above)[0].endswith(":"):
        return False
    names = joined(top.rows[rows.start : rows.stop])
    if len(filled(above)) == 1 and above[0]:
        return False  # a title
    completed = _under_headings(above, names)
    in_use = [at for at, cells in enumerate(zip(*top.rows[rows.start :], strict=True)) if any(cells)]
    return len({completed[at] for at in in_use} - {None}) > len(set(filled(names)))


def _spans(upper: Row, lower: Row) -> list[range]:
    """The columns that each cell of `upper` stands over: its own, and those after it that only `lower` names."""
    spans: list[range] = []
    for at, cell in enumerate(upper):
        is_next = spans and spans[-1].stop == at and lower[at - 1] and lower[at]
        if is_next and cell in (None, upper[spans[-1].start]):
            spans[-1] = range(spans[-1].start, at + 1)
        elif cell:
            spans.append(range(at, at + 1))
    return spans


def _under_headings(upper: Row, lower: Row) -> Row:
    names = list(lower)
    repeated = set(_repeated(lower))
    # Where both rows have a cell for one column, it is a name over a unit or a heading over a name.
    upper_has_names = len(set(filled(upper))) >= len(filled(lower))
    for span in _spans(upper, lower):
        heading = upper[span.start]
        if len(span) == 1 and (upper_has_names or lower[span.start] in (None, heading)):
            names[span.start] = heading
            continue
        # A CSV file does not say where the last heading ends.
        in_need = [at for at in span if lower[at] in repeated or is_figure(lower[at] or "")]
        for at in range(span.start, max(in_need, default=-1) + 1):
            names[at] = f"{heading} {lower[at]}"
    return names
