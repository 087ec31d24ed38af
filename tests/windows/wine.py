"""One Wine installation and one X server for all the tests, with Carom's ZIP unpacked in a folder of awkward name."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build-windows"
LINUX_CAROM = Path(os.environ.get("CAROM_LINUX_PROGRAM", ROOT / "build" / "carom"))
WINE = Path("/usr/lib/wine")
LONGEST_WAIT = 120  # seconds

# No code page but UTF-8 holds all of these, and the last takes two of Windows' characters.
ANY_SCRIPT = "Zoë's Физика 物理 🎱"


def newest(pattern: str) -> Path:
    return max(BUILD.glob(pattern), key=lambda file: file.stat().st_mtime)


def wait_until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.02)


class Wine:
    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="carom-wine-"))
        atexit.register(shutil.rmtree, self.scratch)
        screen = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "2560x1440x24", "-nolisten", "tcp",
                                   "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        atexit.register(screen.communicate)
        atexit.register(screen.terminate)
        assert screen.stdout is not None
        self.prefix = self.scratch / "prefix"
        self.prefix.mkdir()
        self.drive = self.prefix / "drive_c"
        self.profile = self.drive / "users" / "Zoë Иванова"
        self.environment = {
            "PATH": os.environ["PATH"], "HOME": str(self.scratch), "USER": self.profile.name, "LC_ALL": "C.UTF-8",
            "DISPLAY": ":" + screen.stdout.readline().strip(), "WINEPREFIX": str(self.prefix), "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=", "CAROM_ASSERTS": "1"}

        # Wine's server and services stay, so that each program starts quickly. The -k ends only this prefix's.
        subprocess.run([WINE / "wineserver64", "-p"], env=self.environment, check=True)
        atexit.register(lambda: subprocess.run([WINE / "wineserver64", "-k"], env=self.environment))
        self.start("wineboot", "--init").wait(LONGEST_WAIT)
        (self.prefix / "dosdevices" / "z:").unlink()  # so that nothing is found in the checkout

        package = newest("carom-*-windows.zip")
        with zipfile.ZipFile(package) as archive:
            archive.extractall(self.drive / ANY_SCRIPT)
        self.unpacked = self.drive / ANY_SCRIPT / package.stem

    def path(self, file: Path) -> str:
        return "C:\\" + "\\".join(file.relative_to(self.drive).parts)

    def command(self, *words: str | Path) -> list[str]:
        return [str(WINE / "wine64"), *(self.path(word) if isinstance(word, Path) else word for word in words)]

    def start(self, *words: str | Path, **variables: str) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(self.command(*words), env=self.environment | variables, stdin=subprocess.DEVNULL,
                                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=self.scratch)

    def compile(self, source: Path, program: Path) -> None:
        options = ["-municode", "-std=c++20", "-fno-exceptions"] if source.suffix == ".cpp" else []
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", source, "-o", program, *options], check=True)


@functools.cache
def shared_wine() -> Wine:
    return Wine()


class WineCase(unittest.TestCase):
    """Each test works in an empty folder on drive C."""

    def setUp(self) -> None:
        self.wine = shared_wine()
        self.folder = Path(tempfile.mkdtemp(prefix=ANY_SCRIPT, dir=self.wine.drive))

    def execute(self, *words: str | Path, given: bytes = b"", **variables: str) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(self.wine.command(*words), input=given, capture_output=True, cwd=self.folder,
                              env=self.wine.environment | variables, timeout=LONGEST_WAIT)

    def carom(self, *words: str | Path, status: int = 0, given: bytes = b"", **variables: str) -> str:
        """Gives standard output, or standard error if the status is to be 2."""
        done = self.execute(self.wine.unpacked / "carom.com", *words, given=given, **variables)
        self.assertEqual(done.returncode, status, done.stderr.decode(errors="replace"))
        return (done.stderr if status == 2 else done.stdout).decode()
