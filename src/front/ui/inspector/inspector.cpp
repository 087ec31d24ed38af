#include "ui/inspector/inspector.hpp"

#include "check/cases.hpp"
#include "check/log_reader.hpp"
#include "explain/expression.hpp"
#include "explain/joint_force.hpp"
#include "explain/joint_impulse.hpp"
#include "explain/record_json.hpp"
#include "explain/school_working.hpp"
#include "program/protocol.hpp"
#include "scene/parts.hpp"
#include "session/session.hpp"
#include "text/files.hpp"
#include "ui/files/file_browser.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/inspector/comparison_view.hpp"
#include "ui/inspector/inside_view.hpp"
#include "ui/inspector/log_view.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"
#include "view/seen_impact.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t most_contact_points_listed = 64;

// Finding the strongest contacts of a pile takes too long to do in every frame.
constexpr std::size_t most_bodies_with_contacts_listed = 500;

ImU32 verdict_color(FrictionState state) {
    return state == FrictionState::grip    ? ui_colors().good
           : state == FrictionState::slide ? ui_colors().warning
                                           : ui_colors().muted;
}

// What is shown of an impact.
enum class ImpactPage : std::uint8_t { inside, working, laws };

class Inspector final : public Feature {
public:
    explicit Inspector(Workspace& workspace)
        : workspace_(workspace), session_(workspace.session), log_(workspace), inside_(workspace) {}

    std::vector<Panel> panels() override {
        return {{"Impacts", Place::right, 20, [this] { draw(); }}};
    }

    std::vector<Action> actions() override {
        return {
            {.menu = Menu::scene, .order = 60, .label = "Check an engine's log…", .run = [this] { ask_for_log(); }}};
    }

    void update() override { log_.update(); }
    void scene_opened() override {
        log_.scene_opened();
        wants_school_level_ = false;
        wanted_page_ = ImpactPage::inside;
        worked_line_.clear();
    }
    void add_to_sight(Sight& sight) override {
        log_.add_to_sight(sight);
        const std::optional<std::uint64_t> seen = std::exchange(seen_from_inside_, std::nullopt);
        if (seen && seen == session_.record().impact_at_cursor() && !session_.transport().playing())
            inside_.add_to_sight(sight);
    }

    bool open_other_file(const std::filesystem::path& file) override {
        try {
            if (!std::filesystem::is_regular_file(file) || !is_impact_log_file(file)) return false;
        } catch (const std::runtime_error&) {
            return false;  // reading it as a scene tells why
        }
        log_.open(file);
        return true;
    }

    void report(Status& status) const override {
        log_.report(status);
        status.text("inspector.shows", heading_);
        if (heading_.empty()) return;
        status.text("inspector.title", board_.working().title);
        status.text("inspector.level", board_.working().is_school_level ? "school" : "full");
        status.text("inspector.verdict", board_.working().verdict);
        status.number("inspector.normal", board_.working().cone.applied.normal);
        status.number("inspector.overflow", board_.overflow());
        status.text("inspector.lit", lit_label_);
        if (page_ == ImpactPage::inside) inside_.report(status);
    }

private:
    std::span<const BodyLabel> labels() const { return session_.world().labels(); }

    void ask_for_log() {
        browse_for_file(workspace_, {.title = "Check an engine's log",
                                     .extensions = {".jsonl", ".json", ".csv", ".ndjson", ".txt"},
                                     .chosen = [this](const std::filesystem::path& file) {
                                         if (!is_impact_log_file(file))
                                             read_impact_file(file, [](const LoggedImpact&) {});  // throws the reason
                                         request_open(workspace_, file);
                                     }});
    }

    void draw() {
        secrets_ = Secrets(session_.scene());
        const NumberedImpact* impact =
            workspace_.selected_impact ? session_.record().impact(*workspace_.selected_impact) : nullptr;
        heading_.clear();
        page_ = ImpactPage::working;
        if (impact != nullptr) {
            draw_impact({impact->number, by_the_law(impact->record)});
        } else if (workspace_.selected_contact) {
            draw_contact(
                {session_.find(workspace_.selected_contact->a), session_.find(workspace_.selected_contact->b)});
        } else if (const JointId joint = selected_joint(); joint != no_joint) {
            draw_joint(joint);
        } else if (log_.is_open()) {
            log_.draw();
        } else {
            draw_lists();
        }
    }

    JointId selected_joint() const {
        const std::optional<FoundPart> found = find_part(session_.world(), workspace_.selected_part);
        return found && std::holds_alternative<Joint>(found->part) ? static_cast<JointId>(found->index) : no_joint;
    }

    void go_to_impact(std::uint64_t number) {
        session_.transport().seek_impact(number);
        select_impact(workspace_, number);
    }

    void draw_lists() {
        segments("What to list", list_, {"Impacts", "Lasting contacts"});
        if (list_ == 1) {
            draw_contact_list();
        } else if (session_.record().impacts().empty()) {
            note(
                "No impacts yet. Let the scene run, or throw something: every impact is listed here, and a click works "
                "it out line by line.");
        } else {
            note("Click one to go to its instant and see it worked out.");
            if (begin_child("impacts", {0, 0})) draw_impact_list();
            ImGui::EndChild();
        }
    }

    void draw_impact_list() {
        const std::span<const NumberedImpact> impacts = session_.record().impacts();
        const bool follows = session_.transport().playing() &&
                             ImGui::GetScrollY() >= ImGui::GetScrollMaxY() - row_height() && !ImGui::IsWindowHovered();
        const bool shows_impulses = !secrets_.hides(Derived::impulse);
        std::optional<std::uint64_t> clicked;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(impacts.size()), row_height());
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const NumberedImpact& impact = impacts[i];
                const ImpactRecord& record = impact.record;
                std::string detail = fmt::format("{:.2f} s", record.time);
                if (shows_impulses)
                    detail +=
                        fmt::format(" · {}{:.3g} N·s", record.exact ? "" : "≈", glm::length(record.solution.impulse));
                const std::string text = fmt::format("{}  {}", impact.number, impact_title(record, labels()));
                if (row(text, impact.number == session_.record().impacts_passed(), detail,
                        verdict_color(record.solution.state)))
                    clicked = impact.number;
                name_control(fmt::format("impact row {}", impact.number));
                if (shows_impulses && ImGui::IsItemHovered())
                    workspace_.lit.push_back({Quantity::total_impulse, record.point, record.solution.impulse, "J",
                                              BodyPair{record.a.id, record.b.id}});
            }
        }
        if (follows) ImGui::SetScrollY(static_cast<float>(impacts.size()) * row_height());
        if (clicked) go_to_impact(*clicked);
    }

    void draw_joint_rows() {
        const World& world = session_.world();
        std::size_t listed = 0;
        for (JointId id = 0; id < world.joint_states().size() && listed < most_contact_points_listed; ++id) {
            const Joint& joint = world.mechanism().joints[id];
            const JointState& state = world.joint_states()[id];
            if (!joint.exists || !state.holds()) continue;
            ++listed;
            const std::string force = world.step_count() == 0 ? "" : value_text(glm::length(state.load.force_a)) + " N";
            if (row(joint.name, false, force, ui_color(Quantity::joint_force))) select_part(workspace_, joint.name);
            if (ImGui::IsItemHovered()) workspace_.hovered_part = joint.name;
        }
    }

    void draw_contact_list() {
        if (secrets_.hides(Derived::force)) return note("This lab hides the forces.");
        const World& world = session_.world();
        const bool of_selection = world.body_count() > most_bodies_with_contacts_listed;
        std::vector<ContactRecord> points;
        if (!of_selection) points = world.strongest_contacts(most_contact_points_listed);
        if (of_selection && !workspace_.selection.empty()) points = world.contacts_of(workspace_.selection.back());
        note(of_selection                    ? "The contacts of the selected body."
             : !world.joint_states().empty() ? "Click a joint or a contact to see its force worked out."
             : points.empty()                ? "Nothing rests, slides or rolls on anything just now."
                                             : "Click one to see its forces, and how near it is to slipping.");
        std::map<std::pair<BodyId, BodyId>, std::vector<ContactRecord>> pairs;
        for (const ContactRecord& point : points) pairs.try_emplace({point.a, point.b});
        for (auto& [pair, own] : pairs) own = points_of({pair.first, pair.second});
        if (begin_child("contacts", {0, 0})) {
            draw_joint_rows();
            for (const auto& [ids, own] : pairs) {
                const BodyPair pair{ids.first, ids.second};
                if (own.empty()) continue;
                const ContactRecord whole = whole_contact(own);
                ImGui::PushID(static_cast<int>(pair.a * 65599 + pair.b));
                const std::string text = body_name(labels(), pair.a) + " → " + body_name(labels(), pair.b);
                if (row(text, false, value_text(glm::length(whole.force)) + " N", verdict_color(whole.state)))
                    select_contact(workspace_, pair);
                if (ImGui::IsItemHovered())
                    workspace_.lit.push_back({Quantity::force, whole.point, whole.force, "F", pair});
                ImGui::PopID();
            }
        }
        ImGui::EndChild();
    }

    std::vector<ContactRecord> points_of(const BodyPair& pair) const {
        if (!session_.exists(pair.a) || !session_.exists(pair.b)) return {};
        const bool from_a = session_.world().models()[pair.a].moves();
        const BodyId other = from_a ? pair.b : pair.a;
        std::vector<ContactRecord> points = session_.world().contacts_of(from_a ? pair.a : pair.b);
        std::erase_if(points, [&](const ContactRecord& point) { return point.a != other && point.b != other; });
        return points;
    }

    void draw_back_button() {
        if (!button(log_.is_open() ? "Log" : "List", log_.is_open() ? "Back to the engine's log" : "Back to the list"))
            return;
        list_ = workspace_.selected_impact ? 0 : 1;
        workspace_.selected_part.clear();
        workspace_.selected_impact.reset();
        workspace_.selected_contact.reset();
        request_frame(workspace_);
    }

    void copy_working(bool as_latex) {
        ImGui::SetClipboardText((as_latex ? working_latex : working_text)(board_.working(), heading_).c_str());
        tell(workspace_, as_latex ? "Copied as LaTeX" : "Copied as text");
    }

    void export_case(const NumberedImpact& impact) {
        const std::string name = fmt::format("impact-{}", impact.number);
        browse_for_file(workspace_, {.title = "Export the impact as a test case",
                                     .writing = true,
                                     .extensions = {".jsonl", ".json"},
                                     .name = name + ".jsonl",
                                     .chosen = [this, line = case_line(impact.record, labels(), name, heading_)](
                                                   const std::filesystem::path& file) {
                                         save_atomically(file, line);
                                         tell(workspace_, "Exported " + path_text(file.filename()));
                                     }});
    }

    void export_curves(const NumberedImpact& impact) {
        browse_for_file(
            workspace_,
            {.title = "Export the impact's curves",
             .writing = true,
             .extensions = {".csv"},
             .name = fmt::format("impact-{}.csv", impact.number),
             .chosen = [this, csv = curves_csv(inside_.inside(), labels())](const std::filesystem::path& file) {
                 save_atomically(file, csv);
                 tell(workspace_, "Exported " + path_text(file.filename()));
             }});
    }

    void draw_way_out_of_page(const NumberedImpact& impact) {
        ImGui::SameLine();
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - px(50)));
        if (page_ == ImpactPage::inside) {
            if (button("CSV", "Export these curves for a spreadsheet", px(50))) export_curves(impact);
        } else if (button("Copy", "Copy the table as text", px(50))) {
            ImGui::SetClipboardText(comparison_text(*comparison_, impact.record, labels()).c_str());
            tell(workspace_, "Copied as text");
        }
    }

    // At the right of the toolbar. In a narrow panel they take a line of their own.
    void draw_ways_out(const NumberedImpact* impact) {
        const float width = px(impact != nullptr ? 160 : 108);
        ImGui::SameLine();
        if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
        if (button("Copy", "Copy the working as text", px(50))) copy_working(false);
        ImGui::SameLine(0, px(2));
        if (button("LaTeX", "Copy the working as LaTeX", px(56))) copy_working(true);
        if (impact == nullptr) return;
        ImGui::SameLine(0, px(2));
        if (button("Case", "Export this impact with its answer and intermediate values, to test another engine",
                   px(50)))
            export_case(*impact);
    }

    bool is_school_level(const ImpactRecord& impact) const {
        return secrets_.hides(Derived::working) || wants_school_level_ ||
               (!workspace_.shown.full_working && school_level_suffices(impact));
    }

    ImpactPage page_for(const ImpactRecord& impact) const {
        const bool is_missing =
            wanted_page_ == ImpactPage::inside ? !has_inside(impact) : !can_compare_laws(impact, session_.world());
        return is_missing || secrets_.hides(Derived::working) ? ImpactPage::working : wanted_page_;
    }

    // The choice holds for later impacts too, and the choice of the full level is saved with the scene.
    void draw_page_choice(const ImpactRecord& impact) {
        if (secrets_.hides(Derived::working)) return;
        std::vector<std::string_view> pages{"School level", "Full working", "All laws"};
        const int first = has_inside(impact) ? 1 : 0;
        if (has_inside(impact)) pages.insert(pages.begin(), "Inside");
        int chosen = page_ == ImpactPage::inside ? 0
                                                 : first + (page_ == ImpactPage::laws ? 2
                                                            : is_school_level(impact) ? 0
                                                                                      : 1);
        if (!segments("What to show", chosen, pages)) return;
        const int level = chosen - first;
        request_frame(workspace_);
        // Under Newton's law there was no inside to turn down.
        wanted_page_ = level == 2                ? ImpactPage::laws
                       : level < 0 || first == 0 ? ImpactPage::inside
                                                 : ImpactPage::working;
        if (level < 0 || level == 2) return;
        const bool suffices = school_level_suffices(impact);
        wants_school_level_ = level == 0 && !suffices;
        workspace_.shown.full_working = level == 1 && suffices;
    }

    void show_working(const NumberedImpact& impact) {
        const bool is_school = is_school_level(impact.record);
        const SeenImpact seen = impact_as_seen(session_, workspace_.shown, impact, is_school);
        if (!seen.frame.empty()) heading_ += " · " + seen.frame;
        std::string line = impact_line(seen.record, labels());
        if (line == worked_line_ && is_school == board_.working().is_school_level) return;
        if (line != worked_line_) comparison_.reset();
        if (line != worked_line_ && has_inside(impact.record) && !secrets_.hides(Derived::working))
            inside_.show(impact.record);
        worked_line_ = std::move(line);
        board_.show(is_school ? school_working(seen.record, labels(), secrets_) : work_out(seen.record, labels()));
    }

    void draw_title() {
        const Working& working = board_.working();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float width = ImGui::GetContentRegionAvail().x;
        const float tag = working.verdict.empty() ? 0 : text_size(working.verdict, Font::bold).x + px(16);
        const ImU32 color = verdict_color(working.cone.state);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        draw_text(list, corner, ui_colors().muted, elide(heading_, width, Font::small), Font::small);
        draw_text(list, {corner.x, corner.y + px(14)}, 0, elide(working.title, width - tag - px(8), Font::title),
                  Font::title);
        if (tag > 0)
            list.AddRectFilled({corner.x + width - tag, corner.y + px(13)}, {corner.x + width, corner.y + px(35)},
                               with_opacity(color, 0.17F), px(11));
        draw_text(list, {corner.x + width - tag + px(8), corner.y + px(16)}, color, working.verdict, Font::bold);
        ImGui::Dummy({width, px(35)});
    }

    // Returns whether the scene should go to the impact's instant.
    bool draw_inside(const NumberedImpact& impact) {
        const bool is_moved =
            begin_child("inside", {0, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar) && inside_.draw();
        ImGui::EndChild();
        seen_from_inside_ = impact.number;
        return is_moved && session_.record().impact_at_cursor() != impact.number;
    }

    void draw_laws(const ImpactRecord& impact) {
        if (begin_child("laws", {0, 0})) draw_comparison(*comparison_, compared_rows(*comparison_, impact, labels()));
        ImGui::EndChild();
    }

    void draw_board() {
        if (begin_child(board_.working().cone.of_forces ? "contact" : "impact", {0, 0}, false,
                        ImGuiWindowFlags_AlwaysVerticalScrollbar))
            board_.draw(workspace_);
        ImGui::EndChild();
        lit_label_ = workspace_.lit.empty() ? "" : workspace_.lit.back().label;
    }

    void draw_impact(const NumberedImpact& impact) {
        heading_ = fmt::format("Impact {} at {:.4g} s", impact.number, impact.record.time);
        const std::span<const NumberedImpact> all = session_.record().impacts();
        const auto here = std::partition_point(
            all.begin(), all.end(), [&](const NumberedImpact& other) { return other.number < impact.number; });
        std::optional<std::uint64_t> next;
        draw_back_button();
        ImGui::SameLine();
        ImGui::BeginDisabled(here == all.begin());
        if (icon_button(Icon::left, "Earlier impact", "The impact before this one")) next = (here - 1)->number;
        ImGui::EndDisabled();
        ImGui::SameLine(0, px(2));
        ImGui::BeginDisabled(all.end() - here < 2);
        if (icon_button(Icon::right, "Later impact", "The impact after this one")) next = (here + 1)->number;
        ImGui::EndDisabled();
        ImGui::SameLine(0, px(2));
        ImGui::BeginDisabled(session_.record().impact_at_cursor() == impact.number);
        if (icon_button(Icon::frame, "Go to its instant", "Stop the scene at the instant of this impact"))
            next = impact.number;
        ImGui::EndDisabled();
        page_ = page_for(impact.record);
        show_working(impact);
        if (page_ == ImpactPage::laws && !comparison_) comparison_ = compare_laws(impact.record, session_.world());
        if (page_ == ImpactPage::working) {
            draw_ways_out(secrets_.hides_anything() || involves_joints(impact.record) ? nullptr : &impact);
        } else {
            draw_way_out_of_page(impact);
        }
        if (impact.record.overruled) note("Your function gave another answer. This is how Carom's law works it out.");
        draw_page_choice(impact.record);
        draw_title();
        if (page_ == ImpactPage::working) draw_board();
        if (page_ == ImpactPage::laws) draw_laws(impact.record);
        if (page_ == ImpactPage::inside && draw_inside(impact)) next = impact.number;
        if (next) go_to_impact(*next);
    }

    void draw_joint(JointId joint) {
        draw_back_button();
        if (secrets_.hides(Derived::working)) return note("This lab hides the working of a joint.");
        heading_ = fmt::format("Joint at {:.2f} s", session_.time());
        const std::string state = fmt::format("joint {} in {}", joint, session_.revision());
        if (std::exchange(worked_line_, state) != state) {
            const bool needs_no_step = session_.world().mechanism().joints[joint].model.kind == JointKind::spring;
            const std::unique_ptr<World> ahead =
                session_.transport().playing() || needs_no_step ? nullptr : an_instant_later(session_.world());
            board_.show(work_out(ahead ? *ahead : session_.world(), joint));
        }
        draw_ways_out(nullptr);
        draw_title();
        draw_board();
    }

    void draw_contact(BodyPair pair) {
        const std::vector<ContactRecord> points = points_of(pair);
        draw_back_button();
        if (secrets_.hides(Derived::working)) return note("This lab hides the working of a contact.");
        if (points.empty()) return note("These two bodies are not pressing on each other just now.");
        heading_ = fmt::format("Lasting contact at {:.2f} s", session_.time());
        worked_line_.clear();
        board_.show(work_out(points, labels()));
        draw_ways_out(nullptr);
        draw_title();
        draw_board();
    }

    Workspace& workspace_;
    Session& session_;
    LogView log_;
    InsideView inside_;
    BoardView board_;
    std::optional<LawComparison> comparison_;  // worked out when it is first shown
    ImpactPage wanted_page_ = ImpactPage::inside;
    ImpactPage page_ = ImpactPage::working;          // as it was last drawn
    std::optional<std::uint64_t> seen_from_inside_;  // the impact whose inside was drawn in this frame
    Secrets secrets_;
    std::string worked_line_;  // the record that the board was made from
    std::string heading_;
    std::string lit_label_;
    int list_ = 0;
    bool wants_school_level_ = false;  // even where it leaves something out
};

}  // namespace

std::unique_ptr<Feature> make_inspector(Workspace& workspace) { return std::make_unique<Inspector>(workspace); }

}  // namespace carom
