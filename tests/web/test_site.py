"""The browser build in real Chromium. CAROM_SITE names its folder, and CAROM_PROGRAM the desktop program."""
import base64
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Any

from chromium import Chromium, Host, Json
from page import CTRL, Page, link_to, scene_in

ROOT = Path(__file__).resolve().parents[2]
SITE = Path(os.environ.get("CAROM_SITE", ROOT / "build-web/site")).resolve()
PROGRAM = os.environ.get("CAROM_PROGRAM", ROOT / "build/carom")

# No gravity, so that a throw is a straight line.
TARGET: Json = {
    "name": "Target practice", "gravity": [0, 0, 0], "contact": {"e": 0.9, "f": 1}, "rest_speed": 0,
    "camera": {"target": [0, 0, 0], "distance": 14, "side_view": True, "yaw": 0, "pitch": 0},
    "bodies": [{"name": "ball", "shape": "sphere", "radius": 0.4, "mass": 1, "position": [-2, 0, 0]},
               {"name": "box", "shape": "box", "size": [1, 2, 2], "mass": 3, "position": [1.5, 0, 0]}]}
STILL = TARGET | {"start_paused": True}


def shipped(name: str) -> Json:
    return json.loads((ROOT / "scenes" / f"{name}.json").read_text())


def pile() -> Json:
    """Enough bodies, and close enough, for the solver that uses vector instructions."""
    shapes: list[Json] = [{"shape": "sphere", "radius": 0.5}, {"shape": "box", "size": [1, 1, 1]}]
    places = [[x + 0.1 * (y % 2), y + 0.5, z] for x in range(5) for y in range(6) for z in range(5)]
    return {"bodies": [{"shape": "plane"}] + [shapes[i % 2] | {"position": at} for i, at in enumerate(places)]}


class Site(unittest.TestCase):
    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.host = Host(SITE)  # a port of its own, and so storage of its own
        self.addCleanup(self.host.server_close)
        self.addCleanup(self.host.shutdown)

    def open(self, link: str = link_to(STILL), address: str = "", **options: Any) -> Page:
        page = Page(self.browser, self.folder, **options)
        self.addCleanup(self.finish, page)
        return page.visit((address or self.host.address) + link)

    def finish(self, page: Page) -> None:
        if folder := os.environ.get("CAROM_SCREENSHOTS"):
            page.screenshot(Path(folder) / f"{self.id().split('.')[-1]}.png")
        page.close()
        self.assertEqual(page.faults(), [])

    def expect_error(self, page: Page, words: str) -> None:
        page.wait(words, lambda: words in page["message"])
        page.key("Escape")

    def throw(self, page: Page, e: float) -> None:
        x, y = page.find("body ball")
        scale = float(page["pixels_per_metre"])
        page.stroke((x, y), (x + 1.2 * scale, y), 0.3)
        thrown = page.wait("the impact", lambda: page.vector("last_impact.ball.before"))[0]
        # The speed is taken over about 0.1 s, between places that are rounded to pixels.
        self.assertAlmostEqual(thrown, 1.2 / 0.3, delta=1.5 / scale / 0.1)
        self.assertAlmostEqual(page.vector("last_impact.ball.after")[0], thrown * (1 - 3 * e) / 4, delta=1e-3 * thrown)
        self.assertAlmostEqual(page.vector("last_impact.box.after")[0], thrown * (1 + e) / 4, delta=1e-3 * thrown)

    def move_ball(self, page: Page) -> str:
        x, y = page.find("body ball")
        page.stroke((x, y), (x, y - 60))
        page.wait_for("unsaved", "1")
        return page["ball.position"]

    def test_it_is_under_five_megabytes_as_it_lies(self) -> None:
        self.assertLess(sum(file.stat().st_size for file in SITE.rglob("*") if file.is_file()), 5e6)

    def test_a_thrown_ball_rebounds_as_the_slider_says_and_is_worked_out(self) -> None:
        page = self.open(link_to(TARGET))
        x, y, width = page.vector("at:e")
        page.stroke((x, y), (x - 0.3 * (width - 14), y))
        self.assertAlmostEqual(float(page["e"]), 0.2, delta=0.011)
        self.throw(page, float(page["e"]))
        page.key("KeyN", "N", 8)
        page.wait_for("selected_impact", "1")
        page.click("Copy")
        self.browser.ask("Browser.grantPermissions", permissions=["clipboardReadWrite"], origin=self.host.address)
        self.assertIn("ball", page.value("navigator.clipboard.readText()"))

    def test_fingers_throw_pinch_and_scroll_on_a_phone(self) -> None:
        page = self.open(link_to(TARGET), size=(390, 720), phone=True)
        self.throw(page, 0.9)
        page.click("Play")
        page.wait_for("playing", "0")
        before = float(page["pixels_per_metre"])
        for kind, half in (("Start", 30), ("Move", 45), ("Move", 60)):
            page.touch(kind, (180 - half, 170), (180 + half, 170))
        page.touch("End")
        page.settle()
        self.assertAlmostEqual(float(page["pixels_per_metre"]) / before, 2, places=5)
        x, y = page.find("e")
        below = page.find("f")[1]
        page.stroke((x, y), (x, y - 30), 0.1, 2)
        self.assertEqual(page["e"], "0.9")
        self.assertLess(page.find("f")[1], below - 15)

    def test_text_comes_from_keys_the_clipboard_and_a_keyboard_that_rewrites_its_word(self) -> None:
        page = self.open()
        self.browser.ask("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"],
                         origin=self.host.address)
        page.value("navigator.clipboard.writeText('.1')")
        page.click("e value")
        page.key("KeyA", "a", CTRL)
        page.key("Numpad0", "0")
        page.key("KeyV", "v", CTRL, ("paste",))
        page.ask("Input.imeSetComposition", text="999", selectionStart=3, selectionEnd=3)
        page.ask("Input.insertText", text="25")
        page.key("Enter")
        self.assertEqual(page["e"], "0.125")

    def test_f5_presents_and_does_not_reload(self) -> None:
        page = self.open(script="addEventListener('keydown', (event) => window.pressed = event)")
        page.key("F5")
        self.assertTrue(page.value("pressed.defaultPrevented"))
        page.wait_for("presenting", "1")

    def test_the_bits_are_those_of_the_desktop(self) -> None:
        page = self.open(size=(320, 240))
        for name, given in (("boxes", shipped("playground")), ("joints", shipped("gyroscope")), ("pile", pile())):
            scene = given | {"name": name, "start_paused": False, "loop": False, "stop_at": 1}
            file = page.write(name + ".json", json.dumps(scene))
            page.drop(file)
            page.wait_for("scene", name)
            page.wait("the stop", lambda: page["playing"] == "0" and float(page["time"]) > 0.999)
            state = page.state()
            native = json.loads(subprocess.check_output([PROGRAM, "run", file, "--seconds", "1", "--json"]))
            compared = [body for body in native["bodies"] if body["name"] + ".position" in state]
            self.assertTrue(compared)
            self.assertEqual(native["bulk_step_count"] > 0, name == "pile")
            for body in compared:
                for key, own in (("position", "position"), ("velocity", "velocity"), ("angular_velocity", "spin")):
                    self.assertEqual([float(part) for part in state[f"{body['name']}.{own}"].split()], body[key], name)

    def test_files_come_by_picker_and_drop_and_leave_as_downloads(self) -> None:
        page = self.open()
        page.click("Scene menu", "Open…")
        page.pick(page.write("шар.json", json.dumps(STILL | {"name": "Picked"})))
        page.wait_for("scene", "Picked")
        page.drop(page.write("bad.json", '{"bodies": [{"shape": "blob"}]}'))
        self.expect_error(page, "Cannot open bad.json: bad.json")
        position = self.move_ball(page)
        page.key("KeyS", "s", CTRL)
        self.assertEqual(json.loads(page.download("шар.json"))["bodies"][0]["position"],
                         [float(part) for part in position.split()])
        page.wait_for("unsaved", "0")

        page.click("Scene menu", "Save a picture or a clip…", "Clip", "Save…", "Picture")
        page.click("Another size", "Small, 640 × 360", "Save…")
        page.set_field("File name", "Größe")
        self.assertEqual(struct.unpack(">II", page.download("Größe.png")[16:24]), (640, 360))

    def test_unsaved_work_outlives_a_reload_and_stays_with_its_own_tab(self) -> None:
        page = self.open()
        position = self.move_ball(page)
        page.reload()
        page.wait_for("question", "Restore your unsaved work?")
        page.settle()
        page.click("Restore")
        page.wait_for("ball.position", position)
        other = self.open()
        other.settle()
        self.assertEqual(other["question"], "")
        page.click("Scene menu", "Save", "Download")
        page.download("Target practice.json")
        self.assertNotIn("recovery", page.value("Object.keys(localStorage).join()"))

    def test_it_says_when_work_cannot_be_kept(self) -> None:
        page = self.open(script="Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }")
        self.move_ball(page)
        self.expect_error(page, "Unsaved work would not survive")

    def test_a_link_to_a_lab_holds_the_students_copy_and_fetches_nothing(self) -> None:
        teacher = self.open(link_to(shipped("labs/mystery-mass")))
        self.assertEqual(teacher["students' copy"], "0")
        teacher.click("Scene menu", "Share as a link…")
        teacher.wait("the dialog", lambda: teacher.value("share.open"))
        teacher.click_element("share-copy")
        self.browser.ask("Browser.grantPermissions", permissions=["clipboardReadWrite"], origin=self.host.address)
        link = teacher.value("navigator.clipboard.readText()")
        self.assertIn("sealed", scene_in(link))

        student = self.open(link.removeprefix(self.host.address) + ").")
        self.assertEqual((student["scene"], student["students' copy"]), ("Weigh a cart", "1"))
        student.set_field("Student number", "7")
        self.assertTrue(link.endswith(student.value("location.hash")[:-2]) and student.value("location.hash"))
        own = {self.host.address + str(file.relative_to(SITE)) for file in SITE.rglob("*")} | {self.host.address}
        self.assertLessEqual({one["request"]["url"] for one in student.heard("Network.requestWillBeSent")}, own)

    def test_a_bad_link_is_refused_like_a_bad_file(self) -> None:
        page = self.open()
        packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
        too_large = b"".join(packer.compress(b" " * 2**20) for _ in range(257)) + packer.flush()
        for link, words in ((link_to(TARGET)[:-9], "cut short"), ("#scene=%%%", "damaged"),
                            (link_to(b"Dear class"), "this is not a scene"),
                            (link_to({"bodies": [{"shape": "sphere", "radius": -1}]}), "radius"),
                            ("#scene=" + base64.urlsafe_b64encode(too_large).decode(), "limit of 256 MB")):
            page.value(f"location.hash = {json.dumps(link)}")
            self.expect_error(page, words)
            self.assertEqual(page["scene"], TARGET["name"])
        name = f"<img src='{self.host.address}x'> %s {{}}"
        page.value(f"location.hash = {json.dumps(link_to(STILL | {'name': name}))}")
        page.wait("the title", lambda: page.value("document.title") == name + " — Carom")

    def test_background_work_gets_done_with_turns_and_without(self) -> None:
        for script in ("", "delete WebAssembly.Suspending"):
            page = self.open(link_to(shipped("labs/mystery-mass")), script=script)
            page.key("KeyE", "e", CTRL)
            page.click("Hand out")
            page.wait_for("key rows", "30")

    def test_what_is_left_out_says_so(self) -> None:
        self.host.marks_gzip = True
        page = self.open()
        page.click("Scene menu", "Use your own function…")
        self.assertIn("desktop", page["message"])
        page.click("Help menu", "Carom in a browser")
        self.assertIn("Clips", page.value("differences.open && differences.innerText"))

    def test_it_says_why_it_cannot_start(self) -> None:
        self.assertIn("WebGL 2", self.open(script="HTMLCanvasElement.prototype.getContext = () => null").notice())
        self.assertIn("WebAssembly", self.open(script="delete window.WebAssembly").notice())
        self.assertIn("web host", self.open(address=(SITE / "index.html").as_uri()).notice())
        self.host.withholds = ".gz"
        self.assertIn("404", self.open().notice())


if __name__ == "__main__":
    unittest.main()
