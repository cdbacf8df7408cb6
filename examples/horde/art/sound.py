"""The effects and a loop of music, in Ogg Vorbis."""

import numpy as np
import soundfile

RATE = 32_000
BEAT = 60 / 128
dice = np.random.default_rng(3)


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def fade(t, decay, attack=0.003):
    """An envelope that starts and ends at 0, so that nothing clicks."""
    return np.minimum(t / attack, 1) * np.exp(-t * decay) * np.minimum((t[-1] - t) / 0.015, 1)


def tone(hertz, seconds, decay, partials=(1,), glide=1, attack=0.003, vibrato=0):
    t = clock(seconds)
    pitch = hertz * glide ** (t / seconds) * (1 + vibrato * np.minimum(t * 4, 1) * np.sin(t * 35))
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    waves = (level * np.sin(n * phase) * (n * pitch < RATE / 2) for n, level in enumerate(partials, 1))
    return sum(waves) * fade(t, decay, attack)


def hiss(seconds, decay, low, high, attack=0.002):
    t = clock(seconds)
    hertz = np.fft.rfftfreq(len(t), 1 / RATE) + 1
    band = np.fft.irfft(np.fft.rfft(dice.normal(size=len(t))) / (1 + (low / hertz) ** 4 + (hertz / high) ** 4), len(t))
    return band / abs(band).max() * fade(t, decay, attack)


def note(number):
    return 440 * 2 ** ((number - 69) / 12)


def mix(parts):
    """Adds up pairs of a start in seconds and a sound."""
    parts = [(round(start * RATE), sound) for start, sound in parts]
    total = np.zeros(max(start + len(sound) for start, sound in parts))
    for start, sound in parts:
        total[start:start + len(sound)] += sound
    return total


SQUARE = [n % 2 / n for n in range(1, 10)]
SAW = [1 / n for n in range(1, 12)]
BELL = [1, 0.3, 0, 0.2]


def run(numbers, step, partials=BELL, decay=9):
    return mix((index * step, tone(note(number), 4 / decay, decay, partials)) for index, number in enumerate(numbers))


def effects():
    """Each with its peak."""
    return {
        "bolt": (0.2, tone(1300, 0.13, 22, BELL, glide=0.35)),
        "hit": (0.25, hiss(0.07, 50, 500, 3500) + tone(260, 0.07, 40, glide=0.5)),
        "kill": (0.3, hiss(0.16, 24, 200, 1800) + tone(330, 0.16, 20, SQUARE, glide=0.25) * 0.6),
        "thunder": (0.45, hiss(0.6, 22, 1500, 7000) + hiss(0.6, 6, 30, 300) * 1.5),
        "dash": (0.35, hiss(0.22, 14, 700, 3000, attack=0.06)),
        "hurt": (0.6, tone(220, 0.25, 9, SAW, glide=0.35) + hiss(0.25, 18, 100, 1500)),
        "gem": (0.18, run([86, 93], 0.04, decay=28)),
        "treat": (0.4, run([74, 78, 81, 86], 0.05, decay=14)),
        "level": (0.45, run([62, 69, 74, 77, 81, 86], 0.065, SQUARE, 8)),
        "curse": (0.35, tone(180, 0.4, 7, SQUARE, glide=2.2, vibrato=0.08)),
        "roar": (0.7, tone(73, 1.6, 1.6, SAW, 0.6, 0.1, 0.06) + tone(104, 1.6, 2, SAW, 0.6, 0.1) + hiss(1.6, 2, 80, 700, 0.2)),
        "won": (0.5, run([62, 66, 69, 74, 69, 74, 78, 81, 86], 0.12, SQUARE, 5)),
        "lost": (0.5, run([69, 65, 62, 61, 57, 50], 0.2, SQUARE, 4)),
    }


# Sixteen bars in D minor: a root and a third for each, and the tune in eighths, where a dash holds and a dot rests.
CHORDS = [(50, 3), (46, 4), (43, 3), (45, 4), (50, 3), (46, 4), (48, 4), (45, 4)] * 2
TUNE = """
    74 - - 69 74 - 77 76   74 - - - 70 - . .     70 - - 67 70 - 74 72   69 - - - 73 - 76 -
    77 - - 76 74 - 69 -    70 - 74 - 77 - - .    79 - 77 - 76 - 72 -    73 - - - 69 - . .
    81 - - 77 81 - 86 -    82 - 81 - 77 - 74 -   79 - - 74 79 - 82 -    81 - 79 - 76 - 73 -
    74 77 81 - 86 - 84 -   82 - - 81 77 - 74 -   76 - 79 - 84 - 79 -    81 - - - 76 - 73 -
""".split()


def music():
    drums, bass, harp, lead = [], [], [], []
    for bar, (root, third) in enumerate(CHORDS):
        for step in range(16):
            at = (bar * 4 + step / 4) * BEAT
            if step % 4 == 0:
                drums.append((at, tone(130, 0.18, 16, glide=0.28) * 0.9))
            if step % 8 == 4 or bar % 8 == 7 and step > 12:
                drums.append((at, hiss(0.16, 22, 900, 6000) * 0.6))
            if step % 2 == 0 or bar >= 8:
                drums.append((at, hiss(0.05, 70, 6000, 12000) * (0.3 if step % 4 == 2 else 0.12)))
            if step % 4 != 1:
                bass.append((at, tone(note(root - 12 * (step % 4 != 2)), BEAT / 3, 9, SAW[:7]) * 0.3))
            harp.append((at, tone(note(root + 12 + [0, 7, 12, 12 + third, 12, 7, third, 7][step % 8]), 0.3, 12, BELL) * 0.12))
        harp += [(bar * 4 * BEAT, tone(note(root + 12 + up), 4 * BEAT, 0.6, SAW[:4], attack=0.4) * 0.05) for up in (0, third, 7)]
    for step, word in enumerate(TUNE):
        if word.isdigit():
            held = next(n for n, later in enumerate([*TUNE[step + 1:], "."], 1) if later != "-")
            lead.append((step * BEAT / 2, tone(note(int(word)), held * BEAT / 2, 1.8, SQUARE[:6], attack=0.012, vibrato=0.006) * 0.2))

    length = round(len(CHORDS) * 4 * BEAT * RATE)

    def looped(parts):
        """What rings past the end is heard at the start."""
        sound = mix(parts)
        return np.pad(sound, (0, -len(sound) % length)).reshape(-1, length).sum(0)

    dry, wet, echo = looped(drums + bass), looped(harp + lead), round(0.75 * BEAT * RATE)
    both = np.stack([dry + wet + level * np.roll(wet, n * echo) for n, level in [(1, 0.35), (2, 0.25)]], 1)
    return 0.6 * both / abs(both).max()


def write(folder):
    for name, (peak, sound) in effects().items():
        soundfile.write(folder / f"{name}.ogg", peak * sound / abs(sound).max(), RATE)
    with soundfile.SoundFile(folder.parent / "music.ogg", "w", RATE, 2, compression_level=0.8) as file:
        # The encoder overflows its stack on a long write.
        for part in np.array_split(music(), 30):
            file.write(part)
