"""SVG text as outlines, so that a picture looks the same where the app's font is not installed."""

from xml.etree import ElementTree

from PySide6.QtGui import QPainterPath

from shatterlab.gui.widgets.theme import font

_SVG = "http://www.w3.org/2000/svg"
_LETTERS = {QPainterPath.ElementType.MoveToElement: "M", QPainterPath.ElementType.LineToElement: "L",
            QPainterPath.ElementType.CurveToElement: "C", QPainterPath.ElementType.CurveToDataElement: " "}  # fmt: skip


def outline_text(svg: bytes) -> bytes:
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(svg)
    for element in root.iter(f"{{{_SVG}}}text"):
        was, text, path = element.attrib, element.text or "", QPainterPath()
        face = font("strong" if int(was["font-weight"]) >= 600 else "small", round(float(was["font-size"])))
        path.addText(float(was["x"]), float(was["y"]), face, text)
        points = map(path.elementAt, range(path.elementCount()))
        outline = "".join(f"{_LETTERS[point.type]}{point.x:.2f},{point.y:.2f}" for point in points)  # type: ignore[attr-defined,unused-ignore]
        kept = {name: was[name] for name in ("fill", "fill-opacity", "stroke")}
        element.tag, element.text = f"{{{_SVG}}}path", None
        element.attrib = {**kept, "fill-rule": "nonzero", "d": outline, "aria-label": text}
    content: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return content
