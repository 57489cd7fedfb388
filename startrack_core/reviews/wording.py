"""Small pieces of the reader's messages."""

from collections.abc import Iterable


def quoted(value: str, longest: int = 60) -> str:
    line = " ".join(value[: longest * 2].split())
    return f"“{line}”" if len(line) <= longest else f"“{line[:longest]}…”"


def listed(values: Iterable[str], most: int = 8) -> str:
    shown = list(values)
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(map(quoted, shown[:most])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
