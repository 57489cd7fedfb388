"""Taking out of a review what is not the customer's opinion, or would give its rating away."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from startrack_core.reviews.columns import amended, arrow, series
from startrack_core.reviews.formats.grid import cells_holding
from startrack_core.reviews.values.ratings import NUMBER_WORDS
from startrack_core.threads import in_threads

_COUNT = rf"(?:(?:10|\d)(?:[.,]\d)?|{'|'.join(NUMBER_WORDS)})"
_TOP = r"(?:5|10|five|ten)(?:[.,]0)?"
_LABEL = r"(?:(?:rated|(?:overall |my )?(?:rating|score):?) )"
_BREAK = r"[ \t]*(?:$|[\n:|!–—]|[-.,]+(?:\s|$))[\s!.|:–—-]*"
# "5 star hotel" and "4/5 of the rooms" are opinions, so the shorter forms count only before a break.
_LEADING_RATING = "|".join(
    (
        rf"{_LABEL}?{_COUNT} (?:out of|of) {_TOP} (?:stars|bubbles)(?:{_BREAK}|\s*)",
        rf"{_LABEL}?{_COUNT}(?: stars?)?(?: out of | ?/ ?){_TOP}(?: stars)?{_BREAK}",
        rf"{_LABEL}?{_COUNT}[ -]?stars?(?: rating| review)?{_BREAK}",
        rf"{_LABEL}{_COUNT}{_BREAK}",
        r"(?:[★☆⭐]\x{fe0f}? ?)+[\s:|–—-]*",
    )
)
_THE_USER = r"(?:this|the) (?:user|guest|customer|reviewer)"
_PLACEHOLDER = "|".join(
    (
        r"no (?:negative|positive|title|text|review(?: text)?)",
        r"there are no comments available for this review",
        rf"{_THE_USER} (?:didn['’]?t|did not) (?:write|leave) a (?:review|comment).{{0,40}}",
        rf"{_THE_USER} (?:only left|left only) a rating",
        r"[(\[](?:no (?:comments?|text|title|review)|deleted|removed|blank|empty)[)\]]",
        r"null|```\w*|(?-i:nan|NaN|\\N|#N/A)",
    )
)
_UNWANTED_START = rf"(?i)^(?:(?:{_PLACEHOLDER})\.?$|(?:{_LEADING_RATING})+)"
_MERCHANT = r"(?:owner|management|manager|merchant|seller|developer|business|hotel|company|store|host|manufacturer)"
_REPLY = (
    rf"(?is)(^|[\n.!?])\s*(?:(?:response|reply) from (?:the )?{_MERCHANT}\b[^:\n.!?]{{0,40}}|"
    rf"{_MERCHANT}(?:['’]s)? (?:response|reply)) ?[:\n].*"
)
_LINK_TO_MORE = r"(?:(?:Read|Show|See|View) (?:[Mm]ore|[Ll]ess)|(…|\.\.\.) ?More)$"
_RATING_LINE = rf"(?i)\n\s*(?:{_LABEL}{_COUNT}(?:(?: out of | ?/ ?){_TOP})?(?: stars?)?|[★☆⭐\x{{fe0f}}]+)\.?$"


def own_words(column: pd.Series) -> pd.Series:
    """
    >>> own_words(pd.Series(["5.0 out of 5 stars\\nQuiet", "Five Stars", "No Negative", "5 star hotel"])).tolist()
    ['Quiet', '', '', '5 star hotel']
    """
    return series(pa.chunked_array(in_threads(_cleaned, arrow(column).chunks), pa.large_string()), column.index)


def _cleaned(cells: pa.Array) -> pa.Array:
    cells = _without(cells, _UNWANTED_START)
    endings = np.logical_or.reduce([np.asarray(pc.ends_with(cells, ending)) for ending in ("ore", "ess")])
    cells = amended(cells, endings, lambda some: _without(some, _LINK_TO_MORE, r"\1"))
    # Searching whole reviews is slow, and few of them have the colon or line break that these need.
    return amended(cells, cells_holding(cells, b":", b"\n"), _without_additions)


def _without_additions(cells: pa.Array) -> pa.Array:
    mentions = np.asarray(pc.match_substring_regex(cells, "(?i)re(?:sponse|ply)"))
    cells = amended(cells, mentions, lambda some: _without(some, _REPLY, r"\1"))
    return amended(cells, cells_holding(cells, b"\n"), lambda some: _without(some, _RATING_LINE))


def _without(cells: pa.Array, pattern: str, keep: str = "") -> pa.Array:
    found = np.asarray(pc.match_substring_regex(cells, pattern))
    return amended(cells, found, lambda some: pc.utf8_trim_whitespace(pc.replace_substring_regex(some, pattern, keep)))
