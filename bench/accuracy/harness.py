"""Runs a simulator from outside, through `PROGRAM run SCENE --steps N`, and scores cases."""

import argparse
import csv
import itertools
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

G = 9.81
Vec = list[float]


def add(a: Vec, b: Vec) -> Vec:
    return [x + y for x, y in zip(a, b)]


def sub(a: Vec, b: Vec) -> Vec:
    return [x - y for x, y in zip(a, b)]


def scale(s: float, a: Vec) -> Vec:
    return [s * x for x in a]


def dot(a: Vec, b: Vec) -> float:
    return sum(x * y for x, y in zip(a, b))


def cross(a: Vec, b: Vec) -> Vec:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def norm(a: Vec) -> float:
    return math.sqrt(dot(a, a))


def rotate(q: Vec, v: Vec) -> Vec:
    t = scale(2, cross(q[1:], v))
    return add(add(v, scale(q[0], t)), cross(q[1:], t))


def turn(axis: Vec, angle: float) -> Vec:
    return [math.cos(angle / 2), *scale(math.sin(angle / 2) / norm(axis), axis)]


def compose(p: Vec, q: Vec) -> Vec:
    """The turn q, and then p."""
    return [p[0] * q[0] - dot(p[1:], q[1:]), *add(add(scale(p[0], q[1:]), scale(q[0], p[1:])), cross(p[1:], q[1:]))]


def facing(q: Vec) -> dict:
    return dict(zip("wxyz", q))


def tilted_gravity(angle: float) -> Vec:
    """Makes a level floor act as a slope that falls along x."""
    return [G * math.sin(angle), -G * math.cos(angle), 0]


def apply_tensor(q: Vec, moments: Vec, v: Vec) -> Vec:
    """Multiplies v by the tensor that is diagonal in the axes of a body turned by q."""
    local = rotate([q[0], -q[1], -q[2], -q[3]], v)
    return rotate(q, [m * x for m, x in zip(moments, local)])


def box_inertia(mass: float, size: Vec) -> Vec:
    x, y, z = (s * s for s in size)
    return [mass * (y + z) / 12, mass * (x + z) / 12, mass * (x + y) / 12]


def bounce_height(height: float, e: float, t: float) -> float:
    """Height at time t of a body dropped from rest."""
    speed = math.sqrt(2 * G * height)
    if t < speed / G:
        return height - G * t * t / 2
    t -= speed / G
    while speed > 1e-6:
        speed *= e
        if t < 2 * speed / G:
            return speed * t - G * t * t / 2
        t -= 2 * speed / G
    return 0


@dataclass
class State:
    t: float
    x: Vec
    q: Vec
    v: Vec
    w: Vec

    def kinetic(self, mass: float, inertia: Vec) -> float:
        return (mass * dot(self.v, self.v) + dot(self.w, apply_tensor(self.q, inertia, self.w))) / 2


Tracks = dict[str, list[State]]
FLOOR = {"name": "floor", "shape": "plane"}
X, Y, Z = [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]


def corners(s: State, size: Vec) -> list[Vec]:
    return [add(s.x, rotate(s.q, [k * a / 2 for k, a in zip(signs, size)])) for signs in itertools.product((-1, 1), repeat=3)]


def on_floor(q: Vec, size: Vec) -> float:
    """The height of the centre of a box, turned by q, that touches the floor."""
    return -min(c[1] for c in corners(State(0, [0, 0, 0], q, [], []), size))


def plane(name: str, normal: Vec, position: Vec, **rest: Any) -> dict:
    return {"name": name, "shape": "plane", "normal": normal, "position": position, **rest}


def sphere(name: str, radius: float, position: Vec, **rest: Any) -> dict:
    return {"name": name, "shape": "sphere", "radius": radius, "position": position, **rest}


def box(name: str, size: Vec, position: Vec, **rest: Any) -> dict:
    return {"name": name, "shape": "box", "size": size, "position": position, **rest}


def scene(bodies: list[dict], e: float = 0, f: float = 0, mu: float | str = 0, **rest: Any) -> dict:
    return {"version": 1, "contact": {"e": e, "f": f, "mu": mu}, "bodies": bodies, **rest}


def in_space(bodies: list[dict], **rest: Any) -> dict:
    return scene(bodies, gravity=[0, 0, 0], **rest)


def step_count(description: dict, seconds: float) -> int:
    return round(seconds / description.get("time_step", 1 / 60))


def output(program: str, description: dict, seconds: float, flag: str, keep: Path | None = None) -> str:
    """What `run` writes for --csv, --impacts or --json."""
    with tempfile.TemporaryDirectory() as folder:
        path, out = keep or Path(folder, "scene.json"), Path(folder, "out")
        path.write_text(json.dumps(description))
        command = [program, "run", str(path), "--steps", str(step_count(description, seconds)), flag, *[str(out)] * (flag != "--json")]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        if done.returncode:
            raise RuntimeError(f"exit {done.returncode}: {done.stderr.strip()[-120:]}")
        return done.stdout if flag == "--json" else out.read_text(encoding="utf-8-sig")


def simulate(program: str, description: dict, seconds: float, keep: Path | None = None) -> Tracks:
    steps = step_count(description, seconds)
    tracks: Tracks = defaultdict(list)
    for row in csv.DictReader(output(program, description, seconds, "--csv", keep).splitlines()):
        n = [float(row[k]) for k in "t x y z qw qx qy qz vx vy vz wx wy wz".split()]
        if not all(map(math.isfinite, n)):
            raise RuntimeError("a number is not finite")
        tracks[row["body"]].append(State(n[0], n[1:4], n[4:8], n[8:11], n[11:14]))
    moving = [b["name"] for b in description["bodies"] if b["shape"] != "plane" and not b.get("static")]
    if any(len(tracks[name]) != steps + 1 for name in moving):
        raise RuntimeError("the CSV does not have a row per body and step")
    step = description.get("time_step", 1 / 60)
    if any(abs(s.t - i * step) > step / 100 for track in tracks.values() for i, s in enumerate(track)):
        raise RuntimeError("the CSV's t is not the step's time")
    return dict(tracks)


@dataclass
class Run:
    """Calling it gives every moving body's track."""

    program: str
    keep: Path | None = None

    def __call__(self, description: dict, seconds: float) -> Tracks:
        return simulate(self.program, description, seconds, self.keep)

    def impacts(self, description: dict, seconds: float) -> list[dict]:
        return [json.loads(line) for line in output(self.program, description, seconds, "--impacts", self.keep).splitlines()]

    def report(self, description: dict, seconds: float) -> dict:
        return json.loads(output(self.program, description, seconds, "--json", self.keep))


CASES: list[tuple[str, float, Callable[[Run], float]]] = []


def case(group: str, tolerance: float) -> Callable:
    """Registers a function that returns an error, which must be at most the tolerance."""

    def register(function: Callable[[Run], float]) -> Callable[[Run], float]:
        CASES.append((group, tolerance, function))
        return function

    return register


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores a simulator against answers known in closed form.")
    parser.add_argument("program")
    parser.add_argument("only", nargs="*", help="groups or case names")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep each case's last scene")
    args = parser.parse_args()
    chosen = [c for c in CASES if not args.only or {c[0], c[2].__name__} & set(args.only)]
    if not chosen:
        parser.error("no such group or case")
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    failed = []
    for group, tolerance, function in chosen:
        name = function.__name__
        keep = args.keep and args.keep / f"{name}.json"
        try:
            error, note = function(Run(args.program, keep)), ""
        except (RuntimeError, OSError, LookupError, ValueError, StopIteration, ZeroDivisionError, subprocess.TimeoutExpired) as problem:
            error, note = math.inf, str(problem)
        holds = error <= tolerance
        failed += [] if holds else [name]
        print(f"{'ok  ' if holds else 'FAIL'} {group:8}{name:48} error {error:9.2e}  allowed {tolerance:7.0e}  {note}")
    print(f"{len(chosen) - len(failed)} of {len(chosen)} hold", *failed[:6])
    sys.exit(bool(failed))
