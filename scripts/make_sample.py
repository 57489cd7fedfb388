"""Write the made-up hotel reviews in sample_data/. The same seed gives the same reviews.

python scripts/make_sample.py
"""

import tomllib
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

HERE = Path(__file__).parent
WORLD = tomllib.loads((HERE / "sample_hotels.toml").read_text(encoding="utf-8"))
PHRASES = tomllib.loads((HERE / "sample_phrases.toml").read_text(encoding="utf-8"))

SEED = 7
REVIEWS = 5400
RATED_SHARE = 0.6
FIRST_DAY, DAYS = date(2025, 1, 1), 730
WORST, MIDDLE, BEST = 0, 2, 4


class Hotel(NamedTuple):
    name: str
    city: str
    brand: str
    price: int
    usual_stars: float
    popularity: float
    strength: str
    weakness: str


def make_sample() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rated reviews and the unrated ones, each in order of date."""
    random = Random(SEED)
    hotels = [Hotel(*row) for row in WORLD["hotels"]]
    visited = random.choices(hotels, [hotel.popularity for hotel in hotels], k=REVIEWS)
    days = sorted(FIRST_DAY + timedelta(random.randrange(DAYS)) for _ in visited)
    rated: list[dict[str, Any]] = []
    unrated: list[dict[str, Any]] = []
    for number, (hotel, day) in enumerate(zip(visited, days, strict=True), start=1):
        review = {"Review ID": f"MADE-UP-{number:04}", **_review(random, hotel, day)}
        if random.random() >= RATED_SHARE:
            unrated.append(review)
            continue
        if random.random() < 0.012:
            review |= {"Title": "", "Review": ""}
        rated += [review] * (2 if random.random() < 0.003 else 1)  # exports repeat a row now and then
    return pd.DataFrame(rated), pd.DataFrame(unrated).drop(columns="Rating")


def _review(random: Random, hotel: Hotel, day: date) -> dict[str, Any]:
    events = [event for event in WORLD["events"] if hotel.name.startswith(event["hotels"]) and day >= event["since"]]
    mood = random.gauss(hotel.usual_stars + sum(event["stars"] for event in events), 1.15)
    opinions = _opinions(random, hotel, mood)
    stars = _level(0.65 * mood + 0.35 * fmean(opinions.values()) + random.gauss(0.15, 0.25)) + 1
    if random.random() < 0.015:  # a guest who took one star for the best mark, or the reverse
        stars = 6 - stars

    sentences = [_remark(random, aspect, _level(opinion)) for aspect, opinion in opinions.items()]
    sentences += [random.choice(event["remarks"]) for event in events if random.random() < event["share"]]
    if random.random() < 0.3:
        sentences.append(random.choice(PHRASES["asides"]))
    random.shuffle(sentences)
    if random.random() < 0.5:
        sentences.insert(0, random.choice(PHRASES["openings"]))
    if random.random() < 0.6:
        sentences.append(random.choice(PHRASES["verdicts"][_level(random.gauss(mood, 0.6))]))
    titles = [PHRASES["titles"][_level(random.gauss(mood, 0.6))], PHRASES["neutral_titles"], [""]]
    title = random.choice(random.choices(titles, [6, 3, 1])[0])

    details = {"city": hotel.city, "nights": random.choice(["two", "three", "four", "five"])}
    return {
        "Hotel": hotel.name,
        "City": hotel.city,
        "Brand": hotel.brand,
        "Price": hotel.price,
        "Date": day if random.random() > 0.004 else None,
        "Rating": stars,
        "Title": _capitalised(title.format(**details)),
        "Review": " ".join(sentences).format(**details),
    }


def _opinions(random: Random, hotel: Hotel, mood: float) -> dict[str, float]:
    """The aspects that a guest writes about, each with the stars it would get. What stands out is mentioned more."""
    leanings = {hotel.strength: 1.2, hotel.weakness: -1.6}
    weights = [aspect["weight"] + 9 * (name in leanings) for name, aspect in PHRASES["aspects"].items()]
    mentioned = random.choices(list(PHRASES["aspects"]), weights, k=random.randint(2, 7))
    return {name: random.gauss(mood + leanings.get(name, 0.1), 0.8) for name in mentioned}


def _remark(random: Random, aspect_name: str, level: int) -> str:
    """One sentence on an aspect: an anecdote, a denial of the opposite, or a plain judgement."""
    aspect = PHRASES["aspects"][aspect_name]
    if level != MIDDLE and random.random() < 0.25:
        return random.choice(aspect["praise" if level > MIDDLE else "complaints"])

    denied = level not in (WORST, BEST) and random.random() < (0.25 if level < MIDDLE else 0.08)
    if denied:
        level = MIDDLE + 1 if level < MIDDLE else MIDDLE - 1
    modifier = ""
    if not denied and level != MIDDLE and random.random() < 0.35:
        extreme = level in (WORST, BEST)
        modifier = random.choice(PHRASES["stronger"] if extreme else PHRASES["weaker"]) + " "
        level = MIDDLE + 1 if level > MIDDLE else MIDDLE - 1  # "very good" stands in for "excellent"
    word = random.choice(random.choice([aspect["words"], aspect["words"], PHRASES["general"]])[level])
    second = random.choice([other for other in aspect["words"][level] if other != word])
    noun = random.choice(aspect["nouns"])
    was = "were" if noun.endswith("s") or noun == "staff" else "was"
    template = random.choice(PHRASES["denied" if denied else "plain"])
    return _capitalised(template.format(noun=noun, was=was, opinion=modifier + word, second=second))


def _level(stars: float) -> int:
    return min(max(round(stars) - 1, WORST), BEST)


def _capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def main() -> None:
    folder = HERE.parent / "sample_data"
    rated, unrated = make_sample()
    unrated.to_csv(folder / "hotels-unrated.csv", index=False, lineterminator="\n", encoding="utf-8-sig")
    with pd.ExcelWriter(folder / "hotels-rated.xlsx", engine="xlsxwriter", date_format="yyyy-mm-dd") as workbook:
        # A fixed date keeps the file's bytes the same from run to run.
        workbook.book.set_properties({"title": "Made-up hotel reviews", "created": datetime(2027, 1, 1)})
        rated.to_excel(workbook, sheet_name="Made-up reviews", index=False, freeze_panes=(1, 0))
        workbook.sheets["Made-up reviews"].autofit(500)


if __name__ == "__main__":
    main()
