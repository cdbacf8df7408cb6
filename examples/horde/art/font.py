"""A pixel font for ASCII's letters, digits and common marks. Its em is 10 pixels."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

# A character, and then its rows from the top of a capital. Each row is a digit in base 32, whose bits are five pixels.
GLYPHS = """
    Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Is88888s J72222ic Khikokih Lggggggv Mhrllhhh
    Nhpljhhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444 Uhhhhhhe Vhhhhaa4 Whhhllrh Xhha4ahh Yhha4444 Zv1248gv
    a00c2eie bggsiiis c00eggge d22eiiie e00ciuge f68s8888 g00eiiie2c hggsiiii ig0ggggg j80888888g kggikoki lgggggg8
    m00qllll n00siiii o00ciiic p00siiisgg q00eiiie22 r00moggg s00egc2s t88s8886 u00iiiie v00hhaa4 w00hllla x00ha4ah
    y00iiiie2c z00u2cgu 0ehjlphe 14c4444e 2eh168gv 3u11e11u 426aiv22 5vgu11he 6egguhhe 7v124888 8ehhehhe 9ehhf11e
    .000000g ,0000008g :00g000g !ggggg0g ?eh12404 -0000u +0044v44 /22488gg %pp248jj 'gg (8ggggg8 )g88888g _0000000v
"""
PIXEL = 100


def outline(rows):
    pen = TTGlyphPen(None)
    for down, row in enumerate(rows):
        for across in range(5):
            if row & 16 >> across:
                x, y = across * PIXEL, (6 - down) * PIXEL
                pen.moveTo((x, y))
                for corner in [(x, y + PIXEL), (x + PIXEL, y + PIXEL), (x + PIXEL, y)]:
                    pen.lineTo(corner)
                pen.closePath()
    return pen.glyph()


def advance(rows):
    return PIXEL * (2 + max((across for across in range(5) for row in rows if row & 16 >> across), default=1))


def write(folder):
    characters = {" ": []} | {word[0]: [int(digit, 32) for digit in word[1:]] for word in GLYPHS.split()}
    names = {ord(character): f"uni{ord(character):04X}" for character in characters}
    glyphs = {".notdef": [30, 18, 18, 18, 18, 18, 30]} | dict(zip(names.values(), characters.values()))
    font = FontBuilder(10 * PIXEL)
    font.updateHead(created=3_000_000_000, modified=3_000_000_000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf({name: outline(rows) for name, rows in glyphs.items()})
    font.setupHorizontalMetrics({name: (advance(rows), 0) for name, rows in glyphs.items()})
    font.setupHorizontalHeader(ascent=9 * PIXEL, descent=-2 * PIXEL)
    font.setupNameTable({"familyName": "Horde", "styleName": "Regular", "psName": "Horde-Regular"})
    font.setupOS2(sTypoAscender=9 * PIXEL, sTypoDescender=-2 * PIXEL, usWinAscent=9 * PIXEL, usWinDescent=2 * PIXEL, fsType=0)
    font.setupPost()
    font.save(folder / "horde.ttf")
