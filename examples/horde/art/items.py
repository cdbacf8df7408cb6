"""Shots, pickups, effects and the icons of upgrades."""

from math import cos, pi, sin

import numpy as np
from PIL import Image

from pixels import BONE, FIRE, FROST, HEX, INK, RED, STONE, VENOM, VIOLET, WHITE, WOOD
from pixels import Canvas, cycle, write_sheet

HEART = ".RRR.RRR. RRRRRRWPR RRRRRRRPR rRRRRRRRR .rRRRRRR. ..rRRRR.. ...rRR... ....r...."
MAGNET = "WWW...WWW www...www rRP...rRP rRP...rRP rRP...rRP rRRP.rRRP rRRRRRRRP .rRRRRRR. ..rrrrr.."
REDS = {"r": RED[1], "R": RED[2], "P": RED[3], "W": WHITE, "w": STONE[4]}


def star(c, x, y, radius, angle, colors):
    for step, color in enumerate(colors):
        reach = radius * (1 - step / (len(colors) + 0.5))
        turn = np.arctan2(c.y - y, c.x - x) - angle
        c.fill(np.hypot(c.x - x, c.y - y) < reach * (0.62 + 0.38 * abs(np.cos(2 * turn)) ** 3), color)


def crescent(c, x, y, radius, angle):
    bite = c.oval(x + cos(angle) * radius * 0.5, y + sin(angle) * radius * 0.5, radius * 0.8, radius * 0.8)
    c.shade(c.oval(x, y, radius, radius) & ~bite, FIRE[1:], np.hypot(c.x - x, c.y - y) / radius * 1.3 - 0.35)


def bolt(angle):
    c = Canvas(32, 32)
    star(c, 16, 16, 6.5, angle / 4, FROST)
    return c.shadow(16, 24, 3)


def moon(angle):
    c = Canvas(32, 32)
    crescent(c, 16, 16, 7.5, angle)
    return c.outline(RED[0]).shadow(16, 26, 4)


def curse(angle):
    c = Canvas(32, 32)
    radius = 5 + 0.6 * sin(angle)
    c.shade(c.oval(16, 16, radius, radius), HEX[1:], 1 - np.hypot(c.x - 16, c.y - 16) / radius)
    return c.outline(HEX[0]).outline().shadow(16, 24, 3)


def gem(angle, colors, size):
    c = Canvas(32, 32)
    x, y = 16.5, 20.5 - size / 2 + round(sin(angle) * 0.8)
    light = 0.1 + 0.35 * (c.x > x - 1) + 0.35 * (c.y < y) * (c.x > x - 1 + cos(angle)) + 0.25 * (c.y < y) * (c.x < x - 1)
    c.shade(abs(c.x - x) / size + abs(c.y - y) / (size * 1.4) < 1, colors, light)
    return c.outline().shadow(16.5, 25, size)


def treat(angle, rows):
    c = Canvas(32, 32)
    c.stamp(12, 13 + round(sin(angle)), rows, **REDS)
    return c.outline().outline(FIRE[3]).shadow(16.5, 26, 5)


def puff(age):
    c = Canvas(32, 32)
    for index in range(6):
        turn, reach, radius = index * pi / 3 + 0.4, 2 + 8 * age**0.6, (4.2 + index % 2) * (1.05 - age)
        c.ball(16 + cos(turn) * reach, 17 + sin(turn) * reach * 0.8 - 3 * age, radius, radius, [*VIOLET[2:], BONE[2]])
    return c


def lightning(frame):
    c, age = Canvas(72, 160), frame / 6
    reach = 14 + 20 * age**0.5
    ring = c.oval(36, 134, reach, reach * 0.7) & ~c.oval(36, 133.5, reach - 4 * (1 - age), (reach - 4 * (1 - age)) * 0.7)
    c.fill(ring, FROST[2] if frame < 3 else FROST[0])
    if frame < 4:
        dice = np.random.default_rng(frame // 2)
        path = [(36 + dice.uniform(3, 10) * (-1) ** step * (step > 0), 134 - 15 * step) for step in range(10)]
        c.line(FROST[1], *path, width=6 - frame)
        c.line(FROST[2], path[3], (path[3][0] - 12, 104), (path[3][0] - 9, 112), (path[3][0] - 17, 124))
        c.line(WHITE, *path, width=max(1, 3 - frame))
        star(c, 36, 132, 15 - 3 * frame, 0, FROST[1:])
    return c


def icons():
    """In the order of `Upgrade`."""
    wand, moons, storm, might, haste, boots, magnet, heart = all = [Canvas(16, 16) for _ in range(8)]
    wand.line(WOOD[3], (2, 13), (9, 6), width=2)
    star(wand, 10, 6, 5.4, 0, FROST)
    crescent(moons, 8, 8, 6.8, -0.6)
    storm.block(storm.polygon((7, 1), (12, 1), (9, 6), (13, 6), (4, 14), (7, 8), (3, 8)), FROST[1:])
    might.ball(8, 10, 5.4, 5, HEX[:3])
    might.stamp(6, 1, ".ww. bbbb .bb. .bb.", w=WOOD[3], b=BONE[2])
    sand = "wwwwwwwwww .b......b. .bFFFFFFb. ..bFFFFb.. ...bFFb... ....bb.... ...b.Fb... ..b..F.b.. .b..FF..b. .bFFFFFFb. wwwwwwwwww"
    haste.stamp(3, 2, sand, w=WOOD[3], b=STONE[4], F=FIRE[2])
    boots.block(boots.box(5, 3, 10, 12) | boots.oval(10, 12, 5, 3) & (boots.y < 14) | boots.box(5, 10, 9, 14), WOOD[1:])
    boots.stamp(1, 2, "W...FFFFFF WWW....... .WWWW..... ..WWW.....", W=WHITE, F=FIRE[2])
    magnet.stamp(3, 3, MAGNET, **REDS)
    heart.stamp(3, 4, HEART, **REDS)
    return [icon.outline(INK) for icon in all]


def write(folder):
    clips = {
        "bolt": (50, cycle(bolt, 4)),
        "moon": (40, cycle(moon, 8)),
        "curse": (70, cycle(curse, 4)),
        "gem": (160, cycle(lambda a: gem(a, VENOM, 3), 4)),
        "jewel": (160, cycle(lambda a: gem(a, FIRE[1:], 4.4), 4)),
        "heart": (160, cycle(lambda a: treat(a, HEART), 4)),
        "magnet": (160, cycle(lambda a: treat(a, MAGNET), 4)),
        "puff": (50, [puff(frame / 6) for frame in range(6)]),
    }
    write_sheet(folder, "items", (16, 24), clips, once=["puff"])
    write_sheet(folder, "lightning", (36, 134), {"strike": (45, [lightning(f) for f in range(6)])}, once=["strike"])
    write_sheet(folder, "icons", (8, 8), {"icons": (100, icons())})

    glow = np.full((96, 128, 4), 255, np.uint8)
    y, x = np.mgrid[-1:1:96j, -1:1:128j]
    glow[..., 3] = 255 * np.clip(1 - np.hypot(x, y), 0, 1) ** 2
    Image.fromarray(glow).save(folder / "glow.png", optimize=True)
