"""Reading what the app has drawn."""

import io

import numpy as np
from PIL import Image

BLUE, ORANGE = (0x12, 0x73, 0xB8), (0xED, 0xA0, 0x14)


def pixels(target):
    return np.array(Image.open(io.BytesIO(target.screenshot())).convert("RGB")).astype(int)


def colourful(panel):
    """How many pixels of the panel's picture are not grey."""
    return int((np.ptp(pixels(panel.locator(".body")), axis=2) > 20).sum())


def class_at(visitor, panel, nodes):
    """0 or 1 for each node, by which of the first two class colours its mark shows more of."""
    screen = pixels(visitor.page)
    found = []
    for node in nodes:
        x, y = map(round, visitor.spot(panel, node))
        patch = screen[y - 6 : y + 7, x - 6 : x + 7]
        amounts = [(abs(patch - colour).sum(axis=2) < 30).sum() for colour in (BLUE, ORANGE)]
        found.append(int(np.argmax(amounts)) if max(amounts) else None)
    return found


def values(locator):
    return locator.evaluate_all("cells => cells.map(cell => +cell.dataset.value)")


def epoch(visitor):
    return int(visitor.page.get_by_label("Timeline").input_value())
