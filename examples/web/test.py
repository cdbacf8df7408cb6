"""Plays examples in Chromium: bouncing_balls and web_kernels against native builds, and horde for the plugins.

`scripts/web --test` runs this.
"""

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

# The pages, the native examples, the shaders that the tests of kernels saved, and a folder to write to.
SITE, NATIVE, SHADERS, OUTPUT = map(Path, sys.argv[1:])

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

HORDE_SIZE = 1280, 720
NEW_RUN, TIMELINE_START = (640, 432), (768, 73)
# Parts of horde's picture: the columns and rows of each, and a colour that fills at least a tenth of them.
TITLE = range(490, 740), range(240, 310), (255, 210, 87)
DIMMED_GRASS = range(150, 300), range(450, 600), (16, 35, 40)
HEALTH_BAR = range(120, 200), range(32, 46), (207, 58, 69)
INSPECTOR = range(800, 1200), range(200, 600), (27, 27, 27)

# The page's clock moves only when the test says, so that each screenshot is of a known tick.
STILL_CLOCK = "window.now = 0; performance.now = () => now"
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

# Counts what the page asks of WebGPU. The first mapping is that of the probe, after which kernels run there.
SPY = """window.spy = {dispatches: 0, mappings: 0};
if (window.GPUBuffer) {
  const pass = GPUComputePassEncoder.prototype, {dispatchWorkgroups} = pass, {mapAsync} = GPUBuffer.prototype;
  pass.dispatchWorkgroups = function (...all) { spy.dispatches++; dispatchWorkgroups.apply(this, all) };
  GPUBuffer.prototype.mapAsync = async function (...all) { await mapAsync.apply(this, all); spy.mappings++ };
}"""

# Notes whether the page has played anything but silence.
EAR = """{
  const {start} = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...all) {
    window.has_sounded ||= this.buffer.getChannelData(0).some(sample => Math.abs(sample) > 0.01);
    start.apply(this, all);
  };
}"""

COMPILE = """async code => {
  window.device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
  const {messages} = await device.createShaderModule({code}).getCompilationInfo();
  return messages.filter(({type}) => type == "error").map(({lineNum, message}) => `${lineNum}: ${message}`);
}"""


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def check(holds, complaint):
    if not holds:
        sys.exit(f"error: {complaint}. The screenshots and Chromium's log are in {OUTPUT}")


def native(output, flags, example="bouncing_balls"):
    """What the native build saves for the flag `output`."""
    file = OUTPUT / output
    flags = [f"--{name}={value}".removesuffix("=") for name, value in flags.items()]
    subprocess.run([NATIVE / example, "--no-render", f"--{output}={file}", *flags], check=True)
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

    def open(self, flags, folder=""):
        query = "&".join(f"{name}={value}" for name, value in flags.items())
        self.browser.open(f"{self.address}/{folder}?{query}")

    def open_on_gpu(self, flags, folder=""):
        self.open(flags | {"gpu": ""}, folder)
        if self.context == "webgpu":
            self.wait_for("the probe's answer", lambda: self.browser.evaluate("spy.mappings"))
            self.browser.evaluate(TWO_FRAMES)

    def fallbacks(self):
        return [warning for warning in self.browser.warnings if "kernels run on the CPU" in warning]

    def check_for_errors(self):
        check(not self.browser.errors, f"the page reports {self.browser.errors}")

    def wait_for(self, what, attempt):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := attempt()):
            self.check_for_errors()
            check(time.monotonic() < deadline, f"{what} never came")
            time.sleep(0.5)
        return result

    def text(self):
        return self.browser.evaluate("document.querySelector('pre')?.textContent")

    def printed(self):
        return self.wait_for("the text", self.text)

    def advance(self, ticks):
        """Runs a multiple of 6 ticks, which take a whole 100 ms."""
        for _ in range(ticks // 6):
            self.browser.evaluate(f"now += 100; {TWO_FRAMES}")

    def picture(self, name, width, height):
        """Saves a screenshot, and returns its colours row by row."""
        png = self.browser.screenshot(width, height)
        (OUTPUT / f"{self.context}-{name}.png").write_bytes(png)
        data = subprocess.run("pngtopnm", input=png, stdout=subprocess.PIPE, check=True).stdout[-3 * width * height :]
        return list(zip(data[0::3], data[1::3], data[2::3]))

    def differences(self, name, tick):
        """Saves a screenshot, and returns those of its pixels that differ from the native run's."""
        shown = self.picture(name, WIDTH, HEIGHT)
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


def so_they_do_as_kernels(page):
    page.open_on_gpu(SCENE)
    page.wait_for("the first frame", lambda: not page.differences("gpu-start", 0))
    page.advance(60)
    wrong = page.differences("gpu-moved", 60)
    check(not wrong, f"{len(wrong)} pixels are wrong after 60 ticks")
    on_gpu = page.browser.evaluate("spy.dispatches") > 60
    check(on_gpu == (page.context == "webgpu"), f"the kernels ran in the wrong place: {page.fallbacks()}")


def a_key_halves_them(page):
    page.browser.press("Minus")
    halved = f": {SCENE['balls'] // 2} balls"
    page.wait_for("the new count", lambda: page.advance(6) or halved in page.browser.evaluate("document.title"))


def kernels_outcome(page, flags):
    """Plays web_kernels to the native checksum, and returns how many systems ran on the GPU."""
    page.open_on_gpu(flags, "kernels/")
    outcome = json.loads(page.wait_for("the checksum", lambda: page.advance(6) or page.text()))
    wanted = json.loads(native("output", flags | {"frames": 30}, "web_kernels"))["checksum"]
    check(outcome["checksum"] == wanted, f"the checksum is {outcome['checksum']}, and the native one is {wanted}")
    return outcome["gpu_systems"]


def check_fallback(page, cause):
    warnings = page.fallbacks()
    check(len(warnings) == 1 and cause in warnings[0], f"the warnings are {warnings}")


def kernels_give_the_native_checksum(page):
    count = kernels_outcome(page, {})
    check(count == 9 and not page.fallbacks(), f"{count} kernels ran on the GPU: {page.fallbacks()}")


def kernels_fall_back_to_the_cpu(page):
    is_webgpu = page.context == "webgpu"
    check(kernels_outcome(page, {"reduce": ""} if is_webgpu else {}) == 0, "kernels ran on the GPU")
    check_fallback(page, "`total_charge`" if is_webgpu else "no compute shaders")


def a_read_without_a_fetch_panics(page):
    page.open_on_gpu({"no-fetch": ""}, "kernels/")
    page.wait_for("the panic", lambda: page.advance(6) or page.browser.errors)
    message = page.browser.errors[0]
    check("is on the GPU" in message and "Kernels::fetch" in message, f"the panic is {message}")
    page.browser.open("about:blank")
    page.browser.errors.clear()


def the_shaders_of_the_native_tests_compile(page):
    """Chromium's compiler is stricter than wgpu's, and its verdict comes too late to fall back."""
    page.open({"no-render": "", "frames": 0})
    shaders = sorted(SHADERS.glob("*.wgsl"))
    check(shaders, f"there are no shaders in {SHADERS}")
    verdicts = {shader.name: page.browser.evaluate(f"({COMPILE})({json.dumps(shader.read_text())})") for shader in shaders}
    refused = {name: errors for name, errors in verdicts.items() if errors}
    check(not refused, f"{len(refused)} of the {len(shaders)} shaders in {SHADERS} are refused: {refused}")


def play_horde_until(page, name, shown, hidden):
    """Plays on until the picture has all of some parts, and none of others."""

    def has(picture, part):
        columns, rows, color = part
        pixels = [picture[y * HORDE_SIZE[0] + x] for y in rows for x in columns]
        return sum(math.dist(pixel, color) < 10 for pixel in pixels) >= len(pixels) / 10

    def is_there():
        page.advance(6)
        picture = page.picture(f"horde-{name}", *HORDE_SIZE)
        return all(has(picture, part) for part in shown) and not any(has(picture, part) for part in hidden)

    page.wait_for(f"horde's picture `{name}`", is_there)


def horde_shows_its_menu_over_its_level(page):
    page.open({}, "horde/")
    play_horde_until(page, "title", shown=[TITLE, DIMMED_GRASS], hidden=[HEALTH_BAR, INSPECTOR])


def a_click_starts_a_run_with_sound(page):
    page.browser.click(*NEW_RUN)
    play_horde_until(page, "run", shown=[HEALTH_BAR], hidden=[TITLE, INSPECTOR])
    page.wait_for("the sound", lambda: page.advance(6) or page.browser.evaluate("window.has_sounded"))


def f2_opens_the_inspector(page):
    page.browser.press("F2")
    play_horde_until(page, "inspector", shown=[HEALTH_BAR, INSPECTOR], hidden=[])


def its_timeline_goes_back_to_the_menu(page):
    page.browser.click(*TIMELINE_START)
    play_horde_until(page, "past", shown=[TITLE, INSPECTOR], hidden=[HEALTH_BAR])


def main():
    OUTPUT.mkdir(exist_ok=True)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for context, flags in {"webgpu": WEBGPU, "webgl2": WEBGL2}.items():
        with open(OUTPUT / f"{context}.log", "w") as log, Chromium(flags, log) as browser:
            browser.call("Page.addScriptToEvaluateOnNewDocument", source=f"{STILL_CLOCK}; {SPY}; {EAR}")
            page = Page(browser, f"http://127.0.0.1:{server.server_port}", context)
            only_webgpu = [
                kernels_give_the_native_checksum,
                a_read_without_a_fetch_panics,
                the_shaders_of_the_native_tests_compile,
            ]
            # A click or a key goes on from the step before it.
            for step in [
                the_checksum_is_the_native_one,
                a_bad_flag_is_named,
                splatted_balls_are_drawn,
                the_balls_move_as_the_native_ones,
                a_click_drops_a_bomb_that_throws_them,
                so_they_do_as_kernels,
                a_click_drops_a_bomb_that_throws_them,
                a_key_halves_them,
                kernels_fall_back_to_the_cpu,
                *(only_webgpu if context == "webgpu" else []),
                horde_shows_its_menu_over_its_level,
                a_click_starts_a_run_with_sound,
                f2_opens_the_inspector,
                its_timeline_goes_back_to_the_menu,
            ]:
                print(f"{context}: {step.__name__} ... ", end="", flush=True)
                step(page)
                page.check_for_errors()
                print("ok")
    print(f"The screenshots are in {OUTPUT}")


main()
