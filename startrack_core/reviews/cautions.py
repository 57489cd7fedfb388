"""What the analyst should know about the reviews before training on them."""

import re

import numpy as np
import pandas as pd

from startrack_core.reviews.columns import arrow
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import RATED, TEXT_FIELDS

FEW_EXAMPLES = 10

_SAMPLE = 400
_ENGLISH = re.compile(
    "the|and|to|of|it|is|was|for|with|this|that|but|not|very|my|we|you|they|have|had|are|were|be|on|at|as|so|its|"
    "good|great|would|from|all|our|too"
)
# German, French, Spanish, Italian, Portuguese, Dutch, Swedish, Polish, Turkish and Indonesian.
_FOREIGN = re.compile(
    "der|die|das|und|ist|nicht|sehr|mit|ein|eine|ich|zu|war|für|le|les|et|est|très|pas|une|pour|avec|je|du|il|el|"
    "los|las|muy|que|es|por|con|pero|una|y|la|de|en|di|che|molto|è|per|non|ma|muito|não|com|uma|bom|het|een|niet|"
    "zeer|voor|och|att|är|inte|og|ikke|det|nie|się|jest|bardzo|bir|ve|çok|bu|yang|dan|tidak|sangat"
)


def cautions(table: pd.DataFrame, scale: Scale) -> list[str]:
    return [*_not_english(table), *_thin_levels(table, scale)]


def _not_english(table: pd.DataFrame) -> list[str]:
    places = range(0, len(table), max(1, len(table) // _SAMPLE))
    fields = [arrow(table[field]) for field in TEXT_FIELDS]
    texts = [" ".join(cells[place].as_py()[:300] for cells in fields).strip() for place in places]
    foreign = [_is_foreign(text) for text in texts if text]
    if not foreign or (share := sum(foreign) / len(foreign)) < 0.1:
        return []
    return [
        f"About {share:.0%} of the reviews don't seem to be in English. StarTrack's grammar and word lists are "
        "English, so it rates these less well. Translate them or leave them out; for Dutch, French, German, Italian "
        "and Spanish, the Deep method is a third way."
    ]


def _is_foreign(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text.casefold())
    letters = "".join(words)
    if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):  # beyond the Latin alphabet
        return True
    english, foreign = (sum(bool(known.fullmatch(word)) for word in words) for known in (_ENGLISH, _FOREIGN))
    return foreign > english or (not english and len(words) >= 8 and not letters.isascii())


def _thin_levels(table: pd.DataFrame, scale: Scale) -> list[str]:
    ratings = table["rating"][table["status"] == RATED]
    counts = np.bincount(scale.nearest(ratings), minlength=len(scale.levels))
    thin = [
        f"{name} has {count or 'none'}" for name, count in zip(scale.names, counts, strict=True) if count < FEW_EXAMPLES
    ]
    if not len(ratings) or not thin:
        return []
    return [f"Some ratings have very few reviews to learn from ({', '.join(thin)}), so the model will often miss them."]
