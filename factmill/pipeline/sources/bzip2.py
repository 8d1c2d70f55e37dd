"""Reading a bz2 file from the middle, whether it has one stream or many, and with no index.

A bz2 stream is a row of blocks that each decompress alone. They start at any bit, with a 48-bit
marker, and another marker ends the stream.
"""

import io
from collections.abc import Iterator
from typing import IO

import indexed_bzip2

from factmill.pipeline.sources.files import READ_BYTES

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARKER_BITS, _CRC_BITS = 48, 32
_MAX_GAP_BITS = _MARKER_BITS + _CRC_BITS + 7 + 32
"""From one stream's end marker to the next stream's first marker."""
_MAX_BLOCK_BYTES = 2 << 20


class DamagedBlockError(Exception):
    pass


def blocks(file: IO[bytes], start: int) -> Iterator[tuple[int, bytes]]:
    """Each whole block that starts at or after a byte: the byte it starts in, and its content."""
    file.seek(start)
    buffer = b""
    while chunk := file.read(READ_BYTES):
        buffer += chunk
        markers = _markers(buffer)
        opening, kind = markers[0] if markers else (max(len(buffer) - 7, 0) * 8, _END)
        for bit, next_kind in markers[1:]:
            if kind == _BLOCK:
                try:
                    content = _decompress(buffer, opening, bit)
                except (RuntimeError, ValueError):
                    continue  # Compressed data can look like a marker by chance.
                yield start + opening // 8, content
            elif bit - opening > _MAX_GAP_BITS:
                continue
            opening, kind = bit, next_kind
        start, buffer = start + opening // 8, buffer[opening // 8 :]
        if len(buffer) > _MAX_BLOCK_BYTES:
            break
    if len(_markers(buffer)) > 1 or len(buffer) > _MAX_BLOCK_BYTES:
        raise DamagedBlockError(f"its bz2 data is damaged after byte {start:,}")


def _markers(data: bytes) -> list[tuple[int, int]]:
    """The bit at which each marker starts, and which it is."""
    found = []
    for marker in (_BLOCK, _END):
        for shift in range(8):
            whole_bytes = (marker << (8 - shift)).to_bytes(7)[1:6]
            position = data.find(whole_bytes, 1)
            while position > 0:
                bit = (position - 1) * 8 + shift
                if _bits(data, bit, bit + _MARKER_BITS) == marker:
                    found.append((bit, marker))
                position = data.find(whole_bytes, position + 1)
    return sorted(found)


def _bits(data: bytes, start: int, end: int) -> int:
    number = int.from_bytes(data[start // 8 : (end + 7) // 8]) >> (-end % 8)
    return number & ((1 << (end - start)) - 1)


def _decompress(data: bytes, start: int, end: int) -> bytes:
    """Wrap one block as a stream, whose checksum is then the block's own."""
    checksum = _bits(data, start + _MARKER_BITS, start + _MARKER_BITS + _CRC_BITS)
    trailer = _END << _CRC_BITS | checksum
    length = end - start + _MARKER_BITS + _CRC_BITS
    stream = (_bits(data, start, end) << (_MARKER_BITS + _CRC_BITS) | trailer) << (-length % 8)
    wrapped = io.BytesIO(b"BZh9" + stream.to_bytes((length + 7) // 8))
    with indexed_bzip2.open(wrapped, parallelization=1) as decoder:  # Far faster than libbz2.
        return bytes(decoder.read())
