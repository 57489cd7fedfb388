"""The closed classes of English words that the grammar and the features treat specially."""

from collections import defaultdict
from functools import cache

import numpy as np

from startrack_core.language.compiled import Array
from startrack_core.language.keys import KeyTable, word_keys
from startrack_core.language.vocabulary import MARK, Vocabulary

NEGATOR, DEGREE, BE, HAVE, COMMA, CONTRAST, PUNCTUATION, FILLER = (1 << bit for bit in range(8))
NO_CONTENT = BE | HAVE | PUNCTUATION | FILLER

_WORDS = {
    NEGATOR: """not no never cannot without hardly barely scarcely neither nor nothing none nobody nowhere
        dont didnt doesnt isnt wasnt arent werent cant couldnt wont wouldnt shouldnt hasnt havent hadnt""",
    DEGREE: """very really extremely so too quite rather fairly pretty somewhat slightly absolutely totally
        incredibly super highly completely truly just also always still much more most less least""",
    BE: "be am is are was were been being 's 're 'm",
    HAVE: "have has had having 've",
    COMMA: ",",
    CONTRAST: "but however although though yet",
    FILLER: """a an the this that these those some any each every all both such another other own same
        i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
        it its itself they them their theirs themselves who whom whose which what when where why how there here
        im ive do does did doing done will would can could shall should may might must 'd 'll
        and or if then than because as while until since of at by for with about against between into through
        during before after above below to from in on onto upon within per via etc""",
}


@cache
def _table() -> tuple[KeyTable, Array]:
    roles: defaultdict[str, int] = defaultdict(int)
    for role, words in _WORDS.items():
        for word in words.split():
            roles[word] |= role
    return KeyTable(word_keys(list(roles))), np.array([*roles.values(), 0], np.uint8)


def roles_of(vocabulary: Vocabulary) -> Array:
    """For each word, the bits of the classes that it is in."""
    table, roles = _table()
    return np.asarray(roles[table.find(vocabulary.keys)] | (vocabulary.shapes == MARK) * np.uint8(PUNCTUATION))


def words_in(roles: int) -> list[str]:
    return [word for role, words in _WORDS.items() if role & roles for word in words.split()]
