"""The real window, used with real mouse and key events. See tests/window for the same way of driving it."""

import json
import shutil
import subprocess
from pathlib import Path

from wine import ANY_SCRIPT, LONGEST_WAIT, WineCase, wait_until

# No gravity, so that a throw is a straight line.
BALL_AND_BOX = json.dumps({
    "name": ANY_SCRIPT, "gravity": [0, 0, 0], "contact": {"e": 0.9}, "rest_speed": 0,
    "camera": {"target": [0, 0, 0], "distance": 8, "side_view": True, "yaw": 0, "pitch": 0},
    "bodies": [{"name": "ball", "shape": "sphere", "radius": 0.3, "mass": 1, "position": [-2, 0, 0]},
               {"name": "box", "shape": "box", "size": [1, 2, 2], "mass": 3, "position": [1.5, 0, 0]}]})
BEAT = ["click", "9"]  # moves the test clock on
BEAT_SECONDS = 0.025


class Window(WineCase):
    def open(self, *words: str | Path) -> None:
        self.status_file = self.folder / "status"
        self.status_file.unlink(missing_ok=True)
        self.status: dict[str, str] = {}
        self.releases = 0
        self.program = self.wine.start(self.wine.unpacked / "carom.exe", *words, CAROM_TEST_CLOCK="1",
                                       CAROM_STATUS_FILE=self.wine.path(self.status_file))
        self.addCleanup(self.program.wait)
        self.addCleanup(self.program.kill)
        self.wait_for("frames_owed", "0")
        self.window = self.xdotool("search", "--onlyvisible", "--name", "Carom").split()[0]
        self.xdotool("windowfocus", self.window)
        self.send(*self.move(2, 2))

    def xdotool(self, *words: str) -> str:
        return subprocess.check_output(["xdotool", *words], env=self.wine.environment, text=True, timeout=LONGEST_WAIT)

    def text(self, key: str) -> str:
        if self.status_file.exists():
            lines = self.status_file.read_text(encoding="utf-8").splitlines()
            self.status = {name: value for name, _, value in (line.partition("\t") for line in lines)}
        return self.status.get(key, "")

    def numbers(self, key: str) -> list[float]:
        return [float(word) for word in self.text(key).split()]

    def wait_for(self, key: str, value: str) -> None:
        wait_until(f"{key} to be {value}", lambda: self.text(key) == value)

    def move(self, x: float, y: float) -> list[str]:
        return ["mousemove", "--window", self.window, str(round(x)), str(round(y))]

    def send(self, *events: str, releases: int = 0) -> None:
        """Once the window has counted a click of a spare button, it has had all that came before."""
        self.xdotool(*events, "mousedown", "8", "mouseup", "8")
        self.releases += releases + 1
        self.wait_for("button_releases", str(self.releases))

    def quit(self) -> None:
        self.xdotool("key", "ctrl+q")
        self.assertEqual(self.program.wait(LONGEST_WAIT), 0)

    def test_a_thrown_ball_rebounds_and_the_settings_are_kept(self) -> None:
        scene = self.folder / f"{ANY_SCRIPT}.json"
        scene.write_text(BALL_AND_BOX)
        self.open(scene, "--size", "1000x600")
        self.assertEqual(self.xdotool("getwindowname", self.window), f"{ANY_SCRIPT} — Carom\n")

        x, y, _ = self.numbers("at:body ball")
        pixels_per_metre, = self.numbers("pixels_per_metre")
        self.send(*self.move(x, y), "mousedown", "1")
        for stroke in range(1, 13):  # 0.1 m in each beat
            self.send(*BEAT, *self.move(x + 0.1 * stroke * pixels_per_metre, y))
        self.send("mouseup", "1", releases=1)
        for _ in range(4):
            self.send(*BEAT * 8)

        # The speed is taken over about 0.1 s of the stroke, between places that are rounded to pixels.
        self.assertEqual(self.text("impacts"), "1")
        thrown = self.numbers("last_impact.ball.before")[0]
        self.assertAlmostEqual(thrown, 0.1 / BEAT_SECONDS, delta=1.5 / pixels_per_metre / 0.1)
        self.assertAlmostEqual(self.numbers("last_impact.ball.after")[0], thrown * (1 - 3 * 0.9) / 4, delta=0.004)
        self.assertAlmostEqual(self.numbers("last_impact.box.after")[0], thrown * (1 + 0.9) / 4, delta=0.004)

        self.quit()
        settings = self.wine.profile / "AppData" / "Roaming" / "carom" / "preferences.json"
        self.assertEqual(json.loads(settings.read_bytes())["recent_files"], [self.wine.path(scene)])

    def test_the_scale_is_the_one_chosen_in_windows_and_alt_gr_is_not_ctrl(self) -> None:
        setting = [r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/f"]
        self.execute("reg", "add", *setting, "/t", "REG_DWORD", "/d", "168")  # 175% of 96
        self.addCleanup(self.execute, "reg", "delete", *setting)
        self.open("--size", "1700x960")
        self.assertEqual(self.text("scale"), "1.75")

        # Windows gives AltGr+Q, a German @, as these three keys. It must not be taken for Ctrl+Q.
        self.send("key", "Control_L+Alt_R+q")
        self.send()
        self.quit()

    def test_a_failure_after_a_double_click_is_shown(self) -> None:
        self.wine.compile(Path(__file__).with_name("double_click.cpp"), self.folder / "click.exe")
        shutil.copy(self.wine.unpacked / "carom.exe", self.folder)  # as if from inside the ZIP, without its data
        program = self.wine.start(self.folder / "click.exe", self.folder / "carom.exe")
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        # Unlike the window, the box is titled just "Carom" by the time it can be seen.
        box = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^Carom$").split()[0]
        self.assertIsNone(program.poll(), "it waits until it has been read")
        self.xdotool("windowfocus", box, "key", "Return")
        self.assertEqual(program.wait(LONGEST_WAIT), 70)
