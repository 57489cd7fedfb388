"""Whether a phrase praises its aspect or complains of it.

The lexicons judge the adjective alone, but a low price is good, low light is neither, and a small room is bad.
Where the word leaves it open, the stars of the reviews that use the pair decide.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from startrack_core.analysis.plain_words import COST_VERDICTS, COSTS, NEGATIONS, NO_VERDICT, TWO_SIDED
from startrack_core.language.keys import word_keys
from startrack_core.language.lexicon_tables import ADJECTIVE, APPRAISAL, LexiconChoice, lexicon_tables
from startrack_core.language.places import Passages
from startrack_core.language.texts import as_texts

LEARNED_TONE = 0.4
FIELD_TONE = 0.05
_PRIOR_MENTIONS = 5
_FEWEST_MENTIONS, _ENOUGH_MENTIONS = 4, 8
_FIXED_PAIR = 0.25
_COST_FORMS = COSTS | {f"{noun}s" for noun in COSTS}


def judging_phrases(reviews: pd.DataFrame, choice: LexiconChoice) -> pd.DataFrame:
    """The phrases of a few reviews that praise or complain on their face: review, field, start, end, tone."""
    phrases = Passages(as_texts(reviews), lexicon_tables(*choice)).mentions()
    nouns = phrases["noun"].cat.codes.to_numpy(dtype=np.intp)
    phrases["tone"] = aspect_tones(phrases, nouns, np.full(len(reviews), np.nan), choice)
    return phrases.loc[is_outspoken(phrases["tone"].to_numpy()), ["review", "field", "start", "end", "tone"]]


def is_outspoken(tones: NDArray[np.float32]) -> NDArray[np.bool_]:
    """False for a phrase that judges only by standing under pros or cons, as "senior management" does."""
    return np.abs(tones) > 1.01 * FIELD_TONE


def aspect_tones(
    mentions: pd.DataFrame, nouns: NDArray[np.intp], stars: NDArray[np.float64], choice: LexiconChoice
) -> NDArray[np.float32]:
    """A tone from -1 to 1 for each mention, given the noun it is about and the stars of each review."""
    opinions = mentions["opinion"].cat.categories.astype("str")
    negated = np.asarray(opinions.str.contains(rf"(?:^| )(?:{'|'.join(NEGATIONS)})(?: |$)"), dtype=bool)
    excessive = np.asarray(opinions.str.contains("(?:^| )too "), dtype=bool) & ~negated
    word_of, words = pd.factorize(opinions.str.replace("^.* ", "", regex=True))
    said = mentions["opinion"].cat.codes.to_numpy()
    width = nouns.max(initial=0) + 1
    pair_of, pairs = pd.factorize((2 * word_of + negated)[said] * width + nouns)
    word, plain = pairs // width // 2, pairs // width % 2 == 0

    count, mean = _evidence(pair_of, pairs % width, stars, mentions["review"].to_numpy())
    shrunk, enough = mean * count / (count + _PRIOR_MENTIONS), count >= _ENOUGH_MENTIONS
    two_sided, judges = words.isin(TWO_SIDED)[word], ~words.isin(NO_VERDICT)[word] | ~plain
    # A lexicon's verbs misfire as participles: "shooting mode", "overlooking the pool".
    verb = _are_verb_forms(words, choice)[word]
    blame_holds = np.select([two_sided & plain, verb & plain], [shrunk < -0.12, shrunk < -0.4], ~enough | (mean < 0.1))
    blame_holds &= judges
    praise_holds = judges & ~(enough & (mean < -0.6))
    learnable = two_sided & (count >= _FEWEST_MENTIONS)
    learned = 1.0 * (learnable & (shrunk > 0.2)) - (learnable & (shrunk < -0.18))

    listed = mentions["tone"].to_numpy()
    tone = listed * np.where(listed < 0, blame_holds[pair_of], praise_holds[pair_of])
    tone = np.where(tone == 0, (LEARNED_TONE * learned)[pair_of], tone)
    tone = np.where((listed == 0) & (judges & enough & (mean < -1.2))[pair_of], -LEARNED_TONE, tone)
    of_cost = (np.nan_to_num(words.map(COST_VERDICTS).to_numpy(dtype=float))[word] * np.where(plain, 1, -1))[pair_of]
    tone = np.where((of_cost != 0) & mentions["noun"].isin(_COST_FORMS).to_numpy(), LEARNED_TONE * of_cost, tone)
    tone = np.where(excessive[said], -LEARNED_TONE, tone)
    # Whatever stands under cons is a complaint, unless it sounds like praise: "good people have left".
    side = (mentions["field"] == "pros").to_numpy(dtype=np.int8) - (mentions["field"] == "cons").to_numpy()
    by_field = side * np.where(two_sided, LEARNED_TONE, FIELD_TONE)[pair_of]
    tone = np.where((side != 0) & (two_sided[pair_of] | (tone == 0)), by_field, tone * (tone * side >= 0))
    return tone.astype(np.float32)


def describes_modifier(mentions: pd.DataFrame) -> NDArray[np.bool_]:
    """Where the adjective belongs to the first of two nouns: "low light pictures" are not low pictures."""
    opinions, heads, modifiers = (mentions[name].cat for name in ("opinion", "noun", "modifier"))
    said, head = opinions.codes.to_numpy(), heads.codes.to_numpy()
    rows = np.flatnonzero(opinions.categories.isin(TWO_SIDED)[said])
    modifier = heads.categories.get_indexer(modifiers.categories)[modifiers.codes.to_numpy()[rows]]
    width = len(heads.categories) + 1
    uses = pd.Series(said[rows].astype(np.int64) * width + head[rows]).value_counts()
    together = uses.reindex(said[rows].astype(np.int64) * width + modifier % width, fill_value=0).to_numpy()
    found = np.zeros(len(mentions), dtype=bool)
    found[rows] = together >= np.maximum(_FIXED_PAIR * np.bincount(head, minlength=width)[modifier], _FEWEST_MENTIONS)
    return found


def _are_verb_forms(words: pd.Index, choice: LexiconChoice) -> NDArray[np.bool_]:
    """Words in -ing that the appraisal lexicon doesn't know as adjectives, as it does "disappointing"."""
    lexicons = lexicon_tables(*choice)
    adjective = lexicons.valences[lexicons.words.find(word_keys(words.tolist())), ADJECTIVE, APPRAISAL] != 0
    return np.asarray(words.str.endswith("ing"), dtype=bool) & ~adjective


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
    return count.astype(float), total / np.maximum(count, 1) - usual[noun_of_pair] * (count > 0)
