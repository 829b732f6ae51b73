"""Messages in one direction between two processes."""

import mmap
import struct
from typing import IO, Any

import msgspec

_HEADER = struct.Struct(">qq")
"""Where a message starts in the shared memory, and its length."""
_IN_THE_PIPE = -1


class ChannelClosedError(Exception):
    """The other process has ended, or was never there."""


class Channel:
    """One end of a pipe. Messages go through `shared` memory while it has room, and the pipe only announces them.

    A pipe holds a few looks at most, and a worker must not wait for a parent that is busy with its own.
    """

    def __init__(self, pipe: IO[bytes], shared: mmap.mmap | None = None) -> None:
        self._pipe, self._shared, self._used = pipe, shared, 0

    def rewind(self) -> None:
        """Use the shared memory again. The other end must have read all that was written."""
        self._used = 0

    def write(self, message: Any) -> None:
        data, start = msgspec.msgpack.encode(message), self._used
        if self._shared is not None and start + len(data) <= len(self._shared):
            self._used += len(data)
            self._shared[start : self._used] = data
            self._pipe.write(_HEADER.pack(start, len(data)))
        else:
            self._pipe.write(_HEADER.pack(_IN_THE_PIPE, len(data)) + data)
        self._pipe.flush()

    def read(self) -> bytes:
        start, length = _HEADER.unpack(self._from_pipe(_HEADER.size))
        if self._shared is None or start == _IN_THE_PIPE:
            return self._from_pipe(length)
        return self._shared[start : start + length]

    def _from_pipe(self, length: int) -> bytes:
        if len(data := self._pipe.read(length)) < length:
            raise ChannelClosedError
        return data

    def close(self) -> None:
        if self._shared is not None:
            self._shared.close()
        self._pipe.close()
