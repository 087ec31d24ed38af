#include "ui/timeline/plot_controls.hpp"

#include "render/renderer.hpp"
#include "scene/staging_keys.hpp"
#include "text/files.hpp"
#include "ui/feature.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/widgets.hpp"
#include "view/plot_sketch.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

void draw_plotted_bodies(Workspace& workspace, const Plot& plot) {
    constexpr std::size_t most_listed = 200;  // any other body is listed once it is selected
    const World& world = workspace.session.world();
    std::vector<std::string>& chosen = workspace.shown.plot.bodies;
    bool follows_selection = chosen.empty();
    const auto fix_list = [&] {
        chosen.clear();
        for (const BodyId id : plot.bodies) chosen.push_back(world.labels()[id].name);
    };
    if (checkbox("The selected bodies", follows_selection, "With nothing selected, the first few are plotted"))
        follows_selection ? chosen.clear() : fix_list();
    ImGui::Separator();
    std::size_t listed = 0;
    for (BodyId id = 0; id < world.body_count(); ++id) {
        if (!world.exists(id) || !world.models()[id].moves()) continue;
        bool is_on = std::ranges::find(plot.bodies, id) != plot.bodies.end();
        if (++listed > most_listed && !is_on && id != workspace.selection.back()) continue;
        const std::string& name = world.labels()[id].name;
        ImGui::PushID(static_cast<int>(id));
        ImGui::BeginDisabled(plot.bodies.size() == (is_on ? 1 : most_plotted_bodies));
        if (checkbox(elide(name, px(240)), is_on)) {
            fix_list();
            if (is_on) chosen.push_back(name);
            if (!is_on) std::erase(chosen, name);
        }
        ImGui::EndDisabled();
        ImGui::PopID();
    }
}

}  // namespace

void draw_plot_choices(Workspace& workspace, const Plot& plot, float width) {
    PlotChoice& choice = workspace.shown.plot;
    const KeyInfo& in_view = plot_keys().find("in_view")->info;
    ImGui::SameLine(0, px(8));
    checkbox(in_view.label, choice.in_view, in_view.help);

    std::array<std::string_view, plot_kind_count> names;
    for (int i = 0; i < plot_kind_count; ++i) names[i] = plot_kind_info(static_cast<PlotKind>(i)).name;
    int kind = static_cast<int>(choice.kind);
    if (dropdown("Plot", kind, names, width)) choice.kind = static_cast<PlotKind>(kind);
    const PlotKindInfo& info = plot_kind_info(choice.kind);
    tooltip(info.summary);

    const float half = std::floor((width - px(4)) / 2);
    ImGui::BeginDisabled(!info.has_bodies);
    if (button("Bodies…", "Choose the bodies to plot", half)) ImGui::OpenPopup("plotted bodies");
    ImGui::SameLine(0, px(4));
    ImGui::BeginDisabled(!info.has_parts);
    constexpr std::array<std::string_view, 5> parts{"Auto", "Along x", "Along y", "Along z", "Size"};
    int part = static_cast<int>(choice.part);
    if (dropdown("Plotted part", part, parts, half)) choice.part = static_cast<PlotPart>(part);
    tooltip("The direction to plot. Auto gives all three for one body, and the liveliest for several.");
    ImGui::EndDisabled();
    ImGui::EndDisabled();
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, px(360)});
    if (ImGui::BeginPopup("plotted bodies")) {
        draw_plotted_bodies(workspace, plot);
        ImGui::EndPopup();
    }
}

void export_plot_csv(Workspace& workspace) {
    const auto write = [&workspace](const std::filesystem::path& file) {
        save_atomically(file, plot_csv(workspace.session, workspace.shown, workspace.selection));
        tell(workspace, "Exported " + path_text(file.filename()));
    };
    browse_for_file(workspace, {"Export the plots", true, {".csv"}, "plots.csv", {}, write});
}

void export_plot_picture(Workspace& workspace, std::optional<TimeRange> zoomed) {
    if (workspace.renderer == nullptr) return;
    workspace.session.transport().pause();
    const auto write = [&workspace, zoomed](const std::filesystem::path& file) {
        // As wide as a slide, with lettering that can be read on one.
        constexpr int width = 1920;
        constexpr int height = 960;
        constexpr double pixels_per_point = 3;
        Plot plot = make_plot(workspace.session, workspace.shown, workspace.selection);
        for (const auto& feature : workspace.features) feature->add_to_plot(plot);
        // A picture needs no room for the run to grow.
        const double recorded = workspace.session.transport().end_time() - plot.range.begin;
        if (recorded > 0) plot.range.length = recorded;
        plot.range = zoomed.value_or(plot.range);
        const Frame frame = plot_frame(plot, Vec2(width, height) / pixels_per_point, workspace.theme());
        save_atomically(file, encode_png(draw_image(*workspace.renderer, frame, width, height)));
        tell(workspace, "Saved " + path_text(file.filename()));
    };
    browse_for_file(workspace, {"Save the plot as a picture", true, {".png"}, "plot.png", {}, write});
}

void draw_plot(const Workspace& workspace, const Plot& plot, ImVec2 corner, ImVec2 size) {
    const double scale = workspace.view.scale;
    const Sketch sketch = plot_sketch(plot, Vec2(size.x, size.y) / scale, workspace.theme());
    const auto pixels = [&](double points) { return static_cast<float>(points * scale); };
    const auto on_screen = [&](const Vec2& at) { return ImVec2(corner.x + pixels(at.x), corner.y + pixels(at.y)); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const FlatShape& shape : sketch.shapes) {
        if (shape.kind == FlatShape::Kind::plate) {
            list.AddRectFilled(on_screen(shape.from), on_screen(shape.to), ui_color(shape.color), pixels(shape.width));
        } else {
            list.AddLine(on_screen(shape.from), on_screen(shape.to), ui_color(shape.color), pixels(shape.width));
        }
    }
    for (const FlatText& text : sketch.texts) {
        const std::string words = elide(text.words, std::min(pixels(text.room), size.x), Font::small);
        const ImVec2 extent = text_size(words, Font::small);
        const ImVec2 at = on_screen(text.at);
        draw_text(list, {at.x - extent.x * static_cast<float>(text.align) / 2, at.y - extent.y / 2},
                  ui_color(text.color), words, Font::small);
    }
}

}  // namespace carom
