"""SVG elements as text. A point is a complex number, with y pointing down."""

from html import escape

SERIF = "Georgia, 'Liberation Serif', serif"
SANS = "'Helvetica Neue', Arial, sans-serif"

Value = str | float | None


def tag(name: str, /, *children: str, **attributes: Value) -> str:
    """`stroke_width=2` becomes `stroke-width="2"`. An attribute that is None is left out."""
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else _number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def xy(*points: complex) -> str:
    return " ".join(f"{_number(point.real)},{_number(point.imag)}" for point in points)


def at(point: complex, /, *children: str, **attributes: Value) -> str:
    return tag("g", *children, transform=f"translate({xy(point)})", **attributes)


def line(path: str, colour: str, width: float, /, **attributes: Value) -> str:
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes)


def box(size: complex, /, **attributes: Value) -> str:
    """A rectangle around the origin."""
    return tag("rect", x=-size.real / 2, y=-size.imag / 2, width=size.real, height=size.imag, **attributes)


def text(words: object, size: float, point: complex = 0j, /, **attributes: Value) -> str:
    """Text whose capitals are centred on the point."""
    return tag("text", escape(str(words)), x=point.real, y=point.imag + size * 0.35, font_size=size, **attributes)


def _number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"
