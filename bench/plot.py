"""Draws the distribution of speed ratios as an SVG histogram."""

import math
import statistics
from collections import Counter

WIDTH, HEIGHT, MARGIN = 720, 300, 48
BINS_PER_DOUBLING = 6


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{words}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}"/>'


def histogram(ratios: list[float]) -> str:
    """The axis of ratios is logarithmic, and starts at equal speed or below."""
    counts = Counter(math.floor(math.log2(ratio) * BINS_PER_DOUBLING) for ratio in ratios)
    low, high = min(0, math.floor(math.log2(min(ratios)))), math.floor(math.log2(max(ratios))) + 1
    tick = 10 * math.ceil(max(counts.values()) / 50)
    top = tick * math.ceil(max(counts.values()) / tick)

    def x(doublings: float) -> float:
        return MARGIN + (doublings - low) / (high - low) * (WIDTH - 2 * MARGIN)

    def y(count: float) -> float:
        return HEIGHT - MARGIN - count / top * (HEIGHT - 2 * MARGIN)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}"',
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>',
    ]
    for count in range(0, top + 1, tick):
        parts += [line(x(low), y(count), x(high), y(count), "#ddd"), text(x(low) - 8, y(count) + 4, str(count), "end")]
    for index, count in sorted(counts.items()):
        left, right = x(index / BINS_PER_DOUBLING), x((index + 1) / BINS_PER_DOUBLING) - 1
        parts.append(f'<path d="M{left:.1f} {y(0):.1f}V{y(count):.1f}H{right:.1f}V{y(0):.1f}" fill="#3b6ea5"/>')
    labels = (digit * 10.0**power for power in range(-2, 6) for digit in (1, 3))
    parts += [text(x(math.log2(label)), y(0) + 18, f"{label:g}x") for label in labels if 2**low <= label <= 2**high]
    mean = statistics.geometric_mean(ratios)
    parts += [
        line(x(math.log2(mean)), y(0), x(math.log2(mean)), y(top) - 12, "#c0392b"),
        text(x(math.log2(mean)), y(top) - 18, f"geometric mean {mean:.1f}x"),
        text(x(low) - 30, y(top) - 18, "pipelines", "start"),
        text(WIDTH / 2, HEIGHT - 10, f"Mesa's time over Dovetail's, on {len(ratios)} pipelines"),
    ]
    return "\n".join([*parts, "</svg>\n"])
