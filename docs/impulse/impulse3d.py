"""The impulse of an impact with friction, in 3D. Copy resolve() and what it uses; see ../your-function.md."""
import json
import math
import sys
from dataclasses import dataclass, replace

Vec = list[float]


def add(u: Vec, v: Vec, times: float = 1) -> Vec:
    return [u[0] + times * v[0], u[1] + times * v[1], u[2] + times * v[2]]


def scale(v: Vec, times: float) -> Vec:
    return [times * v[0], times * v[1], times * v[2]]


def dot(u: Vec, v: Vec) -> float:
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


def cross(u: Vec, v: Vec) -> Vec:
    return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]


def across(v: Vec, n: Vec) -> Vec:
    return add(v, n, -dot(v, n))


def rotate(v: Vec, w: float, xyz: Vec) -> Vec:
    """By the unit quaternion (w, xyz)."""
    return add(v, cross(xyz, add(cross(xyz, v), v, w)), 2)


def solve(x: Vec, y: Vec, z: Vec, v: Vec) -> Vec:
    """How much of each of x, y and z makes v, by Cramer's rule."""
    return scale([dot(v, cross(y, z)), dot(v, cross(z, x)), dot(v, cross(x, y))], 1 / dot(x, cross(y, z)))


@dataclass
class Body:
    inverse_mass: float  # 0 for a static body
    inverse_inertia: Vec  # about its own axes; 0 if it cannot turn
    orientation: Vec  # the quaternion w, x, y, z
    position: Vec  # of the centre of mass; this and the rest are in world axes
    velocity: Vec
    spin: Vec  # rad/s


def spin_change(body: Body, r: Vec, j: Vec) -> Vec:
    """I⁻¹ (r × j). The inertia is known in the body's axes, so go there and back."""
    w, *xyz = body.orientation
    own = rotate(cross(r, j), -w, xyz)
    return rotate([i * part for i, part in zip(body.inverse_inertia, own)], w, xyz)


def resolve(a: Body, b: Body, point: Vec, n: Vec, e: float, mu: float, f: float = 0) -> None:
    """The unit normal n points from a to b. f is the share of slip kept: usually 0."""
    ra, rb = add(point, a.position, -1), add(point, b.position, -1)
    v = add(add(a.velocity, cross(a.spin, ra)), add(b.velocity, cross(b.spin, rb)), -1)  # of a's surface past b's
    if dot(v, n) <= 0 or a.inverse_mass + b.inverse_mass == 0:
        return

    def k(j: Vec) -> Vec:
        """An impulse j on b, and -j on a, lowers v by this."""
        turning = add(cross(spin_change(a, ra, j), ra), cross(spin_change(b, rb, j), rb))
        return add(turning, j, a.inverse_mass + b.inverse_mass)

    kn = k(n)
    columns = [(k(axis), across(axis, n)) for axis in ([1.0, 0, 0], [0, 1.0, 0], [0, 0, 1.0])]

    def impulse(bounce: float) -> Vec:
        smooth = (1 + bounce) * dot(v, n) / dot(n, kn)  # the impulse if there were no friction
        if mu == 0 or f == 1:
            return scale(n, smooth)
        slip = across(add(v, kn, -smooth) if f > 0 else v, n)
        wanted = add(add(v, n, bounce * dot(v, n)), slip, -f)  # the change in v that bounces and grips

        def yielding(give: float) -> Vec:
            """It leaves some slip, along the friction. A give of 0 grips, and one near 1 has no friction."""
            x, y, z = (add(column, flat, dot(n, kn) * give / (1 - give)) for column, flat in columns)
            return solve(x, y, z, wanted)

        def allowed(j: Vec) -> bool:
            return math.hypot(*across(j, n)) <= mu * dot(j, n)

        if allowed(yielding(0)):
            return yielding(0)  # it grips
        low, high = 0.0, 1.0  # it slides: find the least give at which friction is within its limit
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (low, middle) if allowed(yielding(middle)) else (middle, high)
        return yielding(high) if high < 1 else scale(n, smooth)

    def adds_energy(j: Vec) -> bool:
        return dot(j, k(j)) / 2 > dot(j, v) * (1 + 1e-12)

    j = impulse(e)
    if adds_energy(j):  # off-centre, a full bounce can; so find the largest e that does not
        low, high = 0.0, e
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (low, middle) if adds_energy(impulse(middle)) else (middle, high)
        j = impulse(low)

    for body, r, sign in ((a, ra, -1), (b, rb, 1)):
        body.velocity = add(body.velocity, j, sign * body.inverse_mass)
        body.spin = add(body.spin, spin_change(body, r, j), sign)


def resolve_and_log(a: Body, b: Body, point: Vec, n: Vec, e: float, mu: float, f: float = 0) -> None:
    """The logger: call it in place of resolve(), and give the output to `carom check`."""
    def logged(old: Body, new: Body) -> dict[str, object]:
        return {"inverse_mass": old.inverse_mass, "inverse_inertia": old.inverse_inertia,
                "orientation": old.orientation, "position": old.position, "velocity": old.velocity,
                "angular_velocity": old.spin, "velocity_after": new.velocity, "angular_velocity_after": new.spin}
    old_a, old_b = replace(a), replace(b)
    resolve(a, b, point, n, e, mu, f)
    print(json.dumps({"point": point, "normal": n, "e": e, "mu": mu, "f": f,
                      "a": logged(old_a, a), "b": logged(old_b, b)}))


def serve() -> None:
    """Answers `carom check --run 'python3 impulse3d.py'`. With --log, it logs as well."""
    function = resolve_and_log if "--log" in sys.argv else resolve
    for line in sys.stdin:
        q = [float(word) for word in line.split()]
        if len(q) != 43:
            sys.exit("This function is 3D: leave out --2d.")
        a, b = (Body(p[0], p[1:4], p[4:8], p[8:11], p[11:14], p[14:17]) for p in (q[9:26], q[26:43]))
        function(a, b, q[0:3], q[3:6], *q[6:9])
        print("@after", *a.velocity, *a.spin, *b.velocity, *b.spin, flush=True)


if __name__ == "__main__":
    serve()
