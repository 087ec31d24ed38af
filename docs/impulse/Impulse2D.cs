// The impulse of an impact with friction, in 2D. Copy Resolve() and what it uses; see ../your-function.md.
using System;
using System.Globalization;

public struct Body2D
{
    public double InverseMass;     // 0 for a static body
    public double InverseInertia;  // 0 if it cannot turn
    public double X, Y;            // the centre of mass
    public double Vx, Vy;
    public double Spin;            // rad/s, from x towards y
}

public struct Contact2D
{
    public double Px, Py;  // where the bodies touch
    public double Nx, Ny;  // the unit normal, from a to b
    public double E, Mu;
    public double F;       // the share of slip kept: usually 0
}

public static class Impulse2D
{
    // An impulse (Jn, Jt) lowers Vn by Knn Jn + Knt Jt, and Vt by Knt Jn + Ktt Jt. Off-centre, Knt is not 0.
    struct Impact
    {
        public double Vn, Vt;  // how fast the two surfaces close, and how fast they slip
        public double Knn, Ktt, Knt;
        public double Jn, Jt;

        // Finds Jn and Jt for this e, and says whether they would add energy.
        public bool TryBounce(double e, double mu, double f)
        {
            double dn = (1 + e) * Vn;  // the changes that are wanted
            double dt = Vt - f * (f > 0 ? Vt - Knt * dn / Knn : Vt);
            Jt = (Knn * dt - Knt * dn) / (Knn * Ktt - Knt * Knt);
            Jn = (dn - Knt * Jt) / Knn;
            if (Math.Abs(Jt) > mu * Jn)  // it cannot grip, so it slides with all the friction there is
            {
                double ratio = Jt > 0 ? mu : -mu;
                Jn = dn / (Knn + ratio * Knt);
                Jt = ratio * Jn;
            }
            return (Knn * Jn * Jn + 2 * Knt * Jn * Jt + Ktt * Jt * Jt) / 2 > (Jn * Vn + Jt * Vt) * (1 + 1e-12);
        }
    }

    public static void Resolve(ref Body2D a, ref Body2D b, Contact2D c)
    {
        double tx = -c.Ny, ty = c.Nx;
        // The lever arms r × n and r × t, where r runs from a centre to the point.
        double an = (c.Px - a.X) * c.Ny - (c.Py - a.Y) * c.Nx, at = (c.Px - a.X) * ty - (c.Py - a.Y) * tx;
        double bn = (c.Px - b.X) * c.Ny - (c.Py - b.Y) * c.Nx, bt = (c.Px - b.X) * ty - (c.Py - b.Y) * tx;
        double inverseMass = a.InverseMass + b.InverseMass;
        var p = new Impact
        {
            Vn = (a.Vx - b.Vx) * c.Nx + (a.Vy - b.Vy) * c.Ny + a.Spin * an - b.Spin * bn,
            Vt = (a.Vx - b.Vx) * tx + (a.Vy - b.Vy) * ty + a.Spin * at - b.Spin * bt,
            Knn = inverseMass + a.InverseInertia * an * an + b.InverseInertia * bn * bn,
            Ktt = inverseMass + a.InverseInertia * at * at + b.InverseInertia * bt * bt,
            Knt = a.InverseInertia * an * at + b.InverseInertia * bn * bt,
        };
        if (p.Vn <= 0 || inverseMass == 0) return;

        // Off-centre, a full bounce can add energy. Then find the largest e that does not.
        if (p.TryBounce(c.E, c.Mu, c.F))
        {
            double low = 0, high = c.E;
            for (int i = 0; i < 40; i++)
            {
                double middle = (low + high) / 2;
                if (p.TryBounce(middle, c.Mu, c.F)) high = middle; else low = middle;
            }
            p.TryBounce(low, c.Mu, c.F);
        }
        double jx = p.Jn * c.Nx + p.Jt * tx, jy = p.Jn * c.Ny + p.Jt * ty;
        a.Vx -= a.InverseMass * jx;
        a.Vy -= a.InverseMass * jy;
        a.Spin -= a.InverseInertia * (p.Jn * an + p.Jt * at);
        b.Vx += b.InverseMass * jx;
        b.Vy += b.InverseMass * jy;
        b.Spin += b.InverseInertia * (p.Jn * bn + p.Jt * bt);
    }

    // The logger: call it in place of Resolve(), and give the output to `carom check`.
    public static void ResolveAndLog(ref Body2D a, ref Body2D b, Contact2D c)
    {
        Body2D oldA = a, oldB = b;
        Resolve(ref a, ref b, c);
        Console.WriteLine("{" + Key("point", c.Px, c.Py) + Key("normal", c.Nx, c.Ny) + Key("e", c.E) + Key("mu", c.Mu)
            + Key("f", c.F) + "\"a\": " + Logged(oldA, a) + ", \"b\": " + Logged(oldB, b) + "}");
    }

    static string Logged(Body2D old, Body2D now) =>
        "{" + Key("inverse_mass", old.InverseMass) + Key("inverse_inertia", old.InverseInertia)
        + Key("position", old.X, old.Y) + Key("velocity", old.Vx, old.Vy) + Key("angular_velocity", old.Spin)
        + Key("velocity_after", now.Vx, now.Vy) + Key("angular_velocity_after", now.Spin).TrimEnd(',', ' ') + "}";

    static string Key(string key, params double[] v) =>
        "\"" + key + "\": " + (v.Length == 1 ? Text("", v) : "[" + Text(", ", v) + "]") + ", ";

    // The invariant culture keeps a decimal point from becoming a comma.
    static string Text(string between, params double[] v) =>
        string.Join(between, Array.ConvertAll(v, x => x.ToString("G17", CultureInfo.InvariantCulture)));

    static Body2D BodyAt(double[] q, int i) => new Body2D
    {
        InverseMass = q[i], InverseInertia = q[i + 1], X = q[i + 2], Y = q[i + 3],
        Vx = q[i + 4], Vy = q[i + 5], Spin = q[i + 6],
    };

    // Answers `carom check --2d --run 'mcs Impulse2D.cs && mono Impulse2D.exe'`. With --log, it logs as well.
    static void Main(string[] arguments)
    {
        bool logs = Array.IndexOf(arguments, "--log") >= 0;
        for (string line; (line = Console.ReadLine()) != null;)
        {
            double[] q = Array.ConvertAll(line.Split(' '), word => double.Parse(word, CultureInfo.InvariantCulture));
            if (q.Length != 21) throw new FormatException("This function is 2D: give carom --2d.");
            var c = new Contact2D { Px = q[0], Py = q[1], Nx = q[2], Ny = q[3], E = q[4], Mu = q[5], F = q[6] };
            Body2D a = BodyAt(q, 7), b = BodyAt(q, 14);
            if (logs) ResolveAndLog(ref a, ref b, c); else Resolve(ref a, ref b, c);
            Console.WriteLine("@after " + Text(" ", a.Vx, a.Vy, a.Spin, b.Vx, b.Vy, b.Spin));
        }
    }
}
