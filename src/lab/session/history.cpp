#include "session/history.hpp"

#include "dynamics/laws/elastic.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

namespace carom {
namespace {

// Within this many steps of the present, keyframes are kept closer together, for stepping back.
constexpr std::uint64_t near_steps = 600;

// Eighths of the memory allowed. Keyframes get the most, as they alone make a seek quick.
constexpr std::size_t keyframe_eighths = 5;
constexpr std::size_t sample_eighths = 2;
constexpr std::size_t impact_eighths = 1;

std::size_t bytes_of(const Keyframe& keyframe) { return sizeof(Keyframe) + snapshot_bytes(*keyframe.snapshot); }

std::size_t bytes_of(const Sample& sample) {
    return sizeof(Sample) + sample.bodies.capacity() * sizeof(BodyMotion) +
           sample.joints.capacity() * sizeof(JointTension);
}

std::size_t bytes_of(const Squeeze& squeeze) {
    return sizeof(Squeeze) + squeeze.bodies.capacity() * sizeof(SqueezeBody) +
           squeeze.points.capacity() * sizeof(SqueezePoint) + squeeze.pairs.capacity() * sizeof(SqueezedPair);
}

std::size_t bytes_of(const NumberedImpact& impact) {
    const std::size_t own = sizeof(NumberedImpact) + (impact.record.squeeze ? bytes_of(*impact.record.squeeze) : 0);
    const ImpactRound* round = impact.record.round.get();
    if (!round) return own;
    return own + sizeof(ImpactRound) + round->points.capacity() * sizeof(ImpactPoint) +
           round->bodies.capacity() * sizeof(ImpactBody) + round->joints.capacity() * sizeof(JointImpulse);
}

template <typename Item>
std::size_t total_bytes(const std::vector<Item>& items) {
    std::size_t sum = 0;
    for (const Item& item : items) sum += bytes_of(item);
    return sum;
}

// Frees a quarter of the room. The newest quarter stays whole; of the rest, every second, fourth, eighth... stays, so
// that the whole past is covered evenly.
template <typename Item>
void thin_evenly(std::vector<Item>& items, std::uint64_t Item::*key, std::size_t& bytes, std::size_t most) {
    if (bytes <= most) return;
    std::uint64_t first_whole = UINT64_MAX;
    std::size_t newest = 0;
    for (auto item = items.rbegin(); item != items.rend() && (newest += bytes_of(*item)) <= most / 4; ++item)
        first_whole = (*item).*key;
    for (std::uint64_t stride = 2; bytes > most / 4 * 3 && stride != 0; stride *= 2) {
        std::erase_if(items, [&](const Item& item) { return item.*key < first_whole && item.*key % stride != 0; });
        bytes = total_bytes(items);
    }
    if (items.capacity() * sizeof(Item) > 2 * most) items.shrink_to_fit();
}

template <typename Item, typename IsLater>
std::vector<Item> take_later(std::vector<Item>& items, IsLater is_later) {
    const auto first = std::partition_point(items.begin(), items.end(), std::not_fn(is_later));
    std::vector<Item> later(std::make_move_iterator(first), std::make_move_iterator(items.end()));
    items.erase(first, items.end());
    return later;
}

template <typename Item>
void move_to_end(std::vector<Item>& from, std::vector<Item>& to) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

const BodyMotion* Sample::find(BodyId id) const {
    const auto found = std::ranges::lower_bound(bodies, id, {}, &BodyMotion::body);
    return found != bodies.end() && found->body == id ? &*found : nullptr;
}

std::span<const NumberedImpact> impacts_up_to(std::span<const NumberedImpact> impacts, std::uint64_t number) {
    return {impacts.begin(), std::ranges::upper_bound(impacts, number, {}, &NumberedImpact::number)};
}

const NumberedImpact* find_impact(std::span<const NumberedImpact> impacts, std::uint64_t number) {
    const auto earlier = impacts_up_to(impacts, number);
    return !earlier.empty() && earlier.back().number == number ? &earlier.back() : nullptr;
}

void History::add(Keyframe keyframe) {
    CAROM_ASSERT(keyframe.snapshot != nullptr);
    const std::uint64_t step = keyframe.at.step;
    const auto next = std::ranges::lower_bound(keyframes_, step, {}, [](const Keyframe& k) { return k.at.step; });
    if (next != keyframes_.end()) {
        if (next->at.step == step) return;
        next->work = std::max(0.0, next->work - keyframe.work);
    }
    keyframe_bytes_ += bytes_of(keyframe);
    keyframes_.insert(next, std::move(keyframe));
    thin(step);
}

void History::add(const NumberedImpact& impact) {
    if (impact.number <= end_.impacts) return;  // it is being passed again, after a seek
    CAROM_ASSERT(impacts_.empty() || impacts_.back().number < impact.number);
    impacts_.push_back(impact);
    impact_bytes_ += bytes_of(impact);
    thin(end_.step);
}

void History::add(const Sample& sample) {
    if (samples_.empty() || sample.step > samples_.back().step) {
        samples_.push_back(sample);
        sample_bytes_ += bytes_of(samples_.back());
    } else {
        // A second pass may be watching another body.
        const auto old = std::ranges::lower_bound(samples_, sample.step, {}, &Sample::step);
        if (old->step != sample.step) return;
        sample_bytes_ -= bytes_of(*old);
        old->bodies = sample.bodies;
        sample_bytes_ += bytes_of(*old);
    }
    thin(sample.step);
}

void History::reach(const RunPoint& point) {
    if (point.step > end_.step) end_ = point;
}

History History::split_after(const RunPoint& point) {
    History later;
    later.begin_ = later.end_ = point;
    if (end_.step <= point.step) return later;
    later.end_ = std::exchange(end_, point);
    later.keyframes_ = take_later(keyframes_, [&](const Keyframe& k) { return k.at.step > point.step; });
    later.impacts_ = take_later(impacts_, [&](const NumberedImpact& i) { return i.number > point.impacts; });
    later.samples_ = take_later(samples_, [&](const Sample& s) { return s.step > point.step; });
    later.recount();
    keyframe_bytes_ -= later.keyframe_bytes_;
    impact_bytes_ -= later.impact_bytes_;
    sample_bytes_ -= later.sample_bytes_;
    return later;
}

void History::append(History later) {
    if (later.begin_.step != end_.step || later.end_.step <= end_.step) return;
    end_ = later.end_;
    move_to_end(later.keyframes_, keyframes_);
    move_to_end(later.impacts_, impacts_);
    move_to_end(later.samples_, samples_);
    recount();
    thin(later.begin_.step);
}

void History::drop_before(const RunPoint& point) {
    std::erase_if(keyframes_, [&](const Keyframe& k) { return k.at.step <= point.step; });
    std::erase_if(impacts_, [&](const NumberedImpact& i) { return i.number <= point.impacts; });
    std::erase_if(samples_, [&](const Sample& s) { return s.step < point.step; });
    recount();
}

void History::set_most_bytes(std::size_t bytes) {
    most_bytes_ = bytes;
    thin(end_.step);
}

std::size_t History::bytes() const { return keyframe_bytes_ + impact_bytes_ + sample_bytes_; }

const Keyframe* History::keyframe_before(const SeekGoal& goal) const {
    const auto after = std::ranges::partition_point(keyframes_, [&](const Keyframe& k) {
        return k.at.step <= goal.step && k.at.time <= goal.time && k.at.impacts < goal.impact;
    });
    return after == keyframes_.begin() ? nullptr : &*std::prev(after);
}

void History::recount() {
    keyframe_bytes_ = total_bytes(keyframes_);
    impact_bytes_ = total_bytes(impacts_);
    sample_bytes_ = total_bytes(samples_);
}

void History::thin(std::uint64_t present_step) {
    thin_keyframes(present_step);
    thin_evenly(impacts_, &NumberedImpact::number, impact_bytes_, most_bytes_ / 8 * impact_eighths);
    thin_evenly(samples_, &Sample::step, sample_bytes_, most_bytes_ / 8 * sample_eighths);
}

// Drops the keyframes that would be missed least: those that leave the least work between their neighbours.
void History::thin_keyframes(std::uint64_t present_step) {
    while (keyframe_bytes_ > most_bytes_ / 8 * keyframe_eighths) {
        std::size_t cheapest = 0;
        double least = infinity;
        for (std::size_t i = 0; i + 1 < keyframes_.size(); ++i) {
            const std::uint64_t step = keyframes_[i].at.step;
            if (step == present_step) continue;
            const std::uint64_t away =
                std::min(std::max(step, present_step) - std::min(step, present_step), near_steps);
            const double cost = (keyframes_[i].work + keyframes_[i + 1].work) / static_cast<double>(away);
            if (cost < least) {
                least = cost;
                cheapest = i;
            }
        }
        if (cheapest + 1 < keyframes_.size()) keyframes_[cheapest + 1].work += keyframes_[cheapest].work;
        keyframe_bytes_ -= bytes_of(keyframes_[cheapest]);
        keyframes_.erase(keyframes_.begin() + static_cast<std::ptrdiff_t>(cheapest));
    }
}

}  // namespace carom
