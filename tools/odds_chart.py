"""Draw the manual's chart of bust chances: python tools/odds_chart.py > docs/_static/odds.svg"""

from collections.abc import Iterator

from cantstop import odds

CELL = 26
ROWS = {1.6: (3, 4, 5), 7.4: (6, 7, 8, 9, 10, 11)}  # top edge, in cells: the middle columns
SAFE, RISKY = (255, 247, 230), (150, 30, 20)


def text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{(x + 0.5) * CELL:.0f}" y="{(y + 0.66) * CELL:.0f}"{style}>{words}</text>'


def panel(left: float, top: float, middle: int) -> Iterator[str]:
    """The triples around one middle column: lowest column down the side, highest along the top."""
    lows, highs = range(2, middle), range(middle + 1, 13)
    yield text(left, top - 1, f"mid {middle}", ' font-weight="bold" text-anchor="start" dx="-8"')
    for x, high in enumerate(highs, 1):
        yield text(left + x, top, high, ' fill="#666"')
    for y, low in enumerate(lows, 1):
        yield text(left, top + y, low, ' fill="#666"')
        for x, high in enumerate(highs, 1):
            chance = float(odds.bust((low, middle, high)))
            shade = (chance - 0.08) / 0.49
            colour = bytes(round(a + (b - a) * shade) for a, b in zip(SAFE, RISKY, strict=True))
            yield (
                f'<rect x="{(left + x) * CELL:.0f}" y="{(top + y) * CELL:.0f}" '
                f'width="{CELL - 1}" height="{CELL - 1}" fill="#{colour.hex()}"/>'
            )
            ink = ' fill="white"' if shade > 0.6 else ""
            yield text(left + x, top + y, round(100 * chance), ink)


def chart() -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {31 * CELL} {18 * CELL}" '
        'font-family="sans-serif" font-size="12" text-anchor="middle">',
        "<title>The chance of a bust, in percent, for every three columns</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for top, middles in ROWS.items():
        left = 0.5
        for middle in middles:
            parts += panel(left, top, middle)
            left += 13.5 - middle
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart())
