// The narrow phase's table: which routine finds the contact points of each pair of shapes.
#include "collision/ball_contacts.hpp"
#include "collision/box_box.hpp"
#include "collision/contact_points.hpp"
#include "collision/plane_contacts.hpp"
#include "core/assert.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

// A pair with a ball in it has a `one_point` routine. Any other has a `manifold`, which does as find_contact_points.
struct PairRow {
    ShapeKind a{};
    ShapeKind b{};
    ContactPoint (*one_point)(const PlacedShape& a, const PlacedShape& b) = nullptr;
    double (*manifold)(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                       const Vec3& bearing_normal) = nullptr;
};

// Each pair is listed once, in the order that its routine takes. The other order is served by reversing the points.
constexpr std::array pair_rows{
    PairRow{.a = ShapeKind::sphere, .b = ShapeKind::sphere, .one_point = ball_on_ball},
    PairRow{.a = ShapeKind::sphere, .b = ShapeKind::box, .one_point = ball_on_box},
    PairRow{.a = ShapeKind::sphere, .b = ShapeKind::plane, .one_point = ball_on_plane},
    PairRow{.a = ShapeKind::box, .b = ShapeKind::box, .manifold = box_on_box},
    PairRow{.a = ShapeKind::plane, .b = ShapeKind::box, .manifold = plane_on_box},
    PairRow{.a = ShapeKind::plane, .b = ShapeKind::plane, .manifold = plane_on_plane},
};

constexpr bool lists_each_pair_once() {
    for (const ShapeKind a : all_shape_kinds) {
        for (const ShapeKind b : all_shape_kinds) {
            const auto serves = [&](const PairRow& row) {
                return (row.a == a && row.b == b) || (row.a == b && row.b == a);
            };
            if (std::count_if(pair_rows.begin(), pair_rows.end(), serves) != 1) return false;
        }
    }
    return true;
}
static_assert(lists_each_pair_once(), "pair_rows needs exactly one row for each pair of shape kinds");

constexpr std::size_t pair_cell(ShapeKind a, ShapeKind b) {
    return static_cast<std::size_t>(a) * shape_kind_count + static_cast<std::size_t>(b);
}

constexpr auto pair_table = [] {
    std::array<PairRow, shape_kind_count * shape_kind_count> table{};
    for (const PairRow& row : pair_rows) table[pair_cell(row.a, row.b)] = table[pair_cell(row.b, row.a)] = row;
    return table;
}();

ContactPoint one_point_by(const PairRow& row, const PlacedShape& a, const PlacedShape& b) {
    return row.a == a.shape.kind ? row.one_point(a, b) : reversed(row.one_point(b, a));
}

}  // namespace

double find_contact_points(const MovingShape& a, const MovingShape& b, double reach, ContactPoints& points,
                           const Vec3& bearing_normal) {
    const PairRow& row = pair_table[pair_cell(a.shape.kind, b.shape.kind)];
    points.clear();
    if (row.one_point != nullptr) {
        points.add(one_point_by(row, a, b));
        return points.begin()->gap;
    }
    if (row.a == a.shape.kind) return row.manifold(a, b, reach, points, bearing_normal);
    const double gap = row.manifold(b, a, reach, points, -bearing_normal);
    for (ContactPoint& contact : points) contact = reversed(contact);
    return gap;
}

ContactPoint ball_contact(const PlacedShape& a, const PlacedShape& b) {
    const PairRow& row = pair_table[pair_cell(a.shape.kind, b.shape.kind)];
    CAROM_ASSERT(row.one_point != nullptr);
    return one_point_by(row, a, b);
}

}  // namespace carom
