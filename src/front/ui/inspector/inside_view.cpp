#include "ui/inspector/inside_view.hpp"

#include "dynamics/found_values.hpp"
#include "explain/impact_terms.hpp"
#include "explain/law_words.hpp"
#include "ui/inspector/inside_cards.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"
#include "view/label_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

constexpr double seconds_to_play = 5;
constexpr double longest_played_frame = 0.1;  // s; the frame after a rest is as long as that rest
constexpr double least_charted_share = 2e-3;  // of the largest value; a line that stays below it is left out
constexpr double charted_tail = 1.15;         // a dead impact creeps apart long after its force has gone

template <class Value>
std::vector<double> values_of(const InsideImpact& inside, const Value& value) {
    std::vector<double> values;
    values.reserve(inside.moments.size());
    for (const ImpactMoment& moment : inside.moments) values.push_back(value(moment));
    return values;
}

double largest_in(const std::vector<double>& values) {
    return std::max(std::ranges::max(values), -std::ranges::min(values));
}

void drop_flat_lines(std::vector<ChartLine>& lines) {
    const double least = least_charted_share * largest_in(lines.front().values);
    std::erase_if(lines, [&](const ChartLine& line) { return largest_in(line.values) < least; });
}

std::string sentence_for(PathEvent event) {
    switch (event) {
        case PathEvent::slip_stops: return "The slip stops, and it grips";
        case PathEvent::slip_turns: return "The slip turns back";
        default: return fmt::format("The {}", event_name(event));
    }
}

}  // namespace

void InsideView::show(const ImpactRecord& impact) {
    impact_ = impact;
    inside_ = look_inside(impact);
    is_playing_ = has_moved_ = false;
    chart_ = {.places = values_of(inside_, [&](const ImpactMoment& moment) { return inside_.progress(moment); })};
    if (inside_.law == LawKind::elastic) {
        chart_forces();
    } else {
        chart_speeds();
    }
    drop_flat_lines(chart_.lines);
    rubs_ = std::ranges::count(chart_.lines, Quantity::friction, &ChartLine::quantity) > 0;
}

void InsideView::chart_forces() {
    const auto part = [&](int axis) {
        return values_of(inside_, [&](const ImpactMoment& at) { return at.force[axis]; });
    };
    chart_.title = "Force";
    chart_.unit = "N";
    chart_.along = "time";
    chart_.along_unit = "s";
    chart_.lines = {{"normal", Quantity::normal_force, part(0), true},
                    {"friction", Quantity::friction, part(1), true},
                    {"across", Quantity::tangent, part(2)}};
    const double least = least_charted_share * inside_.figures.peak_force;
    for (std::size_t i = 0; i < inside_.pairs.size(); ++i) {
        const PairCurves& pair = inside_.pairs[i];
        ChartLine line{.quantity = Quantity::force};
        for (const Vec3& force : pair.forces) {
            if (glm::length(force) > least) chart_.end = std::max(chart_.end, chart_.places[line.values.size()]);
            line.values.push_back(glm::dot(force, pair.normal));
        }
        if (i != inside_.own_pair) chart_.lines.push_back(std::move(line));
    }
    chart_.end = std::min(charted_tail * chart_.end, chart_.places.back());
    cursor_ = chart_.places[std::ranges::max_element(chart_.lines[0].values) - chart_.lines[0].values.begin()];
}

void InsideView::chart_speeds() {
    const auto part = [&](int axis) {
        return values_of(inside_, [&](const ImpactMoment& at) { return at.velocity[axis]; });
    };
    chart_.title = "Speed";
    chart_.unit = "m/s";
    chart_.along = "normal impulse so far";
    chart_.along_unit = "N·s";
    chart_.lines = {{"closing", Quantity::normal_impulse, part(0)},
                    {"slip", Quantity::tangential_impulse, part(1)},
                    {"across", Quantity::tangent, part(2)}};
    for (const ImpactMoment& moment : inside_.moments) {
        if (moment.event != PathEvent::none) chart_.marks.push_back(moment.impulse.x);
    }
    cursor_ = chart_.end = chart_.places.back();
}

bool InsideView::draw_player() {
    const bool is_pressed = icon_button(is_playing_ ? Icon::pause : Icon::play, "Play the impact",
                                        "Play the impact slowly. Or drag along the chart.");
    if (is_pressed) is_playing_ = !is_playing_;
    if (is_pressed && is_playing_ && (cursor_ >= chart_.end || !has_moved_)) cursor_ = 0;
    if (is_playing_) {
        const double seconds = std::min<double>(ImGui::GetIO().DeltaTime, longest_played_frame);
        cursor_ = std::min(chart_.end, cursor_ + chart_.end * seconds / seconds_to_play);
        is_playing_ = cursor_ < chart_.end;
        request_frame(workspace_);
    }
    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImpactMoment now = inside_.at(cursor_);
    const bool is_elastic = inside_.law == LawKind::elastic;
    const std::string text = is_elastic ? fmt::format("At {}, the shaded area is {} N·s", prefixed_text(cursor_, "s"),
                                                      label_number(now.impulse.x))
                                        : "Drag along the chart to go through the hit";
    draw_text(*ImGui::GetWindowDrawList(), {corner.x, corner.y + ImGui::GetStyle().FramePadding.y},
              is_elastic ? 0 : ui_colors().muted, elide(text, ImGui::GetContentRegionAvail().x));
    ImGui::NewLine();
    return is_pressed;
}

void InsideView::draw_figures() const {
    struct Figure {
        std::string_view caption;
        std::string value;
        std::string_view tip;
    };
    const std::optional<double> f = found_f(impact_);
    const std::array<Figure, 4> figures{
        {{"lasts", prefixed_text(inside_.figures.duration, "s"), "How long the surfaces touch"},
         {"peak force", prefixed_text(inside_.figures.peak_force, "N"), "The greatest normal force"},
         {"squeeze", prefixed_text(inside_.figures.depth, "m"), "How much nearer the bodies come after they touch"},
         {"f found", f ? label_number(std::round(*f * 1000) / 1000) : "no slip",
          "The slip afterwards over the slip before. Under this law, f is a result."}}};
    const float width = ImGui::GetContentRegionAvail().x / static_cast<float>(figures.size());
    for (const Figure& figure : figures) {
        if (&figure != figures.data()) ImGui::SameLine(0, 0);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::Dummy({width, px(33)});
        tooltip(figure.tip);
        const auto centred = [&](float down, ImU32 color, std::string_view text, Font font) {
            draw_text(*ImGui::GetWindowDrawList(),
                      {std::round(corner.x + (width - text_size(text, font).x) / 2), corner.y + down}, color, text,
                      font);
        };
        centred(0, ui_colors().muted, figure.caption, Font::small);
        centred(px(15), 0, figure.value, Font::bold);
    }
}

bool InsideView::draw_events() {
    bool is_clicked = false;
    std::size_t number = 0;
    for (const ImpactMoment& moment : inside_.moments) {
        if (moment.event == PathEvent::none) continue;
        ImGui::PushID(static_cast<int>(++number));
        if (row(fmt::format("{}  {}", number, sentence_for(moment.event)), cursor_ == moment.impulse.x,
                label_number(moment.impulse.x, 4) + " N·s")) {
            cursor_ = moment.impulse.x;
            is_clicked = true;
        }
        name_control(event_name(moment.event));
        ImGui::PopID();
    }
    return is_clicked;
}

bool InsideView::draw() {
    const bool is_elastic = inside_.law == LawKind::elastic;
    const double mu = impact_.law.frictionless() ? 0 : impact_.law.mu;
    if (!is_elastic) draw_impulse_path(inside_, mu, inside_.at(cursor_));
    bool is_moved = draw_moment_chart(chart_, px(176), cursor_);
    if (!is_elastic) is_moved = draw_events() || is_moved;
    if (is_moved) {
        is_playing_ = false;
        request_frame(workspace_);
    }
    is_moved = draw_player() || is_moved;
    has_moved_ = has_moved_ || is_moved;
    if (is_elastic) {
        draw_figures();
        draw_contact_patch(inside_, inside_.at(cursor_));
        if (inside_.pairs.size() > 1) note("The grey curves are the other contacts that the blow passes through.");
        for (const std::string& notice : elastic_notices(impact_)) callout(notice, ui_colors().warning);
        if (rubs_) draw_impulse_path(inside_, mu, inside_.at(cursor_));
    }
    note(law_words(inside_.law).summary);
    return is_moved;
}

void InsideView::show_squeeze(Sight& sight) {
    const std::size_t index = inside_.index_at(cursor_);
    double deepest = 0;
    double smallest = infinity;
    squeeze_ = {.has_friction = rubs_};
    for (const PairCurves& pair : inside_.pairs) {
        squeeze_.contacts.push_back({pair.bodies, pair.point, pair.normal, pair.forces[index], pair.depths[index]});
        for (const Vec3& force : pair.forces)
            squeeze_.greatest_force = std::max(squeeze_.greatest_force, glm::length(force));
        deepest = std::max(deepest, std::ranges::max(pair.depths));
        for (const BodyId id : {pair.bodies.a, pair.bodies.b}) {
            if (sight.models[id].moves()) smallest = std::min(smallest, sight.models[id].shape.inner_radius());
        }
    }
    squeeze_.magnification = squeeze_magnification(deepest, smallest);
    squeeze_.notice = prefixed_text(cursor_, "s") + " into the impact";
    if (squeeze_.magnification > 1)
        squeeze_.notice += fmt::format(", with the squeeze magnified {} times", label_number(squeeze_.magnification));
    press_together(squeeze_, sight.models, states_);

    const std::vector<Motion> motions = inside_.motions_at(index);
    for (std::size_t i = 0; i < motions.size(); ++i) {
        BodyState& state = states_[inside_.squeeze.bodies[i].id];
        state.velocity = motions[i].linear;
        state.angular_velocity = motions[i].angular;
    }
    sight.squeeze = &squeeze_;
}

void InsideView::add_to_sight(Sight& sight) {
    states_.assign(sight.states.begin(), sight.states.end());
    sight.states = states_;
    if (inside_.law == LawKind::elastic) return show_squeeze(sight);
    if (cursor_ >= chart_.end) return;
    so_far_ = impact_;
    so_far_.solution.impulse = inside_.axes * inside_.at(cursor_).impulse;
    sight.selected_impact = &so_far_;
    for (const ImpactBody* body : {&impact_.a, &impact_.b}) {
        const ImpactSide side = after_impulse(side_of(*body, impact_.point, impact_.rotation),
                                              (body == &impact_.a ? -1.0 : 1.0) * so_far_.solution.impulse);
        states_[body->id].velocity = side.velocity;
        states_[body->id].angular_velocity = side.angular_velocity;
    }
}

void InsideView::report(Status& status) const {
    const ImpactMoment now = inside_.at(cursor_);
    status.number("inside.cursor", cursor_);
    status.number("inside.impulse", now.impulse.x);
    status.number("inside.force", now.force.x);
}

}  // namespace carom
