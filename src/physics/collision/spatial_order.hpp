// Sorts points along a Morton (Z-order) curve, which puts those that are near in space near in order.
//
// It starts from its last order. Few points have left their places since then, and each thread reads the points that it
// has just worked on. The result does not depend on that order.
#pragma once

#include "core/rows.hpp"
#include "core/thread_pool.hpp"

#include <functional>
#include <span>
#include <vector>

namespace carom {

// Far enough below the largest float that sums and differences of coordinates stay finite.
inline constexpr float largest_coordinate = 1e37F;

class SpatialOrder {
public:
    // The numbers below `count`, in the order of point_of(number). They last until the next call.
    template <class PointOf>
    std::span<const std::uint32_t> sort(std::size_t count, const PointOf& point_of, ThreadPool* pool = nullptr) {
        return sort_all(count, pool, [&](IndexRange places) {
            for (std::uint32_t place = places.first; place < places.end; ++place)
                points_[place] = point_of(order_[place]);
        });
    }

private:
    using ReadPoints = std::function<void(IndexRange places)>;

    struct Extent {
        Float3 lower;
        Float3 upper;
    };

    std::span<const std::uint32_t> sort_all(std::size_t count, ThreadPool* pool, const ReadPoints& read);
    void sort_run(IndexRange run, int depth, ThreadPool* pool, const ReadPoints& read);
    void sort_keys(std::span<std::uint64_t> keys);

    std::vector<std::uint32_t> order_;
    std::vector<Float3> points_;       // as order_
    std::vector<std::uint64_t> keys_;  // a Morton code, then a number
    std::vector<std::uint64_t> strays_;
    std::vector<std::uint64_t> spare_;
    std::vector<Extent> extents_;  // of each thread's part
};

}  // namespace carom
