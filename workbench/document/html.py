"""The report as one web page, with no scripts and nothing to fetch."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from string import Template

from workbench.document.blocks import Block, Heading, Plot, PrintedTable, Text, printable
from workbench.system.bundled import resource


def render(title: str, blocks: Sequence[Block]) -> bytes:
    page = Template(resource("templates", "report.html").read_text("utf-8"))
    return page.substitute(title=_text(title), body="\n".join(map(_block, blocks))).encode()


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level + 1}>{_text(text)}</h{level + 1}>"
        case Text(text, style, lead):
            return f'<p class="{style}">{_led(lead, text)}</p>'
        case Plot(chart, _, label):
            # As an image, an SVG can run nothing, and its ids cannot clash with another's.
            source = f"data:image/svg+xml;base64,{b64encode(block.encoded('svg')).decode()}"
            caption = f"<figcaption>{_led(label, chart.title)}{_note(chart.note)}</figcaption>"
            return f'<figure><img alt="{_text(chart.title)}" src="{source}">{caption}</figure>'
    head, *body = (_row(block, position) for position in range(len(block.cells)))
    table = f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
    caption = f"<figcaption>{_led(block.label, block.title)}</figcaption>"
    return f'<figure>{caption}<div class="wide">{table}</div>{_note(block.note)}</figure>'


def _row(grid: PrintedTable, position: int) -> str:
    is_header = position == 0
    tag = "th" if is_header else "td"
    cells = []
    for text, numeric, bold in zip(grid.cells[position], grid.numeric, grid.bold[position], strict=True):
        opening = f'{tag} class="number"' if numeric else tag
        content = f"<b>{_text(text)}</b>" if bold and not is_header else _text(text)
        cells.append(f"<{opening}>{content}</{tag}>")
    return f"<tr>{''.join(cells)}</tr>\n"


def _led(lead: str, text: str) -> str:
    return (lead and f"<b>{_text(lead)}</b> ") + _text(text)


def _note(note: str) -> str:
    return note and f'<p class="note">{_text(note)}</p>'


def _text(text: str) -> str:
    return escape(printable(text))
