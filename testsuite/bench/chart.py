"""Draws speed-ups against divisors as SVG, on logarithmic axes."""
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
