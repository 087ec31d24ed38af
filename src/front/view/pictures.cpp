#include "view/pictures.hpp"

#include "platform/job.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "view/camera.hpp"
#include "view/clip_writer.hpp"
#include "view/frame_history.hpp"
#include "view/session_sight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace carom {
namespace {

// Small enough that a window stays lively between tiles, even where the processor does the drawing.
constexpr int job_tile_side = 1280;
constexpr std::size_t most_strobe_bodies = 2'000'000;        // over all flashes; each is kept in memory
constexpr std::chrono::milliseconds picture_work_slice{15};  // about a frame, after which the window gets a turn

bool ends_in(const std::filesystem::path& path, std::string_view ending) {
    return same_word(path_text(path.extension()), ending);
}

double clip_rate(const PictureRequest& request) {
    return request.frames_per_second.value_or(ends_in(request.path, ".gif") ? 25 : 30);
}

double clip_frames(const PictureRequest& request) {
    return std::max(std::round((request.end - request.begin) / request.speed * clip_rate(request)), 1.0);
}

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw InputError(otherwise);
}

void check_clip(const PictureRequest& request) {
    const int fastest = ends_in(request.path, ".gif") ? 50 : 240;  // players slow down a GIF that is any faster
    require(clip_rate(request) >= 1 && clip_rate(request) <= fastest,
            fmt::format("this clip can have from 1 to {} frames a second, not {}", fastest,
                        rounded_text(clip_rate(request))));
    require(request.speed > 0 && std::isfinite(request.speed), "the speed of a clip must be more than 0");
    require(clip_frames(request) <= most_clip_frames,
            fmt::format("the clip would have {} frames, and the limit is {}", rounded_text(clip_frames(request)),
                        most_clip_frames));
}

// A scene's own camera leaves room for all that will happen, which a thumbnail cannot spare.
void move_in_on(Look& look, const Sight& sight) {
    Bounds bounds = subject_bounds(sight.models, sight.states);
    for (const PathView& trail : sight.trails) {
        for (const Vec3& point : trail.points) bounds = merged(bounds, {point, point});
    }
    CameraPose close = look.camera;
    frame_bounds(close, bounds, look.size);
    close.distance = std::max(close.distance, 0.5 * look.camera.distance);
    if (close.distance < look.camera.distance) look.camera = close;
}

// The bodies at one flash of a strobe.
struct Flash {
    std::vector<BodyState> states;
    std::vector<std::uint8_t> left_out;
    Vec3 origin{0};  // of the frame of reference
    std::vector<JointState> joints;
    double time = 0;
};

}  // namespace

void check_request(const PictureRequest& request) {
    const bool is_clip = request.kind == PictureKind::clip;
    const std::string name = in_quotes(path_text(request.path.filename()));
    if (is_clip) {
        require(ends_in(request.path, ".gif") || ends_in(request.path, ".mp4"),
                "a clip is saved as .gif or .mp4, not as " + name);
    } else {
        require(ends_in(request.path, ".png") || !request.path.has_extension(),
                "a picture is saved as .png, and a clip as .gif or .mp4, not as " + name);
    }
    const int largest = is_clip ? largest_clip_side : largest_picture_side;
    require(std::min(request.width, request.height) >= smallest_picture_side &&
                std::max(request.width, request.height) <= largest,
            fmt::format("each side of a {} must be from {} to {} pixels, not {}x{}", is_clip ? "clip" : "picture",
                        smallest_picture_side, largest, request.width, request.height));
    require(request.width * request.height <= most_picture_pixels,
            fmt::format("a picture can have as many pixels as 16384x16384, and {}x{} is more", request.width,
                        request.height));
    if (request.kind == PictureKind::still) return;
    require(request.begin >= 0 && request.end > request.begin && std::isfinite(request.end),
            fmt::format("the end ({} s) must come after the beginning ({} s), which cannot be before 0",
                        rounded_text(request.end), rounded_text(request.begin)));
    if (is_clip) {
        check_clip(request);
    } else {
        require(request.flashes >= 2 && request.flashes <= most_flashes,
                fmt::format("a strobe picture has from 2 to {} flashes, not {}", most_flashes, request.flashes));
    }
}

Vec2 picture_view_size(int width, int height) {
    // In a small picture the lettering shrinks less than the rest, so that it can still be read.
    constexpr double points_high = 600;
    const double side = std::min(width, height);
    return Vec2(width, height) / std::max(side / points_high, std::min(side / 400, 0.78));
}

bool move_towards(Session& session, double time) {
    const double slack = 1e-6 * session.settings().time_step;
    if (session.transport().seeking()) {
        session.update(0);
        return false;
    }
    const double goal = std::max(time, session.transport().begin_time());
    if (std::abs(session.time() - goal) <= slack) return true;
    if (goal <= session.transport().end_time() + slack) {
        session.transport().seek(goal);
        return !session.transport().seeking();
    }
    if (const StepFailure* failure = session.transport().failure()) throw InputError(failure->cause);
    if (session.time() < session.transport().end_time() - slack) {
        session.transport().seek(session.transport().end_time());
    } else {
        session.transport().step_forward();
    }
    return false;
}

struct PictureJob::Parts {
    Renderer& renderer;
    Session& session;
    Look look;
    PictureRequest request;
    double cursor = session.time();
    std::optional<std::uint64_t> impact_at_cursor = session.record().impact_at_cursor();
    double prediction_seconds = session.what_if().prediction_seconds();
    Vec3 origin = frame_motion_now(session, look.shown).position;  // for which the camera is placed

    int moments = 1;
    int moment = 0;
    std::vector<Flash> flashes;
    SessionSight sights;
    SceneFrame built;
    Image image;
    std::vector<Tile> tiles;
    std::size_t tiles_drawn = 0;
    std::optional<ClipWriter> clip;
    Job<std::string> encoded;  // last, so that its thread ends before the image goes

    double time_of_moment() const;
    bool reach_moment();
    void take_flash();
    void compose();
    void compose_strobe();
    bool save();
};

double PictureJob::Parts::time_of_moment() const {
    if (clip) return request.begin + moment * request.speed / clip_rate(request);
    return request.begin + (request.end - request.begin) * moment / (moments - 1);
}

bool PictureJob::Parts::reach_moment() {
    if (request.kind == PictureKind::still) return true;
    const auto give_way = std::chrono::steady_clock::now() + picture_work_slice;
    while (!move_towards(session, time_of_moment())) {
        if (std::chrono::steady_clock::now() > give_way) return false;
    }
    return true;
}

// A body at rest is flashed once, or its ghosts would pile up.
void PictureJob::Parts::take_flash() {
    Flash flash{{session.states().begin(), session.states().end()}};
    flash.origin = frame_motion_now(session, look.shown).position;
    for (BodyId id = 0; id < flash.states.size(); ++id) {
        const bool still =
            !flashes.empty() && id < flashes.back().states.size() &&
            flashes.back().states[id].position - flashes.back().origin == flash.states[id].position - flash.origin &&
            flashes.back().states[id].orientation == flash.states[id].orientation;
        flash.left_out.push_back(still || !session.exists(id) ? 1 : 0);
    }
    flash.joints.assign(session.world().joint_states().begin(), session.world().joint_states().end());
    flash.time = session.time();
    flashes.push_back(std::move(flash));
}

void PictureJob::Parts::compose_strobe() {
    std::vector<GhostBodies> ghosts;
    for (Flash& flash : flashes) {
        for (BodyState& state : flash.states) state.position += origin - flash.origin;
        ghosts.push_back({{}, flash.states, flash.left_out, 0.28 + 0.4 * static_cast<double>(ghosts.size()) / moments});
        ghosts.back().time = flash.time;
        // In a frame that moves, a joint's end in the world would be drawn in the wrong place.
        if (flash.origin == origin) ghosts.back().parts = {&session.world().mechanism(), flash.joints};
    }
    Sight sight =
        sights.gather(session, look.shown, {}, {}, request.end - request.begin + 1e-9, request.end - request.begin);
    sight.linger *= 1000;  // none of the impacts fades
    sight.ghosts = ghosts;
    build_frame(sight, look, built);
    const double interval = (request.end - request.begin) / (moments - 1);
    if (look.legend) built.frame.legend.note += " · a flash every " + rounded_text(interval, 3) + " s";
}

void PictureJob::Parts::compose() {
    // The camera rides with the frame of reference.
    const Vec3 origin_now = frame_motion_now(session, look.shown).position;
    look.camera.target += origin_now - std::exchange(origin, origin_now);
    if (request.kind == PictureKind::strobe) {
        compose_strobe();
    } else if (clip) {
        build_frame(sights.gather(session, look.shown, {}, {}, request.linger * request.speed), look, built);
    } else {
        build_frame(sights.gather(session, look.shown, {}, request.impact, request.linger), look, built);
    }
    built.frame.caption = request.caption;
}

bool PictureJob::Parts::save() {
    if (clip) {
        if (!clip->finish()) return false;
        save_atomically(request.path, clip->bytes());
        return true;
    }
    if (!encoded.is_pending()) encoded.start([this] { return encode_png(image); });
    if (!encoded.is_done(picture_work_slice)) return false;
    save_atomically(request.path, encoded.take());
    return true;
}

PictureJob::PictureJob(Renderer& renderer, Session& session, const Look& look, const PictureRequest& request)
    : parts_(new Parts{renderer, session, look, request}) {
    check_request(request);
    std::error_code unknown;
    const std::filesystem::path folder = request.path.parent_path();
    if (!folder.empty() && !std::filesystem::is_directory(folder, unknown))
        throw OutputError(path_text(request.path), ENOENT);

    Parts& job = *parts_;
    job.look.size = picture_view_size(request.width, request.height);
    job.image = Image(request.width, request.height);
    job.tiles = tiles_of(request.width, request.height, std::min(job_tile_side, renderer.largest_tile()));
    if (request.kind == PictureKind::strobe) {
        job.moments = request.flashes;
        require(session.states().size() * request.flashes <= most_strobe_bodies,
                fmt::format("a strobe picture holds {} bodies in all; ask for fewer flashes", most_strobe_bodies));
    } else if (request.kind == PictureKind::clip) {
        job.moments = static_cast<int>(clip_frames(request));
        job.clip.emplace(ends_in(request.path, ".gif") ? ClipFormat::gif : ClipFormat::mp4, request.width,
                         request.height, clip_rate(request));
    }
    session.transport().pause();
    if (request.kind != PictureKind::still) session.what_if().set_prediction_seconds(0);
}

PictureJob::~PictureJob() {
    Parts& job = *parts_;
    if (job.request.kind == PictureKind::still) return;
    if (job.impact_at_cursor) {
        job.session.transport().seek_impact(*job.impact_at_cursor);
    } else {
        job.session.transport().seek(job.cursor);
    }
    job.session.what_if().set_prediction_seconds(job.prediction_seconds);
}

bool PictureJob::advance() {
    Parts& job = *parts_;
    if (job.moment > job.moments) return false;
    if (job.moment == job.moments) {
        if (job.save()) ++job.moment;
        return job.moment == job.moments;
    }
    if (job.tiles_drawn == 0) {
        if (!job.reach_moment()) return true;
        if (job.request.kind == PictureKind::strobe && job.moment + 1 < job.moments) {
            job.take_flash();
            ++job.moment;
            return true;
        }
        job.compose();
    }
    job.renderer.draw_tile(job.built.frame, job.tiles[job.tiles_drawn++], job.image);
    if (job.tiles_drawn == job.tiles.size()) {
        if (job.clip) job.clip->add(job.image);
        job.tiles_drawn = 0;
        ++job.moment;
    }
    return true;
}

double PictureJob::progress() const {
    const Parts& job = *parts_;
    const double within = static_cast<double>(job.tiles_drawn) / static_cast<double>(job.tiles.size());
    return job.moment > job.moments ? 1 : 0.95 * (job.moment + within) / job.moments;
}

Frame thumbnail_frame(const Scene& scene, Theme theme, int width, int height) {
    constexpr std::size_t most_body_steps = 30'000;
    constexpr double points_high = 300;  // few, so that arrows are bold
    const Vec2 size = Vec2(width, height) * (points_high / height);
    const SceneFit fit = fit_scene(scene, size);
    const std::size_t most_steps = std::min<std::size_t>(most_body_steps / (scene.bodies.size() + 1), 600);
    const double moment =
        std::min(scene.lesson.picture_seconds.value_or(1), static_cast<double>(most_steps) * scene.settings.time_step);

    Session session(scene);
    session.what_if().set_prediction_seconds(0);
    Look look{fit.camera, size, theme, scene.shown, fit.scales, false};
    look.camera.target -= frame_motion_now(session, look.shown).position;
    while (!move_towards(session, moment)) continue;
    look.camera.target += frame_motion_now(session, look.shown).position;
    look.shown.contact_points = look.shown.normals = look.shown.tangents = false;
    SessionSight sights;
    const Sight sight = sights.gather(session, look.shown, {}, {}, 0.6);
    move_in_on(look, sight);
    SceneFrame built;
    build_frame(sight, look, built);
    for (Arrow& arrow : built.frame.arrows) arrow.label.clear();
    for (Dot& dot : built.frame.dots) dot.label.clear();
    built.frame.measures.texts.clear();
    built.frame.notices.clear();
    built.frame.cards.clear();
    return std::move(built.frame);
}

}  // namespace carom
