"""What stands in the graveyard. Each is on a canvas of 64 by 80, with its foot at FOOT."""

from math import cos, sin

import numpy as np

from pixels import BONE, FIRE, GRASS, LEAF, STONE, WOOD, Canvas

SIZE, FOOT = (64, 80), (32, 72)


def leaves(c, dice):
    """Noise in clumps of 3 by 2 pixels."""
    return np.kron(dice.uniform(-0.11, 0.11, (40, 22)), np.ones((2, 3)))[:, :64]


def trunk(c, top):
    shape = c.polygon((29, top), (35, top), (35, 67), (39, 73), (33, 72), (30, 74), (25, 73), (28, 67))
    c.shade(shape, WOOD, (c.x - 25) / 16 + 0.12 * np.sin(c.x * 2.2 + c.y * 0.3))


def oak(colors, seed):
    c, dice = Canvas(*SIZE), np.random.default_rng(seed)
    trunk(c, 44)
    clumps = [(32, 44, 13), (17, 42, 11), (47, 42, 11), (15, 31, 10), (49, 30, 10), (25, 20, 12), (39, 19, 12), (32, 32, 13)]
    for x, y, radius in clumps:
        ragged = np.hypot(c.x - x, (c.y - y) * 1.15) < radius + np.sin(np.arctan2(c.y - y, c.x - x) * 9 + dice.uniform(0, 6))
        c.ball(x, y, radius, radius, colors, mask=ragged, grain=leaves(c, dice) + (30 - y) / 90)
    return c.outline().shadow(31, 72, 19)


def pine(height, seed):
    c, dice = Canvas(*SIZE), np.random.default_rng(seed)
    trunk(c, 56)
    for tier in range(5):
        bottom, half = 64 - tier * height / 6, 21 - tier * 3.6
        top = bottom - height / 3
        bough = (abs(c.x - 32) < half * (c.y - top) / (bottom - top)) & (c.y < bottom + 1.6 * np.sin(c.x * 1.2) - abs(c.x - 32) / 6)
        c.shade(bough, LEAF[:4], 0.05 + (c.x - 32) / half * 0.3 + (c.y - top) / (bottom - top) * 0.62 + leaves(c, dice))
    return c.outline().shadow(31, 72, 16)


def dead_tree(seed):
    c, dice = Canvas(*SIZE), np.random.default_rng(seed)

    def branch(x, y, angle, length, width):
        end = x + sin(angle) * length, y - cos(angle) * length
        c.line(WOOD[2], (x, y), end, width=width)
        for side in (-1, 1) if width > 1 else ():
            branch(*end, angle + side * dice.uniform(0.35, 0.8), length * dice.uniform(0.65, 0.9), width - 1)

    branch(32, 54, 0, 12, 4)
    c.block(c.solid(), WOOD[1:])
    trunk(c, 50)
    return c.outline().shadow(31, 72, 12)


def grave(shape):
    c = Canvas(*SIZE)
    stones = {
        "round": c.oval(32, 60, 6.4, 6) | c.box(26, 60, 38, 72),
        "cross": c.box(30, 49, 35, 72) | c.box(25, 54, 40, 59),
        "broken": c.polygon((26, 57), (30, 59), (32, 63), (35, 61), (37, 63), (37, 71), (26, 71)),
        "pillar": c.box(27, 42, 37, 72) | c.box(25, 39, 39, 43) | c.oval(32, 35, 4.4, 4.4),
    }
    c.block(stones[shape], STONE[2:] if shape != "broken" else STONE[1:4])
    c.fill(stones[shape] & ~np.roll(stones[shape], 2, 1), STONE[1])
    c.block(c.box(24, 70, 40, 74), STONE[1:4])
    if shape == "round":
        c.stamp(29, 58, "...k... ..kkk.. ...k... ...k... ....... .kkkkk. ....... .kk.kk.", k=STONE[1])
    if shape == "pillar":
        for x in (30, 33):
            c.line(STONE[2], (x, 45), (x, 68))
    c.stamp(24, 68, "...g............ ..gG..........G. .ggG.g......g.G. gggggG.....gggg.", g=GRASS[3], G=GRASS[4])
    return c.outline().shadow(31, 73, 11)


def boulder():
    c = Canvas(*SIZE)
    c.ball(30, 67, 10, 8, STONE[:4], mask=c.polygon((20, 72), (22, 63), (29, 59), (36, 61), (40, 68), (38, 73), (26, 74)))
    c.line(STONE[0], (29, 62), (31, 66), (29, 70))
    c.ball(41, 72, 4, 3, STONE[:4])
    return c.outline().shadow(31, 73, 14)


def brazier(angle):
    c = Canvas(*SIZE)
    c.block(c.box(29, 60, 35, 72), STONE[1:4])
    c.block(c.box(26, 70, 38, 74), STONE[1:4])
    c.ball(32, 57, 8, 6, STONE[:4], mask=c.oval(32, 56, 8, 6) & (c.y > 56))
    c.line(BONE[2], (24, 56), (39, 56))
    c.outline()
    rise = (56 - c.y) / 17
    width = 6 * (1 - rise) + 1.2 * np.sin(rise * 9 - angle * 2)
    off = abs(c.x - 32 - 2.6 * rise * np.sin(rise * 5 - angle))
    c.shade((rise > 0) & (rise < 1) & (off < width), FIRE, (width - off) / 5.5)
    return c.shadow(32, 73, 9)
