// The impulse of an impact with friction, in 3D. Copy resolve() and what it uses; see ../your-function.md.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    double x, y, z;
} Vec;

static Vec add(Vec u, Vec v) { return (Vec){u.x + v.x, u.y + v.y, u.z + v.z}; }
static Vec sub(Vec u, Vec v) { return (Vec){u.x - v.x, u.y - v.y, u.z - v.z}; }
static Vec scale(Vec v, double s) { return (Vec){s * v.x, s * v.y, s * v.z}; }
static double dot(Vec u, Vec v) { return u.x * v.x + u.y * v.y + u.z * v.z; }
static Vec cross(Vec u, Vec v) { return (Vec){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x}; }
static Vec across(Vec v, Vec n) { return sub(v, scale(n, dot(v, n))); }

// By the unit quaternion (w, xyz).
static Vec rotate(Vec v, double w, Vec xyz) { return add(v, scale(cross(xyz, add(cross(xyz, v), scale(v, w))), 2)); }

// How much of each of x, y and z makes v, by Cramer's rule.
static Vec solve(Vec x, Vec y, Vec z, Vec v) {
    return scale((Vec){dot(v, cross(y, z)), dot(v, cross(z, x)), dot(v, cross(x, y))}, 1 / dot(x, cross(y, z)));
}

typedef struct {
    double inverse_mass;  // 0 for a static body
    Vec inverse_inertia;  // about its own axes; 0 if it cannot turn
    double w;             // the orientation is the quaternion (w, xyz)
    Vec xyz;
    Vec position;  // of the centre of mass; this and the rest are in world axes
    Vec velocity;
    Vec spin;  // rad/s
} Body;

typedef struct {
    Vec point;
    Vec n;  // the unit normal, from a to b
    double e, mu;
    double f;  // the share of slip kept: usually 0
} Contact;

// An impulse j on b, and -j on a, lowers the velocity v of a's surface past b's by K j. These are K's columns.
typedef struct {
    Vec x, y, z;
} Response;

static Vec times(Response k, Vec j) { return add(add(scale(k.x, j.x), scale(k.y, j.y)), scale(k.z, j.z)); }

// I⁻¹ (r × j). The inertia is known in the body's axes, so go there and back.
static Vec spin_change(const Body* body, Vec r, Vec j) {
    const Vec own = rotate(cross(r, j), -body->w, body->xyz), i = body->inverse_inertia;
    return rotate((Vec){i.x * own.x, i.y * own.y, i.z * own.z}, body->w, body->xyz);
}

static Vec response(const Body* a, const Body* b, Vec ra, Vec rb, Vec j) {
    const Vec turning = add(cross(spin_change(a, ra, j), ra), cross(spin_change(b, rb, j), rb));
    return add(scale(j, a->inverse_mass + b->inverse_mass), turning);
}

// The impulse that leaves some slip, along the friction. A give of 0 grips, and one near 1 has no friction.
static Vec yielding(Response k, Vec n, Vec wanted, double give) {
    const double s = dot(n, times(k, n)) * give / (1 - give);
    return solve(add(k.x, across((Vec){s, 0, 0}, n)), add(k.y, across((Vec){0, s, 0}, n)),
                 add(k.z, across((Vec){0, 0, s}, n)), wanted);
}

static bool allowed(Vec j, Contact c) { return sqrt(dot(across(j, c.n), across(j, c.n))) <= c.mu * dot(j, c.n); }

static bool adds_energy(Response k, Vec v, Vec j) { return dot(j, times(k, j)) / 2 > dot(j, v) * (1 + 1e-12); }

static Vec impulse(Response k, Vec v, Contact c, double e) {
    const Vec smooth = scale(c.n, (1 + e) * dot(v, c.n) / dot(c.n, times(k, c.n)));  // if there were no friction
    if (c.mu == 0 || c.f == 1) return smooth;
    const Vec slip = across(c.f > 0 ? sub(v, times(k, smooth)) : v, c.n);
    const Vec wanted = sub(add(v, scale(c.n, e * dot(v, c.n))), scale(slip, c.f));  // the change that bounces and grips
    const Vec grip = yielding(k, c.n, wanted, 0);
    if (allowed(grip, c)) return grip;

    double low = 0, high = 1;  // it slides: find the least give at which friction is within its limit
    for (int i = 0; i < 40; ++i) {
        const double middle = (low + high) / 2;
        if (allowed(yielding(k, c.n, wanted, middle), c)) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return high < 1 ? yielding(k, c.n, wanted, high) : smooth;
}

void resolve(Body* a, Body* b, Contact c) {
    const Vec ra = sub(c.point, a->position), rb = sub(c.point, b->position);
    const Vec v = sub(add(a->velocity, cross(a->spin, ra)), add(b->velocity, cross(b->spin, rb)));
    if (dot(v, c.n) <= 0 || a->inverse_mass + b->inverse_mass == 0) return;
    const Response k = {response(a, b, ra, rb, (Vec){1, 0, 0}), response(a, b, ra, rb, (Vec){0, 1, 0}),
                        response(a, b, ra, rb, (Vec){0, 0, 1})};

    Vec j = impulse(k, v, c, c.e);
    if (adds_energy(k, v, j)) {  // off-centre, a full bounce can; so find the largest e that does not
        double low = 0, high = c.e;
        for (int i = 0; i < 40; ++i) {
            const double middle = (low + high) / 2;
            if (adds_energy(k, v, impulse(k, v, c, middle))) {
                high = middle;
            } else {
                low = middle;
            }
        }
        j = impulse(k, v, c, low);
    }
    a->velocity = sub(a->velocity, scale(j, a->inverse_mass));
    a->spin = sub(a->spin, spin_change(a, ra, j));
    b->velocity = add(b->velocity, scale(j, b->inverse_mass));
    b->spin = add(b->spin, spin_change(b, rb, j));
}

static void log_vec(const char* key, Vec v) { printf(", \"%s\": [%.17g, %.17g, %.17g]", key, v.x, v.y, v.z); }

static void log_body(char name, Body old, Body now) {
    printf(", \"%c\": {\"inverse_mass\": %.17g", name, old.inverse_mass);
    printf(", \"orientation\": [%.17g, %.17g, %.17g, %.17g]", old.w, old.xyz.x, old.xyz.y, old.xyz.z);
    log_vec("inverse_inertia", old.inverse_inertia);
    log_vec("position", old.position);
    log_vec("velocity", old.velocity);
    log_vec("angular_velocity", old.spin);
    log_vec("velocity_after", now.velocity);
    log_vec("angular_velocity_after", now.spin);
    putchar('}');
}

// The logger: call it in place of resolve(), and give the output to `carom check`.
void resolve_and_log(Body* a, Body* b, Contact c) {
    const Body old_a = *a, old_b = *b;
    resolve(a, b, c);
    printf("{\"e\": %.17g, \"mu\": %.17g, \"f\": %.17g", c.e, c.mu, c.f);
    log_vec("point", c.point);
    log_vec("normal", c.n);
    log_body('a', old_a, *a);
    log_body('b', old_b, *b);
    puts("}");
}

static Vec vec_at(const double* q) { return (Vec){q[0], q[1], q[2]}; }

static Body body_at(const double* q) {
    return (Body){q[0], vec_at(q + 1), q[4], vec_at(q + 5), vec_at(q + 8), vec_at(q + 11), vec_at(q + 14)};
}

// Answers `carom check --run 'cc impulse3d.c -lm && ./a.out'`. With --log, it logs as well.
int main(int argc, char** argv) {
    const bool logs = argc > 1 && strcmp(argv[1], "--log") == 0;
    for (double q[43];;) {
        for (int i = 0; i < 43; ++i) {
            if (scanf("%lf", &q[i]) != 1) return 0;
            if (getchar() == '\n' && i < 42) {
                puts("This function is 3D: leave out --2d.");
                return 1;
            }
        }
        Body a = body_at(q + 9), b = body_at(q + 26);
        (logs ? resolve_and_log : resolve)(&a, &b, (Contact){vec_at(q), vec_at(q + 3), q[6], q[7], q[8]});
        const Vec after[4] = {a.velocity, a.spin, b.velocity, b.spin};
        printf("@after");
        for (int i = 0; i < 4; ++i) printf(" %.17g %.17g %.17g", after[i].x, after[i].y, after[i].z);
        putchar('\n');
        fflush(stdout);
    }
}
