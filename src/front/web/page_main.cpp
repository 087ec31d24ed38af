// The application as the page drives it.
#include "app/application.hpp"
#include "platform/job.hpp"
#include "text/files.hpp"
#include "ui/widgets.hpp"
#include "view/camera.hpp"
#include "web/page.hpp"
#include "web/page_features.hpp"

#include <SDL.h>

#include <cmath>

namespace carom {
namespace {

Application* page_application = nullptr;  // it lasts as long as the page

// An exception that reached the page would have no message there.
template <class Work>
void or_stop(Work work) {
    try {
        work();
    } catch (const std::bad_alloc&) {
        page_stop("It ran out of memory.");
    } catch (const std::exception& error) {
        page_stop(error.what());
    }
}

const char* css_cursor(ImGuiMouseCursor cursor) {
    switch (cursor) {
        case ImGuiMouseCursor_TextInput: return "text";
        case ImGuiMouseCursor_Hand: return "pointer";
        case ImGuiMouseCursor_ResizeAll: return "move";
        case ImGuiMouseCursor_ResizeNS: return "ns-resize";
        case ImGuiMouseCursor_ResizeEW: return "ew-resize";
        default: return "default";
    }
}

}  // namespace

extern "C" {

[[gnu::used]] void carom_start() {
    or_stop([] {
        page_application = new Application({.features = {make_links}});
        ImGui::GetIO().SetClipboardTextFn = [](void* /*user*/, const char* text) {
            SDL_SetClipboardText(text);
            page_copy(text);
        };
    });
}

// Gives the seconds until it is next due.
[[gnu::used]] double carom_tick() {
    double wait = 0;
    or_stop([&] {
        wait = page_application->tick();
        page_show_state(css_cursor(ImGui::GetMouseCursor()), SDL_IsTextInputActive() == SDL_TRUE, is_dialog_open());
    });
    return wait;
}

[[gnu::used]] bool carom_give_jobs_a_turn() { return give_jobs_a_turn(); }

[[gnu::used]] void carom_keep_work() {
    or_stop([] { page_application->keep_work(); });
}

[[gnu::used]] void carom_resize() {
    SDL_SetWindowSize(page_application->window(), page_width(), page_height());
    request_frame(page_application->workspace());
}

[[gnu::used]] std::size_t carom_most_file_bytes() { return most_file_bytes; }

[[gnu::used]] void carom_open(const char* file, bool was_picked) {
    or_stop([&] { (was_picked ? file_was_picked : request_open)(page_application->workspace(), file); });
}

[[gnu::used]] void carom_tell(const char* text) { tell(page_application->workspace(), text); }

[[gnu::used]] void carom_tell_error(const char* title, const char* detail) {
    tell_error(page_application->workspace(), title, detail);
}

// Whether a finger there is on the scene, and not on a panel, a menu or a dialog.
[[gnu::used]] bool carom_is_on_scene(double x, double y) {
    const ViewArea& view = page_application->workspace().view;
    const Vec2 place = view.to_view({x, y});
    return !is_dialog_open() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
           glm::clamp(place, Vec2(0), view.size) == place;
}

// A second tap is seldom as near the first as a second click is.
[[gnu::used]] void carom_use_finger(bool is_finger) { ImGui::GetIO().MouseDoubleClickMaxDist = is_finger ? 24 : 6; }

// What lies under two fingers stays there, as their middle moves to x and y and their distance grows by `spread`.
[[gnu::used]] void carom_pinch(double x, double y, double moved_x, double moved_y, double spread) {
    Workspace& workspace = page_application->workspace();
    const ViewArea& view = workspace.view;
    pan(workspace.camera, Vec2(moved_x, moved_y) / view.scale, view.size);
    zoom(workspace.camera, -std::log(spread) / std::log(zoom_per_notch), view.to_view({x, y}), view.size);
    request_frame(workspace);
}
}

}  // namespace carom
