#!/usr/bin/env python3
"""Replays measured tosses of a real cube from their first state, and prints the mean errors.

The tosses were recorded by the DAIR Lab (S. Pfrommer, M. Halm and M. Posa, "ContactNets", 2020) and are not part of
Carom. Get your own copy from https://github.com/DAIRLab/contact-nets, which is under the BSD 3-Clause licence.
"""

import argparse
import math
import pickletools
import struct
from pathlib import Path
from statistics import mean
from typing import Any

from harness import Vec, box, dot, facing, norm, rotate, scale, scene, simulate, sub

EDGE, MASS, MOMENT, RATE = 0.1048, 0.37, 0.00081, 148  # as published, in SI units
REST_HEIGHT = 0.05125  # of the tracked centre when the cube lies still, which is a little under half an edge
COLUMNS = 19  # position, quaternion, velocity, spin in the cube's own axes, and six unused; lengths are in half edges
HEADERS = 5  # pickles that come before the numbers in a file of PyTorch's older format


def read_toss(path: Path) -> list[Vec]:
    """The headers are only stepped over, so PyTorch is not needed and nothing in the file is run."""
    with path.open("rb") as file:
        for _ in range(HEADERS):
            list(pickletools.genops(file))
        [count] = struct.unpack("<q", file.read(8))
        numbers = struct.unpack(f"<{count}d", file.read())
    return [list(numbers[i:i + COLUMNS]) for i in range(0, count, COLUMNS)]


def distinct(tosses: list[list[Vec]]) -> list[list[Vec]]:
    """Some tosses are copies of others, turned about the vertical. Their heights give them away."""
    by_heights: dict[tuple[float, ...], list[Vec]] = {}
    for rows in tosses:
        by_heights.setdefault(tuple(round(row[2], 6) for row in rows), rows)
    return list(by_heights.values())


def errors(program: str, rows: list[Vec], values: dict[str, Any]) -> tuple[float, float]:
    """Mean position error in per cent of an edge, and mean rotation error in degrees, along one toss."""
    poses = [(scale(EDGE / 2, row[:3]), scale(1 / norm(row[3:7]), row[3:7])) for row in rows]
    start, turned = poses[0]
    cube = box("cube", [EDGE] * 3, start, orientation=facing(turned), velocity=scale(EDGE / 2, rows[0][7:10]),
               angular_velocity=rotate(turned, rows[0][10:13]), mass=MASS, inertia=[MOMENT] * 3)
    floor = {"shape": "plane", "normal": [0, 0, 1], "position": [0, 0, REST_HEIGHT - EDGE / 2]}
    description = scene([floor, cube], gravity=[0, 0, -9.81], time_step=1 / RATE, **values)
    track = simulate(program, description, (len(rows) - 1) / RATE)["cube"]
    return (mean(100 * norm(sub(s.x, x)) / EDGE for s, (x, _) in zip(track, poses)),
            mean(2 * math.degrees(math.acos(min(1, abs(dot(s.q, q))))) for s, (_, q) in zip(track, poses)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path, help="data/tosses_processed in your copy of contact-nets")
    parser.add_argument("--e", type=float, default=0.125, help="the published value unless given")
    parser.add_argument("--mu", type=float, default=0.18, help="likewise")
    parser.add_argument("--f", type=float, default=0)
    parser.add_argument("--law", help="the impact law; Newton's unless given")
    parser.add_argument("--rest-speed", type=float, help="the program's default unless given")
    parser.add_argument("--half", choices=["even", "odd"], help="only every second toss, counted from 0")
    args = parser.parse_args()
    values = {key: value for key in ("e", "mu", "f", "law", "rest_speed") if (value := getattr(args, key)) is not None}
    paths = sorted(args.folder.glob("*.pt"), key=lambda path: (len(path.name), path.name))
    if not paths:
        parser.error(f"there are no .pt files in {args.folder}")
    tosses = []
    for path in paths:
        try:
            tosses.append(read_toss(path))
        except (OSError, ValueError, struct.error) as problem:
            parser.error(f"{path} is not one of the tosses: {problem}")
    chosen = distinct(tosses)[int(args.half == "odd")::2 if args.half else 1]
    results = [errors(args.program, rows, values) for rows in chosen]
    print(f"position {mean(r[0] for r in results):.1f} % of an edge, rotation {mean(r[1] for r in results):.1f} degrees "
          f"({len(results)} tosses, e {args.e}, mu {args.mu})")


if __name__ == "__main__":
    main()
