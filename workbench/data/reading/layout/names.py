"""The names of the columns, which may be spread over several rows, or repeated."""

from collections import Counter

from workbench.data.notices import Notice, note
from workbench.data.reading.layout.header import TopRows, are_mostly_figures, filled, is_figure
from workbench.data.reading.layout.resemblance import UsualRows
from workbench.data.reading.text_grid import Row, TextGrid
from workbench.errors import Refusal
from workbench.wording import distinct_names, quoted

_MOST_ROWS = 3
_REDCAP_STATUS = "Complete?"


def name_rows(top: TopRows, found: int, grid: TextGrid) -> range:
    """Return the rows that together name the columns: the one `found`, and any that complete it."""
    rows = range(found, found + 1)
    while len(rows) < _MOST_ROWS and rows.stop < len(top.rows) - 1 and _completes_from_below(top, rows):
        rows = range(rows.start, rows.stop + 1)
    while len(rows) < _MOST_ROWS and rows.start > 0 and _completes_from_above(top, rows, grid):
        rows = range(rows.start - 1, rows.stop)
    return rows


def joined(rows: list[Row]) -> Row:
    """Return one name for each column from the rows of a header. A name that needs its heading is joined to it."""
    names = rows[-1]
    for upper in reversed(rows[:-1]):
        names = _under_headings(upper, names)
    return names


def told_apart(names: list[str], body: TextGrid, notices: list[Notice]) -> list[str]:
    """Return the names, with a number on each repeat of a form's standard question.

    Two measurements of one name are refused, since in a file of new patients they could be swapped unnoticed.
    """
    repeated = _repeated(list(names))
    if not repeated:
        return names
    if _REDCAP_STATUS not in names:
        measured = {
            name
            for name, cells in zip(names, body.columns, strict=True)
            if name in repeated and are_mostly_figures(cells.drop_null()[:50].to_pylist())
        }
        check_names([name for name in names if name in measured])
    notices.append(
        note(f"More than one column is named {quoted(repeated)}, so the later ones were numbered.")
    )
    return distinct_names(names)


def check_names(names: list[str]) -> None:
    """Refuse names that repeat."""
    if repeated := _repeated(list(names)):
        raise Refusal(f"More than one column is named {quoted(repeated)}. Give each a name of its own.")


def _repeated(names: Row) -> list[str]:
    return [name for name, times in Counter(filled(names)).items() if times > 1]


def _completes_from_below(top: TopRows, rows: range) -> bool:
    """Return whether the next row names the columns that lie under a heading."""
    last = top.rows[rows.stop - 1]
    below = top.rows[rows.stop]
    if None not in last and not _repeated(last):
        return False
    usual = UsualRows(top.rows[rows.stop :])
    further = top.rows[rows.stop + 1]
    # The next row may hold headings itself, with gaps that only the one after it fills.
    lower = below
    if not usual.compare(further).fits:
        lower = [cell or further[column] for column, cell in enumerate(below)]
    spans = [span for span in _spans(last, lower) if len(span) > 1]
    under_headings = [column for span in spans for column in span]
    resemblance = usual.compare(below)
    if resemblance.misfits and resemblance.is_nearly_all_words:
        newly_named = {cell for column, cell in enumerate(below) if cell and not last[column]}
        return len(newly_named) > 1 or any(len({below[column] for column in span}) > 1 for span in spans)
    if not spans:
        return False
    # Visits are numbered, as patients' values are. But no patient lacks just the values that have plain names.
    has_no_others = len(filled(below)) == len(under_headings)
    return has_no_others and not resemblance.familiar and len(set(filled(last))) >= len(spans) + 2


def _completes_from_above(top: TopRows, rows: range, grid: TextGrid) -> bool:
    """Return whether the row before has names that these lack, or headings that tell theirs apart."""
    above = top.rows[rows.start - 1]
    if grid.follows_gap(rows.start) or filled(above)[0].endswith(":"):
        return False
    names = joined(top.rows[rows.start : rows.stop])
    if len(filled(above)) == 1 and above[0]:
        return False  # a title
    completed = _under_headings(above, names)
    in_use = [column for column, cells in enumerate(zip(*top.rows[rows.start :], strict=True)) if any(cells)]
    return len({completed[column] for column in in_use} - {None}) > len(set(filled(names)))


def _spans(upper: Row, lower: Row) -> list[range]:
    """Return the columns under each cell of `upper`: its own, and those after it that only `lower` names."""
    spans: list[range] = []
    for column, cell in enumerate(upper):
        is_next = spans and spans[-1].stop == column and lower[column - 1] and lower[column]
        if is_next and cell in (None, upper[spans[-1].start]):
            spans[-1] = range(spans[-1].start, column + 1)
        elif cell:
            spans.append(range(column, column + 1))
    return spans


def _under_headings(upper: Row, lower: Row) -> Row:
    """Return the names in `lower`, completed from the row above them."""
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
        in_need = [column for column in span if lower[column] in repeated or is_figure(lower[column] or "")]
        for column in range(span.start, max(in_need, default=-1) + 1):
            names[column] = f"{heading} {lower[column]}"
    return names
