"""The inks. None is the only sign of what it marks."""

from mag18.words import Colour, Company, Major, of_minor

INK = "#2a2118"
FADED = "#8a7a5c"
PAPER = "#f3ead3"
WHITE = "#fffdf6"
WATER = "#3f7fa6"
LAKE = "#a9d0de"
ROCK = "#8b6238"
RED = "#9d2420"
ROUTES = ("#e4002b", "#0057e7")

GROUNDS = {
    Colour.WHITE: "#e9e2c0",
    Colour.YELLOW: "#f4d35e",
    Colour.GREEN: "#8dbb78",
    Colour.BROWN: "#c8935f",
    Colour.GRAY: "#bcc0bf",
    Colour.RED: "#d9806c",
}

_MINORS = (
    *("#1d3f8f", "#b3202c", "#0f6b3c", "#6a2c91", "#b34d00", "#00707d", "#a3186b", "#54611a"),
    *("#25252b", "#1f6fc4", "#6e3b1c", "#475a6b", "#7a1230", "#4b3fc0", "#806200", "#0b4540"),
)
LIVERIES: dict[Company, tuple[str, str]] = {
    **{of_minor(number): (colour, WHITE) for number, colour in enumerate(_MINORS, 1)},
    Major.RABA: ("#c62828", WHITE),
    Major.GC: ("#6fb7dc", INK),
    Major.SNW: ("#55595e", WHITE),
    Major.SIK: ("#2e7d32", WHITE),
    Major.SKEV: ("#e3b505", INK),
    Major.LDSTEG: ("#ef8a2b", INK),
    Major.MAVAG: ("#6a3d9a", WHITE),
    Major.CIWL: ("#6d4426", WHITE),
}
"""Each company's colour, and that of the lettering on it."""
