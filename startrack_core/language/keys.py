"""64-bit keys that stand for words and features, and a table to look them up in."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from startrack_core.language.compiled import Array, in_place_kernel, kernel, step

SEED = np.uint64(0x243F6A8885A308D3)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_KEYS_AT_ONCE = 1024


@step
def extend(key: np.uint64, part: np.uint64 | int) -> np.uint64:
    """The key of a sequence that has grown by one part."""
    mixed = (key ^ np.uint64(part)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


@step
def read_character(data: Array, at: int) -> tuple[int, int]:
    """The code point that starts at a byte of valid UTF-8, and the byte after it."""
    point = np.int64(data[np.uint64(at)])
    if point < 0x80:
        return point, at + 1  # type: ignore[return-value]
    length = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    point &= 0x7F >> length
    for following in range(at + 1, at + length):
        point = point << 6 | data[np.uint64(following)] & 0x3F
    return point, at + length  # type: ignore[return-value]


def string_buffers(strings: pa.Array) -> tuple[Array, Array]:
    """The offsets and the bytes of an Arrow array of large strings, without a copy."""
    _, offsets, data = strings.buffers()
    arrays = (
        np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1],
        np.frombuffer(data or b"", np.uint8),
    )
    for array in arrays:
        array.flags.writeable = False  # Numba would compile again for a writable array
    return arrays


def word_keys(words: Sequence[str] | pa.Array) -> Array:
    """The key of each word, exactly as it is spelled."""
    return _word_keys(*string_buffers(pa.chunked_array(pa.array(words, pa.large_string())).combine_chunks()))


@kernel
def _word_keys(offsets: Array, data: Array) -> Array:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for word in range(len(keys)):
        key, at = SEED, offsets[word]
        while at < offsets[word + 1]:
            point, at = read_character(data, at)
            key = extend(key, point)
        keys[word] = key
    return keys


def empty_slots(capacity: int) -> Array:
    """Open-addressing slots of (key, value) for that many keys; a key of zero marks a free slot."""
    return np.zeros((1 << (2 * capacity + 1).bit_length(), 2), np.uint64)


@step
def home_slot(slots: Array, key: np.uint64) -> np.uint64:
    return (key >> np.uint64(32)) & np.uint64(len(slots) - 1)


@step
def find_slot(slots: Array, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the free one where it belongs."""
    slot = home_slot(slots, key)
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


class KeyTable:
    """Finds the position of keys among a fixed set of them.

    >>> KeyTable(word_keys(["good", "bad"])).find(word_keys(["bad", "odd"])).tolist()
    [1, -1]
    """

    def __init__(self, keys: Array) -> None:
        self.keys = keys
        # A slot holds only a position, counted from one, so that a model's table fits the processor's cache.
        self._slots = np.zeros(1 << (3 * len(keys)).bit_length(), np.uint32)
        self._keys = np.concatenate([np.zeros(1, np.uint64), np.asarray(keys, np.uint64)])
        _fill(self._slots, self._keys)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Array) -> Array:
        """Positions, with -1 for unknown keys: a table that they index keeps its default in its last row."""
        positions, waiting = np.empty(keys.size, np.int32), np.empty(_KEYS_AT_ONCE, np.uint64)
        _find(self._slots, self._keys, np.require(keys, np.uint64, ["C", "W"]).ravel(), positions, waiting)
        return positions.reshape(keys.shape)


@in_place_kernel
def _fill(slots: Array, known: Array) -> None:
    for position in range(1, len(known)):
        slot = home_slot(slots, known[position])
        while slots[slot] and known[slots[slot]] != known[position]:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        slots[slot] = position


@in_place_kernel
def _find(slots: Array, known: Array, keys: Array, positions: Array, waiting: Array) -> None:
    """Linear probing, one step for many keys at a time: with no branch on the outcome, their loads overlap."""
    for start in range(0, len(keys), len(waiting)):
        n_waiting, probe = min(len(waiting), len(keys) - start), np.uint64(0)
        for place in range(n_waiting):
            waiting[place] = start + place
        while n_waiting:
            for place in range(n_waiting):
                at = waiting[place]
                positions[at] = slots[(home_slot(slots, keys[at]) + probe) & np.uint64(len(slots) - 1)]
            still = np.uint64(0)
            for place in range(n_waiting):
                at = waiting[place]
                position = np.uint32(positions[at])
                positions[at], waiting[still] = position - 1, at
                still += np.uint64((position != 0) & (known[position] != keys[at]))
            n_waiting, probe = int(np.int64(still)), probe + np.uint64(1)
