// Undo, and what is done to the selection as a whole.
#include "ui/editor/editor.hpp"
#include "ui/editor/editor_widgets.hpp"
#include "ui/editor/edits.hpp"
#include "ui/status.hpp"

#include <utility>

namespace carom {
namespace {

class EditMenu final : public Feature {
public:
    explicit EditMenu(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Action> actions() override {
        const auto any_selected = [this] { return !workspace_.selection.empty(); };
        return {
            {.menu = Menu::edit,
             .order = 10,
             .label = "Undo",
             .key = "Ctrl+Z",
             .run = [this] { undo(); },
             .enabled = [this] { return !session_.editor().undo_label().empty(); },
             .repeats = true},
            {.menu = Menu::edit,
             .order = 11,
             .label = "Redo",
             .key = "Ctrl+Y|Ctrl+Shift+Z",
             .run = [this] { redo(); },
             .enabled = [this] { return !session_.editor().redo_label().empty(); },
             .repeats = true},
            {Menu::edit, 30, "Select all", "Ctrl+A", [this] { select_all_bodies(workspace_); }},
            {Menu::edit, 31, "Duplicate", "Ctrl+D", [this] { duplicate_selected(workspace_); }, any_selected},
            {Menu::edit, 32, "Delete", "Delete|Backspace", [this] { delete_selected(workspace_); },
             [this] { return !workspace_.selection.empty() || !workspace_.selected_part.empty(); }},
            {Menu::edit, 34, "Set down on what is under it", "D", [this] { set_selected_down(workspace_); },
             any_selected},
            {Menu::edit, 50, "Start from this moment", "", [this] { make_moment_the_start(workspace_); },
             [this] { return !session_.transport().at_start(); }},
        };
    }

    void update() override {
        tell_of_dropped_edits();
        if (const Problem refusal = session_.editor().take_refusal())
            tell(workspace_, "Not changed: " + *refusal, Tone::warning);
    }

    void report(Status& status) const override { status.text("undo label", session_.editor().undo_label()); }

private:
    void undo() {
        const std::string label = session_.editor().undo_label();
        session_.editor().undo();
        tell_step("Undone: " + label);
    }

    void redo() {
        const std::string label = session_.editor().redo_label();
        session_.editor().redo();
        tell_step("Redone: " + label);
    }

    void tell_of_dropped_edits() {
        const bool had_edits = std::exchange(moment_edited_, session_.editor().moment_edited());
        if (had_edits && !moment_edited_ && session_.editor().undo_label() == "Restart") {
            tell(workspace_,
                 "Restart kept masses, sizes and materials, and dropped the other edits made during the run.");
        }
    }

    // Only the last of a series of steps is worth a message.
    void tell_step(const std::string& text) {
        std::erase_if(workspace_.messages, [&](const Message& message) { return message.title == last_told_; });
        tell(workspace_, last_told_ = text);
    }

    Workspace& workspace_;
    Session& session_;
    std::string last_told_;
    bool moment_edited_ = false;
};

}  // namespace

std::unique_ptr<Feature> make_edit_menu(Workspace& workspace) { return std::make_unique<EditMenu>(workspace); }

}  // namespace carom
