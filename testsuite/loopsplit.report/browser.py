"""Drives a headless Chromium through chromedriver, with the standard library alone."""

import base64
import contextlib
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import urllib.error
import urllib.request

TAB, ENTER, ESCAPE, END, HOME, UP, DOWN, BACKSPACE = "\ue004\ue007\ue00c\ue010\ue011\ue013\ue015\ue003"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND"]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Browser:
    def __init__(self, address):
        self.address = address

    def send(self, path, method="POST", **fields):
        request = urllib.request.Request(self.address + path, json.dumps(fields).encode(), method=method)
        try:
            with DIRECT.open(request, timeout=120) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as error:
            raise RuntimeError(json.load(error)["value"]["message"]) from None

    def devtools(self, command, **fields):
        return self.send("/goog/cdp/execute", cmd=command, params=fields)

    def look(self, width=1280, height=900, scheme="light"):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def open(self, path, fragment=""):
        """Loads the page anew, even if only the fragment differs."""
        if fragment:
            self.send("/url", url="about:blank")
        self.send("/url", url=pathlib.Path(path).resolve().as_uri() + fragment)

    def value(self, expression, *arguments):
        """In the expression, `all` lists the elements that match a selector, and `one` is the first."""
        helpers = "const all = (s, root = document) => [...root.querySelectorAll(s)], one = (s, root) => all(s, root)[0];"
        return self.send("/execute/sync", script=f"{helpers} return {expression}", args=arguments)

    def texts(self, selector):
        return self.value("all(arguments[0]).filter(each => each.checkVisibility()).map(each => each.textContent)", selector)

    def click(self, selector):
        self.value("one(arguments[0]).click()", selector)

    def click_with_mouse(self, selector):
        (found,) = self.send("/element", using="css selector", value=selector).values()
        self.send(f"/element/{found}/click")

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("/actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def console(self):
        """Like `requests`, it gives what is new since the last call."""
        return [entry["message"] for entry in self.send("/se/log", type="browser")]

    def requests(self):
        events = [json.loads(entry["message"])["message"] for entry in self.send("/se/log", type="performance")]
        return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]

    def save_picture(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot")["data"]))


@contextlib.contextmanager
def chromium():
    with tempfile.TemporaryDirectory() as profile, \
            subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True,
                             env={**os.environ, "TMPDIR": profile}) as driver:
        try:
            port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            browser = Browser(f"http://127.0.0.1:{port}/session")
            flags = FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
            wishes = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags,
                                             "prefs": {"session": {"restore_on_startup": 4, "startup_urls": ["about:blank"]}}},
                      "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"}}
            browser.address += "/" + browser.send("", capabilities={"alwaysMatch": wishes})["sessionId"]
            try:
                browser.look()
                yield browser
            finally:
                browser.send("", method="DELETE")
        finally:
            driver.terminate()
