"""Draws speed-ups as SVG, on logarithmic axes."""
from html import escape
from math import log

WIDTH, HEIGHT, MARGIN = 720, 340, 50
COLOURS = ["#0b62a4", "#888888", "#c2570c", "#c9a27e"]


def chart(series: dict[str, dict[int, float]]) -> str:
    def x(divisor: float) -> float:
        return MARGIN + log(divisor) / log(2000) * (WIDTH - MARGIN - 170)

    def y(ratio: float) -> float:
        return HEIGHT - MARGIN - log(ratio * 2) / log(64) * (HEIGHT - MARGIN - 20)

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12">',
             f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             f'<text x="{x(45):.0f}" y="{HEIGHT - 10}" text-anchor="middle">divisor</text>',
             f'<text transform="translate(14 {y(4):.0f}) rotate(-90)" text-anchor="middle">speed-up over plain GCC</text>']
    for ratio in (0.5, 1, 2, 4, 8, 16, 32):
        parts.append(f'<path d="M{MARGIN} {y(ratio):.0f}H{x(2000):.0f}" stroke="{"black" if ratio == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{MARGIN - 6}" y="{y(ratio) + 4:.0f}" text-anchor="end">{ratio}</text>')
    for divisor in (1, 2, 4, 8, 16, 32, 64, 256, 1000, 2000):
        parts.append(f'<text x="{x(divisor):.0f}" y="{HEIGHT - MARGIN + 18}" text-anchor="middle">{divisor}</text>')
    for row, ((name, points), colour) in enumerate(zip(series.items(), COLOURS)):
        line = " ".join(f"{x(divisor):.0f},{y(ratio):.0f}" for divisor, ratio in points.items())
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<text x="{x(2000) + 12:.0f}" y="{40 + 20 * row}" fill="{colour}">{name}</text>')
    return "\n".join([*parts, "</svg>\n"])


def scatter(points: dict[str, tuple[float, float]], error: float) -> str:
    """Measured gains against estimated ones, with a band for those within that factor."""
    side, least, most = 440, 0.7, 300

    def x(gain: float) -> float:
        return MARGIN + log(min(max(gain, least), most) / least) / log(most / least) * (side - MARGIN - 10)

    def y(gain: float) -> float:
        return side - x(gain)

    band = [(least, least), (least, least * error), (most / error, most), (most, most), (most, most / error),
            (least * error, least)]
    corners = " ".join(f"{x(estimate):.0f},{y(gain):.0f}" for estimate, gain in band)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" width="{side}" '
             'font-family="sans-serif" font-size="12">',
             f'<rect width="{side}" height="{side}" fill="white"/>', f'<polygon points="{corners}" fill="#e4eef6"/>',
             f'<text x="{x(15):.0f}" y="{side - 10}" text-anchor="middle">estimated speed-up</text>',
             f'<text transform="translate(14 {y(15):.0f}) rotate(-90)" text-anchor="middle">measured speed-up</text>']
    for tick in (1, 3, 10, 30, 100):
        parts.append(f'<path d="M{MARGIN} {y(tick):.0f}H{x(most):.0f}M{x(tick):.0f} {y(least):.0f}V{y(most):.0f}" '
                     'stroke="#ccc"/>')
        parts.append(f'<text x="{MARGIN - 6}" y="{y(tick) + 4:.0f}" text-anchor="end">{tick}</text>')
        parts.append(f'<text x="{x(tick):.0f}" y="{y(least) + 16:.0f}" text-anchor="middle">{tick}</text>')
    for name, (estimate, gain) in points.items():
        colour = COLOURS[0 if 1 / error <= estimate / gain <= error else 2]
        parts.append(f'<circle cx="{x(estimate):.0f}" cy="{y(gain):.0f}" r="3" fill="{colour}">'
                     f'<title>{escape(name)}</title></circle>')
    return "\n".join([*parts, "</svg>\n"])
