#!/usr/bin/env python3
"""Makes everything in ../assets. It needs `pip install fonttools numpy pillow soundfile`."""

from pathlib import Path

import creatures
import font
import items
import level
import sound

assets = Path(__file__).resolve().parent.parent / "assets"
for module, name in [(creatures, "sprites"), (items, "sprites"), (level, "level"), (sound, "sounds"), (font, ".")]:
    (assets / name).mkdir(parents=True, exist_ok=True)
    module.write(assets / name)
