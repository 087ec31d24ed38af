"""What is in the ZIP, and what the installer does."""

import re
import shutil
import subprocess
from pathlib import Path

from wine import ANY_SCRIPT, WineCase, newest, wait_until

UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Carom"
PART_OF_WINDOWS = {"advapi32", "dwrite", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "oleaut32", "shell32",
                   "shlwapi", "user32", "version", "winmm"}


def files_in(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class Package(WineCase):
    def headers(self, name: str) -> str:
        return subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", self.wine.unpacked / name]).decode("latin1")

    def test_only_the_command_has_a_console(self) -> None:
        self.assertIn("(Windows GUI)", self.headers("carom.exe"))
        self.assertIn("(Windows CUI)", self.headers("carom.com"))

    def test_it_needs_no_library_but_those_of_windows(self) -> None:
        for name in ("carom.exe", "carom.com"):
            needed = set(re.findall(r"dll name: (\S+)\.dll", self.headers(name).lower()))
            self.assertIn("kernel32", needed)
            self.assertEqual(needed - PART_OF_WINDOWS, set())

    def test_it_has_its_icon_manifest_fonts_and_notices(self) -> None:
        def resource(kind: str) -> bytes:
            return subprocess.check_output(["wrestool", "-x", "--raw", "-t", kind, self.wine.unpacked / "carom.exe"])
        self.assertEqual(resource("3").count(b"\x89PNG"), 8)
        self.assertRegex(resource("24"), b"(?s)>UTF-8<.*PerMonitorV2")
        self.assertEqual(len(list(self.wine.unpacked.glob("data/assets/fonts/Inter-*.otf"))), 4)
        notices = (self.wine.unpacked / "third-party-notices.txt").read_text(encoding="utf-8")
        for holder in ("Sam Lantinga", "Omar Cornut", "Victor Zverovich", "Open Font License", "mingw-w64"):
            self.assertIn(holder, notices)

    def test_installing_twice_and_removing(self) -> None:
        setup = shutil.copy(newest("carom-*-setup.exe"), self.folder / "setup.exe")
        home = self.wine.profile / "AppData" / "Local" / "Programs" / "Carom"
        menu = self.wine.profile / "AppData" / "Roaming" / "Microsoft" / "Windows" / "Start Menu" / "Programs"
        self.assertEqual(self.execute(setup, "/S").returncode, 0)
        own = home / "data" / "scenes" / f"{ANY_SCRIPT}.json"
        own.write_text("{}")
        self.assertEqual(self.execute(setup, "/S").returncode, 0)

        installed = files_in(home)
        del installed[Path("uninstall.exe")], installed[own.relative_to(home)]
        self.assertTrue(installed == files_in(self.wine.unpacked), "it installs what the ZIP holds")
        self.assertIn(b'"impact_count": 1', self.execute(home / "carom.com", "run", "head-on", "--json").stdout)
        self.assertCountEqual([link.stem for link in menu.glob("Carom*.lnk")], ["Carom", "Carom command prompt"])
        self.assertIn(b"uninstall.exe", self.execute("reg", "query", UNINSTALL_KEY).stdout)

        self.execute(home / "uninstall.exe", "/S")  # it goes on in a copy of itself
        wait_until("the entry to go", lambda: self.execute("reg", "query", UNINSTALL_KEY).returncode != 0)
        self.assertEqual(list(files_in(home)), [own.relative_to(home)], "the user's own file stays")
        self.assertEqual(list(menu.glob("Carom*")), [])
