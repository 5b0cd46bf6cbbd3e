"""Firefox, driven through its own Marionette protocol, since Debian has no geckodriver."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from browser import Browser

# It picks a free port on the loopback, and stays off the network.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False, "browser.newtabpage.enabled": False,
               "browser.startup.page": 0, "devtools.console.stdout.content": True}


class Firefox:
    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.receive()  # Its greeting.
        self.ask("NewSession")

    def receive(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has closed the connection"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def go(self, url):
        self.ask("Navigate", url=url)
        self.script("window.faults = []; addEventListener('error', ({message}) => window.faults.push(message))")

    def back(self):
        self.ask("Back")

    def script(self, script, *arguments):
        return self.ask("ExecuteScript", script=script, args=arguments)

    def wait_for(self, script):
        return self.ask("ExecuteAsyncScript", script=script, args=[])

    def act(self, source):
        self.ask("PerformActions", actions=[source])

    def errors(self):
        return self.script("return window.faults")


@contextmanager
def start_firefox(folder):
    if not shutil.which("firefox-esr"):
        pytest.skip("firefox-esr is not on the PATH")
    (folder / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                            for name, value in PREFERENCES.items()))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder, "--width=1400",
               "--height=900"]
    with open(folder / "log", "w") as log:
        child = subprocess.Popen(command, env={**os.environ, "HOME": str(folder)}, stdout=log, stderr=log,
                                 process_group=0)
    try:
        port, deadline = folder / "MarionetteActivePort", time.monotonic() + 120
        while not (port.exists() and port.read_text()):
            assert child.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120) as connection:
            yield Browser(Firefox(connection))
    finally:
        os.killpg(child.pid, signal.SIGKILL)
        child.wait()
