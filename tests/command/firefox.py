"""Drives Firefox over its own protocol, Marionette, as Debian has no driver for it."""

import contextlib
import json
import socket
import subprocess
import time

# The page is a file, so Firefox gets no way to reach the network and no reason to try.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "extensions.update.enabled": False,
    "dom.push.connection.enabled": False,
}


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)) not in (b":", b""):
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, problem, result = self.receive()
        assert problem is None, problem
        return result.get("value") if isinstance(result, dict) else result

    def execute_script(self, script, *arguments):
        return self.call("ExecuteScript", script=script, args=arguments)

    def element(self, selector):
        (reference,) = self.call("FindElement", using="css selector", value=selector).values()
        return reference

    def click(self, selector):
        self.call("ElementClick", id=self.element(selector))

    def type(self, selector, text):
        self.call("ElementSendKeys", id=self.element(selector), text=text)


@contextlib.contextmanager
def started(profile):
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in PREFERENCES.items()))
    process = subprocess.Popen(
        ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        # Firefox chooses a free port, and names it in this file once it listens.
        port = profile / "MarionetteActivePort"
        for _ in range(1800):
            if process.poll() is not None or (port.exists() and port.read_text()):
                break
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=180) as link:
            yield Firefox(link.makefile("rwb"))
    finally:
        process.terminate()
        process.wait()
