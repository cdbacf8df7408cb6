"""The graveyard: two tilesets and a map, in Tiled's formats."""

import base64
import zlib

import numpy as np

import props
from pixels import BONE, DIRT, FROST, GRASS, LEAF, PLUM, STONE, VIOLET, Canvas, cycle, grid

CELLS, FOREST = 128, 20
dice = np.random.default_rng(7)


def speckled(colors, base, specks):
    c = Canvas(16, 16)
    c.fill(c.x > 0, colors[base])
    for _ in range(specks):
        x, y = dice.integers(0, 13, 2)
        if colors is GRASS:
            c.stamp(x, y, dice.choice(["a.a .a.", ".a .a a.", "a a", "b.b"]), a=colors[base + 1], b=colors[base - 1])
        else:
            c.stamp(x, y, dice.choice(["aa bb", "a", "bb", "b"]), a=colors[base + 1], b=colors[base - 1])
    return c


def flagstones():
    c = Canvas(16, 16)
    c.fill(c.x > 0, DIRT[0])
    for top in (0, 8):
        cut = dice.integers(5, 12)
        for left, right in [(0, cut), (cut, 16)]:
            face = [STONE[1], (50, 55, 84, 255), (62, 68, 100, 255)][dice.integers(3)]
            c.block(c.box(left, top, right - 1, top + 7), [(44, 48, 76, 255), face, (70, 78, 112, 255)])
            c.dot(DIRT[0], left, top)
    c.stamp(*dice.integers(1, 12, 2), dice.choice(["k.. .kk", "g.g ggg", "k"]), k=STONE[0], g=GRASS[3])
    return c


def terrain(texture, rim):
    """A tile for each set of covered corners, and then more for all four."""
    tiles = []
    for corners in [*range(16), *[15] * 8]:
        c = texture()
        u, v = c.x / 16, c.y / 16
        weights = [(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v]
        cover = sum(weight * (corners >> bit & 1) for bit, weight in enumerate(weights))
        cover = cover + 0.07 * np.sin(u * 4 * np.pi + 1) * np.cos(v * 2 * np.pi) + 0.05 * np.sin((u + 3 * v) * 2 * np.pi)
        c.fill(cover < 0.58, rim)
        c.fill(cover < 0.48, (0, 0, 0, 0))
        tiles.append(c)
    return tiles


def decals():
    tuft, tall = "..G..G. G.G.G.. .gGgG.G .ggggg.", "...G... .G.G..G .G.GG.G ..gGg.g ..gggg."
    pictures = [
        tuft, tall, tuft, tall, tuft, ".v..... vVv..V. .g..VvV .g...g.", ".p...p. pPp.pPp .g...g.", ".SS.... sssS.S. kkkk.ss",
        "b....b BBBBBB b....b", ".BBB. BkBkB bBBBb .b.b.", ".cC.... cccC... .b..cC. .b.cccc .....b.",
    ]
    tiles = [Canvas(16, 16) for _ in pictures]
    for c, rows in zip(tiles, pictures):
        c.stamp(*dice.integers(1, 9, 2), rows, g=GRASS[3], G=GRASS[4], v=VIOLET[2], V=VIOLET[3], p=PLUM[3], P=PLUM[4],
                s=STONE[1], S=STONE[2], k=GRASS[0], b=BONE[0], B=BONE[1], c=FROST[0], C=FROST[2])
    return tiles


def noise(x, y, length):
    """Smooth, and mostly from -1 to 1."""
    waves = zip(dice.uniform(0, 2 * np.pi, 9), dice.uniform(0, 2 * np.pi, 9), dice.uniform(0.6, 1.6, 9))
    return sum(np.sin((x * np.cos(turn) + y * np.sin(turn)) * rate / length + phase) for turn, phase, rate in waves) / 3


def lay(covered, first):
    """The tiles of a terrain, from which corners of the cells it covers."""
    corners = covered[:-1, :-1] + 2 * covered[:-1, 1:] + 4 * covered[1:, :-1] + 8 * covered[1:, 1:]
    return np.where(corners == 0, 0, first + corners + (corners == 15) * dice.integers(0, 9, corners.shape))


def write_tilesets(folder):
    ground = [speckled(GRASS, 2, specks % 5) for specks in range(8)]
    ground += terrain(lambda: speckled(GRASS, 1, 3), (28, 57, 61, 255))
    ground += terrain(lambda: speckled(DIRT, 2, 4), DIRT[0]) + terrain(flagstones, DIRT[0]) + decals()
    standing = [(props.pine(66, 1), 0), (props.pine(54, 2), 0), (props.oak(LEAF, 3), 6), (props.oak(PLUM, 4), 6)]
    standing += [(props.dead_tree(5), 5), (props.boulder(), 9)]
    standing += [(props.grave(shape), 6) for shape in ("round", "cross", "broken", "pillar")]
    standing += [(frame, 5) for frame in cycle(props.brazier, 6)]

    flames = "".join(f'<frame tileid="{tile}" duration="90"/>' for tile in range(10, 16))
    shapes = ' <tileoffset x="-24" y="0"/>\n'
    for tile, (_, radius) in enumerate(standing[:11]):
        x, y = (side - radius for side in props.FOOT)
        shape = f'<object id="1" x="{x}" y="{y}" width="{2 * radius}" height="{2 * radius}"><ellipse/></object>'
        animation = f"<animation>{flames}</animation>" * (tile == 10)
        shapes += f' <tile id="{tile}"><objectgroup>{shape}</objectgroup>{animation}</tile>\n' * (radius > 0)

    for name, tiles, more in [("ground", ground, ""), ("props", [canvas for canvas, _ in standing], shapes)]:
        image, (width, height) = grid(tiles, 8), tiles[0].image.size
        image.save(folder / f"{name}.png", optimize=True)
        (folder / f"{name}.tsx").write_text(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<tileset version="1.10" name="{name}" tilewidth="{width}" tileheight="{height}" '
            f'tilecount="{8 * image.height // height}" columns="8">\n'
            f' <image source="{name}.png" width="{image.width}" height="{image.height}"/>\n{more}</tileset>\n'
        )


def plant(is_open):
    """The layer of props, and the cells of the braziers."""
    PINE, OAK, PLUM_OAK, DEAD, BOULDER, ROUND, CROSS, BROKEN, PILLAR, BRAZIER = 101, *range(103, 112)
    cells, middle = np.zeros((CELLS, CELLS), int), CELLS // 2

    def put(x, y, tile, room):
        is_free = not cells[y - room:y + room + 1, x - room:x + room + 1].any()
        cells[y, x] = tile if is_free else cells[y, x]

    for y in range(0, CELLS, 2):
        for x in range(y // 2 % 2, CELLS - 1, 2):
            if min(x, y + 1, CELLS - 1 - x, CELLS + 2 - y) < FOREST:
                cells[y + dice.integers(2), x] = PINE + dice.integers(2)
    for dx, dy in [(-6, -5), (5, -5), (-6, 4), (5, 4)]:
        put(middle + dx, middle + dy, BRAZIER, 0)
    for dx, dy in [(-9, -3), (8, -3), (-9, 2), (8, 2), (-3, -8), (2, -8), (-3, 7), (2, 7)]:
        put(middle + dx, middle + dy, PILLAR, 0)
    for left, top in [(47, 54), (74, 69), (72, 46), (44, 76), (28, 30), (88, 30), (28, 92), (90, 90), (66, 96), (52, 26)]:
        for x in range(left, left + 10, 3):
            for y in range(top, top + 7, 3):
                if is_open[y, x] and dice.random() < 0.8:
                    put(x, y, dice.choice([ROUND, ROUND, CROSS, BROKEN]), 1)
    for x, y in dice.integers(FOREST + 2, CELLS - FOREST - 2, (330, 2)):
        if is_open[y, x]:
            put(x, y, dice.choice([OAK, OAK, PLUM_OAK, PLUM_OAK, DEAD, BOULDER, CROSS, BRAZIER, BRAZIER]), 4)
    return cells, np.argwhere(cells == BRAZIER)


def write(folder):
    write_tilesets(folder)
    y, x = np.mgrid[:CELLS + 1, :CELLS + 1] - CELLS // 2
    distance, edge = np.hypot(x, y), np.maximum(abs(x), abs(y))
    roads = (abs(x - 3 * np.sin(y / 7)) < 1.7) | (abs(y - 3 * np.sin(x / 8)) < 1.7) | (abs(distance - 31 + 2 * noise(x, y, 6)) < 1.4)
    dirt = lay((roads | (distance < 8.6 + noise(x, y, 2))) & (edge < 44), 33)
    plaza = lay(np.hypot(x, y * 1.1) < 6.9, 57)
    standing, braziers = plant(dirt == 0)
    layers = {
        "Grass": dice.integers(1, 9, dirt.shape),
        "Moss": lay((noise(x, y, 2.6) > 0.25) | (edge > 42), 9),
        "Paths": dirt,
        "Plaza": plaza,
        "Litter": np.where((dirt == 0) & (dice.random(dirt.shape) < 0.15), dice.integers(81, 92, dirt.shape), 0),
        "Props": standing,
    }
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{CELLS}" height="{CELLS}" '
        'tilewidth="16" tileheight="16" infinite="0" backgroundcolor="#0f1c2b">',
        ' <tileset firstgid="1" source="ground.tsx"/>',
        ' <tileset firstgid="101" source="props.tsx"/>',
    ]
    for number, (name, cells) in enumerate(layers.items(), 1):
        data = base64.b64encode(zlib.compress(cells.astype("<u4").tobytes(), 9)).decode()
        lines.append(f' <layer id="{number}" name="{name}" width="{CELLS}" height="{CELLS}">')
        if name == "Props":
            lines.append('  <properties><property name="y_offset" type="float" value="-8"/></properties>')
        lines += [f'  <data encoding="base64" compression="zlib">{data}</data>', " </layer>"]
    lines.append(f' <objectgroup id="{len(layers) + 1}" name="Lights">')
    for number, (row, column) in enumerate(braziers, 1):
        lines.append(f'  <object id="{number}" type="Brazier" x="{column * 16 + 8}" y="{row * 16 + 8}"><point/></object>')
    (folder / "graveyard.tmx").write_text("\n".join([*lines, " </objectgroup>", "</map>", ""]))
