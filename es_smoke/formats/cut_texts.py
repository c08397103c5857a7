"""SQL tools cut long text at a fixed length, such as 256 or 4,000 characters, and say nothing."""

from collections.abc import Sequence
from typing import Any

_LEAST_LENGTH = 100
_LEAST_TEXTS = 3


class CutTexts:
    """Watches one file's longest texts."""

    def __init__(self) -> None:
        self._length = _LEAST_LENGTH
        self._count = 0
        self._unfinished: set[int] = set()  # the hashes of some that stop in mid-sentence

    def watch(self, cells: Sequence[Any]) -> None:
        for text in [cell for cell in cells if type(cell) is str and len(cell) >= self._length]:
            if len(text) > self._length:
                self._length, self._count, self._unfinished = len(text), 0, set()
            if len(text) == self._length:
                self._count += 1
                if len(self._unfinished) < _LEAST_TEXTS and text[-2:].rstrip()[-1:] not in ".!?":
                    self._unfinished.add(hash(text))

    def warning(self) -> str | None:
        is_usual_limit = self._length % 250 == 0 or self._length.bit_count() == 1 or (self._length + 1).bit_count() == 1
        if len(self._unfinished) < _LEAST_TEXTS and not (is_usual_limit and self._unfinished and self._count > 1):
            return None
        return (
            f"{self._count:,} texts end at the same length, {self._length:,} characters, so they were probably cut"
            " short (truncated). Export them again with a higher limit."
        )
