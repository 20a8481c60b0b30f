"""The report on A4 pages. It needs no screen."""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from io import BytesIO
from typing import Any

from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import inch
from reportlab.platypus import (
    CondPageBreak,
    Flowable,
    Image,
    KeepTogether,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
)

from workbench.display.chart import short
from workbench.display.theme import LIGHT
from workbench.document.blocks import WIDTH, Block, Heading, Plot, PrintedTable, Text, printable
from workbench.document.pdf_tables import BOLD, MONO, SANS, fitted_tables, register_fonts

FRAME_PADDING = 6
SHORT_TABLE = 22
"""Up to this many lines, a table stays on one page."""


def _style(size: float, font: str = SANS, colour: str = LIGHT.text, **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.45, textColor=colour, **more)


_BOXED: dict[str, Any] = {
    "borderPadding": 4,
    "leftIndent": 4,
    "rightIndent": 4,
    "spaceBefore": 11,
    "spaceAfter": 11,
}
STYLES = {
    "title": _style(18, BOLD),
    "byline": _style(8.5, colour=LIGHT.faint, spaceAfter=10),
    "heading 1": _style(13, BOLD, spaceBefore=16, spaceAfter=4),
    "heading 2": _style(10.5, BOLD, spaceBefore=12, spaceAfter=4),
    "body": _style(9, spaceBefore=3, spaceAfter=5),
    "notice": _style(8, backColor=LIGHT.notice, **_BOXED),
    "command": _style(7.5, MONO, backColor=LIGHT.window, **_BOXED),
    "reference": _style(8, leftIndent=17, firstLineIndent=-17, spaceAfter=2),
    "caption": _style(8.5, spaceBefore=4, spaceAfter=3),
    "note": _style(7.5, colour=LIGHT.faint, spaceBefore=3),
}


def render(title: str, blocks: Sequence[Block]) -> bytes:
    rl_config.useA85 = 0  # that coding of images is slow, and makes them larger
    register_fonts()
    stream = BytesIO()
    margin = (A4[0] - WIDTH * inch) / 2 - FRAME_PADDING
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), margin)
    story = [_paragraph(title, "title")]
    for before, block in zip([None, *blocks], blocks, strict=False):
        story += _flowables(block, isinstance(before, Heading))
    footer = partial(_footer, printable(title))
    SimpleDocTemplate(stream, pagesize=A4, title=printable(title), author="", **margins).build(
        story, footer, footer
    )
    return stream.getvalue()


def _flowables(block: Block, after_heading: bool) -> Iterator[Flowable]:
    match block:
        case Heading(text, level):
            yield CondPageBreak((2.6 - 0.5 * level) * inch)
            yield _paragraph(text, f"heading {level}")
        case Text(text, style, lead):
            yield _paragraph(text, style, lead)
        case Plot(chart, height, label):
            image = Image(BytesIO(block.encoded("png")), WIDTH * inch, height * inch, mask=None)
            caption = _paragraph(chart.title, "caption", label)
            yield KeepTogether([Spacer(0, 6), image, caption, _paragraph(chart.note, "note"), Spacer(0, 8)])
        case PrintedTable():
            tables = list(fitted_tables(block, WIDTH * inch))
            for table in tables:
                title = block.title if table is tables[0] else f"{block.title} (further columns)"
                note = _paragraph(block.note if table is tables[-1] else "", "note")
                whole = [Spacer(0, 4), _paragraph(title, "caption", block.label), table, note]
                # A table that moved on whole would leave its heading behind.
                if len(block.cells) <= SHORT_TABLE and not after_heading:
                    yield KeepTogether(whole)
                else:
                    yield from (CondPageBreak(1.3 * inch), *whole)
                yield Spacer(0, 8)


def _paragraph(text: str, style: str, lead: str = "") -> Paragraph:
    opening = lead and f'<font name="{BOLD}">{escape(printable(lead))}</font>'
    between = "<br/>" if style == "command" else " "
    return Paragraph(between.join(filter(None, [opening, escape(printable(text))])), STYLES[style])


def _footer(title: str, canvas: Any, document: Any) -> None:
    left = document.leftMargin + FRAME_PADDING
    canvas.setFont(SANS, 7.5)
    canvas.setFillColor(LIGHT.faint)
    canvas.drawString(left, 30, short(title, 90))
    canvas.drawRightString(left + WIDTH * inch, 30, str(document.page))
