"""The phrase grammar: which adjectives are said of which nouns.

AP = RB* (JJ participle? | participle)    ATT = AP (("," | CC) AP)*    NP = DT* (NN NN? NN? | JJ NN)
A = ATT NP    B = NP VERB ATT    C = "have" DT? ATT NP
"""

import numpy as np

from startrack_core.language import words as role
from startrack_core.language.compiled import Array, kernel, step
from startrack_core.language.tagger import TAGS

JJ, RB, NN, VERB, PARTICIPLE, DT, JOINER, BE, HAVE, OTHER = range(10)
# One row a canonical phrase: its tokens, as ranges, and the negator that reaches it from outside, or -1.
AP_START, AP_END, NOUNS_START, NOUNS_END, OUTER_NEGATOR = range(5)

_BY_PREFIX = {"VBN": PARTICIPLE, "VBG": PARTICIPLE, "VB": VERB, "JJ": JJ, "RB": RB, "NN": NN, "DT": DT, "CC": JOINER}
_CLASS_OF_TAG = np.array([_BY_PREFIX.get(tag, _BY_PREFIX.get(tag[:2], OTHER)) for tag in TAGS], np.uint8)
_NOUN, _PROPER_NOUN, _POSSESSIVE, _PREPOSITION = (TAGS.index(tag) for tag in ("NN", "NNP", "POS", "IN"))
_GERUND = TAGS.index("VBG")
_ATTRIBUTE_MAY_FOLLOW = np.isin(np.arange(OTHER + 1), (JJ, RB, DT))
_MOST_ADVERBS, _MOST_IN_A_LIST = 4, 12  # no sentence needs more, and the work stays linear on any text
LONGEST_PHRASE = _MOST_ADVERBS + 6


@step
def _is_adjective_here(tags: Array, opens: Array, token: int) -> bool:
    """For a listed adjective tagged otherwise: the tagger takes "lovely" for an adverb and "comfy" for a noun."""
    last = token + 1 == len(tags) or opens[token + 1]
    following = OTHER if last else np.int64(_CLASS_OF_TAG[tags[token + 1]])
    if tags[token] != _NOUN:
        return bool(following > RB and following != PARTICIPLE)  # not "pretty good"
    if opens[token] or following == NN:
        return bool(following == NN)
    before = _CLASS_OF_TAG[tags[token - 1]]  # not "the safe" or "kind of"
    return bool(before != DT and before != JJ and before != NN and (last or tags[token + 1] != _PREPOSITION))


@kernel
def word_classes(words: Array, tags: Array, opens: Array, roles: Array, judges: Array) -> Array:
    """Each token's class in the grammar. `judges` marks the words that a lexicon lists as adjectives."""
    classes = np.empty(len(words), np.uint8)
    for token in range(len(words)):
        word, tag = np.uint32(words[token]), tags[token]
        found = _CLASS_OF_TAG[tag]
        if roles[word] & (role.PUNCTUATION | role.BE | role.HAVE):
            if roles[word] & role.PUNCTUATION or tag == _POSSESSIVE:
                found = JOINER if roles[word] & role.COMMA else OTHER
            else:
                found = BE if roles[word] & role.BE else HAVE
        elif tag == _PROPER_NOUN and (judges[word] or roles[word] & (role.DEGREE | role.NEGATOR)):
            # Trained on newspapers, the tagger takes the capitals of "Very Nice Hotel" for a name.
            found = RB if roles[word] & (role.DEGREE | role.NEGATOR) else JJ
        elif judges[word] and (found == RB or tag == _NOUN) and _is_adjective_here(tags, opens, token):
            found = JJ
        elif roles[word] & role.FILLER and (found == NN or found == JJ):  # noqa: SIM109
            found = OTHER  # a lower-case "i" is no noun, and "other" no opinion
        elif tag == _GERUND and not judges[word] and (opens[token] or not _ATTRIBUTE_MAY_FOLLOW[classes[token - 1]]):
            found = VERB  # "taking pictures" says nothing of the pictures
        classes[token] = found
    return classes


@step
def _class_at(classes: Array, at: int, stop: int) -> int:
    return np.int64(classes[np.uint64(at)]) if at < stop else OTHER  # type: ignore[return-value]


@step
def _adjective_phrase_end(classes: Array, start: int, stop: int) -> int:
    """Like the other matchers, it returns the token after the match, or zero."""
    at = start
    while _class_at(classes, at, stop) == RB and at - start < _MOST_ADVERBS:
        at += 1
    head = _class_at(classes, at, stop)
    if head == JJ:
        return at + 1 + (_class_at(classes, at + 1, stop) == PARTICIPLE)
    return at + 1 if head == PARTICIPLE else 0


@step
def _attributes_end(classes: Array, start: int, stop: int) -> int:
    end = _adjective_phrase_end(classes, start, stop)
    for _ in range(_MOST_IN_A_LIST):
        if not end or _class_at(classes, end, stop) != JOINER:
            break
        further = _adjective_phrase_end(classes, _after_joiners(classes, end, stop), stop)
        if not further:
            break
        end = further
    return end


@step
def _after_joiners(classes: Array, at: int, stop: int) -> int:
    return at + 1 + (_class_at(classes, at + 1, stop) == JOINER)  # ", and" counts as one


@step
def _noun_phrase(classes: Array, start: int, stop: int) -> tuple[int, int]:
    """The range of the words after the determiners; it ends at zero where there is no match."""
    at = start
    while _class_at(classes, at, stop) == DT and at - start < _MOST_ADVERBS:
        at += 1
    first, noun_follows = _class_at(classes, at, stop), _class_at(classes, at + 1, stop) == NN
    if first == NN:
        return at, at + 1 + noun_follows + (noun_follows and _class_at(classes, at + 2, stop) == NN)
    return at, at + 2 if first == JJ and noun_follows else 0


@kernel
def find_phrases(classes: Array, opens: Array, words: Array, roles: Array) -> Array:
    """Left to right within each sentence, the first match wins, and each of its APs gives a phrase."""
    phrases = np.empty((len(classes) // 2 + 1, 5), np.int32)
    count = at = start = stop = 0
    while at < len(classes):
        if at == stop:
            start, stop = at, at + 1
            while stop < len(classes) and not opens[np.uint64(stop)]:
                stop += 1
        first = classes[np.uint64(at)]
        attributes, attributes_end, nouns, nouns_end, negator = at, 0, 0, 0, -1
        if first <= RB or first == PARTICIPLE:  # A, and C, whose "have" adds nothing to the canonical form
            attributes_end = _attributes_end(classes, at, stop)
            if attributes_end:
                nouns, nouns_end = _noun_phrase(classes, attributes_end, stop)
                before = at - 1 - (at > start and classes[at - 1] == DT and not roles[words[at - 1]] & role.NEGATOR)
                before -= before >= start and classes[before] == HAVE
                if before >= start and roles[words[before]] & role.NEGATOR:  # "not a good hotel"
                    negator = before
        elif first == NN:  # B; a determiner or an adjective before the noun cannot change the match
            nouns, nouns_end = _noun_phrase(classes, at, stop)
            attributes = nouns_end + 1
            verb = _class_at(classes, nouns_end, stop)
            if verb == HAVE and _class_at(classes, attributes, stop) == BE:
                verb, attributes = BE, attributes + 1
            if verb == BE or verb == VERB:  # noqa: SIM109
                attributes_end = _attributes_end(classes, attributes, stop)
                if roles[words[nouns_end]] & role.NEGATOR:  # "cannot", "isnt": a verb with its negation in one word
                    negator = nouns_end
                if verb == VERB and _class_at(classes, attributes_end, stop) == NN:
                    attributes_end = 0  # in "staff gave poor advice" it is the advice that is poor
        if not (attributes_end and nouns_end):
            at += 1
            continue
        while attributes < attributes_end:
            end = _adjective_phrase_end(classes, attributes, stop)
            phrases[count, AP_START], phrases[count, AP_END], phrases[count, OUTER_NEGATOR] = attributes, end, negator
            phrases[count, NOUNS_START], phrases[count, NOUNS_END] = nouns, nouns_end
            count, attributes = count + 1, _after_joiners(classes, end, stop)
        at = max(attributes_end, nouns_end)
    return phrases[:count]
