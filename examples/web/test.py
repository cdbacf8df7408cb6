"""Plays the page of bouncing_balls in Chromium, and holds it to the native build. `scripts/web --test` runs this."""

import colorsys
import csv
import functools
import http.server
import itertools
import json
import math
import subprocess
import sys
import threading
import time
from pathlib import Path

from chromium import PATIENCE_SECONDS, Chromium

SITE, NATIVE, OUTPUT = map(Path, sys.argv[1:])

# Both draw in software. Given no more than this, Chromium has no WebGPU adapter, and the page must fall back.
WEBGL2 = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
WEBGPU = WEBGL2 + [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
]

WIDTH, HEIGHT = 640, 360
SCENE = {"balls": 40, "radius": 12, "seed": 7, "size": f"{WIDTH}x{HEIGHT}"}
CROWD = {"balls": 5000, "seed": 3, "threads": 4, "frames": 600}
BACKGROUND, BOMB = (16, 18, 24), (255, 255, 255)
CLICK = (250, 150)

# The page's clock moves only when the test says, so that each screenshot is of a known tick.
STILL_CLOCK = "window.now = 0; performance.now = () => now"
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def check(holds, complaint):
    if not holds:
        sys.exit(f"error: {complaint}. The screenshots and Chromium's log are in {OUTPUT}")


def native(output, flags):
    """What the native build saves for the flag `output`."""
    file = OUTPUT / output
    flags = [f"--{name}={value}" for name, value in flags.items()]
    subprocess.run([NATIVE, "--no-render", f"--{output}={file}", *flags], check=True)
    return file.read_text()


@functools.cache
def native_picture(tick):
    """The colour of each pixel that is not on the soft edge of a ball, or in two balls."""
    picture = dict.fromkeys(itertools.product(range(WIDTH), range(HEIGHT)), BACKGROUND)
    for ball in csv.DictReader(native("dump", SCENE | {"frames": tick}).splitlines()):
        x, y, radius, hue = (float(ball[field]) for field in ["x", "y", "size", "hue"])
        color = tuple(round(255 * channel) for channel in colorsys.hsv_to_rgb(hue / 360, 1, 1))
        for pixel in itertools.product(*(range(int(at - radius) - 2, int(at + radius) + 3) for at in (x, y))):
            depth = radius - math.dist(pixel, (x - 0.5, y - 0.5))
            if depth > 1 and picture.get(pixel) == BACKGROUND:
                picture[pixel] = color
            elif depth > -1:
                picture.pop(pixel, None)
    return picture


class Page:
    def __init__(self, browser, address, context):
        self.browser, self.address, self.context = browser, address, context

    def open(self, flags):
        self.browser.open(f"{self.address}/?" + "&".join(f"{name}={value}" for name, value in flags.items()))

    def check_for_errors(self):
        check(not self.browser.errors, f"the page reports {self.browser.errors}")

    def wait_for(self, what, attempt):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := attempt()):
            self.check_for_errors()
            check(time.monotonic() < deadline, f"{what} never came")
            time.sleep(0.5)
        return result

    def printed(self):
        return self.wait_for("the text", lambda: self.browser.evaluate("document.querySelector('pre')?.textContent"))

    def advance(self, ticks):
        """Runs a multiple of 6 ticks, which take a whole 100 ms."""
        for _ in range(ticks // 6):
            self.browser.evaluate(f"now += 100; {TWO_FRAMES}")

    def differences(self, name, tick):
        """Saves a screenshot, and returns those of its pixels that differ from the native run's."""
        png = self.browser.screenshot(WIDTH, HEIGHT)
        (OUTPUT / f"{self.context}-{name}.png").write_bytes(png)
        data = subprocess.run("pngtopnm", input=png, stdout=subprocess.PIPE, check=True).stdout[-3 * WIDTH * HEIGHT :]
        shown = list(zip(data[0::3], data[1::3], data[2::3]))
        pairs = (((x, y), shown[y * WIDTH + x], wanted) for (x, y), wanted in native_picture(tick).items())
        return {pixel: color for pixel, color, wanted in pairs if math.dist(color, wanted) > 3}


def the_checksum_is_the_native_one(page):
    page.open(CROWD | {"no-render": "", "report": "report"})
    reports = [page.printed(), native("report", CROWD)]
    page.check_for_errors()
    checksum, wanted = (json.loads(report)["checksum"] for report in reports)
    check(checksum == wanted, f"the checksum is {checksum}, and the native one is {wanted}")


def a_bad_flag_is_named(page):
    page.open({"balls": "many"})
    page.wait_for("the complaint", lambda: page.browser.evaluate("0") or page.browser.errors)
    check("invalid value 'many' for '--balls" in page.printed(), f"the complaint is {page.printed()}")
    page.browser.errors.clear()


def splatted_balls_are_drawn(page):
    page.open(SCENE | {"splat": ""})
    page.wait_for("the first frame", lambda: not page.differences("splat", 0))


def the_balls_move_as_the_native_ones(page):
    page.open(SCENE)
    page.wait_for("the first frame", lambda: not page.differences("start", 0))
    # A canvas gives no context but the one that it has.
    in_use = page.browser.evaluate(f"document.querySelector('canvas').getContext('{page.context}') != null")
    check(in_use, "the page draws with the other API")
    page.advance(60)
    wrong = page.differences("moved", 60)
    check(not wrong, f"{len(wrong)} pixels are wrong after 60 ticks")


def a_click_drops_a_bomb_that_throws_them(page):
    page.browser.click(*CLICK)
    page.advance(30)
    changed = page.differences("bomb", 90)
    check(changed.get(CLICK) == BOMB, "there is no bomb where the click was")
    check(all(math.dist(pixel, CLICK) < 15 for pixel in changed), "the click changed more than the bomb's pixels")
    page.advance(36)
    changed = page.differences("blast", 126)
    check(changed.get(CLICK) != BOMB and len(changed) > 1000, "the bomb did not go off")


def main():
    OUTPUT.mkdir(exist_ok=True)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for context, flags in {"webgpu": WEBGPU, "webgl2": WEBGL2}.items():
        with open(OUTPUT / f"{context}.log", "w") as log, Chromium(flags, log) as browser:
            browser.call("Page.addScriptToEvaluateOnNewDocument", source=STILL_CLOCK)
            page = Page(browser, f"http://127.0.0.1:{server.server_port}", context)
            # The last goes on from the one before it.
            for step in [
                the_checksum_is_the_native_one,
                a_bad_flag_is_named,
                splatted_balls_are_drawn,
                the_balls_move_as_the_native_ones,
                a_click_drops_a_bomb_that_throws_them,
            ]:
                print(f"{context}: {step.__name__} ... ", end="", flush=True)
                step(page)
                page.check_for_errors()
                print("ok")
    print(f"The screenshots are in {OUTPUT}")


main()
