// The steps of build_frame, and what they share.
#pragma once

#include "view/scene_frame.hpp"

#include <algorithm>

namespace carom {

struct FrameInProgress {
    const Sight& sight;
    const Look& look;
    SceneFrame& out;
    ArrowScales scales;
    std::vector<std::uint8_t> is_selected;                      // by id
    std::vector<std::pair<std::size_t, std::size_t>> labelled;  // the places of each such arrow and of its source
    bool has_approximate = false;

    const Lens& lens() const { return out.frame.lens; }
    const Backdrop& colors() const { return out.frame.backdrop; }
    bool exists(std::size_t id) const {
        return id < sight.states.size() && id < sight.models.size() && (id >= sight.gone.size() || sight.gone[id] == 0);
    }
    bool moves(std::size_t id) const { return exists(id) && sight.models[id].moves(); }
    bool selected(BodyId id) const { return id < is_selected.size() && is_selected[id] != 0; }
    bool in_view(const Vec3& point) const;

    // 1 for the selected joint, force or burst, less for the one under the mouse, and 0 for the rest.
    double emphasis_of(std::string_view part) const {
        return part.empty() ? 0 : part == sight.selected_part ? 1 : part == sight.hovered_part ? 0.6 : 0;
    }

    // Whether a body stands between the eye and the point. In a crowd, only the bodies `near` it are asked.
    bool is_hidden(const Vec3& point, const BodyPair& near = {}) const;

    // What passes between two bodies is drawn as it acts on one of them: the one that moves, or else the selected one.
    // Failing that it is b, or of two that are `at_rest` on each other the upper.
    bool looks_at_a(const BodyPair& pair, bool at_rest) const;

    // In the frame of reference, and zero where that is all but rounding.
    Vec3 velocity_of(BodyId id) const;

    std::string_view name_of(BodyId id) const;
    Color color_of(BodyId id) const;
    Color color_of(Quantity quantity) const { return quantity_fill(quantity, look.theme); }
    Color text_color(Quantity quantity) const { return quantity_color(quantity, look.theme); }
};

void add_bodies(FrameInProgress& work);
void add_joints(FrameInProgress& work);
void add_drives(FrameInProgress& work);
void add_dashes(FrameInProgress& work, std::span<const Vec3> points, Color color);
void add_paths(FrameInProgress& work);
void add_measures(FrameInProgress& work);
void add_forces(FrameInProgress& work);
void add_motion(FrameInProgress& work);
void add_impacts(FrameInProgress& work);
void add_squeeze(FrameInProgress& work);
void keep_arrows_apart(FrameInProgress& work);
void add_lit_terms(FrameInProgress& work);
void add_body_labels(FrameInProgress& work);
void add_momentum_cards(FrameInProgress& work);
void add_legend(FrameInProgress& work);

// Keeps the `count` elements of highest `rank`, highest first.
template <class Element, class Rank>
void keep_highest(std::vector<Element>& elements, std::size_t count, Rank rank) {
    const auto end = elements.begin() + static_cast<std::ptrdiff_t>(std::min(count, elements.size()));
    std::partial_sort(elements.begin(), end, elements.end(),
                      [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
    elements.erase(end, elements.end());
}

}  // namespace carom
