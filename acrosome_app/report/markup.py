"""Pieces of a page in the HTML subset that Qt lays out. Text is escaped here and nowhere else."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from acrosome_app.domain.colours import LIGHT
from acrosome_app.report.figures import Chart, render

PAGE_WIDTH_PX = 690


class Html(str):
    """Markup that is safe to place as it is. Any other string is a user's text."""


def safe(content: str) -> Html:
    return content if isinstance(content, Html) else Html(escape(content).replace("\n", "<br>"))


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(map(safe, parts)))


def text(
    content: str,
    *,
    size_px: int = 0,
    bold: bool = False,
    colour: str = "",
    align: str = "left",
    above_px: int = 0,
) -> Html:
    style = f"margin:{above_px}px 0 0 0;" + f"font-size:{size_px}px;" * bool(size_px)
    style += "font-weight:600;" * bold + f"color:{colour};" * bool(colour)
    return Html(f'<p align="{align}" style="{style}">{safe(content)}</p>')


def heading(content: str) -> Html:
    return text(content, bold=True, colour=LIGHT.accent, above_px=10)


def note(content: str, *, above_px: int = 0) -> Html:
    return text(content, colour=LIGHT.muted, above_px=above_px)


def image(content_base64: str, width_px: int, height_px: int) -> Html:
    return Html(
        f'<img src="data:image;base64,{escape(content_base64)}" width="{width_px}" height="{height_px}">'
    )


def picture(content: bytes, width_px: int, height_px: int) -> Html:
    return image(base64.b64encode(content).decode(), width_px, height_px)


def chart(title: str, drawing: Chart, height_px: int) -> Html:
    """Half the page wide."""
    size = PAGE_WIDTH_PX // 2 - 8, height_px
    return joined([heading(title), text(picture(render(drawing, size), *size))])


def columns(*cells: str, shaded: bool = False) -> Html:
    style = f'bgcolor="{LIGHT.window}" cellpadding="10" style="margin-top:8px"' if shaded else ""
    row = "".join(f'<td width="{100 // len(cells)}%">{safe(cell)}</td>' for cell in cells)
    return Html(f'<table width="100%" cellspacing="0" {style}><tr>{row}</tr></table>')


def facts(pairs: Iterable[tuple[str, str]]) -> Html:
    rows = (
        f'<tr><td width="92">{note(name)}</td><td>{text(value)}</td></tr>'
        for name, value in pairs
        if value
    )
    return Html(f'<table width="100%" cellspacing="0" cellpadding="1">{"".join(rows)}</table>')


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    def line(cells: Iterable[str], style: str) -> str:
        return (
            "<tr>" + "".join(f'<td style="{style}">{safe(cell)}</td>' for cell in cells) + "</tr>"
        )

    top = line(header, f"background-color:{LIGHT.window};font-weight:600")
    body = "".join(line(row, f"border-bottom:1px solid {LIGHT.line}") for row in rows)
    return Html(
        f'<table width="100%" cellpadding="4" style="border-collapse:collapse;margin-top:4px"><thead>{top}</thead>{body}</table>'
    )
