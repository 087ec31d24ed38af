#include "solver/bulk/schedule.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace carom {
namespace {

constexpr std::uint32_t colour_count = 64;  // the bits of a body's mask

// Within a colour, contacts with many points come first, so that a batch's lanes have about as many each.
constexpr std::uint32_t overflow_bin = colour_count * most_points;
constexpr std::uint32_t dropped_bin = overflow_bin + 1;

// When the colours run out, it is usually for one large body with many small ones on it. If the smaller body too has
// this many contacts, they are in a heap, and can do without one more.
constexpr int ample_contacts = 10;

// Grows with room to spare and never shrinks, so that a steady step neither allocates nor clears.
template <class Item>
void make_room_for(std::vector<Item>& items, std::size_t count) {
    if (items.size() >= count) return;
    items.reserve(count + count / 4 + 1);
    items.resize(items.capacity());
}

}  // namespace

void Schedule::clear() {
    batch_count_ = 0;
    runs_.clear();
}

void Schedule::add(std::span<const BulkContact> contacts, bool against_static, std::uint64_t* colours,
                   bool lone_points_apart) {
    if (contacts.empty()) return;
    make_room_for(bins_, contacts.size());
    make_room_for(sorted_, contacts.size());
    std::array<std::uint32_t, dropped_bin + 2> starts{};
    std::uint16_t* bins = bins_.data();
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const BulkContact& contact = contacts[i];
        std::uint64_t& of_a = colours[contact.a];
        std::uint64_t& of_b = colours[against_static ? contact.a : contact.b];
        const auto colour = static_cast<std::uint32_t>(std::countr_one(of_a | of_b));
        std::uint32_t bin = colour * most_points + (most_points - contact.point_count);
        if (colour < colour_count) {
            of_a |= std::uint64_t{1} << colour;
            of_b |= std::uint64_t{1} << colour;
        } else {
            bin = against_static || std::popcount(of_a) < ample_contacts ? overflow_bin : dropped_bin;
            of_a |= of_a + 1;  // it counts as one more
        }
        bins[i] = static_cast<std::uint16_t>(bin);
        ++starts[bin + 1];
    }
    for (std::size_t bin = 1; bin < starts.size(); ++bin) starts[bin] += starts[bin - 1];
    std::array next = starts;
    for (std::size_t i = 0; i < contacts.size(); ++i) sorted_[next[bins[i]]++] = contacts[i];

    for (std::uint32_t bin = 0; bin < overflow_bin && starts[bin] < starts[overflow_bin]; bin += most_points) {
        const auto first_batch = static_cast<std::uint32_t>(batch_count_);
        const std::uint32_t end = starts[bin + most_points];
        const std::uint32_t cut = lone_points_apart ? starts[bin + most_points - 1] : end;
        for (const IndexRange part : {IndexRange{starts[bin], cut}, IndexRange{cut, end}}) {
            for (std::uint32_t first = part.first; first < part.end; first += pack_size)
                add_batch({&sorted_[first], std::min(pack_size, part.end - first)}, against_static);
        }
        runs_.push_back({first_batch, static_cast<std::uint32_t>(batch_count_)});
    }
    add_overflow({sorted_.data() + starts[overflow_bin], starts[dropped_bin] - starts[overflow_bin]}, against_static);
}

// The contacts of a body that has more of them than there are colours. Each batch is a run of its own.
void Schedule::add_overflow(std::span<const BulkContact> contacts, bool against_static) {
    while (!contacts.empty()) {
        std::size_t count = 1;
        const auto shares_body = [&](const BulkContact& taken) {
            const BulkContact& next = contacts[count];
            return taken.a == next.a ||
                   (!against_static && (taken.a == next.b || taken.b == next.a || taken.b == next.b));
        };
        while (count < std::min<std::size_t>(pack_size, contacts.size()) &&
               std::ranges::none_of(contacts.first(count), shares_body))
            ++count;
        add_batch(contacts.first(count), against_static);
        runs_.push_back({static_cast<std::uint32_t>(batch_count_ - 1), static_cast<std::uint32_t>(batch_count_)});
        contacts = contacts.subspan(count);
    }
}

void Schedule::add_batch(std::span<const BulkContact> contacts, bool against_static) {
    CAROM_ASSERT(!contacts.empty() && contacts.size() <= pack_size);
    make_room_for(batches_, batch_count_ + 1);
    Batch& batch = batches_[batch_count_++];
    std::uint32_t most = 0;
    for (std::size_t lane = 0; lane < pack_size; ++lane) {
        const BulkContact& contact = contacts[std::min(lane, contacts.size() - 1)];
        batch.a[lane] = contact.a;
        batch.b[lane] = contact.b;
        batch.manifolds[lane] = contact.manifold;
        most = std::max(most, contact.point_count);
    }
    CAROM_ASSERT(most >= 1 && most <= most_points);
    batch.count = static_cast<std::uint8_t>(contacts.size());
    batch.point_count = static_cast<std::uint8_t>(most);
    batch.against_static = against_static;
}

std::size_t Schedule::count_rows() {
    std::size_t total = 0;
    for (Batch& batch : batches()) {
        batch.normal_row_count = static_cast<std::uint8_t>(normal_packs + point_packs * batch.point_count);
        batch.friction_row_count = static_cast<std::uint8_t>(patch_packs + (batch.point_count > 1 ? twist_packs : 0) +
                                                             (batch.rolls ? rolling_packs : 0));
        total += batch.normal_row_count + batch.friction_row_count;
    }
    return total;
}

void Schedule::place_rows(Pack* rows) {
    for (Batch& batch : batches()) batch.normal_rows = std::exchange(rows, rows + batch.normal_row_count);
    for (Batch& batch : batches()) batch.friction_rows = std::exchange(rows, rows + batch.friction_row_count);
}

}  // namespace carom
