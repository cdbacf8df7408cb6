"""Writes the test fonts beside it, one for each format of colour glyph. It needs fontTools.

In each, U+1F600 is a square of one em that is red on the left and blue on the right. The digit 1 has no ink, as in
emoji fonts, and neither has the glyph for missing characters.
"""

import struct
import zlib
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.otTables import PaintFormat as Paint
from fontTools.ttLib.tables.S_V_G_ import SVGDocument
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike


def bar(left, right):
    pen = TTGlyphPen(None)
    if left < right:
        pen.moveTo((left, 0))
        for corner in [(left, 1000), (right, 1000), (right, 0)]:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def colr(version):
    def add(builder):
        builder.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
        layers = [("left", 0), ("right", 1)]
        paints = [(Paint.PaintGlyph, (Paint.PaintSolid, color), glyph) for glyph, color in layers]
        builder.setupCOLR({"face": (Paint.PaintColrLayers, paints) if version else layers}, version=version)
    return add


def svg(builder):
    halves = '<path d="M0 0v-1000h500V0" fill="red"/><path d="M500 0v-1000h500V0" fill="blue"/>'
    builder.font["SVG "] = table = newTable("SVG ")
    table.docList = [SVGDocument(f'<svg xmlns="http://www.w3.org/2000/svg" id="glyph1">{halves}</svg>', 1, 1)]


def sbix(builder):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    rows = (b"\0" + b"\xff\0\0\xff" * 32 + b"\0\0\xff\xff" * 32) * 64
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 64, 64, 8, 6, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    png = b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))
    builder.font["sbix"] = table = newTable("sbix")
    table.strikes[64] = Strike(ppem=64)
    table.strikes[64].glyphs["face"] = Glyph(glyphName="face", graphicType="png ", imageData=png)


for name, add_colors in {"colr0": colr(0), "colr1": colr(1), "svg": svg, "sbix": sbix}.items():
    spans = {".notdef": (0, 0), "face": (0, 0), "one": (0, 0), "left": (0, 500), "right": (500, 1000)}
    builder = FontBuilder(1000)
    builder.updateHead(created=0x7C25B080, modified=0x7C25B080)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(spans))
    builder.setupCharacterMap({0x1F600: "face", ord("1"): "one"})
    builder.setupGlyf({glyph: bar(*span) for glyph, span in spans.items()})
    builder.setupHorizontalMetrics({glyph: (1000, left) for glyph, (left, _) in spans.items()})
    builder.setupHorizontalHeader(ascent=1000, descent=-250)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupOS2()
    builder.setupPost()
    add_colors(builder)
    builder.save(Path(__file__).with_name(f"emoji-{name}.ttf"))
