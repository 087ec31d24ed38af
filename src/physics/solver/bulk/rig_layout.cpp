#include "solver/bulk/rig_layout.hpp"

#include "core/union_find.hpp"

#include <numeric>

namespace carom {

bool RigLayout::renew(const BulkTask& task, const BulkEvents& events) {
    new_pulls_.clear();
    for (const std::uint32_t index : task.parts.own_forces) {
        const ForceDef& def = task.parts.forces[index].own;
        if (yields(task, def.body)) new_pulls_.push_back({index, def.body, def.turns});
    }
    if (ties_version_ == events.ties_version() && pulls_ == new_pulls_ && held_ == task.push.body) return false;
    ties_version_ = events.ties_version();
    pulls_.swap(new_pulls_);
    held_ = task.push.body;
    lay_out(task, events.ties());
    return true;
}

void RigLayout::lay_out(const BulkTask& task, std::span<const JointTie> ties) {
    rigs_.clear();
    nodes_.clear();
    joints_.clear();
    forces_.clear();
    seats_.clear();
    row_count_ = general_count_ = pattern_count_ = 0;
    std::erase_if(patterns_, [](const auto& kept) { return kept.second.number == none; });
    for (auto& kept : patterns_) kept.second.number = none;
    last_pattern_ = patterns_.end();
    if (ties.empty() && pulls_.empty()) return;

    sort_parts(task.states.size(), ties);
    seats_.resize(task.states.size());
    std::uint32_t first = 0;
    for (const std::uint32_t end : rig_ends_) {
        add_rig(std::span(sorted_parts_).subspan(first, end - first), ties);
        first = end;
    }
}

// By union-find, and then a counting sort that keeps the scene's order within each rig.
void RigLayout::sort_parts(std::size_t body_count, std::span<const JointTie> ties) {
    roots_.resize(body_count);
    std::iota(roots_.begin(), roots_.end(), 0);
    for (const JointTie& tie : ties) {
        if (tie.a_yields && tie.b_yields) join_roots(roots_.data(), tie.a, tie.b);
    }
    rig_of_root_.assign(body_count, none);
    rig_of_part_.clear();
    rig_ends_.clear();
    const auto count_in = [&](BodyId id) {
        std::uint32_t& rig = rig_of_root_[find_root(roots_.data(), id)];
        if (rig == none) {
            rig = static_cast<std::uint32_t>(rig_ends_.size());
            rig_ends_.push_back(0);
        }
        ++rig_ends_[rig];
        rig_of_part_.push_back(rig);
    };
    for (const JointTie& tie : ties) count_in(tie.a_yields ? tie.a : tie.b);
    for (const Pull& pull : pulls_) count_in(pull.body);

    std::exclusive_scan(rig_ends_.begin(), rig_ends_.end(), rig_ends_.begin(), 0U);
    sorted_parts_.resize(rig_of_part_.size());
    for (std::uint32_t part = 0; part < rig_of_part_.size(); ++part)
        sorted_parts_[rig_ends_[rig_of_part_[part]]++] = part;
}

void RigLayout::add_rig(std::span<const std::uint32_t> parts, std::span<const JointTie> ties) {
    RigPlace& rig = rigs_.emplace_back(RigPlace{.first_node = static_cast<std::uint32_t>(nodes_.size()),
                                                .first_joint = static_cast<std::uint32_t>(joints_.size()),
                                                .first_row = row_count_,
                                                .first_force = static_cast<std::uint32_t>(forces_.size())});
    outline_.nodes.clear();
    outline_.joints.clear();
    outline_.forces.clear();
    add_node(NodeSort::fixed, no_body);  // the world
    for (const std::uint32_t part : parts) {
        if (part >= ties.size()) {
            add_force(pulls_[part - ties.size()]);
            continue;
        }
        const JointTie& tie = ties[part];
        std::array<std::uint32_t, 3> nodes{node_for(tie.a, tie.a_yields), node_for(tie.b, tie.b_yields), 0};
        if (tie.kind == JointKind::pulley && tie.is_variant) nodes[2] = add_node(NodeSort::wheel, no_body);
        outline_.joints.push_back({tie.kind, tie.is_variant, nodes});
        joints_.push_back({part, none});
    }
    if (seat_of(held_).rig == rigs_.size() - 1) add_force({none, held_, false});
    find_pattern(rig);
    const RigShape& shape = rig.pattern->shape();
    row_count_ += shape.rows.count;
    for (std::uint32_t index = 0; index < shape.joints.count; ++index) {
        if (shape.joints.items[index].form == JointForm::general)
            joints_[rig.first_joint + index].general = general_count_++;
    }
}

// Returns its number within the rig.
std::uint32_t RigLayout::add_node(NodeSort sort, BodyId id) {
    nodes_.push_back(id);
    outline_.nodes.push_back(sort);
    return static_cast<std::uint32_t>(outline_.nodes.size() - 1);
}

std::uint32_t RigLayout::node_for(BodyId id, bool yields) {
    if (id == no_body) return 0;
    if (!yields) return add_node(NodeSort::fixed, id);
    if (seats_[id].rig == none) {
        seats_[id] = {static_cast<std::uint32_t>(rigs_.size() - 1), add_node(NodeSort::body, id)};
        rigs_.back().body = id;
    }
    return seats_[id].node;
}

void RigLayout::add_force(const Pull& pull) {
    outline_.forces.push_back({node_for(pull.body, true), pull.turns, pull.force == none});
    forces_.push_back(pull.force);
}

void RigLayout::find_pattern(RigPlace& rig) {
    if (last_pattern_ == patterns_.end() || last_pattern_->first != outline_)
        last_pattern_ = patterns_.try_emplace(outline_, outline_).first;
    KeptPattern& kept = last_pattern_->second;
    if (kept.number == none) kept.number = pattern_count_++;
    rig.pattern = &kept.pattern;
    rig.pattern_number = kept.number;
}

}  // namespace carom
