"""The palette, a canvas for pixel art, and sheets in Aseprite's JSON format."""

import json

import numpy as np
from PIL import Image, ImageColor, ImageDraw


def ramp(codes):
    return [ImageColor.getcolor("#" + code, "RGBA") for code in codes.split()]


# Each ramp goes from dark to light. Only those of the last group are bright enough to bloom.
INK, WHITE = ramp("100c1e ffffff")
SHADOW = (8, 6, 22, 120)
GRASS = ramp("152733 1a333a 1f3f40 284f48 376652")
LEAF = ramp("0f1c2b 142c38 1c4347 2b6157 478a68")
PLUM = ramp("22172f 3b1f45 5c2a58 863a66 b45a72")
DIRT = ramp("252236 332c40 3e3547 4b4050 62545e")
STONE = ramp("262a44 393f5e 535d80 7683a3 a3b1c6")
WOOD = ramp("2c1c2a 48292f 6b4138 92644a")
BONE = ramp("5d5674 9189a0 c2bbb9 d4cfc4")
RED = ramp("5e1634 962140 cf3a45 e8705c")
SKIN = ramp("b0706a e0ab8a")
OOZE = ramp("1f5c3e 36883f 63b546 a5d35f")
VIOLET = ramp("1e1636 34235a 52348a 7c52b8 a880d4")
MIST = ramp("42598c 6588b3 93b7cd c0d3d8")
RIND = ramp("6a2a26 9c4425 c7692a dc923f")

FIRE = ramp("e2482a ff8f2e ffd257 fff6c8")
FROST = ramp("2467c9 35b5f5 8ff0ff f0ffff")
HEX = ramp("8f1f86 e838b4 ff8ae0 ffe6fa")
VENOM = ramp("14915c 3cf08c c4ffd0")


class Canvas:
    """Coordinates are in pixels from the top left, and light comes from the top right."""

    def __init__(self, width, height):
        self.image = Image.new("RGBA", (width, height))
        self.draw = ImageDraw.Draw(self.image)
        self.y, self.x = np.mgrid[:height, :width] + 0.5

    def fill(self, mask, color):
        self.image.paste(color, mask=Image.fromarray(mask))

    def shade(self, mask, colors, light):
        """Fills with the step of the ramp that `light`, from 0 to 1, picks for each pixel."""
        steps = np.clip(np.floor(light * len(colors)), 0, len(colors) - 1)
        for step, color in enumerate(colors):
            self.fill(mask & (steps == step), color)

    def oval(self, x, y, rx, ry):
        return ((self.x - x) / rx) ** 2 + ((self.y - y) / ry) ** 2 <= 1

    def polygon(self, *points):
        mask = Image.new("1", self.image.size)
        ImageDraw.Draw(mask).polygon([(round(x), round(y)) for x, y in points], fill=1)
        return np.array(mask)

    def box(self, left, top, right, bottom):
        return (self.x > left) & (self.x < right) & (self.y > top) & (self.y < bottom)

    def ball(self, x, y, rx, ry, colors, mask=None, grain=0):
        """Shades an oval, or another mask, as if it were round."""
        u, v = (self.x - x) / rx, (self.y - y) / ry
        light = 0.3 + 0.2 * u - 0.36 * v + 0.36 * np.sqrt(np.clip(1 - u * u - v * v, 0, 1))
        self.shade(self.oval(x, y, rx, ry) if mask is None else mask, colors, light + grain)

    def block(self, mask, colors):
        """Fills with the second of three colours, with a lit edge and a dark one."""
        self.fill(mask, colors[1])
        self.fill(mask & ~(np.roll(mask, 1, 1) & np.roll(mask, -1, 0)), colors[0])
        self.fill(mask & ~(np.roll(mask, -1, 1) & np.roll(mask, 1, 0)), colors[2])

    def line(self, color, *points, width=1):
        self.draw.line([(round(x), round(y)) for x, y in points], color, width)

    def dot(self, color, x, y):
        self.draw.point((round(x), round(y)), color)

    def stamp(self, x, y, rows, /, **colors):
        """Draws rows of letters, each of which names a colour. A dot is clear."""
        for down, row in enumerate(rows.split()):
            for across, letter in enumerate(row):
                if letter != ".":
                    self.dot(colors[letter], x + across, y + down)

    def solid(self):
        return np.array(self.image)[..., 3] > 0

    def outline(self, color=INK):
        solid = np.pad(self.solid(), 1)
        beside = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
        self.fill(beside & ~self.solid(), color)
        return self

    def shadow(self, x, y, rx):
        self.fill(self.oval(x, y, rx, max(1.6, rx * 0.38)) & ~self.solid(), SHADOW)
        return self


def grid(canvases, columns):
    width, height = canvases[0].image.size
    image = Image.new("RGBA", (width * columns, height * -(-len(canvases) // columns)))
    for index, canvas in enumerate(canvases):
        image.paste(canvas.image, (index % columns * width, index // columns * height))
    return image


def write_sheet(folder, name, pivot, clips, once=()):
    """Writes NAME.png and NAME.json. `clips` gives each tag's milliseconds a frame, and its frames."""
    canvases = [canvas for _, frames in clips.values() for canvas in frames]
    image = grid(canvases, min(8, len(canvases)))
    image.save(folder / f"{name}.png", optimize=True)
    w, h = canvases[0].image.size
    whole = {"x": 0, "y": 0, "w": w, "h": h}
    frames, tags = [], []
    for tag, (duration, pictures) in clips.items():
        span = range(len(frames), len(frames) + len(pictures))
        tags.append({"name": tag, "from": span[0], "to": span[-1], "direction": "forward"})
        if tag in once:
            tags[-1]["repeat"] = "1"
        for index in span:
            frames.append({
                "filename": f"{name} {index}",
                "frame": whole | {"x": index % 8 * w, "y": index // 8 * h},
                "rotated": False,
                "trimmed": False,
                "spriteSourceSize": whole,
                "sourceSize": {"w": w, "h": h},
                "duration": duration,
            })
    meta = {
        "image": f"{name}.png",
        "format": "RGBA8888",
        "size": {"w": image.width, "h": image.height},
        "scale": "1",
        "frameTags": tags,
        "slices": [{"name": "pivot", "keys": [{"frame": 0, "bounds": whole, "pivot": dict(zip("xy", pivot))}]}],
    }
    rows = ",\n".join(json.dumps(frame) for frame in frames)
    (folder / f"{name}.json").write_text(f'{{"frames": [\n{rows}\n],\n"meta": {json.dumps(meta)}}}\n')


def cycle(draw, count):
    """Calls `draw` with angles that go once round."""
    return [draw(2 * np.pi * index / count) for index in range(count)]
