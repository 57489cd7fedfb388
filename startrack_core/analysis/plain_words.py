"""English words that say nothing about a product, in any line of business."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("not no never n't nothing none nor neither hardly barely cannot without")

LOOSE_ENDS = _words(
    """
    a an the this that these those my our your their his her its i we you he she it they me us him them
    and or but so if as than then because while when where which who what how of to in on at by for from with
    about into is are was were be been being am has have had do does did will would can could should may might
    's 're 've 'm 'd 'll s t ca wo there here also
    """
)
"""A group of words that starts or ends on one of these is a piece of something longer."""

FUNCTION_WORDS = (
    LOOSE_ENDS
    | NEGATIONS
    | _words(
        """
        very really quite too extremely absolutely truly pretty rather fairly somewhat just even still only more most
        much many such some any all both each other another same own again ever always often however although though
        yet up down out off over after before until once now why whom whose itself myself ourselves must shall
        don't didn't doesn't isn't wasn't weren't aren't won't wouldn't can't couldn't haven't hasn't hadn't shouldn't
        i'm i've i'd i'll it's that's we're we've we'd they're you're you'll there's one two three
        """
    )
)

WHOLE_THINGS = _words("product item purchase buy place company stay visit trip journey vacation holiday experience job")
"""Nouns for all that is reviewed, whatever it is."""

FILLER_NOUNS = WHOLE_THINGS | _words(
    """
    time thing lot way bit kind sort type part side end point one number amount couple bunch plenty rest half piece
    day night week weekend month year minute second moment morning afternoon evening today while occasion
    something anything everything nothing someone anyone everyone everybody nobody none other stuff etc
    fact reason case idea matter sense note example instance aspect factor term regard respect manner course
    problem issue complaint concern drawback downside plus minus pro con negative positive exception difference
    review reviewer comment star rating opinion impression expectation hope recommendation advice tip suggestion word
    choice option decision mistake surprise disappointment luck news shame fan favor favour chance compliment
    use deal find result condition situation question thought feeling touch level standard version addition pair
    wife husband friend family son daughter mother father child kid person user world life
    need grace penny spot area distance block summer winter spring fall
    """
)
"""Singular nouns that take opinions ("a great time") without being a side of the product."""

COSTS = _words("price cost fee fare charge pricing")
SIDES_OF_ANYTHING = COSTS | _words("size shape weight color colour quality feature design style value")
"""Reviewers write "at this price" as they write "this hotel", but the price is not the product."""

ATTRIBUTE_NOUNS = _words("quality life level system area option choice selection experience type time feature")
"""Nouns that say little until the noun before them says of what: "battery life", "picture quality"."""

SAME_THINGS = {
    "pic": "picture",
    "photo": "picture",
    "photograph": "picture",
    "image": "picture",
    "television": "tv",
    "colour": "color",
    "neighbourhood": "neighborhood",
    "centre": "center",
    "aircraft": "plane",
    "airplane": "plane",
    "baggage": "luggage",
    "colleague": "coworker",
    "co-worker": "coworker",
}
"""Spellings and plain synonyms that nobody would want as two aspects."""

TWO_SIDED = _words(
    """
    small tiny big large huge high low long short thin thick narrow wide heavy hard soft cold hot dark bright old
    loose tight cheap basic deep shallow cool
    """
)
"""Adjectives that praise one thing and fault another."""

COST_VERDICTS = {
    **dict.fromkeys(_words("low lower lowest cheap cheaper cheapest small"), 1),
    **dict.fromkeys(_words("high higher highest huge"), -1),
}

NO_VERDICT = _words(
    """
    ok okay alright main original special different other same several unbelievable complete total open
    better nicer smaller bigger larger higher lower longer shorter thinner thicker wider heavier darker brighter older
    looser tighter cooler warmer lighter cheaper smallest biggest largest highest lowest cheapest
    """
)
"""A wish ("we asked for a better room"), a shrug or a plain description, whatever a lexicon says."""

PAGE_FURNITURE = frozenset({"show more", "read more", "see more", "show less", "read less", "pros", "cons"})
"""What review sites print around the text, and what gets copied with it."""

VERDICTS = {
    **dict.fromkeys(
        _words(
            """
            good great best excellent amazing awesome fantastic wonderful superb fabulous perfect outstanding nice
            lovely brilliant terrific incredible exceptional phenomenal marvelous marvellous stellar
            """
        ),
        "good",
    ),
    **dict.fromkeys(
        _words("bad worst terrible horrible awful poor dreadful appalling horrendous atrocious lousy abysmal horrid"),
        "bad",
    ),
    **dict.fromkeys(_words("ok okay alright average decent fine fair adequate acceptable satisfactory"), "so-so"),
}
"""All-purpose verdicts: "awful room" adds nothing to "terrible room", where "dirty room" does."""
