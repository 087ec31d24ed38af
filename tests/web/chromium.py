"""Headless Chromium, driven through its DevTools protocol, and a plain web host on loopback."""
import functools
import http.server
import json
import os
import select
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PATIENCE = 120  # s; drawing is in software, on a machine that may be busy


class Host(http.server.ThreadingHTTPServer):
    """Serves a folder with no special headers."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=str(folder)))
        self.address = f"http://127.0.0.1:{self.server_port}/"
        self.marks_gzip = False  # as some hosts do, so that the browser unpacks a .gz itself
        self.withholds = ""  # the ending of files that it says it does not have
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(http.server.SimpleHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if self.server.withholds and self.path.endswith(self.server.withholds):
            self.send_error(404)
        else:
            super().do_GET()

    def end_headers(self) -> None:
        if self.server.marks_gzip and self.path.endswith(".gz"):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()

    def log_message(self, format: str, *given: Any) -> None:
        pass


class Chromium:
    def __init__(self) -> None:
        program = os.environ.get("CAROM_CHROMIUM") or shutil.which("chromium")
        if not program:
            raise RuntimeError("these tests need chromium on the PATH, or named by CAROM_CHROMIUM")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = ["--headless", "--remote-debugging-pipe", "--enable-unsafe-swiftshader", "--use-angle=swiftshader",
                 "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
                 "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 f"--user-data-dir={self.profile.name}"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # It takes commands on descriptor 3, and answers on 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread = b""
        self.sent = 0
        self.events: list[Json] = []

    def close(self) -> None:
        self.process.terminate()
        self.process.communicate()
        self.profile.cleanup()

    def read(self) -> Json:
        assert self.process.stdout
        while b"\0" not in self.unread:
            is_ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = os.read(self.process.stdout.fileno(), 1 << 20) if is_ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def post(self, method: str, session: str = "", **given: Any) -> int:
        assert self.process.stdin
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": given} | ({"sessionId": session} if session else {})
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        return self.sent

    def ask(self, method: str, session: str = "", **given: Any) -> Json:
        number = self.post(method, session, **given)
        while (message := self.read()).get("id") != number:
            if "method" in message:
                self.events.append(message)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]
