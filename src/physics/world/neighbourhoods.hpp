// Sorts the awake bodies into neighbourhoods: those that are near each other for their size, whether or not they touch.
// A pile that is still falling, a gas and a field of towers are one each. Work is budgeted by neighbourhood, so what
// happens far away has no say in how a body is treated.
//
// The method is a hierarchical hash grid. A body lies in one cell of the level that suits its size. Cells that hold a
// body are joined to those beside them, on their own level and the next two up. The grid is fixed in
// space.
//
// Thin chains hang too far apart for the size of their links, yet hundreds of them are a crowd. So the jointed bodies
// of an island also lie as one in a second such grid, which holds only their like.
#pragma once

#include "core/math.hpp"
#include "world/islands.hpp"

#include <cstdint>
#include <vector>

namespace carom {

// A neighbourhood with more bodies awake than this is a crowd.
inline constexpr std::uint32_t crowd_size = 500;

class Neighbourhoods {
public:
    // To find them: resize, place each slot (on any thread), and connect.
    void resize(std::uint32_t count) { places_.resize(count); }
    void place(std::uint32_t slot, const Vec3& centre, float outer_radius);
    void connect();

    // Bodies that may touch are neighbours too, however unlike in size.
    void join_along(const Islands& islands);

    // So are mechanisms that are near each other for their whole size. `rigged` is by slot, or empty if no body is.
    void join_mechanisms(const Islands& islands, const ActiveSet& active, std::span<const std::uint8_t> rigged);

    // A neighbourhood is named by a number below this. Not every such number is used.
    std::size_t number_limit() const { return cells_.size(); }
    std::uint32_t of(std::uint32_t slot) const { return parents_[cell_of_[slot]]; }
    std::uint32_t size(std::uint32_t neighbourhood) const { return sizes_[neighbourhood]; }

private:
    // The cell's width is 2 to the power `level`, in metres. Coordinates wrap round after 2³² cells.
    struct Cell {
        std::int32_t x = 0;
        std::int32_t y = 0;
        std::int32_t z = 0;
        std::int32_t level = 0;

        friend bool operator==(const Cell&, const Cell&) = default;
    };

    // Of the rigged bodies of an island.
    struct Extent {
        glm::vec3 lower{0};
        glm::vec3 upper{0};
        std::uint32_t bodies = 0;
    };

    static Cell cell_at(const Vec3& centre, int level);
    std::uint32_t number_for(const Cell& cell);
    std::uint32_t& entry_for(const Cell& cell);
    void grow_table();
    void join_around(std::uint32_t index);
    void add_up();

    std::vector<Cell> places_;            // by slot
    std::vector<std::uint32_t> cell_of_;  // by slot, in cells_
    std::vector<Cell> cells_;             // those that hold a body or a mechanism
    std::vector<std::uint32_t> table_;    // open addressing; indices in cells_
    std::vector<std::uint32_t> counts_;   // these three are by cell
    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> sizes_;
    std::vector<Extent> extents_;  // by root of an island
    std::uint64_t levels_ = 0;     // a bit for each that has a cell
};

}  // namespace carom
