// The impulse of an impact with friction, in 2D. Copy resolve(); see ../your-function.md.
"use strict";

/**
 * @typedef {object} Body2D
 * @property {number} inverseMass 0 for a static body
 * @property {number} inverseInertia 0 if it cannot turn
 * @property {number} x the centre of mass
 * @property {number} y
 * @property {number} vx
 * @property {number} vy
 * @property {number} spin rad/s, from x towards y
 */

/**
 * The bodies touch at p, and the unit normal n points from a to b. f is the share of slip kept: usually 0.
 * @typedef {{px: number, py: number, nx: number, ny: number, e: number, mu: number, f?: number}} Contact2D
 */

/** @type {(a: Body2D, b: Body2D, contact: Contact2D) => void} */
function resolve(a, b, { px, py, nx, ny, e, mu, f = 0 }) {
    const tx = -ny, ty = nx;
    // The lever arms r × n and r × t, where r runs from a centre to the point.
    const an = (px - a.x) * ny - (py - a.y) * nx, at = (px - a.x) * ty - (py - a.y) * tx;
    const bn = (px - b.x) * ny - (py - b.y) * nx, bt = (px - b.x) * ty - (py - b.y) * tx;
    // How fast the two surfaces close, and how fast they slip.
    const vn = (a.vx - b.vx) * nx + (a.vy - b.vy) * ny + a.spin * an - b.spin * bn;
    const vt = (a.vx - b.vx) * tx + (a.vy - b.vy) * ty + a.spin * at - b.spin * bt;
    const inverseMass = a.inverseMass + b.inverseMass;
    if (vn <= 0 || inverseMass === 0) return;
    // An impulse (jn, jt) lowers vn by knn jn + knt jt, and vt by knt jn + ktt jt. Off-centre, knt is not 0.
    const knn = inverseMass + a.inverseInertia * an * an + b.inverseInertia * bn * bn;
    const ktt = inverseMass + a.inverseInertia * at * at + b.inverseInertia * bt * bt;
    const knt = a.inverseInertia * an * at + b.inverseInertia * bn * bt;

    /** @type {(bounce: number) => number[]} */
    const impulse = (bounce) => {
        const dn = (1 + bounce) * vn; // the changes that are wanted
        const dt = vt - f * (f > 0 ? vt - knt * dn / knn : vt);
        const jt = (knn * dt - knt * dn) / (knn * ktt - knt * knt);
        const jn = (dn - knt * jt) / knn;
        if (Math.abs(jt) <= mu * jn) return [jn, jt]; // it grips
        const ratio = jt > 0 ? mu : -mu; // it slides, with all the friction there is
        const sliding = dn / (knn + ratio * knt);
        return [sliding, ratio * sliding];
    };
    /** @type {(j: number[]) => boolean} */
    const addsEnergy = ([jn, jt]) =>
        (knn * jn * jn + 2 * knt * jn * jt + ktt * jt * jt) / 2 > (jn * vn + jt * vt) * (1 + 1e-12);

    if (addsEnergy(impulse(e))) { // off-centre, a full bounce can; so find the largest e that does not
        let low = 0, high = e;
        for (let i = 0; i < 40; i++) {
            const middle = (low + high) / 2;
            if (addsEnergy(impulse(middle))) high = middle; else low = middle;
        }
        e = low;
    }
    const [jn, jt] = impulse(e);
    const jx = jn * nx + jt * tx, jy = jn * ny + jt * ty;
    a.vx -= a.inverseMass * jx;
    a.vy -= a.inverseMass * jy;
    a.spin -= a.inverseInertia * (jn * an + jt * at);
    b.vx += b.inverseMass * jx;
    b.vy += b.inverseMass * jy;
    b.spin += b.inverseInertia * (jn * bn + jt * bt);
}

/**
 * The logger: call it in place of resolve(), and give the output to `carom check`.
 * @type {typeof resolve}
 */
function resolveAndLog(a, b, contact) {
    /** @type {(old: Body2D, now: Body2D) => object} */
    const logged = (old, now) => ({
        inverse_mass: old.inverseMass, inverse_inertia: old.inverseInertia, position: [old.x, old.y],
        velocity: [old.vx, old.vy], angular_velocity: old.spin,
        velocity_after: [now.vx, now.vy], angular_velocity_after: now.spin,
    });
    const oldA = { ...a }, oldB = { ...b }, { px, py, nx, ny, e, mu, f } = contact;
    resolve(a, b, contact);
    const record = { point: [px, py], normal: [nx, ny], e, mu, f, a: logged(oldA, a), b: logged(oldB, b) };
    console.log(JSON.stringify(record));
}

// Answers `carom check --2d --run 'node impulse2d.js'`. With --log, it logs as well.
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const q = line.split(" ").map(Number);
    if (q.length !== 21) throw new Error("This function is 2D: give carom --2d.");
    const [px, py, nx, ny, e, mu, f] = q;
    const [a, b] = [q.slice(7), q.slice(14)].map(
        ([inverseMass, inverseInertia, x, y, vx, vy, spin]) => ({ inverseMass, inverseInertia, x, y, vx, vy, spin }));
    (process.argv.includes("--log") ? resolveAndLog : resolve)(a, b, { px, py, nx, ny, e, mu, f });
    console.log(["@after", a.vx, a.vy, a.spin, b.vx, b.vy, b.spin].join(" "));
});
