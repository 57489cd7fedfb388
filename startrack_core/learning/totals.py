"""A few dozen numbers about a whole review: the lexicons' praise and blame in it, and its length.

They need few rated reviews to be learned, so they carry the load where the SVMs have seen little.
"""

import numpy as np

from startrack_core.language import tone
from startrack_core.language.compiled import Array
from startrack_core.reviews.schema import TEXT_FIELDS

USUAL, IMPUTED = range(2)
_ALWAYS = 0.98
_SPREAD = 0.14
_TONE, _LENGTH = "overall tone in the lexicons", "length of the review"
_APART = [TEXT_FIELDS.index(name) for name in ("title", "pros", "cons")]


def _whole(profile: Array) -> list[tuple[str, float, Array]]:
    """Each total's name, its weight before any data, and its values."""
    counts = profile.sum(axis=1).T
    root = np.sqrt(counts[tone.TOKENS] + 10)
    text = profile[:, TEXT_FIELDS.index("text")].T
    praise, blame = counts[tone.PRAISE], counts[tone.BLAME]
    return [
        (_TONE, 3, (praise - blame) / (praise + blame + 1)),
        *((_TONE, 1, counts[column] / root) for column in range(tone.TOKENS)),
        (_TONE, 1, np.tanh(text[tone.OPENING_TONE])),
        (_TONE, 1, np.tanh(text[tone.CLOSING_TONE])),
        (_LENGTH, 1, np.log1p(counts[tone.TOKENS])),
    ]


def _of_field(counts: Array) -> list[tuple[str, float, Array]]:
    return [
        (_TONE, 1, np.tanh(counts[:, tone.PRAISE])),
        (_TONE, 1, np.tanh(counts[:, tone.BLAME])),
        (_LENGTH, 2, np.log1p(counts[:, tone.TOKENS])),
    ]


def _described(profile: Array) -> list[tuple[str, float, Array]]:
    return _whole(profile) + [total for field in _APART for total in _of_field(profile[:, field])]


_NOTHING = np.zeros((0, len(TEXT_FIELDS), tone.PROFILE_WIDTH), np.float32)
NAMES = [name for name, _, _ in _described(_NOTHING)]
SPREADS = _SPREAD * np.array([spread for _, spread, _ in _described(_NOTHING)], float)
_FIELD_OF = np.r_[np.full(len(_whole(_NOTHING)), -1), np.repeat(_APART, len(_of_field(_NOTHING[:, 0])))]


def _raw(profile: Array) -> tuple[Array, Array]:
    """The totals, and which of them are about a field that the review lacks."""
    lacking = (profile[:, _FIELD_OF, tone.TOKENS] == 0) & (_FIELD_OF >= 0)
    return np.column_stack([values for _, _, values in _described(profile)]), lacking


def stand_ins(profile: Array) -> Array:
    """From the training reviews: each total's usual value, and whether its field was (nearly) always there."""
    values, lacking = _raw(profile)
    return np.stack([values.mean(axis=0), lacking.mean(axis=0) < 1 - _ALWAYS])


def totals(profile: Array, stand_ins: Array) -> Array:
    """A missing field that training always had says nothing of the review, only of the file; it counts as usual."""
    values, lacking = _raw(profile)
    return np.where(lacking & (stand_ins[IMPUTED] > 0), stand_ins[USUAL], values).astype(np.float32)
