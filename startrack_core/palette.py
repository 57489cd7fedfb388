"""The colours of every chart, in the dashboard and in exports. They suit colour-blind readers and both themes."""

import numpy as np

LOW, MIDDLE, HIGH = "#D55E00", "#A9AFB8", "#1F6FC4"
OWN_BRAND = "#C2418F"
OTHERS = "#5B8DB8"
MUTED = "#8A93A0"
STARS = (LOW, "#F0A74B", MIDDLE, "#6DB6E8", HIGH)
SERIES = (HIGH, "#E69F00", "#009E73", LOW, "#56B4E9", "#8B6FD0", MUTED, "#B5A800")


def star_colours(n_levels: int) -> list[str]:
    """One colour for each level, from orange for the lowest through grey to blue for the highest."""
    anchors = np.array([list(bytes.fromhex(colour[1:])) for colour in STARS])
    places = np.linspace(0, len(STARS) - 1, n_levels)
    channels = np.column_stack([np.interp(places, range(len(STARS)), channel) for channel in anchors.T])
    return ["#" + bytes(map(round, colour)).hex().upper() for colour in channels]


def translucent(colour: str, opacity: float) -> str:
    """For bands and highlights, which must let either theme's background through."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
