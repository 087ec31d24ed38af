#include "solver/bulk/rig_pattern.hpp"

#include "core/union_find.hpp"
#include "dynamics/joint_rows.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace carom {
namespace {

// A row costs about as much as a contact does. Factoring is cheaper for each product, and limits make it all repeat.
constexpr double products_per_work = 60;
constexpr double passes_with_limits = 6;

using IndexList = std::vector<std::uint32_t>;

template <class Item>
std::uint32_t count_of(const std::vector<Item>& items) {
    return static_cast<std::uint32_t>(items.size());
}

template <class Item>
RigList<Item> list_of(const std::vector<Item>& items) {
    return {items.data(), count_of(items)};
}

// Ties `joint` to all of `others` but itself, and no longer to `gone`. The lists are ascending.
void tie_to(IndexList& ties, std::uint32_t joint, const IndexList& others, std::uint32_t gone) {
    IndexList all;
    std::ranges::set_union(ties, others, std::back_inserter(all));
    std::erase_if(all, [&](std::uint32_t other) { return other == joint || other == gone; });
    ties = std::move(all);
}

bool closes_loop(const RigOutline& outline) {
    IndexList roots(outline.nodes.size());
    for (std::uint32_t node = 0; node < roots.size(); ++node)
        roots[node] = outline.nodes[node] == NodeSort::fixed ? 0 : node;
    for (const RigOutline::Tie& tie : outline.joints) {
        if (tie.kind == JointKind::spring) continue;
        if (find_root(roots.data(), tie.nodes[0]) == find_root(roots.data(), tie.nodes[1])) return true;
        join_roots(roots.data(), tie.nodes[0], tie.nodes[1]);
    }
    return false;
}

}  // namespace

RigPattern::RigPattern(const RigOutline& outline) : nodes_(outline.nodes) {
    for (const RigOutline::Tie& tie : outline.joints) add_joint(tie);
    for (const RigOutline::Pull& pull : outline.forces) forces_.push_back({pull.node, pull.turns, pull.is_hand});
    order_columns();
    couple_rows();
    shape_ = {list_of(nodes_),
              list_of(joints_),
              list_of(rows_),
              list_of(forces_),
              list_of(couplings_),
              list_of(columns_),
              list_of(entries_),
              std::ranges::count(rows_, RowSort::limit, &RowShape::sort) > 0,
              columns_.size() < rows_.size(),
              closes_loop(outline)};
    work_ = count_of(rows_);
    for (const FactorColumn& column : columns_)
        work_ += square(column.entries.end - column.entries.first) / products_per_work;
    if (shape_.has_limits) work_ *= passes_with_limits;
}

// A joint has the same rows wherever its bodies are, so any one of its kind shows them.
void RigPattern::add_joint(const RigOutline::Tie& tie) {
    const JointModel model{.kind = tie.kind,
                           .wound = tie.is_variant && tie.kind == JointKind::rope,
                           .push_only = tie.is_variant && tie.kind == JointKind::spring,
                           .wheel_mass = tie.is_variant ? 1.0 : 0.0};
    const std::uint32_t first = count_of(rows_);
    const auto node = [&](JointSide side) {
        return side == JointSide::world ? 0 : tie.nodes[static_cast<std::size_t>(side)];
    };
    for (const JointRow& row : joint_rows(model, {}, {}, {})) {
        RowSort sort = row.kind == RowKind::limit ? RowSort::limit : RowSort::equality;
        if (tie.kind == JointKind::spring) sort = model.push_only ? RowSort::bumper : RowSort::spring;
        rows_.push_back({sort, row.first == JointSide::a, {node(row.first), node(row.second)}, count_of(joints_), 0});
    }
    joints_.push_back({form_of(model), {tie.nodes[0], tie.nodes[1], tie.nodes[2]}, {first, count_of(rows_)}});
}

void RigPattern::order_columns() {
    const auto is_rigid = [&](std::uint32_t joint) { return rows_[joints_[joint].rows.first].sort < RowSort::spring; };
    std::vector<IndexList> joints_at(nodes_.size());
    for (std::uint32_t joint = 0; joint < joints_.size(); ++joint) {
        for (const std::uint32_t node : joints_[joint].nodes) {
            if (is_rigid(joint) && nodes_[node] != NodeSort::fixed) joints_at[node].push_back(joint);
        }
    }
    std::vector<IndexList> ties(joints_.size());
    for (const IndexList& joints : joints_at) {
        for (const std::uint32_t joint : joints) tie_to(ties[joint], joint, joints, joint);
    }
    std::set<std::pair<std::size_t, std::uint32_t>> by_degree;
    for (std::uint32_t joint = 0; joint < joints_.size(); ++joint) {
        if (is_rigid(joint)) by_degree.emplace(ties[joint].size(), joint);
    }
    while (!by_degree.empty()) {
        const std::uint32_t joint = by_degree.extract(by_degree.begin()).value().second;
        for (std::uint32_t row = joints_[joint].rows.first; row < joints_[joint].rows.end; ++row) {
            rows_[row].column = count_of(columns_);
            columns_.push_back({row, {}});
        }
        for (const std::uint32_t other : ties[joint]) {
            by_degree.erase({ties[other].size(), other});
            tie_to(ties[other], other, ties[joint], joint);
            by_degree.emplace(ties[other].size(), other);
        }
    }

    // Each joint's ties are now those that it had when its turn came.
    for (FactorColumn& column : columns_) {
        const auto add_rows = [&](std::uint32_t first, std::uint32_t end) {
            for (std::uint32_t row = first; row < end; ++row) entries_.push_back(rows_[row].column);
        };
        const std::uint32_t joint = rows_[column.row].joint;
        const std::uint32_t first = count_of(entries_);
        add_rows(column.row + 1, joints_[joint].rows.end);
        for (const std::uint32_t other : ties[joint]) add_rows(joints_[other].rows.first, joints_[other].rows.end);
        std::sort(entries_.begin() + first, entries_.end());
        column.entries = {first, count_of(entries_)};
    }
}

void RigPattern::couple_rows() {
    struct Run {
        std::uint32_t row;
        std::uint8_t side;
        std::uint8_t count;
    };
    std::vector<std::vector<Run>> runs_at(nodes_.size());
    for (std::uint32_t index = 0; index < columns_.size();) {
        const std::uint32_t row = columns_[index].row;
        const std::uint8_t count = joints_[rows_[row].joint].form == JointForm::point ? 3 : 1;
        for (std::uint8_t side = 0; side < 2; ++side) {
            const std::uint32_t node = rows_[row].nodes[side];
            if (nodes_[node] == NodeSort::fixed) continue;
            runs_at[node].push_back({row, side, count});
            for (const Run& run : runs_at[node]) {
                RowCoupling both{node, {run.row, row}, {}, {run.side, side}, {run.count, count}};
                for (std::uint32_t i = 0; i < run.count; ++i) {
                    const IndexRange own = columns_[rows_[run.row + i].column].entries;
                    const auto first = entries_.begin();
                    both.entries[i] =
                        static_cast<std::uint32_t>(std::lower_bound(first + own.first, first + own.end, index) - first);
                }
                couplings_.push_back(both);
            }
        }
        index += count;
    }
}

}  // namespace carom
