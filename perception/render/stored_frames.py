"""The files in which a run keeps a look."""

import io
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...core.attachments import AttachmentRef
from ...eventlog.records import packed
from ...storage.attachments import Attachment, attachment
from ..raycast.rays import RayGrid
from .depth_coding import decode_pixels, encode_pixels, new_scratch
from .frame import Frame
from .png import png

PIXELS_TYPE = "application/x-sightlog-pixels"
_EXTRA_BYTES, _FULL_BYTES = 3, 4
"""The most that a pixel takes of each further stream."""


class LookFiles(NamedTuple):
    """`new` are those of the files that are not stored yet."""

    refs: tuple[AttachmentRef, ...] = ()
    new: tuple[Attachment, ...] = ()


def frame_files(frame: Frame, view: RayGrid, *, with_arrays: bool) -> tuple[Attachment, ...]:
    """Return the picture, and the other arrays if they are wanted. Neither holds the tick, so like looks share them."""
    picture = attachment(png(frame.color), "image/png", view.width, view.height)
    if not with_arrays:
        return (picture,)
    depth = frame.depth.flatten()
    pixels = depth, depth.view(np.int32), frame.labels.flatten(), frame.object_ids.flatten()
    codes, extra, full = (np.empty(len(depth) * size, np.uint8) for size in (1, _EXTRA_BYTES, _FULL_BYTES))
    extras, fulls = encode_pixels(view, pixels, (codes, extra, full), new_scratch(view.width))
    data = b"".join([extras.to_bytes(4, "little"), codes.data, extra[:extras].data, full[:fulls].data])
    return picture, attachment(packed(data), PIXELS_TYPE, view.width, view.height)


def stored_color(file: bytes) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(file), formats=["PNG"]))


def stored_frame(color: NDArray[np.uint8], file: bytes, view: RayGrid) -> Frame:
    """Any bytes give some frame, so check its hash."""
    count = view.width * view.height
    data = zlib.decompressobj().decompress(file, 4 + count * (1 + _EXTRA_BYTES + _FULL_BYTES))
    extras_end = 4 + count + int.from_bytes(data[:4], "little")
    parts = data[4 : 4 + count], data[4 + count : extras_end], data[extras_end:]
    codes, extra, full = (
        np.frombuffer(bytearray(part).ljust(count * size, b"\0"), np.uint8)
        for part, size in zip(parts, (1, _EXTRA_BYTES, _FULL_BYTES), strict=True)
    )
    depth, labels, ids = np.empty(count, np.float32), np.empty(count, np.uint8), np.empty(count, np.uint8)
    decode_pixels(view, (depth, depth.view(np.int32), labels, ids), (codes, extra, full), new_scratch(view.width))
    shape = view.height, view.width
    return Frame(color, depth.reshape(shape), labels.reshape(shape), ids.reshape(shape))
