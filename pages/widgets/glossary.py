"""What each technical term means, for tooltips: `help=TERMS["confidence"]`."""

TERMS = {
    "model": "What StarTrack learned from your rated reviews: which words and phrases go with which stars.",
    "predicted stars": "The one star level that the model picks for a review from its text.",
    "expected stars": "The average of all star levels, each weighted by how likely the model finds it.",
    "confidence": "The chance that the predicted star is exactly the one that the customer would give.",
    "tone": "How positive (+1) or negative (-1) the wording is, by the built-in word lists. It is not a star rating.",
    "interval": "The range that very likely (95%) holds the true figure, allowing for chance and the model's errors.",
    "held out": "Each review is rated by a copy of the model that never saw it, as a new review would be.",
    "feature": "A word, a group of words or a kind of phrase that the model looks for in a review.",
    "lm-feature": (
        "A linguistically motivated feature: a phrase reduced to its pattern, so that “very nice room” and "
        "“really good room” both count as \\[Increase\\] \\[Positive\\] room."
    ),
    "lexicon": "A word list that says which words are positive or negative, and in what way.",
    "penetration": "The share of the model's most telling features that a lexicon produced.",
    "reduction level": "The share of all features that is kept. At 2%, the model keeps the most telling one in fifty.",
    "confusion table": "For each true rating, how often the model gave each star level. The diagonal is exactly right.",
    "precision": "Of the reviews given this level, the share that really have it.",
    "recall": "Of the reviews that really have this level, the share that were given it.",
    "relaxed precision": "Of the reviews given this level, the share whose true rating is at most one star away.",
    "ranking error": (
        "The share of product pairs that predicted stars put in the wrong order (K^0.5; a tie counts half). "
        "0% is a perfect ranking, and 50% is no better than chance."
    ),
}
