// The impulse of an impact with friction, in 3D. Copy resolve() and what it uses; see ../your-function.md.
"use strict";

/** @typedef {number[]} Vec */

/** @type {(u: Vec, v: Vec, times?: number) => Vec} */
const add = (u, v, times = 1) => [u[0] + times * v[0], u[1] + times * v[1], u[2] + times * v[2]];
/** @type {(v: Vec, times: number) => Vec} */
const scale = (v, times) => [times * v[0], times * v[1], times * v[2]];
/** @type {(u: Vec, v: Vec) => number} */
const dot = (u, v) => u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
/** @type {(u: Vec, v: Vec) => Vec} */
const cross = (u, v) => [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
/** @type {(v: Vec, n: Vec) => Vec} */
const across = (v, n) => add(v, n, -dot(v, n));
/** @type {(v: Vec, w: number, xyz: Vec) => Vec} By the unit quaternion (w, xyz). */
const rotate = (v, w, xyz) => add(v, cross(xyz, add(cross(xyz, v), v, w)), 2);
/** @type {(columns: Vec[], v: Vec) => Vec} How much of each of x, y and z makes v, by Cramer's rule. */
const solve = ([x, y, z], v) =>
    scale([dot(v, cross(y, z)), dot(v, cross(z, x)), dot(v, cross(x, y))], 1 / dot(x, cross(y, z)));

/**
 * @typedef {object} Body3D
 * @property {number} inverseMass 0 for a static body
 * @property {Vec} inverseInertia about its own axes; 0 if it cannot turn
 * @property {number[]} orientation the quaternion w, x, y, z
 * @property {Vec} position of the centre of mass; this and the rest are in world axes
 * @property {Vec} velocity
 * @property {Vec} spin rad/s
 */

/**
 * The unit normal points from a to b. f is the share of slip kept: usually 0.
 * @typedef {{point: Vec, normal: Vec, e: number, mu: number, f?: number}} Contact3D
 */

/**
 * I⁻¹ (r × j). The inertia is known in the body's axes, so go there and back.
 * @type {(body: Body3D, r: Vec, j: Vec) => Vec}
 */
function spinChange(body, r, j) {
    const [w, ...xyz] = body.orientation;
    return rotate(rotate(cross(r, j), -w, xyz).map((part, i) => part * body.inverseInertia[i]), w, xyz);
}

/** @type {(a: Body3D, b: Body3D, contact: Contact3D) => void} */
function resolve(a, b, { point, normal: n, e, mu, f = 0 }) {
    const ra = add(point, a.position, -1), rb = add(point, b.position, -1);
    const v = add(add(a.velocity, cross(a.spin, ra)), add(b.velocity, cross(b.spin, rb)), -1); // a's surface past b's
    if (dot(v, n) <= 0 || a.inverseMass + b.inverseMass === 0) return;

    /** @type {(j: Vec) => Vec} An impulse j on b, and -j on a, lowers v by this. */
    const k = (j) =>
        add(add(cross(spinChange(a, ra, j), ra), cross(spinChange(b, rb, j), rb)), j, a.inverseMass + b.inverseMass);
    const kn = k(n), axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]], columns = axes.map(k);
    /** @type {(j: Vec) => boolean} */
    const allowed = (j) => Math.hypot(...across(j, n)) <= mu * dot(j, n);
    /** @type {(j: Vec) => boolean} */
    const addsEnergy = (j) => dot(j, k(j)) / 2 > dot(j, v) * (1 + 1e-12);

    /** @type {(bounce: number) => Vec} */
    const impulse = (bounce) => {
        const smooth = (1 + bounce) * dot(v, n) / dot(n, kn); // the impulse if there were no friction
        if (mu === 0 || f === 1) return scale(n, smooth);
        const slip = across(f > 0 ? add(v, kn, -smooth) : v, n);
        const wanted = add(add(v, n, bounce * dot(v, n)), slip, -f); // the change in v that bounces and grips

        // It leaves some slip, along the friction. A give of 0 grips, and one near 1 has no friction.
        /** @type {(give: number) => Vec} */
        const yielding = (give) =>
            solve(axes.map((axis, i) => add(columns[i], across(axis, n), dot(n, kn) * give / (1 - give))), wanted);

        if (allowed(yielding(0))) return yielding(0); // it grips
        let low = 0, high = 1; // it slides: find the least give at which friction is within its limit
        for (let i = 0; i < 40; i++) {
            const middle = (low + high) / 2;
            if (allowed(yielding(middle))) high = middle; else low = middle;
        }
        return high < 1 ? yielding(high) : scale(n, smooth);
    };

    let j = impulse(e);
    if (addsEnergy(j)) { // off-centre, a full bounce can; so find the largest e that does not
        let low = 0, high = e;
        for (let i = 0; i < 40; i++) {
            const middle = (low + high) / 2;
            if (addsEnergy(impulse(middle))) high = middle; else low = middle;
        }
        j = impulse(low);
    }
    a.velocity = add(a.velocity, j, -a.inverseMass);
    a.spin = add(a.spin, spinChange(a, ra, j), -1);
    b.velocity = add(b.velocity, j, b.inverseMass);
    b.spin = add(b.spin, spinChange(b, rb, j));
}

/**
 * The logger: call it in place of resolve(), and give the output to `carom check`.
 * @type {typeof resolve}
 */
function resolveAndLog(a, b, contact) {
    /** @type {(old: Body3D, now: Body3D) => object} */
    const logged = (old, now) => ({
        inverse_mass: old.inverseMass, inverse_inertia: old.inverseInertia, orientation: old.orientation,
        position: old.position, velocity: old.velocity, angular_velocity: old.spin,
        velocity_after: now.velocity, angular_velocity_after: now.spin,
    });
    const oldA = { ...a }, oldB = { ...b };
    resolve(a, b, contact);
    console.log(JSON.stringify({ ...contact, a: logged(oldA, a), b: logged(oldB, b) }));
}

// Answers `carom check --run 'node impulse3d.js'`. With --log, it logs as well.
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const q = line.split(" ").map(Number);
    if (q.length !== 43) throw new Error("This function is 3D: leave out --2d.");
    const [a, b] = [q.slice(9), q.slice(26)].map((p) => ({
        inverseMass: p[0], inverseInertia: p.slice(1, 4), orientation: p.slice(4, 8),
        position: p.slice(8, 11), velocity: p.slice(11, 14), spin: p.slice(14, 17),
    }));
    const contact = { point: q.slice(0, 3), normal: q.slice(3, 6), e: q[6], mu: q[7], f: q[8] };
    (process.argv.includes("--log") ? resolveAndLog : resolve)(a, b, contact);
    console.log(["@after", ...a.velocity, ...a.spin, ...b.velocity, ...b.spin].join(" "));
});
