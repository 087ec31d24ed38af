// Shapes that stay where they are for many steps, such as static or sleeping bodies, ready to be searched.
#pragma once

#include "collision/broad_phase.hpp"
#include "collision/shape.hpp"
#include "core/ids.hpp"

namespace carom {

// Whether any of the box lies behind the plane.
bool box_meets_plane(const FloatBox& box, const PlacedShape& plane);

struct IndexedShape {
    BodyId id = no_body;
    PlacedShape placed;
};

class ShapeIndex {
public:
    // To build: clear, add, and finish.
    void clear();
    void add(BodyId id, const PlacedShape& placed);
    void finish();

    bool empty() const { return solids_.empty() && planes_.empty(); }
    std::size_t size() const { return solids_.size() + planes_.size(); }

    // Calls visit(shape) for each whose bounds meet the box.
    template <class Visit>
    void for_each_near(const FloatBox& box, SearchScratch& scratch, const Visit& visit) const {
        for (const IndexedShape& plane : planes_) {
            if (box_meets_plane(box, plane.placed)) visit(plane);
        }
        for (const std::uint32_t item : tree_.tree().search(box, scratch)) visit(solids_[tree_.number_of(item)]);
    }

    // Calls visit(item, shape) for each item of one leaf of `items`, and each shape whose bounds meet its box.
    template <class Visit>
    void for_each_near_leaf(const BoxTree& items, std::uint32_t leaf, SearchScratch& scratch,
                            const Visit& visit) const {
        const std::uint32_t first = leaf * pack_size;
        const FloatBox around = items.leaf_box(leaf);
        for (const IndexedShape& plane : planes_) {
            if (!box_meets_plane(around, plane.placed)) continue;
            for (std::uint32_t item = first; item < std::min(first + pack_size, items.size()); ++item) {
                if (box_meets_plane(items.box(item), plane.placed)) visit(item, plane);
            }
        }
        items.pair_leaf(leaf, tree_.tree(), scratch, [&](std::span<const std::uint32_t> pairs) {
            for (const std::uint32_t pair : pairs) {
                visit(first + BoxTree::lane_of_pair(pair), solids_[tree_.number_of(BoxTree::item_of_pair(pair))]);
            }
            return BoxTree::all_lanes;
        });
    }

private:
    std::vector<IndexedShape> planes_;
    std::vector<IndexedShape> solids_;
    std::vector<FloatBox> boxes_;
    SortedBoxTree tree_;
};

}  // namespace carom
