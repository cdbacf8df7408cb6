"""The witch and the monsters. All face right, and have their pivots at their feet."""

from math import cos, sin

import numpy as np

from pixels import BONE, FIRE, FROST, HEX, INK, MIST, OOZE, RED, RIND, SKIN, STONE, VIOLET, WOOD
from pixels import Canvas, cycle, write_sheet

WITCH = """
    ....rRR..........
    ...rRRRP.........
    ..rr.RRRP........
    .....rRRPP.......
    ....rRRRRP.....c.
    ....yYYYYYY...cCc
    .rrRRRRRRRRPP.cCc
    rrrrrrrRRRRRRP.c.
    ...hhssssss....w.
    ...hHSSkSSk....w.
    ..hHHSSkSSk....w.
    ..hHhSSSSSS....w.
    ..hh.yYYYy.....w.
    ...rrRRRRRRRRPSS.
    ...rrRRRRPrrr..w.
    ..rrrRRRRP.....w.
    ..rrRRRRRPP....w.
    .ryyyYYYYYY....w.
"""

SKELETON = """
    ..bBBBWW..
    .bBBBBBWW.
    .bBBBBBBW.
    .bBkkBBkk.
    .bBkeBBke.
    ..bBBBkBB.
    ...bBBBB..
    ...kBkBk..
    ..bbBBBBb.
    .b.kkBkk.B
    .b.bBBBB.B
    ...kkBkk..
    ...bBBBB..
"""


def legs(c, angle, x, hip, ground, colors, stride=2.4, gap=2, width=2):
    for side, color in zip((-1, 1), colors):
        foot = x + side * (gap + stride * sin(angle)), ground - max(0, side * cos(angle)) * stride * 0.7
        c.line(color, (x + side * gap, hip), foot, width=width)
        c.dot(color, foot[0] + 1, foot[1])


def witch(angle, stride):
    c = Canvas(28, 28)
    bob = round(abs(sin(angle))) if stride else int(sin(angle) > 0.1)
    legs(c, angle, 13, 20, 24, WOOD[2:], stride)
    if stride:
        c.fill(c.polygon((10, 16), (4, 16 + 2 * sin(2 * angle)), (5, 20 + cos(2 * angle)), (10, 20)), RED[1])
    c.stamp(7, 3 + bob, WITCH, r=RED[1], R=RED[2], P=RED[3], y=RIND[2], Y=FIRE[2], s=SKIN[0], S=SKIN[1],
            h=BONE[1], H=BONE[3], k=INK, w=WOOD[3], c=FROST[1], C=FROST[3])
    return c.outline().shadow(14, 25, 7)


def bat(angle):
    c = Canvas(28, 24)
    y, flap = 10 + round(sin(angle)), -5 * sin(angle)
    for side in (-1, 1):
        x = 13.5 + side * 2.5
        wrist, tip = (x + side * 4, y - 3 + flap * 0.7), (x + side * 9, y + flap)
        web = [(x + side * 6, y + 1 + flap * 0.5), (x + side * 5, y + 3 + flap * 0.5), (x + side * 2, y + 1), (x, y + 2)]
        c.fill(c.polygon((x, y - 1), wrist, tip, *web), VIOLET[2])
        c.line(VIOLET[4], (x, y - 1), wrist, tip)
    c.ball(14, y + 0.5, 3.8, 4.2, VIOLET[1:])
    c.stamp(11, y - 5, "v....v vv..vv ...... ...... .e..e. .e..e. ...... ..ww..", v=VIOLET[3], e=FIRE[2], w=BONE[3])
    return c.outline().shadow(14, 21, 4)


def slime(angle):
    c = Canvas(22, 22)
    rx, ry, hop = 7 - sin(angle), 5.5 + 1.2 * sin(angle), max(0, 2.5 * sin(angle))
    y = 20.5 - ry - hop
    c.ball(11, y, rx, ry, OOZE, mask=c.oval(11, y + 1, rx, ry + 1) & (c.y < 19 - hop))
    c.stamp(9, round(y - 2), "k...k k...k ..... .kkk.", k=INK)
    c.stamp(13, round(y - ry + 2), "w. .w", w=BONE[3])
    return c.outline().shadow(11, 19, 7.5)


def skeleton(angle):
    c = Canvas(24, 24)
    bob = round(abs(sin(angle)))
    legs(c, angle, 11, 16, 20, BONE[1:3], 2, gap=1.5, width=1)
    c.stamp(6, 2 + bob, SKELETON, b=BONE[1], B=BONE[2], W=BONE[3], k=INK, e=FIRE[0])
    c.line(STONE[4], (17, 12 + bob), (20 + sin(angle), 5 + bob), width=2)
    c.line(RIND[2], (15, 12 + bob), (19, 13 + bob))
    return c.outline().shadow(12, 21, 6)


def ghost(angle):
    c = Canvas(24, 28)
    y = 9 + round(1.2 * sin(angle))
    trail = c.x + np.clip(c.y - y, 0, None) ** 2 / 40
    sheet = (abs(trail - 13) < 6.4) & (c.y > y) & (c.y < y + 10 + 1.6 * np.sin(c.x * 1.3 + angle))
    c.ball(13, y + 3, 8, 11, MIST, mask=c.oval(13, y, 6.4, 6.4) | sheet | c.oval(19, y + 4, 2.6, 1.6))
    c.stamp(11, y - 2, "kk..kk kc..kc kk..kk ...... ..kk.. ..kk..", k=VIOLET[0], c=FROST[2])
    return c.outline(VIOLET[0]).shadow(12, 25, 5)


def pumpkin(angle):
    c = Canvas(36, 36)
    y = 16 + round(abs(sin(angle)))
    legs(c, angle, 17, 23, 31, WOOD[2:], gap=4, width=3)
    for side in (-1, 1):
        c.line(OOZE[1], (18 + side * 10, y + 1), (18 + side * 14, y + 4), (18 + side * 14, y + 8 + side * sin(angle)), width=2)
    c.line(OOZE[1], (18, y - 7), (18, y - 12), (15, y - 13), width=3)
    for x, rx in [(11.5, 5.5), (24.5, 5.5), (14.5, 5), (21.5, 5), (18, 4)]:
        c.ball(x, y, rx, 9.5 - abs(x - 18) / 5, RIND)
    face = """
        d...........d dFd.......dFd dFWd.....dWFd .dFFd...dFFd. ..ddd...ddd.. ......f......
        d...........d fdd.dd.dd.ddf .fFdFWdWFdFf. ..fFFFFFFFf.. ...f.fff.f...
    """
    c.stamp(13, y - 5, face, d=RIND[0], f=FIRE[1], F=FIRE[2], W=FIRE[3])
    return c.outline().shadow(18, 32, 11)


def reaper(angle):
    c = Canvas(72, 72)
    y = 20 + round(1.6 * sin(angle))
    hem = c.y < y + 38 + 3 * np.sin(c.x * 0.8 + angle)
    robe = c.polygon((25, y + 4), (42, y + 4), (47, y + 22), (46, y + 46), (9 + 2 * sin(angle), y + 44), (19, y + 22))
    folds = 0.13 * np.sin((c.x + (c.y - y) * 0.2) * 0.85 + sin(angle) * 0.6)
    c.ball(32, y + 20, 20, 28, VIOLET[:4], mask=robe & hem, grain=folds)
    c.fill(robe & hem & ~np.roll(hem, -2, 0), HEX[0])
    c.line(WOOD[3], (55, y - 14), (52, y + 42), width=2)
    blade = c.oval(46, y - 4, 22, 13) & ~c.oval(43, y + 1, 21, 13) & (c.y < y + 3)
    c.block(blade & (c.x > 36), STONE[2:])
    c.fill(blade & (c.x > 36) & ~np.roll(blade, -1, 0), HEX[2])
    c.ball(43, y + 15, 9, 6, VIOLET[1:], mask=c.polygon((37, y + 8), (51, y + 13), (49, y + 25), (38, y + 17)))
    c.stamp(51, y + 12, ".BBB BBBB bbb. BBBB", b=BONE[1], B=BONE[3])
    c.ball(33, y + 9, 13, 5, RED[:3])
    c.ball(33, y - 1, 11, 12, VIOLET[1:], mask=c.oval(33, y, 10, 10.5) | c.polygon((30, y - 10), (19, y - 12), (24, y)))
    c.fill(c.oval(35.5, y + 1.5, 7, 8), INK)
    skull = """
        ..bBBBBW... .bBBBBBBWW. bBBBBBBBBWW bkkBBBBBkkW bkeEkBkEekB bkeekBkeekB bBkkBBBkkBB
        .bBBBkBBBB. ..bBBBBBB.. ..BkBkBkB.. ..b.b.b.b..
    """
    c.stamp(30, y - 4, skull, b=BONE[1], B=BONE[2], W=BONE[3], k=INK, e=HEX[1], E=HEX[3])
    c.ball(35, y + 13, 2.5, 2.5, HEX)
    return c.outline().shadow(33, 65, 16)


def write(folder):
    clips = {"idle": (220, cycle(lambda a: witch(a, 0), 4)), "run": (70, cycle(lambda a: witch(a, 2.4), 8))}
    write_sheet(folder, "witch", (14, 25), clips)
    monsters = [
        (bat, (14, 21), 60), (slime, (11, 19), 100), (skeleton, (12, 21), 90),
        (ghost, (12, 25), 120), (pumpkin, (18, 32), 120), (reaper, (33, 65), 120),
    ]
    for draw, pivot, duration in monsters:
        write_sheet(folder, draw.__name__, pivot, {"walk": (duration, cycle(draw, 8))})
