#include "ui/tracks/track_panel.hpp"

#include "check/log_reader.hpp"
#include "fit/report.hpp"
#include "render/data_files.hpp"
#include "scene/secrets.hpp"
#include "scene/tunable.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/status.hpp"
#include "ui/tracks/track_views.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>
#include <utility>

namespace carom {
namespace {

constexpr std::string_view track_panel_title = "Track";

std::vector<std::string> track_extensions() { return {".csv", ".txt", ".tsv", ".dat", ".trk"}; }

// Scenes and engines' logs may have the same endings, and archives are taken so that the reader can say what to do.
bool is_track_file(const std::filesystem::path& file) {
    std::vector<std::string> endings = track_extensions();
    endings.insert(endings.end(), {".trz", ".xlsx"});
    const auto is_ending = [&](const std::string& ending) { return same_word(path_text(file.extension()), ending); };
    try {
        if (std::ranges::none_of(endings, is_ending) || !std::filesystem::is_regular_file(file)) return false;
        char first = 0;
        std::ifstream(file) >> first;
        return first != '{' && first != '/' && !is_impact_log_file(file);
    } catch (const std::runtime_error&) {
        return true;  // reading it tells why
    }
}

// "Restitution e", "Mass of B".
std::string fitted_name(const Scene& scene, const std::string& key) {
    const std::optional<Tunable> tunable = find_tunable(scene, key);
    if (!tunable || !tunable->owner.empty()) return key;
    if (tunable->body == no_body)
        return tunable->label() + (tunable->symbol().empty() ? "" : " ") + std::string(tunable->symbol());
    const BodyDef& body = scene.bodies[tunable->body];
    const bool is_height = body.model.shape.is_plane() && key.ends_with(".position.y");
    return (is_height ? "Height" : tunable->label()) + " of " + body.label.name;
}

class TrackPanel final : public Feature {
public:
    explicit TrackPanel(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Panel> panels() override {
        return {{std::string(track_panel_title), Place::right, 40, [this] { draw(); }}};
    }

    std::vector<Action> actions() override {
        return {{.menu = Menu::scene, .order = 61, .label = "Open a measured track…", .run = [this] { browse(); }}};
    }

    // A track leaves the scene as it is, so nothing needs saving first.
    bool before_open(const std::filesystem::path& file) override {
        if (!is_track_file(file)) return true;
        try {
            open_track(file, true);
        } catch (const InputError& error) {
            tell_error(workspace_, "Cannot open " + path_text(file.filename()), error.what());
        }
        return false;
    }

    bool open_other_file(const std::filesystem::path& file) override {
        if (!desk_ || file != desk_->offer_path()) return false;
        keeps_track_ = true;
        desk_->open_offer();
        return true;
    }

    void scene_opened() override {
        // A track that has found its scene goes with it.
        const bool is_same_scene = !workspace_.scene_path.empty() && workspace_.scene_path == scene_path_;
        const bool stays = std::exchange(keeps_track_, false) || (desk_ && (!desk_->is_matched() || is_same_scene));
        scene_path_ = workspace_.scene_path;
        if (stays) desk_->scene_opened();
        if (!stays) desk_.reset();
        if (stays) requests_ = {"Timeline", track_panel_title};
        if (!session_.scene().lesson.track.empty() && !(stays && desk_->is_matched())) open_lessons_track();
    }

    void update() override {
        if (std::exchange(is_closing_, false)) desk_.reset();
        if (!desk_) return;
        desk_->update();
        if (desk_->is_matched() && !std::exchange(was_matched_, true)) plot_positions();
        was_matched_ = desk_->is_matched();
        // The window takes one such request in a frame.
        if (requests_.empty() || !workspace_.panel_to_show.empty()) return;
        if (requests_.front() != "Timeline" || desk_->is_matched()) show_panel(workspace_, requests_.front());
        requests_.erase(requests_.begin());
        request_frame(workspace_);
    }

    void add_to_frame(Frame& frame) override {
        if (desk_) add_track_to_frame(workspace_, desk_->track(), frame);
    }

    void add_to_plot(Plot& plot) override {
        if (desk_) add_track_to_plot(desk_->track(), plot);
    }

    void report(Status& status) const override {
        if (!desk_) return;
        status.number("track.points", static_cast<double>(point_count(desk_->track())));
        status.text("track.question", desk_->question() ? desk_->question()->text : "");
        status.text("fit", desk_->is_fitting()   ? "running"
                           : !desk_->result()    ? "none"
                           : desk_->is_applied() ? "applied"
                                                 : "done");
        if (const auto miss = typical_miss()) status.number("track.rms", *miss);
        if (!desk_->result()) return;
        for (const FittedValue& value : desk_->result()->values)
            status.text("fitted " + value.key, value.unsettled.empty() ? value_text(value) : "not settled");
    }

private:
    void browse() {
        browse_for_file(workspace_, {.title = "Open a measured track",
                                     .extensions = track_extensions(),
                                     .chosen = [this](const std::filesystem::path& file) { open_track(file, true); }});
    }

    void open_track(const std::filesystem::path& file, bool shows_panel) {
        desk_ = std::make_unique<TrackDesk>(workspace_, file);
        shown_.reset();
        was_matched_ = false;
        requests_ = {"Timeline"};
        if (shows_panel) requests_.push_back(track_panel_title);
        request_frame(workspace_);
    }

    // Beside the scene's file, or else among those that come with Carom.
    void open_lessons_track() {
        const std::filesystem::path name = path_from_text(session_.scene().lesson.track).filename();
        const std::filesystem::path beside = workspace_.scene_path.parent_path() / name;
        std::error_code error;
        const bool is_shipped = std::filesystem::is_regular_file(tracks_folder() / name, error);
        const bool is_beside = std::filesystem::is_regular_file(beside, error);
        if (!is_shipped && !is_beside)
            return tell_error(workspace_, "Cannot open the lesson's track",
                              path_text(name) + " must be beside the scene's file.");
        try {
            open_track(is_beside ? beside : tracks_folder() / name, false);
        } catch (const InputError& problem) {
            tell_error(workspace_, "Cannot open the lesson's track", problem.what());
        }
    }

    void plot_positions() {
        const Coordinate axis = liveliest_coordinate(desk_->track());
        if (axis == Coordinate::angle) return;
        workspace_.shown.plot.kind = PlotKind::position;
        workspace_.shown.plot.part = static_cast<PlotPart>(static_cast<int>(axis) + 1);
        if (std::ranges::find(requests_, "Timeline") == requests_.end()) requests_.emplace_back("Timeline");
    }

    std::optional<double> typical_miss() const {
        if (desk_->shows_result()) return desk_->result()->rms;
        if (desk_->residuals().empty()) return std::nullopt;
        return position_rms(desk_->track(), desk_->residuals());
    }

    void draw() {
        if (!desk_) {
            heading("Measure a real experiment");
            paragraph(
                "Film a bounce, a slide or a collision, and mark where things are in each frame with a program such "
                "as Tracker. Drop that file on this window, and Carom finds e, friction or a mass from it.");
            if (primary_button("Open a track…", "A table of times and positions, or Tracker's .trk", -1)) browse();
            if (button("Try a made-up one", "Open the lesson “Measure a bounce”", -1))
                request_open(workspace_, scenes_folder() / "measure-a-bounce.json");
            return;
        }
        const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight();
        ImGui::AlignTextToFramePadding();
        label(elide(path_text(desk_->file().filename()), end - ImGui::GetCursorPosX(), Font::bold), 0, Font::bold);
        ImGui::SameLine(end);
        is_closing_ = icon_button(Icon::close, "Close the track", "Close the track");

        const std::optional<TrackQuestion> question = desk_->question();
        const bool lacks_scene = question && question->about == TrackQuestion::About::bodies;
        if (!desk_->problem().empty()) callout(desk_->problem(), ui_colors().error);
        if (question && !lacks_scene) callout(question->text, ui_colors().warning);
        if (lacks_scene) {
            paragraph("This track does not match the open scene. What did you film?");
            draw_offers();
            note("Or keep this scene, and choose a body for each column.");
        }
        const bool is_ready = desk_->is_matched() && !question;
        if (!is_ready || section("Columns and units", false)) {
            draw_track_preview(workspace_, *desk_);
        } else {
            note(track_summary(workspace_, *desk_));
        }
        for (const std::string& text : desk_->reading().notes) note(text);
        if (is_ready && desk_->is_matched()) {
            draw_comparison();
            draw_fit();
        }
        if (!lacks_scene && !desk_->is_offer_waiting() && section("Use another scene", !is_ready)) draw_offers();
    }

    void draw_offers() {
        std::set<std::pair<std::string, BodyId>> objects;
        for (std::size_t i = 0; i < desk_->reading().uses.size(); ++i) {
            const ColumnUse& use = desk_->reading().uses[i];
            if (is_measured(use.role)) objects.emplace(desk_->sheet().columns[i].heading.object, use.body);
        }
        const float width = (ImGui::GetContentRegionAvail().x - px(4)) / 2;
        int drawn = 0;
        for (const OfferInfo& offer : offer_infos()) {
            if (offer.tracked_bodies != std::clamp<std::size_t>(objects.size(), 1, 2)) continue;
            if (drawn++ % 2 == 1) ImGui::SameLine(0, px(4));
            if ((desk_->is_matched() ? button : primary_button)(offer.title, offer.description, width))
                desk_->choose_offer(offer.kind);
        }
    }

    void draw_comparison() {
        draw_track_plots(workspace_, *desk_, shown_);
        if (desk_->shows_result()) return;
        const std::optional<double> miss = typical_miss();
        note(miss ? "A typical point is " + length_text(*miss) + " from the run. Move the sliders to bring it closer."
                  : " ");
        if (desk_->starts_elsewhere() &&
            button("Start where the track does", "Give each tracked body the place and velocity of its first points",
                   -1))
            desk_->start_at_track();
    }

    void draw_free_keys() {
        const Scene& scene = session_.scene();
        std::vector<std::string>& free = desk_->free_keys();
        std::vector<std::string> keys{"e", "f", "mu"};
        const auto list = [&](const std::string& key) {
            if (std::ranges::find(keys, key) == keys.end() && find_tunable(scene, key)) keys.push_back(key);
        };
        const BodyId last = desk_->track().series.back().body;
        if (last != desk_->track().series.front().body && last < scene.bodies.size())
            list(scene.bodies[last].label.name + ".mass");
        for (const std::string& key : free) list(key);
        const float second = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x / 2;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (i % 2 == 1) ImGui::SameLine(second);
            bool is_free = std::ranges::count(free, keys[i]) > 0;
            ImGui::PushID(keys[i].c_str());
            if (checkbox(fitted_name(scene, keys[i]), is_free))
                is_free ? free.push_back(keys[i]) : void(std::erase(free, keys[i]));
            ImGui::PopID();
        }
        if (keys.size() % 2 == 1) ImGui::SameLine(second);
        if (button("Another value…")) ImGui::OpenPopup("values");
        if (!ImGui::BeginPopup("values")) return;
        constexpr BodyId most_listed = 30;
        const auto offer_keys = [&](BodyId body) {
            for (const Tunable& one : tunables_of(scene, body)) {
                if (one.key->name == "time_step" || std::ranges::count(free, one.path) > 0) continue;
                if (menu_item(one.label(), one.symbol())) free.push_back(one.path);
            }
        };
        offer_keys(no_body);
        for (BodyId id = 0; id < std::min<std::size_t>(scene.bodies.size(), most_listed); ++id) {
            ImGui::PushID(static_cast<int>(id));
            std::string name = scene.bodies[id].label.name;
            std::ranges::replace(name, '#', ' ');  // ImGui would take it for the start of an id
            if (ImGui::BeginMenu(name.c_str())) {
                offer_keys(id);
                ImGui::EndMenu();
            }
            ImGui::PopID();
        }
        ImGui::EndPopup();
    }

    void draw_fit() {
        heading("Find");
        draw_free_keys();
        if (desk_->is_fitting()) {
            const float stop_width = px(70);
            ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ui_colors().accent);
            ImGui::ProgressBar(static_cast<float>(desk_->progress()),
                               {ImGui::GetContentRegionAvail().x - stop_width - px(4), 0}, "");
            ImGui::PopStyleColor();
            ImGui::SameLine(0, px(4));
            if (button("Stop", "Stop the fit", stop_width)) desk_->stop_fit();
        } else if ((desk_->result() ? button : primary_button)(
                       "Fit", "Find the ticked values, and the start, that bring the run closest to the track", -1)) {
            desk_->start_fit();
            frames_to_scroll_ = 3;
        }
        if (desk_->result()) draw_result(*desk_->result());
    }

    void draw_result(const FitResult& result) {
        const Scene& scene = session_.scene();
        for (const FittedValue& value : result.values) {
            const std::string name = fitted_name(scene, value.key);
            if (!value.unsettled.empty()) {
                paragraph(name + " cannot be found from this track: " + value.unsettled + ".", ui_colors().muted);
                continue;
            }
            const std::string text = value_text(value);
            const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - text_size(text, Font::bold).x;
            label(elide(name, end - ImGui::GetCursorPosX() - px(4)));
            ImGui::SameLine(end);
            label(text, 0, Font::bold);
            tooltip(
                "After ± stands the standard error. In two experiments out of three, the true value is that close. "
                "It does not cover a wrong ruler or frame rate.");
        }
        callout(verdict_text(result), result.misfit ? ui_colors().warning : ui_colors().good);
        for (const std::string& text : result.notes) note(text);
        if (scene.lab.is_students_copy) {
            note("In a lab the scene keeps its own values, so the fit cannot be applied.");
        } else if (!desk_->is_applied()) {
            if (primary_button("Apply to the scene", "Give the scene these values and the fitted start", -1))
                desk_->apply_result();
        } else if (session_.editor().undo_label() == apply_fit_label &&
                   button("Undo", "Give the scene its earlier values back", -1)) {
            session_.editor().undo();
        }
        const bool has_good_part =
            result.misfit && result.misfit->time > result.track.clock + 0.1 * result.track.duration();
        const bool fits_part =
            has_good_part && button("Fit only up to " + time_text(result.misfit->time) + " s", {}, -1);
        if (frames_to_scroll_ > 0) {
            --frames_to_scroll_;
            ImGui::SetScrollHereY(1);
            request_frame(workspace_);
        }
        if (!fits_part) return;
        TrackAnswers answers = desk_->answers();
        answers.to = std::floor(result.misfit->time * 1000 - 0.5) / 1000;
        desk_->answer(answers);
        if (desk_->is_matched()) desk_->start_fit();
        frames_to_scroll_ = 3;
    }

    Workspace& workspace_;
    Session& session_;
    std::unique_ptr<TrackDesk> desk_;
    std::filesystem::path scene_path_;
    std::optional<Coordinate> shown_;
    std::vector<std::string_view> requests_;  // panels to show
    bool keeps_track_ = false;
    bool was_matched_ = false;
    bool is_closing_ = false;
    int frames_to_scroll_ = 0;  // down to a new result, whose text wraps anew once the scroll bar has come
};

}  // namespace

std::unique_ptr<Feature> make_track_panel(Workspace& workspace) { return std::make_unique<TrackPanel>(workspace); }

}  // namespace carom
