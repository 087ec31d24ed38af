#!/usr/bin/env python3
"""Times scenes at the sizes of real things beside a peer, on one thread, and prints a table in Markdown.

A stall is a step that holds up the picture. The longest step is given in yardsticks: the peer's mean step on a
pyramid of 1,830 cubes, which for Jolt is about one frame at 60 Hz. The status is 1 if any is over the limit.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import FLOOR, box, facing, scene, sphere, turn
from structures import block_tower, dominoes, far_pile, heap, pyramid, sheets, tower, wall

MOST_YARDSTICKS = 2
ROUNDS = 2  # the best counts, as machines are noisy


def anvil(height: float, mass: float) -> dict:
    return box("anvil", [0.5] * 3, [0.05, height, 0.02], mass=mass, orientation=facing(turn([1, 0, 1], 0.09)))


SCENES = {
    "anvil_on_a_tower": [*tower(5, 0.5), anvil(4, 1000)],
    "million_to_one": [*tower(1, 0.5), anvil(2, 1e6)],
    "ball_into_a_pyramid": [*pyramid(7, 0.5), sphere("ball", 0.2, [-4, 0.7, 0.03], mass=20, velocity=[15, 0, 0])],
    "ball_into_a_wall": [*wall(6, 5), sphere("ball", 0.25, [0, 0.6, -3], mass=20, velocity=[0, 1, 12])],
    "ball_into_blocks": [*block_tower(10), sphere("ball", 0.015, [-0.2, 0.08, 0.005], mass=0.1, velocity=[4, 0, 0])],
    "ball_into_a_tower": [*tower(20, 0.5), sphere("ball", 0.2, [-3, 2.3, 0.03], mass=5, velocity=[12, 0, 0])],
    "hundred_dominoes": dominoes(100, 0.048),
    "eighty_dice": heap(80, [0.016] * 3, 3),
    # desk.py says whether the answers to these are right.
    "tower_and_far_pile": [*block_tower(18), *far_pile(8)],
    "pyramid_of_toy_cubes": pyramid(28, 0.1),
    "pyramid_of_dice": pyramid(24, 0.016),
    "tall_block_tower": block_tower(70),
    "hundred_sheets_of_paper": sheets(100, [0.297, 1e-4, 0.21]),
    "dropped_deck": sheets(52, [0.09, 3e-4, 0.06], 1e-4, 0.05),
    "eighty_pencils": heap(80, [0.18, 0.007, 0.007], 2),
}


def best_ms(program: str, path: Path, *keys: str) -> list[float]:
    command = [program, "run", str(path), "--steps", "300", "--threads", "1", "--json"]
    reports = [json.loads(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(ROUNDS)]
    return [min(report[key] for report in reports) for key in keys]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("carom")
    parser.add_argument("peer")
    parser.add_argument("yardstick", type=Path, help="large_pyramid.json, which bench/run writes")
    args = parser.parse_args()
    [yardstick] = best_ms(args.peer, args.yardstick, "step_ms")
    print(f"\nScenes at real sizes; a yardstick is {yardstick:.1f} ms\n")
    print(f"| scene | longest step, yardsticks | mean step, ms | mean step / {Path(args.peer).name}'s |\n| --- | --- | --- | --- |")
    longest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name, bodies in SCENES.items():
            path = Path(folder, "scene.json")
            path.write_text(json.dumps(scene([FLOOR, *bodies], e=0.3, mu=0.5)))
            worst, mean = best_ms(args.carom, path, "worst_step_ms", "step_ms")
            [peers] = best_ms(args.peer, path, "step_ms")
            longest = max(longest, worst / yardstick)
            print(f"| {name} | {worst / yardstick:.2f} | {mean:.3f} | {mean / peers:.1f} |", flush=True)
    print(f"\nLongest step: {longest:.2f} yardsticks; the limit is {MOST_YARDSTICKS}")
    sys.exit(longest > MOST_YARDSTICKS)


if __name__ == "__main__":
    main()
