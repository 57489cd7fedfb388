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


def short_name(name: str, longest: int = 90) -> str:
    """Shops give products names of a hundred characters. The end stays, because it tells variants apart.

    >>> short_name("Acme Snapper 300 Digital Camera with 8x Optical Zoom (Red)", 36)
    'Acme Snapper 300 Digital…Zoom (Red)'
    """
    name = " ".join(name.split())
    if len(name) <= longest:
        return name
    ending = name[-(longest // 3) :].partition(" ")[2]
    room = longest - len(ending) - 1
    whole_words = name[: room + 1].rpartition(" ")[0]
    return f"{whole_words if len(whole_words) > room * 0.7 else name[:room].rstrip()}…{ending}"


def short_list(items: str, longest: int) -> str:
    """As many whole items of a list as fit, and always the first.

    >>> short_list("limited, extortionate, impossible", 30)
    'limited, extortionate'
    """
    return items if len(items) <= longest else items[: longest + 2].rpartition(", ")[0] or items.partition(", ")[0]
