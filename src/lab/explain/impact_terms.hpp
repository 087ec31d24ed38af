// The first half of an impact's board: what is given, the relative velocity and the effective masses.
#pragma once

#include "explain/board_writer.hpp"

#include <array>

namespace carom {

// The symbols of one body. Those that do not apply to it are empty.
struct BodyTerms {
    const ImpactBody* record = nullptr;
    ImpactSide side;
    Expression mass;
    Expression velocity;
    Expression spin;
    Expression arm;
    Expression inertia;          // where one moment serves for every torque of this impact
    Expression inverse_inertia;  // otherwise, the tensor in world axes

    Expression turned_by(const Expression& torque) const { return torque / inertia + inverse_inertia * torque; }
};

// How much of K this impact needs.
enum class Coupling : std::uint8_t {
    normal_only,
    apart,     // n and t do not affect each other
    in_plane,  // they do, but nothing leaves their plane
    in_space,
};

struct ImpactTerms {
    Coupling coupling = Coupling::normal_only;
    bool translates_only = true;  // no inertia enters the effective masses
    std::array<BodyTerms, 2> bodies;
    Expression e, f, mu;
    Expression n, t, s;
    Expression v_ab;
    Expression v_n, v_t;
    Expression k_n, k_t, k_s, k_nt, k_ns, k_ts;
};

// With `normal_only`, the effective masses across the normal are left out.
ImpactTerms write_impact_terms(BoardWriter& board, const ImpactRecord& impact, std::span<const BodyLabel> labels,
                               bool normal_only);

ImpactSide side_of(const ImpactBody& body, const Vec3& point, bool rotation);

// The bodies' velocities after they take `impulse`, and whatever else they took at that instant; then the energy.
void write_outcome(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms, const Expression& impulse);

std::vector<ChangeTable> change_tables(const ImpactRecord& impact, std::span<const BodyLabel> labels);

// The impulses of an impact that shares its instant with others, or that was solved in bulk.
Expression write_shared_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms,
                                std::span<const BodyLabel> labels);

// The impulse of a lone point, by the simplest form of the law that applies.
Expression write_lone_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms);

// The same under Poisson's or Stronge's law.
Expression write_path_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms);

// The impulse under the elastic law, of any number of points.
Expression write_elastic_impulse(BoardWriter& board, const ImpactRecord& impact, const ImpactTerms& terms,
                                 std::span<const BodyLabel> labels);
void write_force_and_time(BoardWriter& board, const ImpactRecord& impact, const Expression& j_n);
std::vector<std::string> elastic_notices(const ImpactRecord& impact);  // where Hertz's theory is stretched

inline bool joins(const ImpactPoint& point, const ImpactRecord& impact) {
    return (point.a == impact.a.id && point.b == impact.b.id) || (point.a == impact.b.id && point.b == impact.a.id);
}

}  // namespace carom
