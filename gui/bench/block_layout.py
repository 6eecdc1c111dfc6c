"""Lists, tables, boxes, code and pictures, laid out from the top down. Gaps are in units of the text's size."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from PySide6.QtCore import QMarginsF, QRectF, QSizeF

from shatterlab.engine.text.blocks import (
    Block,
    Blocks,
    Code,
    DisplayFormula,
    Heading,
    Image,
    ListBlock,
    Paragraph,
    Quote,
    Span,
    Spans,
    Table,
    TitledBox,
    parse_inline,
)
from shatterlab.gui.widgets.theme import SMALLEST_TEXT, Role

from . import images
from .text_layout import Fill, PlacedImage, TextLayout, TextStyle, display_formula, paragraph

BLOCK_GAP = 0.5
_ITEM_GAP = 0.25
_LEAST_TABLE = 8  # the size of text below which a table would rather break its words
_BULLETS = "•–"
_SHARE_LEFT_OF = {"left": 0, "center": 0.5, "right": 1}  # of a cell's spare width
_BOX_INSET = 0.7


def sections(blocks: Blocks) -> Iterator[Blocks]:
    """Each block alone, but for pictures that follow one another, which share a row."""
    for are_pictures, run in groupby(blocks, lambda block: isinstance(block, Image)):
        if are_pictures:
            yield tuple(run)
        else:
            yield from ((block,) for block in run)


def stack(blocks: Blocks, room: float, style: TextStyle, depth: int = 0, gap: float = BLOCK_GAP) -> TextLayout:
    """`depth` counts the lists around the blocks."""
    layout, earlier = TextLayout(), None
    for section in sections(blocks):
        if pictures := [block for block in section if isinstance(block, Image)]:
            part = _picture_row(pictures, room, style)
        else:
            part = _block(section[0], room, style, depth)
        layout.add(part, 0, layout.height + _gap_between(earlier, section[0], gap) * style.size)
        earlier = section[0]
    return layout


def _gap_between(earlier: Block | None, later: Block, usual: float) -> float:
    if earlier is None or isinstance(earlier, DisplayFormula) or isinstance(later, DisplayFormula):
        return 0  # a formula brings its own
    return 1.8 * usual if isinstance(earlier, Table | Image) or isinstance(later, Table | Image) else usual


def with_lead_in(lead: Spans, blocks: Blocks) -> Blocks:
    """The blocks, with these words at the start of their first line."""
    if blocks and isinstance(blocks[0], Paragraph):
        return (Paragraph((*lead, *blocks[0].spans)), *blocks[1:])
    return (Paragraph(lead), *blocks)


def box_heading(box: TitledBox) -> Spans:
    kind = box.kind.capitalize()
    if box.name:
        return (Span("text", kind, bold=True), Span("text", " ("), *box.name, Span("text", "). "))
    return (Span("text", f"{kind}. ", bold=True),)


def _block(block: Block, room: float, style: TextStyle, depth: int) -> TextLayout:
    match block:
        case Paragraph(spans):
            return paragraph(spans, room, style)
        case Heading(spans):
            return paragraph(spans, room, style._replace(strong=True, size=round(1.1 * style.size)))
        case DisplayFormula(latex):
            return display_formula(latex, room, style)
    style = style._replace(centred=False)
    match block:
        case ListBlock():
            return _list(block, room, style, depth)
        case Table():
            return _table(block, room, style)
        case Code(text):
            return _code(text, room, style)
        case Quote(inner):
            return _quote(inner, room, style)
        case TitledBox(kind="proof"):
            return _proof(block, room, style)
        case TitledBox(kind="algorithm"):
            return _algorithm(block, room, style)
        case TitledBox():
            return _box(block, room, style)
    raise TypeError(block)


def _list(block: ListBlock, room: float, style: TextStyle, depth: int) -> TextLayout:
    size, count = style.size, len(block.items)
    if block.start is None:
        marks = [_BULLETS[depth % len(_BULLETS)]] * count
    else:
        marks = [f"{block.start + place}." for place in range(count)]
    markers = [paragraph((Span("text", mark),), room, style._replace(role="muted")) for mark in marks]
    indent = max(size, *(marker.width + 0.5 * size for marker in markers))
    layout = TextLayout()
    for marker, item in zip(markers, block.items, strict=True):
        top = layout.height + _ITEM_GAP * size if layout.height else 0
        content = stack(item, room - indent, style, depth + 1, _ITEM_GAP)
        level = 0 if content.picture_rows else max(0, content.baseline - marker.baseline)
        layout.add(marker, indent - 0.45 * size - marker.width, top + level)
        layout.add(content, indent, top)
    return layout


def _table(table: Table, room: float, style: TextStyle) -> TextLayout:
    """Centred, with rules above, below and under the header. The widest columns wrap, but no word is broken."""
    count = len(table.header)
    across, down = min(0.7 * style.size, 0.1 * room / count), 0.22 * style.size
    has_header = any(table.header)
    rows = [(row, style) for row in table.rows]
    if has_header:
        rows.insert(0, (table.header, style._replace(strong=True)))
    cells = [[paragraph(spans, room, own) for spans in row] for row, own in rows]
    wanted = [max((row[column].width for row in cells), default=0) + 1 for column in range(count)]
    widths = _shared_out(wanted, room - 2 * across * count)
    whole = sum(widths) + 2 * across * count
    start, layout, edges = (room - whole) / 2, TextLayout(), [0.0]
    for (row, own), unwrapped in zip(rows, cells, strict=True):
        fitted = [
            cell if cell.width <= width else paragraph(spans, width, own)
            for spans, cell, width in zip(row, unwrapped, widths, strict=True)
        ]
        if style.size > _LEAST_TABLE and any(cell.breaks_a_word for cell in fitted):
            return _table(table, room, style._replace(size=round(0.85 * style.size)))
        left, baseline = start + across, edges[-1] + down + max(cell.baseline for cell in fitted)
        for cell, width, alignment in zip(fitted, widths, table.alignments, strict=True):
            layout.add(cell, left + _SHARE_LEFT_OF[alignment] * (width - cell.width), baseline - cell.baseline)
            left += width + 2 * across
        edges.append(layout.height + down)
    thick = style.size / 14
    for place, edge in enumerate(edges):
        if place in (0, len(edges) - 1):
            layout.fills.append(Fill(QRectF(start, edge - thick / 2, whole, thick), "ink"))
        else:
            role: Role = "ink" if has_header and place == 1 else "border"
            layout.fills.append(Fill(QRectF(start, edge - thick / 4, whole, thick / 2), role))
    layout.width, layout.height = start + whole, edges[-1] + thick
    return layout


def _shared_out(wanted: Sequence[float], room: float) -> list[float]:
    """Each gets what it wants, or else an equal share of what the narrower ones leave."""
    widths = list(wanted)
    for done, column in enumerate(sorted(range(len(wanted)), key=lambda column: wanted[column])):
        widths[column] = min(wanted[column], room / (len(wanted) - done))
        room -= widths[column]
    return widths


def _code(text: str, room: float, style: TextStyle) -> TextLayout:
    """A little smaller before its lines wrap."""
    inset = 0.6 * style.size
    for share in (0.9, 0.8, 0.7):
        own = style._replace(size=max(1, round(share * style.size)), strong=False)
        content = paragraph((Span("code", text),), room - 2 * inset, own)
        if content.texts[0].lines.lineCount() <= text.count("\n") + 1:
            break
    return _tinted(content, room, inset, "neutral", 0.14)


def _quote(blocks: Blocks, room: float, style: TextStyle) -> TextLayout:
    layout, indent = TextLayout(), 0.9 * style.size
    layout.add(stack(blocks, room - indent, style), indent, 0)
    layout.fills.append(Fill(QRectF(0, 0, 0.16 * style.size, layout.height), "neutral", radius=1))
    return layout


def _proof(box: TitledBox, room: float, style: TextStyle) -> TextLayout:
    side = 0.5 * style.size
    layout = stack(with_lead_in(box_heading(box), box.blocks), room - 2 * side, style)
    layout.fills.append(Fill(QRectF(room - side, layout.height - 1.6 * side, side, side), "muted"))
    layout.width = room
    return layout


def _box(box: TitledBox, room: float, style: TextStyle) -> TextLayout:
    content = stack(with_lead_in(box_heading(box), box.blocks), room - 2 * _BOX_INSET * style.size, style)
    return _framed(content, room, style, "accent" if box.kind == "definition" else "bound")


def _algorithm(box: TitledBox, room: float, style: TextStyle) -> TextLayout:
    """As in print, its lines are numbered straight through, down the left, and a loop's body is indented."""
    size, content, number = style.size, TextLayout(), 0
    width, lit = room - 2 * _BOX_INSET * size, {style.algorithm_line} if style.algorithm_line else box.lit
    parts = list(_algorithm_parts(with_lead_in(box_heading(box), box.blocks)))
    gutter = (1.7 if sum(is_line for _, _, is_line in parts) > 9 else 1.2) * size
    for blocks, depth, is_line in parts:
        top = content.height + _ITEM_GAP * size if content.height else 0
        indent = gutter + 1.1 * size * (depth - 1) if depth else 0
        part = stack(blocks, width - indent, style, gap=_ITEM_GAP)
        content.add(part, indent, top)
        if is_line:
            number += 1
            marker = paragraph((Span("text", str(number)),), width, style._replace(role="muted"))
            content.add(marker, gutter - 0.6 * size - marker.width, top + max(0, part.baseline - marker.baseline))
            if number in lit:
                area = QRectF(0, top, width, content.height - top) + QMarginsF(0.3, 0.1, 0.3, 0.1) * size
                content.fills.insert(0, Fill(area, "error", 0.3, 0.2 * size))
    return _framed(content, room, style, "hypothesis")


def _algorithm_parts(blocks: Blocks, depth: int = 0) -> Iterator[tuple[Blocks, int, bool]]:
    """Each run of blocks between lists, how many lists are around it, and whether it starts an item."""
    starts_item = depth > 0
    for are_lists, run in groupby(blocks, lambda block: isinstance(block, ListBlock)):
        if are_lists:
            for item in (item for block in run if isinstance(block, ListBlock) for item in block.items):
                yield from _algorithm_parts(item or (Paragraph(()),), depth + 1)
        else:
            yield tuple(run), depth, starts_item
        starts_item = False


def _framed(content: TextLayout, room: float, style: TextStyle, role: Role) -> TextLayout:
    layout = _tinted(content, room, _BOX_INSET * style.size, role, 0.09)
    layout.fills.append(Fill(QRectF(0, 0, 0.16 * style.size, layout.height), role, radius=1))
    return layout


def _tinted(content: TextLayout, room: float, inset: float, role: Role, alpha: float) -> TextLayout:
    height = content.height + 1.3 * inset
    layout = TextLayout(room, height, fills=[Fill(QRectF(0, 0, room, height), role, alpha, 0.25 * inset)])
    layout.add(content, inset, 0.65 * inset)
    return layout


def _picture_row(row: Sequence[Image], room: float, style: TextStyle) -> TextLayout:
    """Side by side and centred, each over its caption."""
    gap = min(style.size, 0.2 * room / len(row))
    widths = _shared_out([(image.width or 1) * room for image in row], room - gap * (len(row) - 1))
    layout, left = TextLayout(picture_rows=1), (room - sum(widths) - gap * (len(row) - 1)) / 2
    for image, width in zip(row, widths, strict=True):
        layout.add(_picture(image, width, style), left, 0)
        left += width + gap
    return layout


def _picture(image: Image, room: float, style: TextStyle) -> TextLayout:
    small = max(min(style.size - 1, SMALLEST_TEXT), round(0.66 * style.size))
    caption_style = style._replace(size=small, role="muted", strong=False, centred=True)
    loaded = images.load(style.files.get(image.name))
    if isinstance(loaded, images.Unreadable):
        message = Span("text", f"⚠ The picture {image.name} {loaded.reason}.")
        return paragraph((message,), room, caption_style._replace(role="error"))
    size = loaded.fitted(QSizeF(room, style.picture_height))
    area = QRectF((room - size.width()) / 2, 0, size.width(), size.height())
    layout = TextLayout(area.right(), area.bottom(), images=[PlacedImage(loaded, area)])
    if image.alt:
        layout.add(paragraph(parse_inline(image.alt), room, caption_style), 0, layout.height + 0.3 * small)
    return layout
