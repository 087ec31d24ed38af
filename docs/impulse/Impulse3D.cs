// The impulse of an impact with friction, in 3D. Copy Resolve() and what it uses; see ../your-function.md.
using System;
using System.Globalization;

public struct Vec
{
    public double X, Y, Z;

    public Vec(double x, double y, double z) { X = x; Y = y; Z = z; }
    public static Vec operator +(Vec u, Vec v) => new Vec(u.X + v.X, u.Y + v.Y, u.Z + v.Z);
    public static Vec operator -(Vec u, Vec v) => new Vec(u.X - v.X, u.Y - v.Y, u.Z - v.Z);
    public static Vec operator *(double s, Vec v) => new Vec(s * v.X, s * v.Y, s * v.Z);
    public double Dot(Vec v) => X * v.X + Y * v.Y + Z * v.Z;
    public double Length() => Math.Sqrt(Dot(this));
    public Vec Cross(Vec v) => new Vec(Y * v.Z - Z * v.Y, Z * v.X - X * v.Z, X * v.Y - Y * v.X);
    public Vec Across(Vec n) => this - Dot(n) * n;
    public Vec Rotated(double w, Vec xyz) => this + 2 * xyz.Cross(xyz.Cross(this) + w * this);  // by a quaternion
}

public struct Body3D
{
    public double InverseMass;  // 0 for a static body
    public Vec InverseInertia;  // about its own axes; 0 if it cannot turn
    public double W;            // the orientation is the quaternion (W, Xyz)
    public Vec Xyz;
    public Vec Position;        // of the centre of mass; this and the rest are in world axes
    public Vec Velocity;
    public Vec Spin;            // rad/s

    // I⁻¹ (r × j). The inertia is known in the body's axes, so go there and back.
    public Vec SpinChange(Vec r, Vec j)
    {
        Vec own = r.Cross(j).Rotated(-W, Xyz), i = InverseInertia;
        return new Vec(i.X * own.X, i.Y * own.Y, i.Z * own.Z).Rotated(W, Xyz);
    }

    // How an impulse j at the end of r changes the velocity there.
    public Vec Response(Vec r, Vec j) => InverseMass * j + SpinChange(r, j).Cross(r);
}

public struct Contact3D
{
    public Vec Point;
    public Vec N;     // the unit normal, from a to b
    public double E, Mu;
    public double F;  // the share of slip kept: usually 0
}

public static class Impulse3D
{
    struct Impact
    {
        public Contact3D C;
        public Vec V;           // of a's surface past b's
        public Vec Kx, Ky, Kz;  // the columns of K: an impulse j on b, and -j on a, lowers V by K j

        Vec K(Vec j) => j.X * Kx + j.Y * Ky + j.Z * Kz;
        bool Allowed(Vec j) => j.Across(C.N).Length() <= C.Mu * j.Dot(C.N);
        public bool AddsEnergy(Vec j) => j.Dot(K(j)) / 2 > j.Dot(V) * (1 + 1e-12);

        // The impulse that leaves some slip, along the friction. A give of 0 grips, and one near 1 has no friction.
        Vec Yielding(Vec wanted, double give)
        {
            double s = C.N.Dot(K(C.N)) * give / (1 - give);
            Vec x = Kx + new Vec(s, 0, 0).Across(C.N);
            Vec y = Ky + new Vec(0, s, 0).Across(C.N);
            Vec z = Kz + new Vec(0, 0, s).Across(C.N);
            return 1 / x.Dot(y.Cross(z))  // Cramer's rule
                * new Vec(wanted.Dot(y.Cross(z)), wanted.Dot(z.Cross(x)), wanted.Dot(x.Cross(y)));
        }

        public Vec Impulse(double e)
        {
            Vec n = C.N, smooth = (1 + e) * V.Dot(n) / n.Dot(K(n)) * n;  // if there were no friction
            if (C.Mu == 0 || C.F == 1) return smooth;
            Vec slip = (C.F > 0 ? V - K(smooth) : V).Across(n);
            Vec wanted = V + e * V.Dot(n) * n - C.F * slip;  // the change in V that bounces and grips
            Vec grip = Yielding(wanted, 0);
            if (Allowed(grip)) return grip;

            double low = 0, high = 1;  // it slides: find the least give at which friction is within its limit
            for (int i = 0; i < 40; i++)
            {
                double middle = (low + high) / 2;
                if (Allowed(Yielding(wanted, middle))) high = middle; else low = middle;
            }
            return high < 1 ? Yielding(wanted, high) : smooth;
        }
    }

    public static void Resolve(ref Body3D a, ref Body3D b, Contact3D c)
    {
        Vec ra = c.Point - a.Position, rb = c.Point - b.Position;
        var p = new Impact
        {
            C = c,
            V = a.Velocity + a.Spin.Cross(ra) - (b.Velocity + b.Spin.Cross(rb)),
            Kx = a.Response(ra, new Vec(1, 0, 0)) + b.Response(rb, new Vec(1, 0, 0)),
            Ky = a.Response(ra, new Vec(0, 1, 0)) + b.Response(rb, new Vec(0, 1, 0)),
            Kz = a.Response(ra, new Vec(0, 0, 1)) + b.Response(rb, new Vec(0, 0, 1)),
        };
        if (p.V.Dot(c.N) <= 0 || a.InverseMass + b.InverseMass == 0) return;

        Vec j = p.Impulse(c.E);
        if (p.AddsEnergy(j))  // off-centre, a full bounce can; so find the largest e that does not
        {
            double low = 0, high = c.E;
            for (int i = 0; i < 40; i++)
            {
                double middle = (low + high) / 2;
                if (p.AddsEnergy(p.Impulse(middle))) high = middle; else low = middle;
            }
            j = p.Impulse(low);
        }
        a.Velocity -= a.InverseMass * j;
        a.Spin -= a.SpinChange(ra, j);
        b.Velocity += b.InverseMass * j;
        b.Spin += b.SpinChange(rb, j);
    }

    // The logger: call it in place of Resolve(), and give the output to `carom check`.
    public static void ResolveAndLog(ref Body3D a, ref Body3D b, Contact3D c)
    {
        Body3D oldA = a, oldB = b;
        Resolve(ref a, ref b, c);
        Console.WriteLine("{\"e\": " + Text(c.E) + ", \"mu\": " + Text(c.Mu) + ", \"f\": " + Text(c.F)
            + Key("point", c.Point) + Key("normal", c.N)
            + ", \"a\": " + Logged(oldA, a) + ", \"b\": " + Logged(oldB, b) + "}");
    }

    static string Logged(Body3D old, Body3D now) =>
        "{\"inverse_mass\": " + Text(old.InverseMass) + Key("inverse_inertia", old.InverseInertia)
        + ", \"orientation\": [" + Text(old.W) + ", " + Text(old.Xyz) + "]" + Key("position", old.Position)
        + Key("velocity", old.Velocity) + Key("angular_velocity", old.Spin)
        + Key("velocity_after", now.Velocity) + Key("angular_velocity_after", now.Spin) + "}";

    static string Key(string key, Vec v) => ", \"" + key + "\": [" + Text(v) + "]";
    static string Text(Vec v, string between = ", ") => string.Join(between, Text(v.X), Text(v.Y), Text(v.Z));
    static string Text(double x) => x.ToString("G17", CultureInfo.InvariantCulture);  // never a decimal comma

    static Vec VecAt(double[] q, int i) => new Vec(q[i], q[i + 1], q[i + 2]);

    static Body3D BodyAt(double[] q, int i) => new Body3D
    {
        InverseMass = q[i], InverseInertia = VecAt(q, i + 1), W = q[i + 4], Xyz = VecAt(q, i + 5),
        Position = VecAt(q, i + 8), Velocity = VecAt(q, i + 11), Spin = VecAt(q, i + 14),
    };

    // Answers `carom check --run 'mcs Impulse3D.cs && mono Impulse3D.exe'`. With --log, it logs as well.
    static void Main(string[] arguments)
    {
        bool logs = Array.IndexOf(arguments, "--log") >= 0;
        for (string line; (line = Console.ReadLine()) != null;)
        {
            double[] q = Array.ConvertAll(line.Split(' '), word => double.Parse(word, CultureInfo.InvariantCulture));
            if (q.Length != 43) throw new FormatException("This function is 3D: leave out --2d.");
            var c = new Contact3D { Point = VecAt(q, 0), N = VecAt(q, 3), E = q[6], Mu = q[7], F = q[8] };
            Body3D a = BodyAt(q, 9), b = BodyAt(q, 26);
            if (logs) ResolveAndLog(ref a, ref b, c); else Resolve(ref a, ref b, c);
            Vec[] after = { a.Velocity, a.Spin, b.Velocity, b.Spin };
            Console.WriteLine("@after " + string.Join(" ", Array.ConvertAll(after, v => Text(v, " "))));
        }
    }
}
