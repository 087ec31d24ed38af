#include "ui/files/file_browser.hpp"

#include "document/folders.hpp"
#include "render/data_files.hpp"
#include "text/files.hpp"
#include "text/words.hpp"
#include "ui/files/file_features.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

namespace fs = std::filesystem;

bool entered_in_field() { return ImGui::IsItemDeactivated() && key_pressed(Key::enter); }

class FileBrowser final : public Feature {
public:
    explicit FileBrowser(Workspace& workspace) : workspace_(workspace) {}

    void open(FileRequest request) {
        if (is_open_) cancel();
        request_ = std::move(request);
        is_open_ = wants_name_field_ = true;
        name_ = request_.name;
        places_ = usual_folders();
        if (!request_.writing) places_.push_back({"Carom's lessons", whole_path(scenes_folder())});
        go_to(first_folder());
        request_frame(workspace_);
    }

    void update() override {
        if (!begin_dialog(request_.title, is_open_, {760, 520})) return;
        const bool is_cancelled = !is_open_;
        draw_location();
        const float height = std::max(px(60), ImGui::GetContentRegionAvail().y - footer_height_);
        if (begin_child("places", {px(150), height})) draw_places();
        ImGui::EndChild();
        ImGui::SameLine();
        ImGui::PushStyleColor(ImGuiCol_ChildBg, ui_colors().card);
        if (begin_child("entries", {0, height}, true)) draw_entries();
        ImGui::EndChild();
        ImGui::PopStyleColor();

        const float top = ImGui::GetCursorPosY();
        draw_footer();
        footer_height_ = ImGui::GetCursorPosY() - top;
        end_dialog();

        // Both may open the dialog anew, so they wait until it has been drawn.
        if (is_cancelled || !is_open_) cancel();
        if (const fs::path file = std::exchange(to_hand_over_, {}); !file.empty()) hand_over(file);
    }

    void tick() override {
        if (!is_open_ || changed_at() == listed_at_) return;
        list();
        request_frame(workspace_);
    }

    void report(Status& status) const override {
        status.text("browser folder", is_open_ ? path_text(folder_) : "");
        status.text("browser problem", problem_);
    }

private:
    fs::path first_folder() const {
        const std::vector<fs::path>& recent = workspace_.preferences.recent_files;
        for (const fs::path& folder : {request_.folder, folder_, workspace_.scene_path.parent_path(),
                                       recent.empty() ? fs::path() : recent.front().parent_path(),
                                       user_folder(UserFolder::documents), home_folder()}) {
            if (is_folder(folder) && !is_inside_folder(folder, scenes_folder())) return whole_path(folder);
        }
        return whole_path(".");
    }

    fs::file_time_type changed_at() const {
        std::error_code ignored;
        return fs::last_write_time(folder_, ignored);
    }

    void list() {
        listed_at_ = changed_at();
        listing_ = list_folder(folder_, request_.extensions, shows_everything_);
    }

    void go_to(const fs::path& folder) {
        folder_ = folder;
        location_ = path_text(folder_);
        problem_.clear();
        to_replace_.clear();
        new_folder_.reset();
        scroll_to_row_ = 0;
        list();
    }

    void cancel() {
        is_open_ = false;
        if (const std::function<void()> cancelled = std::exchange(request_, {}).cancelled) cancelled();
    }

    void accept(const std::string& typed) {
        problem_.clear();
        wants_name_field_ = true;
        if (trim_spaces(typed).empty()) {
            problem_ = request_.writing ? "Type a name for the file." : "Choose a file, or type its name or path.";
            return;
        }
        fs::path file = typed_path(folder_, typed);
        if (is_folder(file)) {
            go_to(file);
            if (typed == name_) name_ = request_.name;
            return;
        }
        std::error_code ignored;
        if (request_.writing || !fs::exists(file, ignored)) file = with_extension(file, request_.extensions);
        const bool exists = fs::exists(file, ignored);
        if (!is_folder(file.parent_path())) {
            problem_ = "There is no folder " + path_text(file.parent_path());
        } else if (!exists && !request_.writing) {
            problem_ = "There is no file " + path_text(file);
        } else if (exists && request_.writing) {
            to_replace_ = file;
        } else {
            to_hand_over_ = file;
        }
    }

    void hand_over(const fs::path& file) {
        FileRequest request = std::exchange(request_, {});
        is_open_ = false;
        to_replace_.clear();
        try {
            request.chosen(file);
            if (!is_open_) folder_ = file.parent_path();
        } catch (const std::exception& error) {
            request_ = std::move(request);
            is_open_ = wants_name_field_ = true;
            problem_ = error.what();
        }
        request_frame(workspace_);
    }

    void draw_location() {
        ImGui::BeginDisabled(folder_ == folder_.root_path());
        if (icon_button(Icon::up, "Parent folder", "Go to the folder that holds this one"))
            go_to(folder_.parent_path());
        ImGui::EndDisabled();
        ImGui::SameLine();
        const float room = request_.writing ? px(100) + ImGui::GetStyle().ItemSpacing.x : 0;
        text_field("Folder", location_, {}, std::max(px(40), ImGui::GetContentRegionAvail().x - room));
        if (entered_in_field()) accept(std::string(location_));
        if (!ImGui::IsItemActive()) location_ = path_text(folder_);
        tooltip("Type or paste a path, and press Enter");
        if (!request_.writing) return;
        ImGui::SameLine();
        const bool begins = button("New folder", "Make a folder inside this one", -1);
        if (begins) new_folder_.emplace();
        if (new_folder_) draw_new_folder(begins);
    }

    void draw_new_folder(bool begins) {
        if (begins) ImGui::SetKeyboardFocusHere();
        const float room = px(100) + ImGui::GetStyle().ItemSpacing.x;
        std::string& name = new_folder_.has_value() ? *new_folder_ : new_folder_.emplace();
        text_field("Folder name", name, "The new folder's name",
                   std::max(px(40), ImGui::GetContentRegionAvail().x - room));
        const bool entered = entered_in_field();
        ImGui::SameLine();
        if (!button("Create", "Make the folder and go into it", -1) && !entered) return;
        if (trim_spaces(name).empty()) {
            problem_ = "Type a name for the folder.";
            return;
        }
        try {
            const fs::path folder = typed_path(folder_, name);
            make_folders(folder);
            go_to(folder);
            wants_name_field_ = true;
        } catch (const std::exception& error) {
            problem_ = error.what();
        }
    }

    void draw_places() {
        for (const NamedFolder& one : places_) {
            if (row(one.name, one.path == folder_)) go_to(one.path);
            tooltip(path_text(one.path));
        }
    }

    void draw_entries() {
        if (const auto index = std::exchange(scroll_to_row_, std::nullopt)) {
            const float top = static_cast<float>(*index) * row_height();
            ImGui::SetScrollY(
                std::min(top, std::max(ImGui::GetScrollY(), top + 2 * row_height() - ImGui::GetWindowHeight())));
        }
        if (listing_.entries.empty())
            note(listing_.problem.empty() ? "There is nothing of this kind here." : listing_.problem);
        std::optional<FolderEntry> opened;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(listing_.entries.size()), row_height());
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                if (draw_entry(listing_.entries[i])) opened = listing_.entries[i];
            }
        }
        if (opened) accept(opened->name);
        if (ImGui::IsWindowFocused()) step_with_keys();
    }

    // True when it is double-clicked.
    bool draw_entry(const FolderEntry& entry) {
        const ImVec2 from = ImGui::GetCursorScreenPos();
        draw_icon(*ImGui::GetWindowDrawList(), entry.is_folder ? Icon::folder : Icon::file,
                  {from.x + px(8), from.y + px(10)}, px(16), entry.is_folder ? ui_colors().accent : ui_colors().muted);
        ImGui::SetCursorScreenPos({from.x + px(22), from.y});
        const std::string detail = entry.is_folder ? "" : bytes_text(entry.bytes) + "  ·  " + age_text(entry.changed);
        if (row(entry.name, entry.name == marked_, detail) && ImGui::GetTime() > opened_at_ + 0.25) mark(entry);
        const bool opens = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        // The button comes up over a row of the folder just entered, which is no choice of that row.
        if (opens) opened_at_ = ImGui::GetTime();
        return opens;
    }

    void mark(const FolderEntry& entry) {
        marked_ = entry.name;
        if (!entry.is_folder || !request_.writing) name_ = entry.name;
        problem_.clear();
        to_replace_.clear();
    }

    void step_with_keys() {
        const std::vector<FolderEntry>& entries = listing_.entries;
        const auto marked =
            std::find_if(entries.begin(), entries.end(), [&](const FolderEntry& one) { return one.name == marked_; });
        const int step = static_cast<int>(key_pressed(Key::down)) - static_cast<int>(key_pressed(Key::up));
        if (step != 0 && !entries.empty()) {
            const std::ptrdiff_t index =
                marked == entries.end()
                    ? 0
                    : std::clamp<std::ptrdiff_t>(marked - entries.begin() + step, 0, std::ssize(entries) - 1);
            mark(entries[index]);
            scroll_to_row_ = index;
        } else if (key_pressed(Key::enter) && marked != entries.end()) {
            accept(std::string(marked_));
        } else if (key_pressed(Key::backspace)) {
            go_to(folder_.parent_path());
        }
    }

    void draw_footer() {
        if (request_.options) request_.options();
        callout(problem_, ui_colors().error);
        if (!to_replace_.empty()) {
            draw_replace_question();
            return;
        }
        const float spacing = ImGui::GetStyle().ItemSpacing.x;
        const float room = 2 * (px(90) + spacing) + text_size("All files").x + px(24) + spacing;
        if (std::exchange(wants_name_field_, false)) ImGui::SetKeyboardFocusHere();
        const char* hint = request_.writing ? "A name or a path" : "A name or a path to open";
        if (text_field("File name", name_, hint, std::max(px(60), ImGui::GetContentRegionAvail().x - room)))
            problem_.clear();
        const bool entered = entered_in_field();
        ImGui::SameLine();
        if (checkbox("All files", shows_everything_, "Also list hidden files and those of other kinds")) list();
        ImGui::SameLine();
        if (button("Cancel", "Close without choosing (Esc)", px(90))) is_open_ = false;
        ImGui::SameLine();
        if (primary_button(request_.writing ? "Save" : "Open", "Enter does the same", px(90)) || entered)
            accept(std::string(name_));
    }

    void draw_replace_question() {
        const std::string name = in_quotes(path_text(to_replace_.filename()));
        const bool is_shipped = is_inside_folder(to_replace_, scenes_folder());
        callout(name + (is_shipped ? " is one of the lessons that come with Carom. Replacing it loses the original."
                                   : " is there already. Replacing it loses what it holds."),
                ui_colors().warning);
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - px(240) -
                                                                         ImGui::GetStyle().ItemSpacing.x));
        // Replace does not stand where Save did, so a double click on Save cannot lose a file.
        if (button("Replace", "Write over the file", px(90))) to_hand_over_ = to_replace_;
        ImGui::SameLine();
        if (primary_button("Use another name", "Leave the file as it is", px(150))) to_replace_.clear();
    }

    Workspace& workspace_;
    FileRequest request_;
    bool is_open_ = false;
    std::vector<NamedFolder> places_;

    fs::path folder_;
    FolderListing listing_;
    fs::file_time_type listed_at_;
    bool shows_everything_ = false;
    std::string marked_;
    std::optional<std::ptrdiff_t> scroll_to_row_;
    double opened_at_ = -1;

    std::string location_;
    std::string name_;
    std::optional<std::string> new_folder_;
    bool wants_name_field_ = false;
    float footer_height_ = 0;

    std::string problem_;
    fs::path to_replace_;
    fs::path to_hand_over_;
};

}  // namespace

std::unique_ptr<Feature> make_file_browser(Workspace& workspace) { return std::make_unique<FileBrowser>(workspace); }

void browse_for_file(Workspace& workspace, FileRequest request) {
    if (auto* browser = find_feature<FileBrowser>(workspace)) browser->open(std::move(request));
}

}  // namespace carom
