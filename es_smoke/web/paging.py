"""Long lists, a page at a time."""

import math
from typing import NamedTuple

from flask import request


class Paging(NamedTuple):
    number: int  # from 1
    size: int
    total: int

    @classmethod
    def asked(cls, size: int, total: int) -> "Paging":
        """A list may have shrunk since its link was made, so a page past the end is the last."""
        last = max(math.ceil(total / size), 1)
        return cls(min(max(request.args.get("page", 1, int), 1), last), size, total)

    @property
    def places(self) -> range:
        return range((self.number - 1) * self.size, min(self.number * self.size, self.total))
