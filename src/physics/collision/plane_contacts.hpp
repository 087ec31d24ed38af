// Shapes against a plane, which has no rim for a point to slide over.
#pragma once

#include "collision/parts.hpp"

namespace carom {

// More points than a manifold holds, before they are thinned.
using ManyPoints = PointList<320>;

// The points of `solid`, as body b, of which one will be the first to meet the plane of `face`: its corners, its domes,
// or the lowest point of each rim. A rim that is nearly level has a ring of points. Those with a gap above `ceiling`
// are left out. `spin` is the solid's against the plane's, and tells where a level rim is going to dip.
void add_low_points(const SurfacePart& face, const PlacedShape& solid, const Vec3& spin, double ceiling,
                    ManyPoints& points);

// All of them if they fit. Otherwise the lowest few, and others that are low and far apart.
void thin_out(ManyPoints& many, ContactPoints& points);

// The low points of b against a plane that moves with a, thinned out. Returns the least gap.
double solid_on_face(const SurfacePart& face, const MovingShape& a, const MovingShape& b, double room,
                     ContactPoints& points);

// The same against a true plane.
double plane_on_solid(const MovingShape& plane, const MovingShape& solid, ContactPoints& points);

}  // namespace carom
