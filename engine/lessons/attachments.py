"""The pictures and PDFs that a lesson holds."""

import base64
import hashlib
import io
import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from pydantic_core import CoreSchema, core_schema

from shatterlab.engine import storage
from shatterlab.engine.scene import Refusal

from . import pdf

MAX_BYTES = 100_000_000
MAX_SVG_BYTES = 10_000_000
MAX_PIXELS = 50_000_000
NO_ADDRESS = "is an address, and a lesson fetches nothing; save the picture as a file, and name that"

FileKind = Literal["png", "jpeg", "svg", "pdf"]
_checked: set[str] = set()  # digests, so that reading a lesson again after each save decodes no picture twice


@dataclass(frozen=True)
class Attachment:
    """Compared and hashed by its digest, so that an edit of a lesson with a large deck costs nothing."""

    content: bytes = field(compare=False, repr=False)
    digest: str
    kind: FileKind

    @classmethod
    def of(cls, content: bytes) -> "Attachment":
        """Refused unless it is a whole picture or PDF within the limits."""
        if len(content) > MAX_BYTES:
            raise Refusal(f"is larger than the limit of {MAX_BYTES // 10**6} MB")
        attachment = cls(content, hashlib.sha256(content).hexdigest(), _kind(content))
        if attachment.digest not in _checked:
            _CHECKS[attachment.kind](content)
            _checked.add(attachment.digest)
        return attachment

    @cached_property
    def page_count(self) -> int:
        return pdf.page_count(self.content)

    @cached_property
    def page_texts(self) -> list[str]:
        """Enough of each page's words to know it again when the PDF has been compiled anew."""
        return pdf.texts(self.content, longest=400)

    @cached_property
    def _frame_of_page(self) -> dict[int, int]:
        return {number: place for place, frame in enumerate(pdf.frames(self.content)) for number in frame}

    def frames(self, numbers: Iterable[int]) -> list[tuple[int, ...]]:
        """These pages of a PDF, with each frame's overlays together."""
        return [tuple(run) for _, run in groupby(numbers, self._frame_of_page.get)]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> CoreSchema:
        as_text = core_schema.plain_serializer_function_ser_schema(lambda each: base64.b64encode(each.content).decode())
        return core_schema.no_info_plain_validator_function(_from_field, serialization=as_text)


def load(path: Path) -> Attachment:
    if not os.path.isfile(path):  # noqa: PTH113, since Path.is_file raises for a name that is too long
        raise Refusal("is not an ordinary file" if os.path.exists(path) else "there is no such file")  # noqa: PTH110
    return Attachment.of(storage.read_bytes(path, MAX_BYTES))


def is_address(name: str) -> bool:
    """A URL, or a path on another computer. One letter before a colon is a drive."""
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+:|[/\\]{2}", name))


def _from_field(value: object) -> Attachment:
    if isinstance(value, Attachment):
        return value
    try:
        content = base64.b64decode(value, validate=True)  # type: ignore[arg-type]
    except (ValueError, TypeError):
        raise Refusal("should be a picture or a PDF, in base64") from None
    return Attachment.of(content)


def _kind(content: bytes) -> FileKind:
    if content.startswith(b"\x89PNG"):
        return "png"
    if content.startswith(b"\xff\xd8"):
        return "jpeg"
    if b"%PDF-" in content[:1024]:
        return "pdf"
    if b"<svg" in content[:65536]:
        return "svg"
    raise Refusal("is not a PNG, JPEG, SVG or PDF file" if content else "is empty")


def _check_pixels(content: bytes) -> None:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft(None, (1, 1))  # a JPEG is then decoded at an eighth of its size
            image.load()
    except Image.DecompressionBombError:
        raise Refusal(f"has more than the limit of {MAX_PIXELS // 10**6} million pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal("is a damaged picture") from None


def _check_svg(content: bytes) -> None:
    from xml.etree import ElementTree

    if len(content) > MAX_SVG_BYTES:
        raise Refusal(f"is larger than the limit of {MAX_SVG_BYTES // 10**6} MB for an SVG")
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise Refusal(f"is a damaged SVG: {error}") from None
    if root.tag.rpartition("}")[2] != "svg":
        raise Refusal("is not a PNG, JPEG, SVG or PDF file")
    for element in root.iter():
        links = (link for name, link in element.items() if name.endswith("href"))
        if element.tag.lower().endswith("image") and not all(link.startswith(("data:", "#")) for link in links):
            raise Refusal("links to another picture, which a lesson may not load; embed that in the SVG")


_CHECKS = {"png": _check_pixels, "jpeg": _check_pixels, "svg": _check_svg, "pdf": pdf.page_count}
