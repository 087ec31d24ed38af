"""The commands, run from the unpacked ZIP."""

import fcntl
import json
import os
import pty
import select
import shutil
import struct
import subprocess
import termios
from pathlib import Path

from wine import ANY_SCRIPT, LONGEST_WAIT, ROOT, WineCase, wait_until

# 1 kg at 4 m/s meets 3 kg at rest. With e = 0.5, they leave at 4 (1 - 3e) / 4 and 4 (1 + e) / 4.
SCENE = json.dumps({"gravity": [0, 0, 0], "contact": {"e": 0.5}, "bodies": [
    {"name": "мяч", "shape": "sphere", "radius": 0.5, "mass": 1, "position": [-2, 0, 0], "velocity": [4, 0, 0]},
    {"name": "球", "shape": "sphere", "radius": 0.5, "mass": 3}]}, ensure_ascii=False).encode()
STAND_IN = Path(__file__).with_name("stand_in.cpp")


class Files(WineCase):
    def assert_speeds(self, report: str, expected: list[float]) -> None:
        for body, speed in zip(json.loads(report)["bodies"], expected, strict=True):
            self.assertAlmostEqual(body["velocity"][0], speed, 12)

    def test_paths_and_arguments_in_any_script(self) -> None:
        scene = self.folder / f"{ANY_SCRIPT}.json"
        scene.write_bytes(SCENE)
        self.assert_speeds(self.carom("run", scene, "--json", "--csv", f"{ANY_SCRIPT}.csv"), [-0.5, 1.5])
        self.assertIn("球", scene.with_suffix(".csv").read_text(encoding="utf-8"))
        self.assert_speeds(self.carom("run", scene.name, "--json", "--set", "球.mass=1"), [1, 3])
        self.assertIn(f"no {ANY_SCRIPT}.json", self.carom("run", f"no {ANY_SCRIPT}.json", status=2))

    def test_standard_input_may_be_as_notepad_writes_it(self) -> None:
        text = b"\xef\xbb\xbf" + SCENE.replace(b", ", b",\r\n")
        self.assert_speeds(self.carom("run", "-", "--json", given=text), [-0.5, 1.5])

    def test_saving_replaces_a_file_and_leaves_no_draft(self) -> None:
        shutil.copy(ROOT / "scenes" / "labs" / "mystery-mass.json", self.folder / "lab.json")
        (self.folder / "sealed.json").write_text("old")
        self.carom("seal", "lab.json", "--out", "sealed.json")
        self.assertIn("name", json.loads((self.folder / "sealed.json").read_bytes()))
        self.assertCountEqual(os.listdir(self.folder), ["lab.json", "sealed.json"])

    def test_the_input_is_known_under_another_spelling(self) -> None:
        (self.folder / "scene.json").write_bytes(SCENE)
        self.assertIn("would be overwritten", self.carom("run", "scene.json", "--csv", ".\\SCENE.JSON", status=2))
        self.assertEqual((self.folder / "scene.json").read_bytes(), SCENE)

    def test_output_can_be_thrown_away(self) -> None:
        self.carom("run", "head-on", "--csv", "NUL")
        self.carom("cases", "--out", "nul")
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_folder_on_a_server(self) -> None:
        # Wine maps this name to a local folder.
        server = self.wine.prefix / "dosdevices" / "unc" / "school"
        server.mkdir(parents=True)
        (server / "pupils").symlink_to(self.folder)
        shutil.copy(ROOT / "scenes" / "labs" / "mystery-mass.json", self.folder / "lab.json")
        self.carom("seal", r"\\school\pupils\lab.json", "--out", r"\\school\pupils\sealed.json")
        self.assertCountEqual(os.listdir(self.folder), ["lab.json", "sealed.json"])


class Console(WineCase):
    def open_console(self, *words: str | Path) -> "subprocess.Popen[bytes]":
        """Wine makes a Windows console of the terminal that it is started in."""
        self.terminal, its_end = pty.openpty()
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 50, 120, 0, 0))  # rows and columns
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(os.close, its_end)
        self.shown = b""
        program = subprocess.Popen(["setsid", "--ctty", *self.wine.command(*words)], stdin=its_end, stdout=its_end,
                                   stderr=its_end, cwd=self.folder, env=self.wine.environment | {"TERM": "xterm"})
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        return program

    def shows(self, text: str) -> bool:
        while select.select([self.terminal], [], [], 0)[0]:
            self.shown += os.read(self.terminal, 1 << 16)
        return text.encode() in self.shown

    def test_a_prompt_shows_the_output_and_waits_for_the_status(self) -> None:
        (self.folder / "scene.json").write_bytes(SCENE)
        self.open_console("cmd", "/c", f"path {self.wine.path(self.wine.unpacked)}& carom run scene.json & "
                          "carom run нет.json || echo failed")
        for text in ("мяч", "нет.json", "failed"):
            wait_until(text, lambda: self.shows(text))

    def test_ctrl_c_ends_a_run_in_good_order(self) -> None:
        program = self.open_console(self.wine.unpacked / "carom.com", "run", "ball-pit", "--seconds", "1000",
                                    "--impacts", "hits.jsonl")
        wait_until("the run to begin", (self.folder / "hits.jsonl").exists)
        os.write(self.terminal, b"\x03")
        wait_until("the message", lambda: self.shows("interrupted"))
        self.assertEqual(program.wait(LONGEST_WAIT), 130)

    def test_a_reader_that_stops_early_is_no_error_in_the_input(self) -> None:
        words = self.wine.command(self.wine.unpacked / "carom.com", "run", "ball-pit", "--csv", "-")
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              cwd=self.folder, env=self.wine.environment) as program:
            assert program.stdout is not None
            program.stdout.read(100)
            program.stdout.close()
        self.assertEqual(program.returncode, 141)


class OtherPrograms(WineCase):
    def test_a_right_function_passes(self) -> None:
        self.wine.compile(ROOT / "docs" / "impulse" / "impulse3d.c", self.folder / f"{ANY_SCRIPT}.exe")
        report = self.carom("check", "--run", f'echo compiling && "{ANY_SCRIPT}.exe"')
        self.assertRegex(report, r"None of the \d\d+ records is wrong. Passed over 1 line")

    def test_a_program_that_goes_wrong_is_named_and_ended(self) -> None:
        program = self.folder / "mine.exe"
        self.wine.compile(STAND_IN, program)
        self.assertIn("could not be found", self.carom("check", "--run", "missing", status=2))
        self.assertIn("segmentation fault", self.carom("check", "--run", "mine crash", status=2))
        self.assertIn("no answer within 1 s", self.carom("check", "--run", "mine hang", "--timeout", "1", status=2))
        wait_until("it to be ended", lambda: b"mine.exe" not in self.execute("wmic", "process", "get", "name")
                   .stdout.replace(b"\0", b""))

    def test_a_picture(self) -> None:
        self.carom("render", "head-on", "--out", f"{ANY_SCRIPT}.png", "--size", "320x200")
        picture = (self.folder / f"{ANY_SCRIPT}.png").read_bytes()
        self.assertEqual((picture[:8], *struct.unpack(">II", picture[16:24])), (b"\x89PNG\r\n\x1a\n", 320, 200))
        self.assertGreater(len(picture), 5000, "a blank picture packs smaller")

    def test_a_clip_sends_every_frame_to_ffmpeg(self) -> None:
        words = ["render", "head-on", "--out", "clip.mp4", "--size", "320x200", "--seconds", "0.5", "--fps", "10"]
        tools = self.folder / "tools"
        tools.mkdir()
        self.wine.compile(STAND_IN, tools / "ffmpeg.exe")
        shutil.copy(tools / "ffmpeg.exe", self.folder)  # one in the working folder is not to be trusted
        self.assertIn("winget install", self.carom(*words, status=2))

        self.carom(*words, WINEPATH=self.wine.path(tools))
        self.assertEqual((self.folder / "clip.mp4").stat().st_size, 5 * 320 * 200 * 3)
        self.assertEqual(list(self.wine.drive.glob("users/**/carom-work-*")), [])
