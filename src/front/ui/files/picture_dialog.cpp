// Saves the view as a picture, a strobe or a clip.
#include "document/folders.hpp"
#include "platform/system.hpp"
#include "text/files.hpp"
#include "text/words.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/files/file_features.hpp"
#include "ui/imgui_compat.hpp"
#include "view/pictures.hpp"
#include "view/session_sight.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace carom {
namespace {

struct PictureChoices {
    int kind = 0;  // in the order of PictureKind
    double width = 1920;
    double height = 1080;
    bool on_white = false;
    bool legend = true;
    std::string caption;
    double begin = 0;
    double end = 2;
    double flashes = 12;
    double speed = 1;
    int clip_format = 0;

    friend bool operator==(const PictureChoices&, const PictureChoices&) = default;
};

class PictureDialog final : public Feature {
public:
    explicit PictureDialog(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Action> actions() override {
        return {{Menu::scene, 40, "Save a picture or a clip…", "Ctrl+P", [this] { open(); },
                 [this] { return workspace_.renderer != nullptr; }}};
    }

    void update() override {
        if (job_) {
            work();
            return;
        }
        if (!begin_dialog("Save a picture or a clip", is_open_, {760, 0})) return;
        const float side = std::min(px(300), ImGui::GetContentRegionAvail().x / 2);
        const float height = 9 * ImGui::GetFrameHeightWithSpacing() + px(8);
        if (begin_child("choices", {side, height})) draw_choices();
        ImGui::EndChild();
        ImGui::SameLine(0, px(18));
        draw_preview({std::max(1.0F, ImGui::GetContentRegionAvail().x), height});
        callout(problem_, ui_colors().error);
        // The dialog takes another frame to grow around a new message, and no input may come to cause one.
        if (std::exchange(problem_is_new_, false)) request_frame(workspace_);
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - px(200) -
                                                                         ImGui::GetStyle().ItemSpacing.x));
        if (button("Cancel", "Save nothing (Esc)", px(100))) is_open_ = false;
        ImGui::SameLine();
        ImGui::BeginDisabled(is_left_out());
        if (primary_button("Save…", "Choose the file", px(100))) browse();
        ImGui::EndDisabled();
        end_dialog();
    }

    // The job moves the session's cursor, so it must end before the scene does.
    bool before_open(const std::filesystem::path& /*file*/) override { return before_quit(); }

    bool before_quit() override {
        job_.reset();
        is_open_ = false;
        return true;
    }

private:
    void open() {
        session_.transport().pause();
        is_open_ = true;
        problem_.clear();
        previewed_.reset();
        const double now = std::round(session_.time() * 100) / 100;
        choices_.begin = session_.transport().begin_time();
        choices_.end =
            std::min(now > choices_.begin + 0.2 ? now : infinity, choices_.begin + lesson_seconds(session_.scene()));
    }

    PictureKind kind() const { return static_cast<PictureKind>(choices_.kind); }

    bool is_left_out() const { return runs_in_browser && kind() == PictureKind::clip; }

    std::string extension() const {
        if (kind() != PictureKind::clip) return ".png";
        return choices_.clip_format == 0 ? ".gif" : ".mp4";
    }

    Look look() const {
        Look look = workspace_.look();
        look.size = picture_view_size(static_cast<int>(choices_.width), static_cast<int>(choices_.height));
        look.legend = choices_.legend;
        if (choices_.on_white) look.theme = Theme::white;
        return look;
    }

    PictureRequest request_for(const std::filesystem::path& file) const {
        return {.kind = kind(),
                .path = file,
                .width = static_cast<int>(choices_.width),
                .height = static_cast<int>(choices_.height),
                .begin = choices_.begin,
                .end = choices_.end,
                .flashes = static_cast<int>(choices_.flashes),
                .speed = choices_.speed,
                .impact = kind() == PictureKind::still ? workspace_.selected_impact : std::nullopt,
                .caption = choices_.caption};
    }

    void draw_size() {
        constexpr std::string_view names[] = {"Small, 640 × 360", "HD, 1280 × 720", "Full HD, 1920 × 1080",
                                              "4K, 3840 × 2160", "Square, 1080 × 1080"};
        constexpr Vec2 sizes[] = {{640, 360}, {1280, 720}, {1920, 1080}, {3840, 2160}, {1080, 1080}};
        const Vec2* found = std::find(std::begin(sizes), std::end(sizes), Vec2(choices_.width, choices_.height));
        int chosen = found == std::end(sizes) ? -1 : static_cast<int>(found - sizes);
        lead_with_label("Size");
        if (dropdown("Another size", chosen, names)) {
            choices_.width = sizes[chosen].x;
            choices_.height = sizes[chosen].y;
        }
        lead_with_label("Pixels");
        number_box({"Width", "wide", "In pixels", smallest_picture_side, largest_picture_side}, choices_.width,
                   shared_width(2));
        ImGui::SameLine();
        number_box({"Height", "high", "In pixels", smallest_picture_side, largest_picture_side}, choices_.height, -1);
        choices_.width = std::round(choices_.width);
        choices_.height = std::round(choices_.height);
    }

    void draw_choices() {
        const PictureChoices before = choices_;
        if (segments("Kind", choices_.kind, {"Picture", "Strobe", "Clip"}) && kind() == PictureKind::clip &&
            choices_.width == 1920 && choices_.height == 1080) {
            choices_.width = 1280;
            choices_.height = 720;
        }
        if (is_left_out())
            return callout("A browser cannot make clips. They need the desktop Carom.", ui_colors().warning);
        draw_size();
        lead_with_label("Caption");
        text_field("Caption", choices_.caption, "None");
        checkbox("On white", choices_.on_white, "A white ground, for slides and print");
        ImGui::SameLine(0, px(16));
        checkbox("Legend", choices_.legend, "The arrows' colours and scales");
        if (kind() != PictureKind::still) {
            column_field({"From", "s", "The first moment", 0, 1e6}, choices_.begin);
            column_field({"To", "s", "The last moment; the run goes on if it has not come so far", 0, 1e6},
                         choices_.end);
        }
        if (kind() == PictureKind::strobe) {
            column_field({"Flashes", "", "How many evenly spaced moments are laid over one another", 2, most_flashes},
                         choices_.flashes);
            choices_.flashes = std::round(choices_.flashes);
        } else if (kind() == PictureKind::clip) {
            lead_with_label("Speed");
            number_box({"Clip speed", "×", "0.25 is slow motion", 0.001, 100}, choices_.speed, -1);
            lead_with_label("Format");
            segments("Format", choices_.clip_format, {"GIF", "MP4"});
            tooltip("Both are made by ffmpeg, which must be installed");
        }
        if (choices_ != before) problem_.clear();
    }

    void draw_preview(ImVec2 room) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::Dummy(room);
        const double scale = std::min(room.x / choices_.width, (room.y - px(22)) / choices_.height);
        const ImVec2 size{std::max(2.0F, std::floor(static_cast<float>(choices_.width * scale))),
                          std::max(2.0F, std::floor(static_cast<float>(choices_.height * scale)))};
        if (previewed_ != choices_) {
            previewed_ = choices_;
            SessionSight sights;
            SceneFrame built;
            build_frame(sights.gather(session_, workspace_.shown, {}, request_for({}).impact), look(), built);
            built.frame.caption = choices_.caption;
            const float density = ImGui::GetIO().DisplayFramebufferScale.x;
            preview_ = std::make_unique<ImageTexture>(draw_image(*workspace_.renderer, built.frame,
                                                                 static_cast<int>(size.x * density),
                                                                 static_cast<int>(size.y * density)));
        }
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const ImVec2 from{corner.x + std::floor((room.x - size.x) / 2), corner.y};
        const ImVec2 to{from.x + size.x, from.y + size.y};
        draw_texture(list, preview_->id(), from, to);
        list.AddRect(from, to, ui_colors().line);
        constexpr std::string_view captions[] = {"This moment, as the camera sees it",
                                                 "The flashes are laid over this view", "The clip is filmed from here"};
        const std::string_view caption = captions[choices_.kind];
        draw_text(list, {corner.x + std::floor((room.x - text_size(caption, Font::small).x) / 2), to.y + px(6)},
                  ui_colors().muted, caption, Font::small);
    }

    void browse() {
        const std::string name = file_name_for(open_scene_title(workspace_)) +
                                 (kind() == PictureKind::strobe ? " strobe" : "") + extension();
        try {
            check_request(request_for(path_from_text(name)));
        } catch (const std::exception& error) {
            problem_ = error.what();
            return;
        }
        is_open_ = false;
        std::vector<std::string> extensions{extension()};
        if (kind() == PictureKind::clip) extensions.emplace_back(choices_.clip_format == 0 ? ".mp4" : ".gif");
        browse_for_file(workspace_, {.title = kind() == PictureKind::clip ? "Save the clip" : "Save the picture",
                                     .writing = true,
                                     .extensions = extensions,
                                     .name = name,
                                     .chosen =
                                         [this](const std::filesystem::path& file) {
                                             job_ = std::make_unique<PictureJob>(*workspace_.renderer, session_, look(),
                                                                                 request_for(file));
                                             file_ = file;
                                         },
                                     .cancelled = [this] { is_open_ = true; }});
    }

    void work() {
        const std::string name = in_quotes(path_text(file_.filename()));
        bool goes_on = true;
        if (begin_dialog("Saving " + name, goes_on, {420, 0})) {
            const auto share = static_cast<float>(job_->progress());
            ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ui_colors().accent);
            ImGui::ProgressBar(share, {-1, px(10)}, "");
            ImGui::PopStyleColor();
            note(std::to_string(static_cast<int>(share * 100)) + "% done. The file appears when it is whole.");
            if (button("Cancel", "Stop, and save nothing (Esc)", -1)) goes_on = false;
            end_dialog();
        }
        request_frame(workspace_);
        try {
            // Most of each frame goes to the picture, and the window still answers.
            const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
            while (goes_on && std::chrono::steady_clock::now() < until) {
                goes_on = job_->advance();
                if (!goes_on) tell(workspace_, "Saved " + name);
            }
        } catch (const std::exception& error) {
            problem_ = error.what();
            is_open_ = problem_is_new_ = true;
            goes_on = false;
        }
        if (!goes_on) job_.reset();
    }

    Workspace& workspace_;
    Session& session_;
    bool is_open_ = false;
    PictureChoices choices_;
    std::string problem_;
    bool problem_is_new_ = false;
    std::optional<PictureChoices> previewed_;
    std::unique_ptr<ImageTexture> preview_;
    std::unique_ptr<PictureJob> job_;
    std::filesystem::path file_;
};

}  // namespace

std::unique_ptr<Feature> make_picture_dialog(Workspace& workspace) {
    return std::make_unique<PictureDialog>(workspace);
}

}  // namespace carom
