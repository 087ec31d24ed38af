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
    std::vector<std::uint8_t> is_selected;  // by id

    const Lens& lens() const { return out.frame.lens; }
    bool exists(std::size_t id) const {
        return id < sight.states.size() && id < sight.models.size() && (id >= sight.gone.size() || sight.gone[id] == 0);
    }
    bool selected(BodyId id) const { return id < is_selected.size() && is_selected[id] != 0; }
    bool in_view(const Vec3& point) const;
    Color color_of(BodyId id) const;
    Color color_of(Quantity quantity) const { return quantity_color(quantity, look.theme); }
};

void add_bodies(FrameInProgress& work);
void add_paths(FrameInProgress& work);
void add_vectors(FrameInProgress& work);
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
