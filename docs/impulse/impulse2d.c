// The impulse of an impact with friction, in 2D. Copy resolve() and what it uses; see ../your-function.md.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    double inverse_mass;     // 0 for a static body
    double inverse_inertia;  // 0 if it cannot turn
    double x, y;             // the centre of mass
    double vx, vy;
    double spin;  // rad/s, from x towards y
} Body;

typedef struct {
    double px, py;  // where the bodies touch
    double nx, ny;  // the unit normal, from a to b
    double e, mu;
    double f;  // the share of slip kept: usually 0
} Contact;

// An impulse (jn, jt) lowers vn by knn jn + knt jt, and vt by knt jn + ktt jt. Off-centre, knt is not 0.
typedef struct {
    double vn, vt;  // how fast the two surfaces close, and how fast they slip
    double knn, ktt, knt;
    double jn, jt;
} Impact;

// Finds jn and jt for this e, and says whether they would add energy.
static bool try_bounce(Impact* p, double e, double mu, double f) {
    const double dn = (1 + e) * p->vn;  // the changes that are wanted
    const double dt = p->vt - f * (f > 0 ? p->vt - p->knt * dn / p->knn : p->vt);
    double jt = (p->knn * dt - p->knt * dn) / (p->knn * p->ktt - p->knt * p->knt);
    double jn = (dn - p->knt * jt) / p->knn;
    if (fabs(jt) > mu * jn) {  // it cannot grip, so it slides with all the friction there is
        const double ratio = jt > 0 ? mu : -mu;
        jn = dn / (p->knn + ratio * p->knt);
        jt = ratio * jn;
    }
    p->jn = jn;
    p->jt = jt;
    return (p->knn * jn * jn + 2 * p->knt * jn * jt + p->ktt * jt * jt) / 2 > (jn * p->vn + jt * p->vt) * (1 + 1e-12);
}

void resolve(Body* a, Body* b, Contact c) {
    const double tx = -c.ny, ty = c.nx;
    // The lever arms r × n and r × t, where r runs from a centre to the point.
    const double an = (c.px - a->x) * c.ny - (c.py - a->y) * c.nx, at = (c.px - a->x) * ty - (c.py - a->y) * tx;
    const double bn = (c.px - b->x) * c.ny - (c.py - b->y) * c.nx, bt = (c.px - b->x) * ty - (c.py - b->y) * tx;
    const double inverse_mass = a->inverse_mass + b->inverse_mass;
    Impact p = {.vn = (a->vx - b->vx) * c.nx + (a->vy - b->vy) * c.ny + a->spin * an - b->spin * bn,
                .vt = (a->vx - b->vx) * tx + (a->vy - b->vy) * ty + a->spin * at - b->spin * bt,
                .knn = inverse_mass + a->inverse_inertia * an * an + b->inverse_inertia * bn * bn,
                .ktt = inverse_mass + a->inverse_inertia * at * at + b->inverse_inertia * bt * bt,
                .knt = a->inverse_inertia * an * at + b->inverse_inertia * bn * bt};
    if (p.vn <= 0 || inverse_mass == 0) return;

    // Off-centre, a full bounce can add energy. Then find the largest e that does not.
    if (try_bounce(&p, c.e, c.mu, c.f)) {
        double low = 0, high = c.e;
        for (int i = 0; i < 40; ++i) {
            const double middle = (low + high) / 2;
            if (try_bounce(&p, middle, c.mu, c.f)) {
                high = middle;
            } else {
                low = middle;
            }
        }
        try_bounce(&p, low, c.mu, c.f);
    }
    const double jx = p.jn * c.nx + p.jt * tx, jy = p.jn * c.ny + p.jt * ty;
    a->vx -= a->inverse_mass * jx;
    a->vy -= a->inverse_mass * jy;
    a->spin -= a->inverse_inertia * (p.jn * an + p.jt * at);
    b->vx += b->inverse_mass * jx;
    b->vy += b->inverse_mass * jy;
    b->spin += b->inverse_inertia * (p.jn * bn + p.jt * bt);
}

static void log_body(char name, Body old, Body now) {
    printf(", \"%c\": {\"inverse_mass\": %.17g, \"inverse_inertia\": %.17g", name, old.inverse_mass,
           old.inverse_inertia);
    printf(", \"position\": [%.17g, %.17g]", old.x, old.y);
    printf(", \"velocity\": [%.17g, %.17g], \"angular_velocity\": %.17g", old.vx, old.vy, old.spin);
    printf(", \"velocity_after\": [%.17g, %.17g], \"angular_velocity_after\": %.17g}", now.vx, now.vy, now.spin);
}

// The logger: call it in place of resolve(), and give the output to `carom check`.
void resolve_and_log(Body* a, Body* b, Contact c) {
    const Body old_a = *a, old_b = *b;
    resolve(a, b, c);
    printf("{\"point\": [%.17g, %.17g], \"normal\": [%.17g, %.17g]", c.px, c.py, c.nx, c.ny);
    printf(", \"e\": %.17g, \"mu\": %.17g, \"f\": %.17g", c.e, c.mu, c.f);
    log_body('a', old_a, *a);
    log_body('b', old_b, *b);
    puts("}");
}

// Answers `carom check --2d --run 'cc impulse2d.c -lm && ./a.out'`. With --log, it logs as well.
int main(int argc, char** argv) {
    const bool logs = argc > 1 && strcmp(argv[1], "--log") == 0;
    for (double q[21];;) {
        for (int i = 0; i < 21; ++i) {
            if (scanf("%lf", &q[i]) != 1) return 0;
        }
        if (getchar() != '\n') {
            puts("This function is 2D: give carom --2d.");
            return 1;
        }
        Body a = {q[7], q[8], q[9], q[10], q[11], q[12], q[13]};
        Body b = {q[14], q[15], q[16], q[17], q[18], q[19], q[20]};
        (logs ? resolve_and_log : resolve)(&a, &b, (Contact){q[0], q[1], q[2], q[3], q[4], q[5], q[6]});
        printf("@after %.17g %.17g %.17g %.17g %.17g %.17g\n", a.vx, a.vy, a.spin, b.vx, b.vy, b.spin);
        fflush(stdout);
    }
}
