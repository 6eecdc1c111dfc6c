"""A check of a MATLAB file's structure. SciPy trusts its type codes, and one wrong byte crashes the whole program."""

import struct
import zlib
from collections.abc import Iterator

from shatterlab.engine import storage
from shatterlab.engine.data import MAX_TABLE_BYTES

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_VALUE_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CONTAINER_CLASSES, _SPARSE_CLASS = {1, 2, 3, 16, 17}, 5
_COMPLEX_FLAG = 0x800


def check(content: bytes) -> None:
    """Raises a Refusal if the file is too large when unpacked, and another exception if it is damaged."""
    order = "<" if content[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"
    size = 0
    for kind, body in _elements(memoryview(content)[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, MAX_TABLE_BYTES - size + 1)
            size += len(unpacked)
            storage.check_bytes(size, MAX_TABLE_BYTES, unpacked=True)
            _, body = next(_elements(memoryview(unpacked), order))
        _check_matrix(body, order)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each element's type and bytes."""
    while data:
        kind, size = struct.unpack_from(f"{order}II", data)
        start, length = 8, 8 + size
        if kind >> 16:  # up to four bytes are packed into the tag
            kind, size, start, length = kind & 0xFFFF, kind >> 16, 4, 8
        elif kind != _COMPRESSED:
            length += -size % 8
        yield kind, data[start : start + size]
        data = data[length:]


def _check_matrix(body: memoryview, order: str) -> None:
    if not body:
        return
    parts = list(_elements(body, order))
    flags, _ = struct.unpack(f"{order}II", parts[0][1])
    is_container = flags & 0xFF in _CONTAINER_CLASSES
    needed = 6 if flags & 0xFF == _SPARSE_CLASS else 4  # flags, shape, name, perhaps two of indices, and values
    if flags & _COMPLEX_FLAG:
        needed += 1
    if not is_container and (len(parts) < needed or len(parts[1][1]) < 8):
        raise ValueError("an array lacks a part")
    for kind, part in parts:
        if kind == _MATRIX and is_container:
            _check_matrix(part, order)
        elif kind not in _VALUE_TYPES:
            raise ValueError("an unknown type")
