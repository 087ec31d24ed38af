"""Windows gives the same bits as Linux. Numbers are printed in full, so the same text means the same bits."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from wine import LINUX_CAROM, ROOT, WineCase

MEASURED_TIME = re.compile(r'"(worst_)?step_ms": [^,]*,')


def pile(count: int) -> str:
    """Spinning bodies of several shapes, which fall on one another. So many go in bulk, through the vector code."""
    shapes: list[dict[str, object]] = [
        {"shape": "sphere", "radius": 0.2}, {"shape": "box", "size": [0.4, 0.3, 0.35]},
        {"shape": "cylinder", "radius": 0.17, "length": 0.3}, {"shape": "capsule", "radius": 0.1, "length": 0.25},
        {"shape": "hull", "points": [[0.2, 0, 0], [-0.1, 0.2, 0], [-0.1, -0.1, 0.2], [-0.1, -0.1, -0.2]]}]
    bodies = [{**shapes[i % 5], "position": [i % 10 * 0.55 + i * 1e-4, 0.3 + i // 100 * 0.55, i // 10 % 10 * 0.55],
               "angular_velocity": [i % 7 - 3, i % 5 - 2, i % 11 - 5]} for i in range(count)]
    return json.dumps({"contact": {"e": 0.3, "mu": 0.4}, "bodies": [{"shape": "plane"}, *bodies]})


class SameBits(WineCase):
    def on_linux(self, *words: str) -> str:
        return subprocess.run([LINUX_CAROM, *words], capture_output=True, check=True, cwd=self.folder).stdout.decode()

    def assert_same(self, windows: str, linux: str) -> None:
        self.assertGreater(len(linux), 100)
        for ours, theirs in zip(*(MEASURED_TIME.sub("", text).split("\n") for text in (windows, linux)), strict=True):
            self.assertEqual(ours, theirs)

    def compare(self, commands: list[list[str]]) -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = [(pool.submit(self.carom, *words), pool.submit(self.on_linux, *words)) for words in commands]
        for words, (windows, linux) in zip(commands, runs):
            with self.subTest(" ".join(words)):
                self.assert_same(windows.result(), linux.result())

    def shipped(self, scene: Path) -> str:
        (self.folder / scene.name).write_bytes(scene.read_bytes())
        return scene.name

    def test_every_shipped_scene(self) -> None:
        scenes = sorted((ROOT / "scenes").glob("*.json"))
        self.assertGreater(len(scenes), 40)
        self.compare([["run", scene.stem, "--json"] for scene in scenes])

    def test_the_answers_of_every_lab(self) -> None:
        labs = sorted((ROOT / "scenes" / "labs").glob("*.json"))
        self.assertTrue(labs)
        self.compare([["answers", self.shipped(lab), "--students", "1-8"] for lab in labs])

    def test_the_other_commands(self) -> None:
        track = self.shipped(ROOT / "scenes" / "tracks" / "made-up-bounce.txt")
        self.compare([["cases"],
                      ["explain", "kanes-paradox", "--compare"],
                      ["explain", "off-centre-hit", "--level", "full"],
                      ["run", "gyroscope", "--steps", "60", "--csv", "-"],
                      ["sweep", "glancing-hit", "--vary", "contact.e=0:1:5"],
                      ["fit", "measure-a-bounce", "--track", track, "--free", "contact.e", "--json"]])

    def test_a_pile_at_every_vector_width(self) -> None:
        (self.folder / "pile.json").write_text(pile(600))
        words = ["run", "pile.json", "--steps", "60", "--json"]
        linux = self.on_linux(*words)
        self.assertGreater(json.loads(linux)["bulk_step_count"], 20)
        # A width that this processor lacks falls back on the next.
        for width, threads in (("baseline", "2"), ("avx2", "1"), ("avx2", "3"), ("avx512", "1"), ("avx512", "3")):
            with self.subTest(width=width, threads=threads):
                self.assert_same(self.carom(*words, "--threads", threads, CAROM_SIMD=width), linux)
