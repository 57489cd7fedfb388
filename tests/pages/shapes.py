"""Small projects without a model, in the shapes that pages must cope with, and what a page says of them."""

import html
import re

import numpy as np
import pandas as pd

from startrack_core.projects import library
from tests.projects.conftest import as_file, finish

WORDS = {1: "filthy", 2: "dirty", 3: "plain", 4: "good", 5: "wonderful"}


def hotels(**stars):
    """Each hotel's stars in 2023 and in 2024, 40 reviews a year. The first two are of the brand North."""
    rows = [
        {
            "hotel": hotel,
            "brand": "North" if place < 2 else "South",
            "price": 100 + 50 * place,
            "date": pd.Timestamp(year, 1, 20) + pd.Timedelta(days=8 * number),
            "rating": (given := int(np.clip(level + (-1, 0, 0, 1)[number % 4], 1, 5))),
            "review": f"The breakfast was {WORDS[given]}. We stayed for {place}{year}{number} minutes.",
        }
        for place, (hotel, levels) in enumerate(stars.items())
        for year, level in zip((2023, 2024), levels, strict=True)
        for number in range(40)
    ]
    return pd.DataFrame(rows)


def chain():
    return hotels(Alder=(5, 5), Birch=(4, 4), Cedar=(4, 2))


def project_of(reviews):
    project = library.create_project("Hotels")
    finish(project, "import", files=[as_file("reviews.csv", reviews)])
    return project


def words(app):
    """The text of the page's own area, without Markdown's escapes. A page that shows an error fails."""
    assert not app.error, app.error[0].value
    kinds = (app.main.markdown, app.main.caption, app.main.info, app.main.warning)
    return html.unescape(re.sub(r"\\(.)|:gray\[]", r"\1", "\n".join(each.value for kind in kinds for each in kind)))
