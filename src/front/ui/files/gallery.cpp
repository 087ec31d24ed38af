// The lessons as pictures, and as a menu.
#include "document/folders.hpp"
#include "render/data_files.hpp"
#include "scene/catalog.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "ui/files/file_features.hpp"
#include "ui/files/thumbnails.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include "scene/placeholders.hpp"
#include "study/worked_lesson.hpp"

namespace carom {
namespace {

struct GalleryCard {
    SceneEntry scene;
    std::string title;
    bool is_open = false;
};

class Gallery final : public Feature {
public:
    explicit Gallery(Workspace& workspace) : workspace_(workspace) {}

    std::vector<Action> actions() override {
        return {{Menu::scene, 20, "Gallery…", "Ctrl+L", [this] { open(); }},
                {.menu = Menu::scene, .order = 21, .label = "Lessons", .submenu = [this] { draw_menu(); }}};
    }

    void open() {
        list_cards();
        thumbnails_.forget_changed_files();
        is_open_ = true;
        request_frame(workspace_);
    }

    void update() override {
        if (!begin_dialog("Gallery", is_open_, {1160, 900})) return;
        float width = 0;
        if (begin_child("cards", {0, 0})) width = draw_cards();
        ImGui::EndChild();
        end_dialog();

        const auto pixels = static_cast<int>(std::max(width, px(200)) * ImGui::GetIO().DisplayFramebufferScale.x);
        if (workspace_.renderer != nullptr && thumbnails_.work(*workspace_.renderer, pixels))
            request_frame(workspace_, 0.02);
        open_chosen();
    }

    void report(Status& status) const override {
        status.number("thumbnails", static_cast<double>(thumbnails_.count()));
    }

private:
    // A teacher's own numbered lessons, beside the open scene, come before the shipped ones.
    void list_cards() {
        cards_.clear();
        summarised_.clear();
        const std::filesystem::path& open_file = workspace_.scene_path;
        if (workspace_.session.scene().lesson.number && !open_file.empty() &&
            !is_inside_folder(open_file, scenes_folder())) {
            add_cards(whole_path(open_file).parent_path(), true);
        }
        add_cards(scenes_folder(), false);
        add_cards(labs_folder(), false);
    }

    void add_cards(const std::filesystem::path& folder, bool only_lessons) {
        int count = 0;
        for (SceneEntry& scene : list_scenes(folder)) {
            if (only_lessons && !scene.number) continue;
            const std::string kind = folder == labs_folder() ? "Lab " : "";
            const std::string title = scene.number ? kind + std::to_string(++count) + ". " + scene.name : scene.name;
            if (only_lessons) scene.topic = "Your lessons";
            if (!kind.empty()) scene.topic = "Labs";
            if (scene.topic.empty()) scene.topic = "Other scenes";
            const bool is_open = !workspace_.scene_path.empty() && same_file(scene.path, workspace_.scene_path);
            cards_.push_back({std::move(scene), title, is_open});
        }
    }

    // Cards of one topic stand together in the teaching order.
    std::vector<std::span<const GalleryCard>> topics() const {
        std::vector<std::span<const GalleryCard>> all;
        for (auto first = cards_.begin(); first != cards_.end();) {
            const auto last = std::find_if(
                first, cards_.end(), [&](const GalleryCard& card) { return card.scene.topic != first->scene.topic; });
            all.emplace_back(first, last);
            first = last;
        }
        return all;
    }

    void open_chosen() {
        if (chosen_.empty()) return;
        is_open_ = false;
        request_open(workspace_, std::exchange(chosen_, {}));
    }

    void draw_menu() {
        if (ImGui::IsWindowAppearing()) list_cards();
        if (cards_.empty()) menu_item("None found in " + path_text(scenes_folder()), {}, false, false);
        for (const std::span<const GalleryCard> topic : topics()) {
            ImGui::PushID(static_cast<int>(topic.data() - cards_.data()));
            draw_submenu({.label = topic.front().scene.topic, .submenu = [&] {
                              for (const GalleryCard& card : topic) {
                                  ImGui::PushID(&card);
                                  if (menu_item(card.title, {}, card.is_open)) chosen_ = card.scene.path;
                                  ImGui::PopID();
                              }
                          }});
            ImGui::PopID();
        }
        open_chosen();
    }

    // Returns a card's width.
    float draw_cards() {
        if (cards_.empty()) note("No scenes were found in " + path_text(scenes_folder()));
        const float gap = px(14);
        const float room = ImGui::GetContentRegionAvail().x - px(6);
        const int columns = std::max(1, static_cast<int>((room + gap) / (px(196) + gap)));
        const float width = std::floor((room + gap) / static_cast<float>(columns) - gap);
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
        for (const std::span<const GalleryCard> topic : topics()) {
            label(topic.front().scene.topic, 0, Font::title);
            ImGui::SetCursorPosY(ImGui::GetCursorPosY() - gap / 2);
            for (std::size_t i = 0; i < topic.size(); ++i) {
                if (i % columns != 0) ImGui::SameLine();
                draw_card(topic[i], std::max(width, px(40)));
            }
        }
        ImGui::PopStyleVar();
        return width;
    }

    void draw_card(const GalleryCard& card, float width) {
        const UiColors& colors = ui_colors();
        const float picture = std::floor(width / static_cast<float>(thumbnail_aspect));
        ImGui::PushID(&card);
        if (ImGui::InvisibleButton("card", {width, picture + px(32)})) chosen_ = card.scene.path;
        ImGui::PopID();
        if (!ImGui::IsItemVisible()) return;
        name_control("card " + path_text(card.scene.path.stem()));

        ImDrawList& list = *ImGui::GetWindowDrawList();
        const ImVec2 from = ImGui::GetItemRectMin();
        const ImVec2 to = ImGui::GetItemRectMax();
        const bool is_hovered = ImGui::IsItemHovered();
        list.AddRectFilled(from, to, is_hovered ? colors.field_hovered : colors.card, px(8));
        if (const unsigned texture = thumbnails_.texture(card.scene.path, workspace_.theme())) {
            draw_texture(list, texture, from, {to.x, from.y + picture}, px(8));
        } else {
            list.AddRectFilled(from, {to.x, from.y + picture}, colors.field, px(8));
            draw_icon(list, card.scene.error.empty() ? Icon::sphere : Icon::warning,
                      {from.x + width / 2, from.y + picture / 2}, px(28), colors.muted);
        }
        const float room = width - px(18);
        draw_text(list, {from.x + px(9), from.y + picture + px(7)}, colors.text, elide(card.title, room, Font::bold),
                  Font::bold);
        if (card.is_open) draw_text(list, {from.x + px(9), from.y + px(6)}, colors.accent, "Open now", Font::small);
        const bool stands_out = is_hovered || card.is_open;
        list.AddRect(from, to, stands_out ? colors.accent : colors.line, px(8));
        if (is_hovered) tooltip(summary_of(card.scene));
    }

    // Putting the numbers in takes the whole scene, so it is done only for the card under the mouse.
    const std::string& summary_of(const SceneEntry& entry) {
        if (summarised_ == entry.path) return summary_;
        summarised_ = entry.path;
        summary_ = entry.error.empty() ? entry.description : entry.error;
        try {
            if (entry.error.empty() && !placeholders_in(summary_).empty())
                summary_ = worked_at_start(gallery_scene(entry.path)).description;
        } catch (const std::runtime_error& error) {
            summary_ = error.what();
        }
        summary_.resize(std::min(summary_.size(), summary_.find('\n')));
        return summary_;
    }

    Workspace& workspace_;
    bool is_open_ = false;
    std::vector<GalleryCard> cards_;
    std::filesystem::path chosen_;
    std::filesystem::path summarised_;
    std::string summary_;
    Thumbnails thumbnails_;
};

}  // namespace

std::unique_ptr<Feature> make_gallery(Workspace& workspace) { return std::make_unique<Gallery>(workspace); }

void open_gallery(Workspace& workspace) {
    if (auto* gallery = find_feature<Gallery>(workspace)) gallery->open();
}

}  // namespace carom
