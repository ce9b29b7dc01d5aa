"""Regular expressions that are compiled on first use.

The audit has over a hundred. A commit needs a handful, and compiling them all would take as long as
checking it.
"""

import re
from typing import Any, AnyStr, cast

IDEOGRAPHS = r"\u3400-\u9fff"
"""These are the characters of Chinese, as a range for a character class."""


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # Later uses cost no more than those of a compiled pattern.
        return value


def lazy(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", _LazyPattern(pattern, flags))
