// The cards of a lesson on momentum: the bodies' momenta tip to tail, and bars before and after an impact.
#include "view/frame_parts.hpp"

#include "session/step_motion.hpp"
#include "view/label_text.hpp"

#include <fmt/format.h>

#include <array>
#include <tuple>

namespace carom {
namespace {

constexpr double card_padding = 11;
constexpr double card_text = 13;
constexpr double card_small_text = 12;
constexpr double card_row = 20;
constexpr double card_body_top = 34;  // under the title

// More bodies than this are added up as "others".
constexpr std::size_t most_bodies_summed = 6;
constexpr std::size_t most_bodies_with_bars = 3;

using Align = FlatText::Align;

// A body, several bodies, or the total.
template <class Value>
struct Share {
    std::string name;
    Color color;
    Value value{};
};

Color muted_ink(const FrameInProgress& work) { return faded(work.colors().ink, 0.72); }

// How a card writes its numbers, which must be short. All end at the third digit of the largest, and a power of ten
// that would make them long goes with the unit.
class CardNumbers {
public:
    explicit CardNumbers(double largest) : power_(largest > 0 ? std::pow(10, std::floor(std::log10(largest))) : 1) {}

    std::string text(double value) const {
        return label_number(std::round(tie_breaker * 100 * value / power_) * power_ / 100 / factor());
    }

    std::string unit(std::string_view plain) const {
        std::string prefix = factor() == 1 ? "" : label_number(factor()) + " ";
        prefix = prefix.starts_with("1×") ? prefix.substr(1) : prefix.empty() ? "" : "×" + prefix;
        return prefix + std::string(plain);
    }

private:
    double factor() const { return power_ < 0.05 || power_ > 500 ? power_ : 1; }

    double power_;
};

Card titled_card(const FrameInProgress& work, const Vec2& size, const std::string& title, std::string_view unit) {
    Card card{size};
    card.sketch.texts.push_back({{card_padding, 18}, title, work.colors().ink, 14});
    card.sketch.texts.push_back(
        {{size.x - card_padding, 18}, std::string(unit), muted_ink(work), card_small_text, Align::right});
    return card;
}

Card card_saying(const FrameInProgress& work, const std::string& title, std::string_view words) {
    Card card = titled_card(work, {170, 54}, title, "");
    card.sketch.texts.push_back({{card_padding, 39}, std::string(words), muted_ink(work), card_text});
    return card;
}

// The world's axis along which all these vectors lie, if there is one.
std::optional<int> common_axis(std::span<const Vec3> vectors) {
    constexpr double slight = 1e-3;  // of the longest: less than the card can show
    Vec3 reach(0);
    for (const Vec3& vector : vectors) reach = glm::max(reach, glm::abs(vector));
    for (int axis = 0; axis < 3; ++axis) {
        if (reach[(axis + 1) % 3] + reach[(axis + 2) % 3] <= slight * reach[axis]) return axis;
    }
    return std::nullopt;
}

// The bodies in the order of their ids, and last the total.
std::vector<Share<Vec3>> momentum_shares(const FrameInProgress& work) {
    const auto momentum = [&](BodyId id) { return work.sight.models[id].mass * work.velocity_of(id); };
    std::vector<BodyId> ids;
    Vec3 total(0);
    double sizes = 0;
    for (BodyId id = 0; id < work.sight.states.size(); ++id) {
        if (!work.moves(id)) continue;
        ids.push_back(id);
        total += momentum(id);
        sizes += glm::length(momentum(id));
    }
    const bool has_others = ids.size() > most_bodies_summed;
    if (has_others) {
        keep_highest(ids, most_bodies_summed - 1,
                     [&](BodyId id) { return std::tuple(work.selected(id), length_squared(momentum(id)), ~id); });
        std::ranges::sort(ids);
    }
    std::vector<Share<Vec3>> shares;
    Vec3 rest = total;
    for (const BodyId id : ids) {
        shares.push_back({std::string(work.name_of(id)), work.color_of(id), momentum(id)});
        rest -= momentum(id);
    }
    if (has_others) shares.push_back({"others", work.color_of(Quantity::force), without_noise(rest, sizes)});
    shares.push_back({"total", work.color_of(Quantity::momentum), without_noise(total, sizes)});
    return shares;
}

// The corners of the chain as the camera sees it, in the middle of a box. It starts from the scale of the arrows in the
// scene, and grows or shrinks to fit in steps, so that its scale seldom changes.
std::vector<Vec2> chain_corners(const FrameInProgress& work, std::span<const Vec2> links, const Vec2& lower,
                                const Vec2& upper) {
    std::vector<Vec2> corners{Vec2(0)};
    Vec2 least(0);
    Vec2 most(0);
    for (const Vec2& link : links) {
        corners.push_back(corners.back() + link * work.scales.momentum * work.lens().zoom);
        least = glm::min(least, corners.back());
        most = glm::max(most, corners.back());
    }
    const Vec2 excess = (most - least) / (upper - lower);
    constexpr double most_doublings = 1;  // beyond this, a small momentum should look small
    const double halvings = std::ceil(2 * std::log2(std::max(excess.x, excess.y))) / 2;
    const double shrink = std::exp2(-std::max(halvings, -most_doublings));
    for (Vec2& corner : corners) corner = (lower + upper) / 2.0 + (corner - (least + most) / 2.0) * shrink;
    return corners;
}

// The step that sets arrows side by side if they all lie along one line, and otherwise zero.
Vec2 step_aside(std::span<const Vec2> links) {
    constexpr double step = 10;  // points
    const auto longest = std::ranges::max_element(links, {}, [](const Vec2& link) { return glm::length(link); });
    if (longest == links.end() || *longest == Vec2(0)) return Vec2(0);
    const Vec2 side = glm::normalize(Vec2(-longest->y, longest->x));
    const auto strays = [&](const Vec2& link) { return std::abs(glm::dot(link, side)) > 0.02 * glm::length(*longest); };
    return std::ranges::any_of(links, strays) ? Vec2(0) : step * (side.x + side.y < 0 ? -side : side);
}

// Along a level line the arrows would cover one another, so there each keeps to its own row.
Card sum_card(const FrameInProgress& work) {
    constexpr double width = 270;
    constexpr double numbers_right = 130;
    constexpr double least_plane_height = 108;
    const std::vector<Share<Vec3>> shares = momentum_shares(work);
    std::vector<Vec3> values;
    double largest = 0;
    for (const auto& share : shares) {
        values.push_back(share.value);
        largest = std::max(largest, glm::length(share.value));
    }
    const CardNumbers numbers(largest);
    const Lens& lens = work.lens();
    const std::optional<int> axis = common_axis(values);
    const bool in_rows = axis && std::abs(lens.right[*axis]) > 0.5;
    std::vector<Vec2> links;
    for (const Vec3& value : std::span(values).first(values.size() - 1)) {
        links.push_back(in_rows ? Vec2(lens.right[*axis] > 0 ? value[*axis] : -value[*axis], 0)
                                : Vec2(glm::dot(value, lens.right), -glm::dot(value, lens.up)));
    }
    const double height = std::max(card_row * static_cast<double>(shares.size()), in_rows ? 0 : least_plane_height);
    Card card = titled_card(work, {width, card_body_top + height + 6},
                            axis ? fmt::format("Momentum now, along {}", "xyz"[*axis]) : "Momentum now, tip to tail",
                            numbers.unit(quantity_unit(Quantity::momentum)));
    const std::vector<Vec2> corners = chain_corners(work, links, {numbers_right + 16, card_body_top + 4},
                                                    {width - card_padding - 2, card_body_top + height - 4});
    const Vec2 aside = in_rows ? Vec2(0) : step_aside(links);
    Sketch& sketch = card.sketch;
    const auto row_y = [](std::size_t row) { return card_body_top + card_row * (static_cast<double>(row) + 0.5); };
    for (std::size_t row = shares.size(); row-- > 0;) {
        const auto& [name, color, value] = shares[row];
        const bool is_total = row == links.size();
        const double y = row_y(row);
        const Color ink = is_total ? work.text_color(Quantity::momentum) : work.colors().ink;
        sketch.disc({card_padding + 4, y}, 4, color);
        sketch.texts.push_back({{card_padding + 13, y}, name, ink, card_text, Align::left, 64});
        sketch.texts.push_back(
            {{numbers_right, y}, numbers.text(axis ? value[*axis] : glm::length(value)), ink, card_text, Align::right});
        Vec2 from = corners[is_total ? 0 : row];
        Vec2 to = corners[is_total ? row : row + 1];
        if (in_rows) {
            from.y = to.y = y;
            if (!is_total) sketch.stroke(to, {to.x, row_y(row + 1)}, 1, faded(work.colors().ink, 0.4));
            if (is_total) sketch.stroke(from, {from.x, row_y(0)}, 1, faded(work.colors().ink, 0.4));
        }
        const Vec2 shift = aside * (static_cast<double>(row) - static_cast<double>(links.size()) / 2);
        from += shift;
        to += shift;
        if (glm::distance(from, to) < 2) {
            sketch.disc(to, 2.5, color);
        } else {
            sketch.arrow(from, to, is_total ? 5 : 3.4, color);
        }
    }
    return card;
}

using BeforeAfter = std::array<double, 2>;

// One group of bars for before and one for after, on one scale, with the key to the colours and a remark beneath.
Card bars_card(const FrameInProgress& work, const std::string& title, std::string_view unit,
               std::vector<Share<BeforeAfter>> shares, const std::string& remark) {
    constexpr double pitch = 39;
    constexpr double bar_width = 22;
    constexpr double top = card_body_top + 30;
    constexpr double bottom = top + 58;
    const auto count = static_cast<double>(shares.size());
    const double group = std::max(count * pitch + 6, 100.0);
    double least = 0;
    double most = 0;
    for (const auto& share : shares) {
        least = std::min({least, share.value[0], share.value[1]});
        most = std::max({most, share.value[0], share.value[1]});
    }
    const CardNumbers numbers(std::max(most, -least));
    Card card = titled_card(work, {2 * (group + card_padding), bottom + 46}, title, numbers.unit(unit));
    Sketch& sketch = card.sketch;
    const double scale = most > least ? (bottom - top) / (most - least) : 0;
    const double zero = bottom + least * scale;
    for (const int when : {0, 1}) {
        const double middle = card_padding + group * (when + 0.5);
        sketch.texts.push_back({{middle, card_body_top + 4},
                                when == 0 ? "before" : "after",
                                muted_ink(work),
                                card_small_text,
                                Align::middle});
        double x = middle - pitch * (count - 1) / 2;
        for (const auto& share : shares) {
            const double value = without_noise(share.value[when], most - least);
            const double end = zero - value * scale;
            sketch.plate({x - bar_width / 2, zero}, {x + bar_width / 2, end}, 0, share.color);
            sketch.texts.push_back(
                {{x, std::min(end, zero) - 9}, numbers.text(value), work.colors().ink, card_small_text, Align::middle});
            x += pitch;
        }
        sketch.stroke({middle - group / 2 + 5, zero}, {middle + group / 2 - 5, zero}, 1, muted_ink(work));
    }
    const double key_width = 2 * group / count;
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const Vec2 at(card_padding + key_width * static_cast<double>(i), bottom + 15);
        sketch.plate(at - Vec2(0, 4.5), at + Vec2(9, 4.5), 2, shares[i].color);
        sketch.texts.push_back(
            {at + Vec2(13, 0), shares[i].name, work.colors().ink, card_small_text, Align::left, key_width - 16});
    }
    sketch.texts.push_back(
        {{card_padding, bottom + 33}, remark, muted_ink(work), card_small_text, Align::left, 2 * group});
    return card;
}

// Of every body that the impact moved, since its momentum passes among them all. `measure` takes a body and its state.
template <class Measure>
std::vector<Share<BeforeAfter>> impact_shares(const FrameInProgress& work, Color total_color, Measure measure) {
    const ComparedImpact& compared = work.sight.compared;
    std::vector<ImpactBody> bodies;
    for_each_impact_body(*compared.record, [&](const ImpactBody& body) { bodies.push_back(body); });
    const auto is_in_pair = [&](const ImpactBody& body) {
        return body.id == compared.record->a.id || body.id == compared.record->b.id;
    };
    std::ranges::sort(bodies, {}, [&](const ImpactBody& body) { return std::pair(!is_in_pair(body), body.id); });
    std::vector<Share<BeforeAfter>> shares;
    Share<BeforeAfter> total{"total", total_color};
    for (const ImpactBody& body : bodies) {
        BodyState before = body.before;
        BodyState after{before.position, before.orientation, body.velocity_after - compared.frame_after,
                        body.angular_velocity_after};
        before.velocity -= compared.frame_before;
        const BeforeAfter value{measure(body, before), measure(body, after)};
        if (shares.size() < most_bodies_with_bars) {
            shares.push_back(
                {std::string(work.name_of(body.id)), work.exists(body.id) ? work.color_of(body.id) : muted_ink(work)});
        } else {
            shares.back().name = "others";
            shares.back().color = work.color_of(Quantity::force);
        }
        for (const int when : {0, 1}) {
            shares.back().value[when] += value[when];
            total.value[when] += value[when];
        }
    }
    if (shares.size() > 1) shares.push_back(total);
    return shares;
}

// The change in the last of the shares, which is the total.
double change_of_total(const std::vector<Share<BeforeAfter>>& shares) {
    double sizes = 0;
    for (const auto& share : shares) sizes += std::abs(share.value[0]) + std::abs(share.value[1]);
    return shares.empty() ? 0 : without_noise(shares.back().value[1] - shares.back().value[0], sizes);
}

void add_bars(FrameInProgress& work) {
    const ComparedImpact& compared = work.sight.compared;
    const ImpactRecord& impact = *compared.record;
    const std::optional<int> axis = common_axis(std::array{impact.normal});
    Vec3 way = work.looks_at_a({impact.a.id, impact.b.id}, false) ? -impact.normal : impact.normal;
    if (axis) way = Mat3(1)[*axis];
    const auto momenta = impact_shares(
        work, work.color_of(Quantity::momentum),
        [&](const ImpactBody& body, const BodyState& state) { return body.mass * glm::dot(state.velocity, way); });
    const double speeds = glm::length(impact.a.before.velocity) + glm::length(impact.b.before.velocity);
    const bool is_jolted = without_noise(compared.frame_after - compared.frame_before, speeds) != Vec3(0);
    const std::string_view verdict = change_of_total(momenta) == 0 ? "the total is kept"
                                     : is_jolted                   ? "this frame is jolted"
                                                                   : "a fixed body pushes";
    std::vector<Card>& cards = work.out.frame.cards;
    cards.push_back(bars_card(work, fmt::format("Momentum along {}", axis ? "xyz"[*axis] : 'n'),
                              quantity_unit(Quantity::momentum), momenta,
                              fmt::format("Impact {}: {}", compared.number, impact.exact ? verdict : "approximate")));
    if (work.sight.secrets.hides(Derived::energy)) return;

    const auto energies = impact_shares(
        work, work.color_of(Quantity::velocity),
        [](const ImpactBody& body, const BodyState& state) { return kinetic_energy(body.mass, body.inertia, state); });
    const double change = change_of_total(energies);
    const std::string remark =
        change == 0  ? "None is lost"
        : is_jolted  ? "It changes by " + label_number(change) + " J in this frame"
        : change < 0 ? label_number(-change) + " J is lost"
                     : label_number(change) +
                           (work.sight.compared.record->is_burst ? " J is added" : " J is gained in this frame");
    cards.push_back(bars_card(work, "Kinetic energy", "J", energies, remark));
}

}  // namespace

void add_momentum_cards(FrameInProgress& work) {
    const Shown& shown = work.look.shown;
    std::vector<Card>& cards = work.out.frame.cards;
    if ((shown.momentum_sum || shown.bars) && work.sight.secrets.hides(Derived::momentum)) {
        cards.push_back(card_saying(work, "Momentum", hidden_text));
        return;
    }
    if (shown.momentum_sum) cards.push_back(sum_card(work));
    if (shown.bars && work.sight.compared.record) {
        add_bars(work);
    } else if (shown.bars) {
        cards.push_back(card_saying(work, "Before and after", "No impact yet"));
    }
}

}  // namespace carom
