#!/usr/bin/env python3
"""Mechanics with answers known in closed form. Usage: textbook.py PROGRAM [GROUP or CASE ...] [--keep DIR]"""

import math
import random
from typing import Any

from harness import (FLOOR, G, Run, add, apply_tensor, bounce_height, box, box_inertia, case, cross, dot, in_space,
                     main, norm, rotate, scale, scene, sphere, sub)


def slope(angle: float) -> dict:
    """Tilts gravity, which is the same as tilting the floor."""
    return {"gravity": [G * math.sin(angle), -G * math.cos(angle), 0]}


# law: one impact between bodies that start out touching; errors in m/s and rad/s


@case("law", 1e-4)
def head_on(run: Run) -> float:
    bodies = [sphere("a", 0.5, [0, 0, 0], mass=2, velocity=[3, 0, 0]),
              sphere("b", 0.5, [1, 0, 0], mass=5, velocity=[-1, 0, 0])]
    out = run(in_space(bodies, e=0.6, rotation=False), 0.5)
    j = 1.6 * 4 / (1 / 2 + 1 / 5)
    return max(abs(out["a"][-1].v[0] - (3 - j / 2)), abs(out["b"][-1].v[0] - (-1 + j / 5)))


@case("law", 1e-4)
def slip_kept_without_rotation(run: Run) -> float:
    errors = []
    for f in (0, 0.35, 1):
        bodies = [sphere("a", 0.5, [0, 0, 0], mass=2, velocity=[3, 2, -1]), sphere("b", 0.5, [1, 0, 0], mass=3)]
        out = run(in_space(bodies, e=0.8, f=f, mu="unlimited", rotation=False), 0.5)
        j = scale(1 / (1 / 2 + 1 / 3), [1.8 * 3, (1 - f) * 2, (1 - f) * -1])
        a, b = out["a"][-1], out["b"][-1]
        errors += [norm(sub(a.v, sub([3, 2, -1], scale(1 / 2, j)))), norm(sub(b.v, scale(1 / 3, j))), norm(a.w)]
    return max(errors)


@case("law", 1e-4)
def off_centre_without_friction(run: Run) -> float:
    size, r, n = [1.0, 2.0, 3.0], [-0.5, 0.6, -0.9], [1.0, 0.0, 0.0]
    bodies = [sphere("a", 0.25, [-0.75, 0.6, -0.9], mass=1, velocity=[4, 0, 0]), box("b", size, [0, 0, 0], mass=6)]
    out = run(in_space(bodies, e=0.7), 1 / 60)
    inertia, arm = box_inertia(6, size), cross(r, n)
    j = 1.7 * 4 / (1 + 1 / 6 + sum(c * c / i for c, i in zip(arm, inertia)))
    a, b = out["a"][-1], out["b"][-1]
    return max(norm(sub(a.v, [4 - j, 0, 0])), norm(sub(b.v, [j / 6, 0, 0])),
               norm(sub(apply_tensor(b.q, inertia, b.w), scale(j, arm))) / min(inertia))


@case("law", 1e-4)
def off_centre_with_friction(run: Run) -> float:
    bodies = [sphere("a", 0.25, [-0.75, 0.6, -0.9], velocity=[4, 2, -1]), box("b", [1, 2, 3], [0, 0, 0], mass=6)]
    free = [1.7 * 4 / (1 + 1 / 6 + 0.81 / 5 + 0.36 / 2.5), 0, 0]
    rows = [(0, 1, [4.576774, 0.376336, -0.164196]), (0, 0.05, [4.594767, 0.21165, -0.089353]), (1, 1, free)]
    return max(norm(sub(scale(6, run(in_space(bodies, e=0.7, f=f, mu=mu), 1 / 60)["b"][-1].v), j)) for f, mu, j in rows)


@case("law", 1e-4)
def flat_landing_with_slip(run: Run) -> float:
    s = run(in_space([FLOOR, box("a", [1, 0.4, 0.7], [0, 0.2, 0], velocity=[3, -4, 0])], e=0.6, mu=0.5), 1 / 60)["a"][-1]
    return max(norm(sub(s.v, [0, 2.4, 0])), norm(s.w))


@case("law", 1e-4)
def bodies_set_their_own_numbers(run: Run) -> float:
    hollow = sphere("a", 0.3, [0, 0.3, 0], inertia=[0.06] * 3, velocity=[5, -4, 0], e=0.9)
    s = run(in_space([{**FLOOR, "e": 0.6, "mu": 2}, hollow], e=0.1, mu=0), 0.5)["a"][-1]
    return norm(sub(s.v, [3, 2.4, 0]))


def ball_on_floor_error(run: Run, v: list[float], w: list[float], e: float, f: float, mu: float) -> float:
    radius = 0.2
    out = run(in_space([FLOOR, sphere("a", radius, [0, radius, 0], velocity=v, angular_velocity=w)], e=e, f=f, mu=mu), 0.5)
    r = [0, -radius, 0]
    slip = add([v[0], 0, v[2]], cross(w, r))
    j_n = -(1 + e) * v[1]
    j = add([0, j_n, 0], scale(-min((1 - f) * 2 / 7, mu * j_n / norm(slip)), slip))
    spin = add(w, scale(2.5 / radius**2, cross(r, j)))
    return max(norm(sub(out["a"][-1].v, add(v, j))), norm(sub(out["a"][-1].w, spin)) * radius)


@case("law", 1e-4)
def bounce_grips(run: Run) -> float:
    return ball_on_floor_error(run, [2, -5, 1], [3, 0, 10], 0.7, 0, 0.6)


@case("law", 1e-4)
def bounce_slides(run: Run) -> float:
    return ball_on_floor_error(run, [6, -2, 4], [0, 5, 8], 0.7, 0, 0.15)


@case("law", 1e-4)
def superball(run: Run) -> float:
    return ball_on_floor_error(run, [2, -5, 0], [0, 0, 20], 0.9, -0.8, 1.2)


# flight and impact: errors in m, m/s, or as a share


@case("flight", 1e-4)
def parabola(run: Run) -> float:
    track = run(scene([sphere("a", 0.1, [0, 0, 0], velocity=[3, 10, 0])]), 2)["a"]
    return max(norm(sub(s.x, [3 * s.t, 10 * s.t - G * s.t**2 / 2, 0])) for s in track)


@case("flight", 1e-3)
def tumbling_keeps_energy_and_momentum(run: Run) -> float:
    size = [0.2, 1, 2]
    track = run(in_space([box("a", size, [0, 0, 0], angular_velocity=[0.05, 8, 0.05])]), 60)["a"]
    inertia, first = box_inertia(1, size), track[0]
    momentum = apply_tensor(first.q, inertia, first.w)
    if min(rotate(s.q, [0, 1, 0])[1] for s in track) > -0.9:
        raise RuntimeError("about its middle axis it must flip over")
    return max(max(abs(s.kinetic(1, inertia) / first.kinetic(1, inertia) - 1),
                   norm(sub(apply_tensor(s.q, inertia, s.w), momentum)) / norm(momentum)) for s in track)


def drop_error(run: Run, radius: float, height: float, e: float, seconds: float, **rest: Any) -> float:
    track = run(scene([FLOOR, sphere("a", radius, [0, radius + height, 0])], e=e, **rest), seconds)["a"]
    return max(abs(s.x[1] - radius - bounce_height(height, e, s.t)) for s in track) / height


@case("impact", 1e-3)
def bounce_heights(run: Run) -> float:
    return drop_error(run, 0.25, 2, 0.8, 8)


@case("impact", 1e-3)
def bounce_at_any_time_step(run: Run) -> float:
    return max(drop_error(run, 0.25, 2, 0.8, 4, time_step=step) for step in (1 / 20, 1 / 500))


@case("impact", 1e-2)
def marble_bounces(run: Run) -> float:
    return drop_error(run, 0.005, 0.1, 0.85, 2)


@case("impact", 1e-4)
def elastic_ball_for_two_minutes(run: Run) -> float:
    track = run(scene([FLOOR, sphere("a", 0.25, [0, 2.25, 0])], e=1), 120)["a"]
    if min(s.x[1] for s in track) < 0.249 or max(s.v[1] for s in track[-120:]) < 6:
        raise RuntimeError("it must still be bouncing on the floor")
    return max(abs((s.x[1] - 0.25 + s.v[1] ** 2 / (2 * G)) / 2 - 1) for s in track)


@case("impact", 1e-3)
def flat_landing_has_no_spin(run: Run) -> float:
    track = run(scene([FLOOR, box("a", [1, 0.4, 0.7], [0, 2.2, 0])], e=0.6, mu=0.5), 4)["a"]
    return max(max(norm(s.w), abs(s.x[1] - 0.2 - bounce_height(2, 0.6, s.t)) / 2) for s in track)


@case("impact", 1e-3)
def cut_shot(run: Run) -> float:
    r = 0.028575
    out = run(in_space([sphere("a", r, [-0.5, 0, r], velocity=[3, 0, 0]), sphere("b", r, [0, 0, 0])], e=1), 0.5)
    n = [math.sqrt(3) / 2, 0, -0.5]
    return norm(sub(out["b"][-1].v, scale(3 * n[0], n)))


@case("impact", 1e-3)
def newtons_cradle(run: Run) -> float:
    errors = []
    for moving in (1, 2):
        balls = [sphere(f"b{i}", 0.125, [0.25 * i - 0.51 * (i < moving), 0.125, 0], velocity=[2 * (i < moving), 0, 0])
                 for i in range(5)]
        out = run(scene([FLOOR, *balls], e=1), 1)
        errors += [norm(sub(out[f"b{i}"][-1].v, [2 * (i >= 5 - moving), 0, 0])) for i in range(5)]
    return max(errors)


@case("impact", 1e-3)
def even_split(run: Run) -> float:
    bodies = [sphere("a", 0.5, [-2, 0, 0], velocity=[5, 0, 0]), sphere("b", 0.5, [0, 0, 0.5]), sphere("c", 0.5, [0, 0, -0.5])]
    out = run(in_space(bodies, e=1), 1)
    return max(norm(sub(out[k][-1].v, v)) for k, v in (("a", [-1.0, 0.0, 0.0]), ("b", [3, 0, 3**0.5]), ("c", [3, 0, -3**0.5])))


@case("impact", 1e-3)
def stacked_balls(run: Run) -> float:
    bodies = [FLOOR, sphere("big", 0.25, [0, 1.25, 0], mass=3), sphere("small", 0.125, [0, 1.625, 0], mass=1)]
    s = run(scene(bodies, e=1), 0.6)["small"][-1]
    return abs((s.x[1] - 0.625 + s.v[1] ** 2 / (2 * G)) / 4 - 1)


@case("impact", 1e-3)
def blocks_count_pi(run: Run) -> float:
    heavy, u, v = 1e4, 0.0, -1.0
    bodies = [{"name": "wall", "shape": "plane", "normal": [1, 0, 0]}, box("a", [1, 1, 1], [1.5, 0, 0]),
              box("b", [1, 1, 1], [3.5, 0, 0], mass=heavy, velocity=[v, 0, 0])]
    out = run(in_space(bodies, e=1, rotation=False, rest_speed=0), 10)
    while u < 0 or u > v:  # 314 impacts
        j = 2 * (u - v) / (1 + 1 / heavy)
        u, v = (-u, v) if u < 0 else (u - j, v + j / heavy)
    return max(abs(out["a"][-1].v[0] - u) / 10, abs(out["b"][-1].v[0] - v))


@case("impact", 1e-3)
def bullet_meets_thin_plate(run: Run) -> float:
    bodies = [sphere("a", 0.01, [-7, 0, 0], mass=0.01, velocity=[300, 0, 0]), box("b", [0.01, 1, 1], [0, 0, 0])]
    return abs(run(in_space(bodies, e=0.5), 0.2)["b"][-1].v[0] / (1.5 * 300 / 101) - 1)


def bounced(track: list, size: list[float]) -> bool:
    """Whether a box came back up, and no corner of it went a centimetre into the floor."""
    lowest = min(s.x[1] - sum(abs(rotate(s.q, [size[k] / 2 * (i == k) for i in range(3)])[1]) for k in range(3)) for s in track)
    return lowest > -0.01 and max(s.v[1] for s in track) > 0.5


@case("impact", 1e-3)
def elastic_tumbling_box(run: Run) -> float:
    size = [1, 0.5, 0.3]
    body = box("a", size, [0, 2, 0], orientation={"axis": [1, 2, 3], "degrees": 40}, angular_velocity=[1, 2, -1])
    track = run(scene([FLOOR, body], e=1, rest_speed=0), 20)["a"]
    energy = [s.kinetic(1, box_inertia(1, size)) + G * s.x[1] for s in track]
    return max(abs(x / energy[0] - 1) for x in energy) if bounced(track, size) else 1


@case("impact", 1e-3)
def rough_tumbling_box_gains_no_energy(run: Run) -> float:
    size = [1.5, 0.1, 0.1]
    body = box("a", size, [0, 2, 0], orientation={"axis": [0.1, 0.2, 1], "degrees": 50}, velocity=[3, 0, 0])
    track = run(scene([FLOOR, body], e=0.95, mu=1), 10)["a"]
    energy = [s.kinetic(1, box_inertia(1, size)) + G * s.x[1] for s in track]
    return max(0, *(b - a for a, b in zip(energy, energy[1:]))) / energy[0] if bounced(track, size) else 1


@case("impact", 1e-4)
def gas_keeps_energy(run: Run) -> float:
    rng = random.Random(1)
    walls = [{"shape": "plane", "normal": [s * (i == k) for k in range(3)], "position": [-1.5 * s * (i == k) for k in range(3)]}
             for i in range(3) for s in (1, -1)]
    balls = [sphere(f"b{i}", 0.15, [0.5 * (i // 5**k % 5) - 1 for k in range(3)], velocity=[rng.uniform(-3, 3) for _ in range(3)])
             for i in range(125)]
    tracks = run(in_space(walls + balls, e=1, rest_speed=0), 10).values()
    if any(abs(c) > 1.351 for track in tracks for s in track for c in s.x):
        raise RuntimeError("a ball went into a wall")
    if sum(abs(norm(t[-1].v) - norm(t[0].v)) > 0.01 for t in tracks) < 100:
        raise RuntimeError("the balls did not meet")
    return abs(sum(dot(t[-1].v, t[-1].v) for t in tracks) / sum(dot(t[0].v, t[0].v) for t in tracks) - 1)


# lasting contact: errors in m, or as a share


@case("lasting", 2e-3)
def sliding_ball_rolls_at_five_sevenths(run: Run) -> float:
    s = run(scene([FLOOR, sphere("a", 0.11, [0, 0.11, 0], velocity=[7, 0, 0])], mu=0.2), 5)["a"][-1]
    sliding = 2 / (0.2 * G)
    return max(abs(s.v[0] / 5 - 1), abs(s.w[2] * 0.11 / -5 - 1), abs(s.x[0] / (6 * sliding + 5 * (5 - sliding)) - 1))


@case("lasting", 2e-3)
def ball_rolls_down_slope(run: Run) -> float:
    s = run(scene([FLOOR, sphere("a", 0.25, [0, 0.25, 0])], mu=0.8, **slope(0.3)), 3)["a"][-1]
    return abs(s.x[0] / (5 / 7 * G * math.sin(0.3) * 4.5) - 1)


@case("lasting", 1e-4)
def box_holds_on_slope(run: Run) -> float:
    body = box("a", [1, 0.4, 1], [0, 0.2, 0])
    return abs(run(scene([FLOOR, body], mu=0.5, sleep=False, **slope(math.atan(0.49))), 30)["a"][-1].x[0])


@case("lasting", 1e-2)
def box_slips_on_slope(run: Run) -> float:
    angle = math.atan(0.51)
    s = run(scene([FLOOR, box("a", [1, 0.4, 1], [0, 0.2, 0])], mu=0.5, **slope(angle)), 5)["a"][-1]
    return abs(s.v[0] / (5 * G * (math.sin(angle) - 0.5 * math.cos(angle))) - 1)


@case("lasting", 2e-3)
def stopping_distance_in_any_direction(run: Run) -> float:
    errors = []
    for degrees in (0, 20, 45):
        way = [math.cos(math.radians(degrees)), 0, math.sin(math.radians(degrees))]
        s = run(scene([FLOOR, box("a", [1, 0.4, 1], [0, 0.2, 0], velocity=scale(5, way))], e=0.5, mu=0.4), 3)["a"][-1]
        distance = 25 / (2 * 0.4 * G)
        errors.append(norm(sub([s.x[0], 0, s.x[2]], scale(distance, way))) / distance)
    return max(errors)


@case("lasting", 5e-3)
def slip_kept_per_second(run: Run) -> float:
    bodies = [FLOOR, box("a", [1, 1, 1], [0, 0.5, 0], velocity=[4, 0, 0])]
    return max(abs(run(scene(bodies, f=0.5, mu="unlimited", rotation=False, time_step=step), 2)["a"][-1].v[0] - 1)
               for step in (1 / 30, 1 / 240))


@case("lasting", 1e-3)
def seams_do_not_trip(run: Run) -> float:
    tiles = [box(f"tile{i}", [1, 1, 4], [i, -0.5, 0], static=True) for i in range(14)]
    bodies = [box("a", [0.5, 0.5, 0.5], [0, 0.25, 1], velocity=[4, 0, 0]), sphere("b", 0.25, [0, 0.25, -1], velocity=[4, 0, 0])]
    return max(max(norm(sub(track[-1].v, [4, 0, 0])) / 4, abs(track[-1].x[0] / 12 - 1))
               for track in run(scene(tiles + bodies, e=0.5), 3).values())


@case("lasting", 1e-2)
def tower_of_twenty_stands(run: Run) -> float:
    cubes = [box(f"c{i}", [0.5] * 3, [0.01 * (-1) ** i, 0.25 + 0.5 * i, 0]) for i in range(20)]
    track = run(scene([FLOOR, *cubes], e=0.5, mu=0.6, sleep=False), 30)["c19"]
    return max(norm(sub(s.x, track[0].x)) for s in track)


@case("lasting", 5e-3)
def heavy_on_light(run: Run) -> float:
    bodies = [FLOOR, box("light", [1, 1, 1], [0, 0.5, 0]), box("heavy", [1, 1, 1], [0.1, 1.5, 0], mass=1000)]
    track = run(scene(bodies, e=0.5, mu=0.6, sleep=False), 10)["heavy"]
    return max(norm(sub(s.x, track[0].x)) for s in track)


@case("lasting", 1e-2)
def sleeper_falls_when_support_leaves(run: Run) -> float:
    bodies = [FLOOR, box("under", [1, 1, 1], [0, 0.5, 0]), box("over", [1, 1, 1], [0, 1.5, 0]),
              sphere("ball", 0.5, [-60, 0.5, 0], velocity=[15, 0, 0])]
    track = run(scene(bodies, e=0, rotation=False), 7)["over"]
    return max(abs(track[230].x[1] - 1.5), abs(track[-1].x[1] - 0.5))  # the ball arrives at step 236


if __name__ == "__main__":
    main()
