"""Headless Chromium, driven over the DevTools protocol by way of a pipe."""

import base64
import json
import os
import select
import subprocess
import tempfile

PATIENCE_SECONDS = 180

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--window-size=1400,1000",
    # Nothing but the test's own server is to be reached.
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # It refuses to start as root otherwise.
    *(["--no-sandbox"] if os.getuid() == 0 else []),
]


class Chromium:
    """One tab. `errors` collects its uncaught exceptions and the errors in its console, and `warnings` the rest."""

    def __init__(self, flags, log):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium wants its pipe on descriptors 3 and 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh", *FLAGS, *flags]
        command.append(f"--user-data-dir={self.profile.name}")
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, bufsize=0)
        self.unread, self.calls, self.session, self.errors, self.warnings = b"", 0, {}, [], []

    def __enter__(self):
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ["Page", "Runtime", "Log"]:
            self.call(f"{domain}.enable")
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            self.note(message.get("params", {}))
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def receive(self):
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)
            if not ready or not (more := self.process.stdout.read(1 << 20)):
                raise RuntimeError("Chromium has ended, or does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def note(self, event):
        lists = {"error": self.errors, "warning": self.warnings}
        if "exceptionDetails" in event:
            self.errors.append(str(event["exceptionDetails"]))
        elif event.get("type") in lists:
            lists[event["type"]].append(" ".join(str(part.get("value", part)) for part in event["args"]))
        elif event.get("entry", {}).get("level") in lists:
            lists[event["entry"]["level"]].append(event["entry"]["text"])

    def open(self, url):
        self.warnings.clear()
        self.call("Page.navigate", url=url)
        while (message := self.receive()).get("method") != "Page.loadEventFired":
            self.note(message.get("params", {}))

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def click(self, x, y):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, code):
        for kind in ["keyDown", "keyUp"]:
            self.call("Input.dispatchKeyEvent", type=kind, code=code)

    def screenshot(self, width, height):
        """The top left of the page, as a PNG file's bytes."""
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        return base64.b64decode(self.call("Page.captureScreenshot", clip=clip)["data"])
