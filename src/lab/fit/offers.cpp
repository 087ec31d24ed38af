#include "fit/offers.hpp"

#include "core/portable.hpp"
#include "fit/setup.hpp"
#include "fit/survey.hpp"
#include "text/errors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {
namespace {

constexpr double stray_extremes = 0.02;  // the share of points that is not trusted at each extreme

double offered_span(const Series& series) {
    return quantile(series.values, 1 - stray_extremes) - quantile(series.values, stray_extremes);
}

class OfferMaker {
public:
    OfferMaker(OfferKind kind, const Sheet& sheet, TrackAnswers answers)
        : info_(offer_infos()[static_cast<std::size_t>(kind)]), sheet_(sheet), offer_{.answers = std::move(answers)} {
        Scene& scene = offer_.scene;
        scene.name = info_.title;
        scene.description = info_.description;
        if (info_.tracked_bodies == 2) {
            scene.bodies = {{{"A", 0xe69f00}, {Shape::sphere(0.01)}}, {{"B", 0x56b4e9}, {Shape::sphere(0.01)}}};
        } else {
            scene.bodies = {{{kind == OfferKind::ball ? "ball" : "block", 0xe69f00}, {Shape::sphere(0.01)}}};
        }
        if (kind != OfferKind::pucks) scene.bodies.push_back({{"floor"}, {Shape::plane({0, 1, 0}), true}});

        std::vector<BodyId> old_ids;
        for (auto& [column, use] : offer_.answers.columns) {
            if (use.body == no_body) continue;
            if (std::ranges::find(old_ids, use.body) == old_ids.end()) old_ids.push_back(use.body);
            use.body = static_cast<BodyId>(std::ranges::find(old_ids, use.body) - old_ids.begin());
        }
    }

    Offer make() {
        if (!read() && offer_.question->about != TrackQuestion::About::columns) return offer_;
        const ColumnRole axis = info_.kind == OfferKind::ball ? ColumnRole::y : ColumnRole::x;
        change_columns([&](ColumnUse& use) {
            if (use.role == ColumnRole::position) use.role = axis;
            const bool is_across_rail = info_.kind == OfferKind::carts && is_measured(use.role) && use.role != axis;
            if (is_across_rail || (info_.kind == OfferKind::slide && use.role == ColumnRole::angle)) use = {};
        });
        if (!read()) return offer_;
        switch (info_.kind) {
            case OfferKind::ball: make_ball(); break;
            case OfferKind::slide: make_slide(); break;
            case OfferKind::carts: make_carts(); break;
            case OfferKind::pucks: make_pucks(); break;
        }
        if (offer_.question) return offer_;
        const FitSetup started = start_from_track(offer_.scene, track_);
        offer_.scene = started.scene;
        stage(started.track.duration());
        return offer_;
    }

private:
    bool read() {
        constexpr std::size_t most_points = 5000;
        TrackReading reading = read_track(sheet_, offer_.scene, offer_.answers);
        uses_ = reading.uses;
        offer_.question = reading.question;
        track_ = prepared_track(reading.track, most_points);
        if (!reading.question) span_ = std::max(series_sizes(track_).front().span, 0.01);
        return !reading.question;
    }

    template <class Change>
    void change_columns(const Change& change) {
        for (std::size_t i = 0; i < uses_.size(); ++i) {
            ColumnUse use = uses_[i];
            change(use);
            if (use != uses_[i]) offer_.answers.columns[i] = use;
        }
    }

    const Series& needed(BodyId body, Coordinate coordinate) const {
        if (const Series* series = track_.find(body, coordinate)) return *series;
        throw InputError(std::string(info_.title) + " needs a column for " +
                         use_text({static_cast<ColumnRole>(coordinate), body}, offer_.scene) + '.');
    }

    void make_ball() {
        const Series& height = needed(0, Coordinate::y);
        if (usual_acceleration(height, series_sizes({{height}}).front()) > 0 && !offer_.answers.y_is_down) {
            offer_.question = {TrackQuestion::About::y_direction,
                               "The ball seems to fall upwards. Does y count up or down?"};
            return;
        }
        const double radius = span_ / 30;
        offer_.scene.bodies[0].model = {Shape::sphere(radius), false, 0.1};
        offer_.scene.bodies[1].state.position.y = quantile(height.values, stray_extremes) - radius;
        offer_.free = {"e", "floor.position.y"};
        const Series* sideways = track_.find(0, Coordinate::x);
        const bool goes_sideways = sideways != nullptr && offered_span(*sideways) > span_ / 10;
        if (goes_sideways) offer_.free.emplace_back("mu");
        offer_.scene.settings.contact.mu = goes_sideways ? 0.3 : 0;
    }

    void make_slide() {
        const Series& along = needed(0, Coordinate::x);
        const Series* height = track_.find(0, Coordinate::y);
        double slope = 0;
        double level = 0;  // the track's y where x is 0
        if (height != nullptr) {
            // Medians, which strays do not move.
            Numbers slopes;
            Numbers levels;
            const std::size_t count = along.times.size();
            for (std::size_t i = 0; i < count; ++i) {
                const std::size_t other = (i + count / 2) % count;
                const double run = along.values[other] - along.values[i];
                const double rise = height->value_near(along.times[other]) - height->value_near(along.times[i]);
                if (std::abs(run) > offered_span(along) / 4) slopes.push_back(rise / run);
            }
            slope = quantile(slopes, 0.5);
            for (std::size_t i = 0; i < count; ++i)
                levels.push_back(height->value_near(along.times[i]) - slope * along.values[i]);
            level = quantile(levels, 0.5);
        }
        const Quat turn = turn_by({0, 0, portable::atan(slope)});
        const Vec3 normal = glm::normalize(Vec3(-slope, 1, 0)) + Vec3(0);
        const Vec3 size = Vec3(2, 1, 2) * span_ / 20.0;
        offer_.scene.bodies[0].model = {Shape::box(size), false, 0.1};
        offer_.scene.bodies[0].state = {{0, level, 0}, turn};
        offer_.scene.bodies[1].model.shape = Shape::plane(normal);
        offer_.scene.bodies[1].state.position = Vec3(0, level, 0) - normal * (size.y / 2);
        offer_.scene.settings.contact.e = 0;
        offer_.scene.settings.rotation = false;
        offer_.free = {"mu"};
    }

    void make_carts() {
        const Series& a = needed(0, Coordinate::x);
        const Series& b = needed(1, Coordinate::x);
        Numbers leads;  // of B
        for (std::size_t i = 0; i < a.times.size(); ++i) leads.push_back(b.value_near(a.times[i]) - a.values[i]);
        const auto first_move =
            std::ranges::find_if(leads, [&](double lead) { return std::abs(lead - leads[0]) > span_ / 20; });
        const double side = first_move == leads.end() || *first_move < leads[0] ? 1 : -1;  // on which B is met
        for (double& lead : leads) lead *= side;
        double length = quantile(leads, stray_extremes);
        // Carts that count their own travel each begin at 0, so B is moved clear of A.
        if (length < span_ / 50) {
            const double shift = side * (span_ / 5 - length);
            change_columns([&](ColumnUse& use) { use.shift += use.body == 1 ? shift : 0; });
            length = span_ / 5;
            read();
        }
        for (BodyId id = 0; id < 2; ++id) {
            offer_.scene.bodies[id].model.shape = Shape::box(Vec3(1, 0.4, 0.5) * length);
            offer_.scene.bodies[id].state.position.y = 0.2 * length;
        }
        offer_.scene.settings.contact.mu = 0;
        offer_.scene.settings.rotation = false;
        offer_.scene.settings.rest_speed = 0.01;
        offer_.free = {"e", "B.mass", "mu", "A.size.x"};
    }

    // Between the centres as the pucks touch, which is seldom in any frame: where the paths before and after cross.
    double touching_distance_of_pucks() const {
        const auto lead = [&](const auto& of) {
            const auto along = [&](Coordinate axis) { return of(needed(1, axis)) - of(needed(0, axis)); };
            return Vec3(along(Coordinate::x), along(Coordinate::y), 0);
        };
        const Numbers& times = needed(0, Coordinate::x).times;
        const auto distance_at = [&](double time) {
            return glm::length(lead([&](const Series& one) { return one.value_near(time); }));
        };
        const double nearest = *std::ranges::min_element(times, {}, distance_at);
        const auto path = [&](bool is_after) {
            return [=](const Series& one) {
                const auto later = std::ranges::upper_bound(one.times, nearest) - one.times.begin();
                const auto first = is_after ? std::min(later + later / 20 + 1, std::ssize(one.times) - 1) : 0;
                return smooth_stretch(one, series_sizes({{one}}).front(), static_cast<std::size_t>(first));
            };
        };
        const auto place = [&](bool is_after) {
            return lead([&](const Series& one) { return path(is_after)(one).value_at(nearest); });
        };
        const auto velocity = [&](bool is_after) {
            return lead([&](const Series& one) { return path(is_after)(one).slope_at(nearest); });
        };
        const Vec3 change = velocity(true) - velocity(false);
        const double delay = glm::dot(place(false) - place(true), change) / length_squared(change);
        const double crossing = glm::length(place(false) + delay * velocity(false));
        constexpr double believable = 0.3;  // of the least distance in the frames
        return std::abs(crossing / distance_at(nearest) - 1) < believable ? crossing : distance_at(nearest);
    }

    void make_pucks() {
        const double radius = std::max(touching_distance_of_pucks() / 2, span_ / 100);
        for (BodyDef& puck : offer_.scene.bodies)
            puck.model = {Shape::sphere(radius), false, 1, Vec3(square(radius) / 2)};
        offer_.scene.settings.gravity = Vec3(0);
        offer_.scene.settings.contact.mu = unlimited;
        offer_.scene.settings.rest_speed = 0.01;
        offer_.free = {"e", "f", "B.mass", "A.radius"};
    }

    void stage(double duration) {
        Scene& scene = offer_.scene;
        Bounds all{scene.bodies[0].state.position, scene.bodies[0].state.position};
        for (const Series& series : track_.series) {
            if (series.is_angle()) continue;
            all.lower[series.axis()] = std::min(all.lower[series.axis()], quantile(series.values, stray_extremes));
            all.upper[series.axis()] = std::max(all.upper[series.axis()], quantile(series.values, 1 - stray_extremes));
        }
        const double size = glm::length(all.upper - all.lower) + 2 * scene.bodies[0].model.shape.outer_radius();
        scene.camera = CameraPose{
            .target = (all.lower + all.upper) / 2.0, .yaw = 0, .pitch = 0, .distance = 2.2 * size, .side_view = true};
        Shown& shown = scene.shown;
        shown.normals = shown.tangents = shown.normal_impulse = shown.tangential_impulse = shown.total_impulse = false;
        shown.contact_points = false;
        shown.axes = true;
        shown.plot.kind = PlotKind::position;
        shown.plot.part = info_.kind == OfferKind::ball ? PlotPart::y : PlotPart::all;
        scene.staging.stop_at = std::clamp(std::ceil(duration * 100) / 100, 0.01, 1e6);
    }

    const OfferInfo& info_;
    const Sheet& sheet_;
    Offer offer_;
    std::vector<ColumnUse> uses_;
    Track track_;
    double span_ = 1;
};

}  // namespace

std::span<const OfferInfo> offer_infos() {
    static constexpr auto infos = std::to_array<OfferInfo>({
        {OfferKind::ball, "A bouncing ball", "A ball bounces on a level floor, seen from the side.", 1},
        {OfferKind::slide, "A slide",
         "A block slides on a floor or a slope, seen from the side. The slope is that of the track, so x must be "
         "level.",
         1},
        {OfferKind::carts, "Two carts",
         "Two carts meet on a level rail. A track shows only the ratio of their masses, so A is taken as 1 kg.", 2},
        {OfferKind::pucks, "Two pucks",
         "Two discs meet on an air table, seen from above. A track shows only the ratio of their masses, so A is taken "
         "as 1 kg.",
         2},
    });
    return infos;
}

Offer make_offer(OfferKind kind, const Sheet& sheet, TrackAnswers answers) {
    return OfferMaker(kind, sheet, std::move(answers)).make();
}

}  // namespace carom
