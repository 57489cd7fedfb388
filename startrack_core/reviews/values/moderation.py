"""Which reviews a moderator has turned down."""

import re

_TURNED_DOWN = re.compile(
    r"(auto[ _-]?)?(rejected|spam|deleted|removed|hidden|declined|denied|blocked|trash(ed)?|fake|fraud(ulent)?|abusive)"
    r"([ _(:-].*)?|(un|dis|not[ _])(approved|published)|survey (preview|test)"
)
_BAD_IF_TRUE = re.compile(r"\b(spam|hidden|deleted|removed|rejected)\b")
_BAD_IF_FALSE = re.compile(r"\b(published|approved|visible)\b")


def is_rejected(cell: str, name: str) -> bool:
    """`name` is the column's, in plain lower-case words. A review that still waits for moderation counts."""
    cell = cell.casefold()
    if cell in ("true", "yes", "y", "1"):
        return bool(_BAD_IF_TRUE.search(name))
    if cell in ("false", "no", "n", "0"):
        return bool(_BAD_IF_FALSE.search(name))
    return bool(_TURNED_DOWN.fullmatch(cell))
