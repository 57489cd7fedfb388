"""Whether a phrase praises its aspect or complains of it.

The lexicons judge the adjective alone, but a low price is good, low light is neither, and a small room is bad.
Where the word leaves it open, the stars of the reviews that use the pair decide.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.plain_words import NEGATIONS, NO_VERDICT, TWO_SIDED

LEARNED_TONE = 0.4
FIELD_TONE = 0.05
_PRIOR_MENTIONS = 5
_FEWEST_MENTIONS, _ENOUGH_MENTIONS = 4, 8


def aspect_tones(mentions: pd.DataFrame, nouns: NDArray[np.intp], stars: NDArray[np.float64]) -> NDArray[np.float32]:
    """A tone from -1 to 1 for each mention, given the noun it is about and the stars of each review."""
    opinions = [opinion.split() or [""] for opinion in mentions["opinion"].cat.categories.tolist()]
    negated = np.array([not NEGATIONS.isdisjoint(words) for words in opinions], dtype=bool)
    excessive = np.array(["too" in words for words in opinions], dtype=bool) & ~negated
    word_of, words = pd.factorize(pd.Index([words[-1] for words in opinions], dtype="str"))
    said = mentions["opinion"].cat.codes.to_numpy()
    width = nouns.max(initial=0) + 1
    pair_of, pairs = pd.factorize((2 * word_of + negated)[said] * width + nouns)
    word, plain = pairs // width // 2, pairs // width % 2 == 0

    count, mean = _evidence(pair_of, pairs % width, stars, mentions["review"].to_numpy())
    shrunk, enough = mean * count / (count + _PRIOR_MENTIONS), count >= _ENOUGH_MENTIONS
    two_sided = words.isin(TWO_SIDED)[word]
    # A lexicon's verbs misfire as participles: "shooting mode", "overlooking the pool".
    open_word = two_sided | np.asarray(words.str.endswith("ing"), dtype=bool)[word]
    blame_holds = np.where(open_word & plain, shrunk < -0.12, ~enough | (mean < 0.1))
    praise_holds = ~(enough & (mean < -0.6)) & ~words.isin(NO_VERDICT)[word]
    learnable = two_sided & (count >= _FEWEST_MENTIONS)
    learned = 1.0 * (learnable & (shrunk > 0.2)) - ((learnable & (shrunk < -0.18)) | (enough & (mean < -1.2)))

    tone = mentions["tone"].to_numpy()
    tone = np.where(tone < 0, tone * blame_holds[pair_of], tone * praise_holds[pair_of])
    tone = np.where(tone == 0, (LEARNED_TONE * learned)[pair_of], tone)
    tone = np.where(excessive[said], -LEARNED_TONE, tone)
    # Whatever stands under cons is a complaint, unless it sounds like praise: "good people have left".
    side = (mentions["field"] == "pros").to_numpy(dtype=np.int8) - (mentions["field"] == "cons").to_numpy()
    by_field = side * np.where(two_sided, LEARNED_TONE, FIELD_TONE)[pair_of]
    tone = np.where((side != 0) & (two_sided[pair_of] | (tone == 0)), by_field, tone * (tone * side >= 0))
    return tone.astype(np.float32)


def _evidence(
    pair_of: NDArray[np.intp], noun_of_pair: NDArray[np.intp], stars: NDArray[np.float64], reviews: NDArray[np.intp]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each pair's rated mentions, and their mean stars in standard deviations from the usual.

    The usual is halfway between all reviews and those that mention the noun: any talk of luggage is bad news.
    """
    rated = np.isfinite(stars)
    if not rated.any() or not stars[rated].std():
        return np.zeros(len(noun_of_pair)), np.zeros(len(noun_of_pair))
    standard = np.where(rated, (stars - stars[rated].mean()) / stars[rated].std(), 0)
    count, total = (np.bincount(pair_of, values[reviews], len(noun_of_pair)) for values in (rated, standard))
    usual = np.bincount(noun_of_pair, total) / np.maximum(np.bincount(noun_of_pair, count), 1) / 2
    return count, total / np.maximum(count, 1) - usual[noun_of_pair] * (count > 0)
