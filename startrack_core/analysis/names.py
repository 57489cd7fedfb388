"""The user's names for products and columns, made to fit a sentence or a chart."""

import re


def counted_groups(number: int, noun: str) -> str:
    """Like `counted`, for a noun that is the name of a user's column.

    >>> counted_groups(3, "city"), counted_groups(3, "class"), counted_groups(3, "Brands"), counted_groups(1, "city")
    ('3 cities', '3 classes', '3 Brands', '1 city')
    """
    if number != 1:
        for ending, plural in ((r"(?<=[^aeiou])y", "ies"), (r"(?<=ss|ch|sh)|(?<=x)", "es"), (r"(?<=[^s])", "s")):
            noun = re.sub(f"(?:{ending})$", plural, noun, flags=re.IGNORECASE)
    return f"{number:,} {noun}"


def short_name(name: str, longest: int = 54) -> str:
    """Shops give products names of a hundred characters. The end stays, because it tells variants apart.

    >>> short_name("Acme Snapper 300 Digital Camera with 8x Optical Zoom (Red)", 36)
    'Acme Snapper 300 Digital…Zoom (Red)'
    """
    name = " ".join(name.split())
    if len(name) <= longest:
        return name
    ending = name[-(longest // 3) :].partition(" ")[2]
    return f"{name[: longest - len(ending) - 1].rstrip()}…{ending}"
