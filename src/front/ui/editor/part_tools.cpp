// What the mouse does to joints, forces and bursts in the view: it places, selects, drags and cuts them.
#include "edit/rounding.hpp"
#include "scene/parts.hpp"
#include "ui/editor/editor.hpp"
#include "ui/editor/edits.hpp"
#include "ui/editor/part_panels.hpp"
#include "ui/editor/part_wording.hpp"
#include "ui/shell/action_list.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"
#include "view/camera.hpp"
#include "view/drag_plane.hpp"
#include "view/label_text.hpp"
#include "view/measuring.hpp"

#include <utility>

namespace carom {
namespace {

constexpr double part_grip_reach = 10;  // points
constexpr double least_part_drag = 4;   // points; less is a click
constexpr double part_snap_points = 20;

constexpr std::array<std::string_view, 6> grip_names{"end a", "end b", "over a", "over b", "point", "tip"};

class PartTools final : public Feature {
public:
    explicit PartTools(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    std::vector<Action> actions() override {
        const auto draw_kinds = [this] {
            for (std::size_t kind = 0; kind < part_wordings.size(); ++kind) {
                if (menu_item(part_wordings[kind].title)) begin_placing(workspace_, kind);
            }
        };
        return {{.menu = Menu::edit,
                 .order = 29,
                 .label = "Add a joint or a force",
                 .enabled = [this] { return !session_.scene().lab.is_students_copy; },
                 .submenu = draw_kinds},
                {Menu::edit, 35, "Cut the joint", "X", [this] { session_.editor().cut_joint(joint_to_cut()); },
                 [this] { return can_cut(session_, joint_to_cut()); }}};
    }

    void update() override {
        if (!workspace_.selection.empty() || !session_.part(workspace_.selected_part)) workspace_.selected_part.clear();
        if (session_.transport().playing()) workspace_.part_to_place.reset();
        // An edit or an undo may have renumbered the body of the first click.
        const std::uint64_t revision = session_.editor().edit_revision();
        if (std::exchange(revision_, revision) != revision || !workspace_.part_to_place) first_.reset();
        aim_.reset();
        if (workspace_.part_to_place) {
            const PartWording& words = wording_of(*workspace_.part_to_place);
            workspace_.hint = std::string(words.title) + ": " +
                              std::string(first_ ? words.second_click : words.first_click) +
                              " · Alt places it freely · Esc stops";
        }
    }

    bool use_pointer(const Pointer& pointer) override {
        if (workspace_.part_to_place) return place(pointer);
        if (held_) return drag(pointer);
        if (pointer.down && !pointer.pressed) return false;
        if (pointer.pressed && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !clicked_.empty()) {
            // By the second click a swinging rope has moved on.
            if (session_.transport().playing()) session_.editor().cut_joint(clicked_);
            if (!session_.transport().playing()) show_panel(workspace_, body_panel_title);
            return true;
        }
        if (pointer.pressed) clicked_.clear();
        return take_grip(pointer) || pick(pointer);
    }

    void add_to_sight(Sight& sight) override {
        under_mouse_ = std::exchange(workspace_.hovered_part, {});
        selected_ = workspace_.selected_part;
        sight.hovered_part = under_mouse_;
        sight.selected_part = selected_;
        if (aim_ && aim_->body != no_body) sight.hovered = aim_->body;
    }

    void add_to_frame(Frame& frame) override {
        const Color color = selection_color(workspace_.theme());
        for (const PartGrip& grip : grips()) {
            frame.dots.push_back({grip.point, frame.backdrop.ink, 10, "", DotStyle::ring});
            if (grip.grip == Grip::tip) frame.lines.push_back({grip.anchor, grip.point, faded(color, 0.6), 1, true});
        }
        if (first_) frame.dots.push_back({first_->point, color, 5});
        if (!aim_) return;
        std::string reading(caught_on_);
        if (first_ && workspace_.part_to_place) {
            const PlacedPart placed = part_from(*first_, *aim_);
            const auto* force = std::get_if<ForceDef>(&placed.part);
            const auto* joint = std::get_if<JointDef>(&placed.part);
            frame.lines.push_back({first_->point, aim_->point, color, 2, true});
            if (force != nullptr) reading = label_number(glm::length(force->force)) + " N";
            if (joint != nullptr && joint->model.kind < JointKind::pulley && reading.empty())
                reading = label_length(glm::distance(first_->point, aim_->point));
        }
        frame.dots.push_back({aim_->point, color, 7, reading, DotStyle::ring});
    }

    void scene_opened() override { held_.reset(); }

    void report(Status& status) const override {
        const auto spot = [&](const std::string& name, const Vec3& point) {
            const std::optional<Vec2> place = project(workspace_.lens(), point);
            if (place) status.spot(name, workspace_.view.to_screen(*place).x, workspace_.view.to_screen(*place).y);
        };
        constexpr std::size_t most_reported = 200;
        status.text("selected part", workspace_.selected_part);
        status.text("placing",
                    workspace_.part_to_place ? std::string(wording_of(*workspace_.part_to_place).title) : "");
        for (const PartGrip& grip : grips())
            spot("handle " + std::string(grip_names[static_cast<std::size_t>(grip.grip)]), grip.point);
        const std::vector<PartMark>& marks = workspace_.drawn.part_marks;
        for (std::size_t i = 0; i < std::min(marks.size(), most_reported); ++i) {
            if (i == 0 || marks[i].name != marks[i - 1].name)
                spot("part " + marks[i].name, (marks[i].from + marks[i].to) / 2.0);
        }
    }

private:
    struct HeldGrip {
        PartDef part;  // as it was taken
        PartGrip grip;
        Vec2 from{0};
        bool has_moved = false;
    };

    double force_scale() const { return scales_in_use(workspace_.shown, workspace_.fit.scales).force; }

    const std::string& joint_to_cut() const { return under_mouse_.empty() ? workspace_.selected_part : under_mouse_; }

    std::vector<PartGrip> grips() const {
        if (session_.transport().playing() || session_.scene().lab.is_students_copy) return {};
        const std::optional<PartDef> part = editable_part(session_, workspace_.selected_part);
        return part ? grips_of(session_, *part, force_scale()) : std::vector<PartGrip>();
    }

    // In the plane of `anchor`, a round distance from it along each axis.
    Vec3 point_in_air(const Vec2& place, const Vec3& anchor, bool snaps) const {
        const Lens lens = workspace_.lens();
        const Vec3 offset = point_under(squared_plane_through(lens, anchor), lens, place) - anchor;
        const double step = round_step_below(part_snap_points * metres_per_point(lens, anchor));
        if (!snaps) return anchor + offset;
        return tidied(anchor +
                      Vec3(snapped_to(offset.x, step), snapped_to(offset.y, step), snapped_to(offset.z, step)));
    }

    // A point on a body catches on its centre, corners and edges. In a flat view it lies as deep as the centre.
    PickedPoint point_at(const Pointer& pointer, const std::optional<Vec3>& anchor, bool only_air) {
        const Lens lens = workspace_.lens();
        const std::optional<BodyHit> hit = only_air      ? std::nullopt
                                           : pointer.alt ? session_.pick(pointer.ray)
                                                         : pick_near(lens, session_, pointer.place);
        caught_on_ = {};
        if (hit && !session_.world().models()[hit->body].shape.is_plane()) {
            const Vec3& centre = session_.states()[hit->body].position;
            Snap snap{hit->hit.point};
            if (!pointer.alt) snap = snap_point(lens, session_, pointer.place, snap.point, std::nullopt);
            caught_on_ = snap.what;
            if (snap.point == centre) return {hit->body, centre};
            return {hit->body,
                    tidied(lens.perspective ? snap.point : centre + across(snap.point - centre, lens.forward))};
        }
        const Vec3 origin = lens.perspective ? lens.target : lens.target - across(lens.target, lens.forward);
        const Vec3 point = point_in_air(pointer.place, anchor.value_or(origin), !pointer.alt);
        const bool is_behind_plane = hit && lens.perspective && lens.depth_of(hit->hit.point) < lens.depth_of(point);
        return {no_body, is_behind_plane ? tidied(hit->hit.point) : point};
    }

    // An axis that is a little askew would make a door swing shut, or a cart roll away.
    void square_up_aim(const Pointer& pointer, const Vec3& from) {
        if (!aim_ || pointer.alt) return;
        const Vec3 meant = aim_->body == no_body ? point_in_air(pointer.place, from, false) : aim_->point;
        aim_->point = glm::mix(aim_->point, from, glm::equal(squared_up(meant - from), Vec3(0)));
    }

    PlacedPart part_from(PickedPoint first, const PickedPoint& second) const {
        // A first click in the air had no depth to go by, and takes that of the body.
        const std::optional<Vec2> seen = project(workspace_.lens(), first.point);
        if (first.body == no_body && second.body != no_body && seen)
            first.point = point_in_air(*seen, second.point, first_snapped_);
        return place_part(session_, *workspace_.part_to_place, first, second, viewpoint_of(workspace_), force_scale());
    }

    // By two clicks, or by one drag.
    bool place(const Pointer& pointer) {
        if (pointer.shift) return false;
        const bool wants_tip = first_ && std::holds_alternative<ForceDef>(*workspace_.part_to_place);
        aim_ = point_at(pointer, first_ ? std::optional(first_->point) : std::nullopt, wants_tip);
        if (first_ && kind_of(*workspace_.part_to_place) == static_cast<std::size_t>(JointKind::slider))
            square_up_aim(pointer, first_->point);
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        const bool was_down = std::exchange(is_pressing_, pointer.pressed || (is_pressing_ && pointer.down));
        const bool ends_drag = was_down && !pointer.down && !ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
                               glm::distance(pointer.place, pressed_at_) > 4 * least_part_drag;
        if (pointer.pressed && !first_) {
            first_ = aim_;
            first_snapped_ = !pointer.alt;
            pressed_at_ = pointer.place;
        } else if (first_ && (pointer.pressed || ends_drag)) {
            finish_placing(part_from(*first_, *aim_));
        }
        request_frame(workspace_, was_down || pointer.pressed ? 0 : infinity);
        return true;
    }

    void finish_placing(const PlacedPart& placed) {
        first_.reset();
        is_pressing_ = false;
        if (placed.refusal) return tell(workspace_, "Not added: " + *placed.refusal, Tone::warning);
        put_selected_part(workspace_, placed.part, "Add " + usual_name(placed.part));
        if (workspace_.selected_part.empty()) return;
        workspace_.part_to_place.reset();
        show_panel(workspace_, body_panel_title);
    }

    bool take_grip(const Pointer& pointer) {
        for (const PartGrip& grip : grips()) {
            const std::optional<Vec2> seen = project(workspace_.lens(), grip.point);
            if (!seen || glm::distance(*seen, pointer.place) > part_grip_reach) continue;
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
            workspace_.hint = "Drag it to another point · Alt places it freely · Esc takes the drag back";
            const std::optional<PartDef> part = editable_part(session_, workspace_.selected_part);
            if (pointer.pressed && part) held_ = HeldGrip{*part, grip, pointer.place};
            return true;
        }
        return false;
    }

    bool drag(const Pointer& pointer) {
        HeldGrip& held = *held_;
        held.has_moved = held.has_moved || glm::distance(pointer.place, held.from) > least_part_drag;
        const std::optional<PartDef> now = editable_part(session_, workspace_.selected_part);
        const BodyPair bodies = bodies_of(held.part);
        const bool has_bodies = session_.exists(bodies.a) && (bodies.b == no_body || session_.exists(bodies.b));
        if (!pointer.down || !now || name_of(*now) != name_of(held.part) || !has_bodies ||
            session_.transport().playing()) {
            // An end often lies just where one would click its body.
            const bool is_click =
                !pointer.down && !held.has_moved && (held.grip.grip == Grip::a || held.grip.grip == Grip::b);
            const std::optional<BodyHit> hit = is_click ? session_.pick(pointer.ray) : std::nullopt;
            if (hit && session_.world().models()[hit->body].moves()) select_body(workspace_, hit->body);
            held_.reset();
        } else if (held.has_moved) {
            const Grip grip = held.grip.grip;
            aim_ =
                point_at(pointer, held.grip.anchor, grip == Grip::tip || grip == Grip::over_a || grip == Grip::over_b);
            if (grip == Grip::tip && std::holds_alternative<JointDef>(held.part))
                square_up_aim(pointer, held.grip.anchor);
            // An end that must be on a body stays where it last was on one.
            const bool needs_body =
                grip == Grip::a || (grip == Grip::at && std::holds_alternative<ForceDef>(held.part));
            const PartDef moved = with_grip_at(session_, held.part, grip, *aim_, force_scale());
            if (moved != *now && !(needs_body && aim_->body == no_body))
                put_selected_part(workspace_, moved, "Move " + name_of(moved));
        }
        return true;
    }

    // A body that moves comes before whatever runs through it, so that it can still be thrown.
    bool pick(const Pointer& pointer) {
        const PartMark* mark = part_at(workspace_.drawn, pointer.place);
        if (mark == nullptr || pointer.shift || pointer.ctrl) return false;
        const std::optional<ArrowSource> arrow = arrow_at(workspace_.drawn, pointer.place);
        const std::optional<BodyHit> hit = session_.pick(pointer.ray);
        const bool is_playing = session_.transport().playing();
        const bool is_sign = mark->from == mark->to && !is_playing;
        if (arrow || (hit && session_.world().models()[hit->body].moves() && !is_sign)) return false;
        workspace_.hovered_part = mark->name;
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        workspace_.hint = elide(mark->name, px(160), Font::small) + ": click to select it" +
                          (!can_cut(session_, mark->name) ? " · double-click for its values"
                           : is_playing                   ? with_keys(" · a double-click or {Cut the joint} cuts it")
                                        : with_keys(" · double-click for its values · {Cut the joint} cuts it"));
        if (pointer.pressed) select_part(workspace_, clicked_ = mark->name);
        return true;
    }

    Workspace& workspace_;
    Session& session_;
    std::optional<PickedPoint> first_;  // of the part that is being placed
    bool first_snapped_ = true;
    Vec2 pressed_at_{0};
    bool is_pressing_ = false;        // since that first click
    std::uint64_t revision_ = 0;      // of the edits, in the last frame
    std::optional<PickedPoint> aim_;  // where a click would go
    std::string_view caught_on_;
    std::optional<HeldGrip> held_;
    std::string clicked_;
    std::string under_mouse_;  // these two last for as long as the sight
    std::string selected_;
};

}  // namespace

std::unique_ptr<Feature> make_part_tools(Workspace& workspace) { return std::make_unique<PartTools>(workspace); }

}  // namespace carom
