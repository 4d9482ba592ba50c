"""How each state was reached, in memory that outlives a learner that hangs or crashes.

A move is the round (x, y) as the number 2x + y. A trail is a sequence of moves from the start.
"""

import mmap

EMPTY = 0  # the trail without moves
_BYTES = 2**28
_HEADER = 32
_BEATS, _ACTIVITY, _TRAIL = range(3)
_IDLE, _BEFORE_MOVE, _IN_MOVE = range(3)


class OutOfRoom(Exception):
    """The search has reached its memory cap."""


class Journal:
    """A trail is the place of a record, which holds a shorter trail and one more move."""

    def __init__(self, domain_size: int) -> None:
        self._width = domain_size.bit_length() // 8 + 1
        self._records = mmap.mmap(-1, _BYTES)  # pages cost nothing until they are written
        self._show_in(self._records)
        self.top = _HEADER + self._width

    def go_private(self) -> None:
        """For a helper process, which must not overwrite what the explorer is doing."""
        self._show_in(bytearray(_HEADER + self._width))

    def _show_in(self, memory: mmap.mmap | bytearray) -> None:
        self._now = memoryview(memory)[:_HEADER].cast("q")
        self._move = memoryview(memory)[_HEADER : _HEADER + self._width]

    def extend(self, trail: int, move: int) -> int:
        place, self.top = self.top, self.top + 4 + self._width
        if self.top > _BYTES:
            raise OutOfRoom
        self._records[place : self.top] = (move << 32 | trail).to_bytes(4 + self._width, "little")
        return place

    def moves(self, trail: int) -> list[int]:
        moves = []
        while trail != EMPTY:
            record = int.from_bytes(self._records[trail : trail + 4 + self._width], "little")
            move, trail = divmod(record, 1 << 32)
            moves.append(move)
        return moves[::-1]

    def playing(self, trail: int, move: int | None) -> None:
        """Say that the learner is about to be called, after this trail and on this move."""
        now = self._now
        now[_BEATS] += 1
        now[_TRAIL] = trail
        now[_ACTIVITY] = _BEFORE_MOVE if move is None else _IN_MOVE
        if move is not None:
            self._move[:] = move.to_bytes(self._width, "little")

    def beat(self) -> None:
        self._now[_BEATS] += 1

    def idle(self) -> None:
        self._now[_ACTIVITY] = _IDLE

    def pulse(self) -> int | None:
        return None if self._now[_ACTIVITY] == _IDLE else self._now[_BEATS]

    def current_rounds(self) -> list[tuple[int, int]]:
        moves = self.moves(self._now[_TRAIL])
        if self._now[_ACTIVITY] == _IN_MOVE:
            moves.append(int.from_bytes(self._move, "little"))
        return [divmod(move, 2) for move in moves]
