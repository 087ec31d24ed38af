"""The impulse of an impact with friction, in 2D. Copy resolve() and what it uses; see ../your-function.md."""
import json
import sys
from dataclasses import dataclass, replace


@dataclass
class Body:
    inverse_mass: float  # 0 for a static body
    inverse_inertia: float  # 0 if it cannot turn
    x: float  # the centre of mass
    y: float
    vx: float
    vy: float
    spin: float  # rad/s, from x towards y


def resolve(a: Body, b: Body, px: float, py: float, nx: float, ny: float, e: float, mu: float, f: float = 0) -> None:
    """The bodies touch at p, and the unit normal n points from a to b. f is the share of slip kept: usually 0."""
    tx, ty = -ny, nx
    # The lever arms r × n and r × t, where r runs from a centre to the point.
    an, at = (px - a.x) * ny - (py - a.y) * nx, (px - a.x) * ty - (py - a.y) * tx
    bn, bt = (px - b.x) * ny - (py - b.y) * nx, (px - b.x) * ty - (py - b.y) * tx
    # How fast the two surfaces close, and how fast they slip.
    vn = (a.vx - b.vx) * nx + (a.vy - b.vy) * ny + a.spin * an - b.spin * bn
    vt = (a.vx - b.vx) * tx + (a.vy - b.vy) * ty + a.spin * at - b.spin * bt
    inverse_mass = a.inverse_mass + b.inverse_mass
    if vn <= 0 or inverse_mass == 0:
        return
    # An impulse (jn, jt) lowers vn by knn jn + knt jt, and vt by knt jn + ktt jt. Off-centre, knt is not 0.
    knn = inverse_mass + a.inverse_inertia * an * an + b.inverse_inertia * bn * bn
    ktt = inverse_mass + a.inverse_inertia * at * at + b.inverse_inertia * bt * bt
    knt = a.inverse_inertia * an * at + b.inverse_inertia * bn * bt

    def impulse(bounce: float) -> tuple[float, float]:
        dn = (1 + bounce) * vn  # the changes that are wanted
        dt = vt - f * (vt - knt * dn / knn if f > 0 else vt)
        jt = (knn * dt - knt * dn) / (knn * ktt - knt * knt)
        jn = (dn - knt * jt) / knn
        if abs(jt) <= mu * jn:
            return jn, jt  # it grips
        ratio = mu if jt > 0 else -mu  # it slides, with all the friction there is
        jn = dn / (knn + ratio * knt)
        return jn, ratio * jn

    def adds_energy(jn: float, jt: float) -> bool:
        return (knn * jn * jn + 2 * knt * jn * jt + ktt * jt * jt) / 2 > (jn * vn + jt * vt) * (1 + 1e-12)

    jn, jt = impulse(e)
    if adds_energy(jn, jt):  # off-centre, a full bounce can; so find the largest e that does not
        low, high = 0.0, e
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (low, middle) if adds_energy(*impulse(middle)) else (middle, high)
        jn, jt = impulse(low)

    for body, sign, arm_n, arm_t in ((a, -1, an, at), (b, 1, bn, bt)):
        body.vx += sign * body.inverse_mass * (jn * nx + jt * tx)
        body.vy += sign * body.inverse_mass * (jn * ny + jt * ty)
        body.spin += sign * body.inverse_inertia * (jn * arm_n + jt * arm_t)


def resolve_and_log(a: Body, b: Body, px: float, py: float, nx: float, ny: float, e: float, mu: float,
                    f: float = 0) -> None:
    """The logger: call it in place of resolve(), and give the output to `carom check`."""
    def logged(old: Body, new: Body) -> dict[str, object]:
        return {"inverse_mass": old.inverse_mass, "inverse_inertia": old.inverse_inertia, "position": [old.x, old.y],
                "velocity": [old.vx, old.vy], "angular_velocity": old.spin,
                "velocity_after": [new.vx, new.vy], "angular_velocity_after": new.spin}
    old_a, old_b = replace(a), replace(b)
    resolve(a, b, px, py, nx, ny, e, mu, f)
    print(json.dumps({"point": [px, py], "normal": [nx, ny], "e": e, "mu": mu, "f": f,
                      "a": logged(old_a, a), "b": logged(old_b, b)}))


def serve() -> None:
    """Answers `carom check --2d --run 'python3 impulse2d.py'`. With --log, it logs as well."""
    function = resolve_and_log if "--log" in sys.argv else resolve
    for line in sys.stdin:
        q = [float(word) for word in line.split()]
        if len(q) != 21:
            sys.exit("This function is 2D: give carom --2d.")
        a, b = Body(*q[7:14]), Body(*q[14:21])
        function(a, b, *q[:7])
        print("@after", a.vx, a.vy, a.spin, b.vx, b.vy, b.spin, flush=True)


if __name__ == "__main__":
    serve()
