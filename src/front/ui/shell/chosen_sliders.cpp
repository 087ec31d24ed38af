#include "ui/shell/chosen_sliders.hpp"

#include "edit/placing.hpp"
#include "edit/transforms.hpp"
#include "scene/limits.hpp"
#include "scene/parts.hpp"
#include "scene/secrets.hpp"
#include "session/session.hpp"
#include "ui/key_fields.hpp"
#include "ui/timeline/run_plan.hpp"
#include "view/camera.hpp"

#include <algorithm>

namespace carom {
namespace {

bool is_slider_hidden(const Secrets& secrets, const Tunable& tunable) {
    return tunable.owner.empty() ? secrets.hides(tunable.key->name, tunable.body)
                                 : secrets.hides_in_part(tunable.key->name, tunable.owner);
}

}  // namespace

std::vector<ChosenSlider> ChosenSliders::in_use() const {
    if (!workspace_.staging.sliders.empty()) return workspace_.staging.sliders;
    const Secrets secrets(workspace_.session.scene());
    std::vector<ChosenSlider> usual{{"e"}, {"f"}, {"mu"}};
    std::erase_if(usual, [&](const ChosenSlider& chosen) { return secrets.locks(chosen.key); });
    return usual;
}

// A slider of place or motion is about the start, and does not run along with the body.
BodyDef ChosenSliders::body_of(const Tunable& tunable) const {
    const Session& session = workspace_.session;
    if (tunable.body == no_body) return {};
    BodyDef body = session.scene().bodies[tunable.body];
    if (session.exists(tunable.body)) body.model = session.world().models()[tunable.body];
    return body;
}

double ChosenSliders::value_of(const Tunable& tunable) const {
    const Session& session = workspace_.session;
    if (tunable.owner.empty()) return tunable.value(session.settings(), body_of(tunable));
    std::optional<PartDef> part = session.part(tunable.owner);
    if (!part) part = find_part(session.scene().mechanism, tunable.owner);  // it was renamed or removed during the run
    return part ? tunable.value(*part).value_or(0) : 0;
}

ChosenSliders::Memory& ChosenSliders::memory_of(const Tunable& tunable) {
    return memory_.try_emplace(tunable.path, Memory{tunable.usual_track(value_of(tunable))}).first->second;
}

std::string ChosenSliders::title_of(const Tunable& tunable) const {
    if (tunable.body == no_body) return tunable.label() + (tunable.owner.empty() ? "" : " of " + tunable.owner);
    return tunable.label() + " of " + workspace_.session.scene().bodies[tunable.body].label.name;
}

void ChosenSliders::apply(const Tunable& tunable, double value) {
    Session& session = workspace_.session;
    const std::string label = "Change " + tunable.path;
    if (!tunable.owner.empty()) {
        std::optional<PartDef> part = find_part(session.scene_at_start().mechanism, tunable.owner);
        if (!part) return;
        tunable.set(*part, value, memory_of(tunable).direction);
        workspace_.paused_by_scene |= session.transport().playing();
        session.editor().edit_part(tunable.owner, part, Target::start, label);
        restarted_run_ = true;
        return;
    }
    Settings settings = session.settings();
    const BodyDef before = body_of(tunable);
    BodyDef body = before;
    tunable.set(settings, body, value, memory_of(tunable).direction);
    if (tunable.body == no_body) return change_settings(workspace_, settings, label);

    if (body.model.shape != before.model.shape) {
        // It goes on lying on whatever it lay on at the start.
        if (!session.transport().at_start()) session.editor().restart();
        body =
            reshaped(before, body.model.shape, obstacles_in(session, {&tunable.body, 1}), zenith_of(workspace_.camera));
    }
    if (body.model.own_inertia == before.model.own_inertia) carry_inertia_over(body.model, before.model);
    if (const Problem problem = problem_with(body)) return tell(workspace_, *problem, Tone::warning);
    workspace_.paused_by_scene |= session.transport().playing();
    const BodyEdit edit{tunable.body, body};
    session.editor().edit_bodies({&edit, 1}, Target::start, label);
    restarted_run_ = true;
}

void ChosenSliders::draw(const ChosenSlider& chosen) {
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(restarted_run_, false))
        start_as_planned(workspace_);
    const Session& session = workspace_.session;
    const std::optional<Tunable> tunable = find_tunable(session.scene(), chosen.key);
    if (!tunable) return note("This scene has no number called " + chosen.key);
    const Secrets secrets(session.scene());
    const std::string title = title_of(*tunable);
    if (is_slider_hidden(secrets, *tunable)) return hidden_field(tunable->symbol(), title);

    const KeySlider track = memory_of(*tunable).track;
    const Range range = tunable->range();
    const bool has_own_ends = chosen.from || chosen.to;
    const std::string tip =
        std::string(tunable->key->help) +
        (tunable->body == no_body && tunable->owner.empty() ? "" : " A change starts the scene again.");
    SliderSpec spec{.number = {title, range.unit, tip, range.least, range.most},
                    .from = std::clamp(chosen.from.value_or(track.from), range.least, range.most),
                    .to = std::clamp(chosen.to.value_or(track.to), range.least, range.most),
                    .step = track.step,
                    .ends_unlimited = range.most == unlimited && !chosen.to,
                    .symbol = tunable->symbol()};
    if (spec.from > spec.to) std::swap(spec.from, spec.to);
    // From 30 to 300 stops along the track, at round values.
    if (has_own_ends && spec.from < spec.to)
        spec.step = std::pow(10, std::floor(std::log10((spec.to - spec.from) / 30)));
    double value = value_of(*tunable);
    ImGui::BeginDisabled(tunable->owner.empty() ? secrets.locks(tunable->key->name, tunable->body)
                                                : secrets.locks_in_part(tunable->key->name, tunable->owner));
    const bool changed = slider(spec, value).changed;
    ImGui::EndDisabled();
    if (changed) apply(*tunable, value);
}

void ChosenSliders::open_dialog() {
    is_dialog_open_ = true;
    offered_body_ = workspace_.selection.back();
    offered_part_ = workspace_.selected_part;
}

void ChosenSliders::draw_chosen(std::vector<ChosenSlider>& list) {
    const Scene& scene = workspace_.session.scene();
    const float box = px(74);
    const float fields = ImGui::GetContentRegionAvail().x - 2 * box - ImGui::GetFrameHeight() - px(8);
    for (std::size_t i = 0; i < list.size(); ++i) {
        ChosenSlider& chosen = list[i];
        const std::optional<Tunable> tunable = find_tunable(scene, chosen.key);
        const float left = ImGui::GetCursorPosX();
        ImGui::PushID(static_cast<int>(i));
        ImGui::AlignTextToFramePadding();
        label(elide(tunable ? title_of(*tunable) : chosen.key, fields - px(6)));
        // The usual ends follow from the value, and would give a hidden one away.
        if (tunable && !is_slider_hidden(Secrets(scene), *tunable)) {
            const Range range = tunable->range();
            const auto draw_end = [&](std::string_view name, std::optional<double>& end, double usual, float x) {
                double value = end.value_or(usual);
                const std::string field = chosen.key + " " + std::string(name);
                const std::string tip = "The value at the slider's " + std::string(name) + " end";
                ImGui::SameLine();
                ImGui::SetCursorPosX(left + x);
                if (number_box({field, "", tip, range.least, std::min(range.most, limits::inertia.most)}, value, box))
                    end = value;
            };
            draw_end("left", chosen.from, memory_of(*tunable).track.from, fields);
            draw_end("right", chosen.to, memory_of(*tunable).track.to, fields + box + px(4));
        }
        ImGui::SameLine();
        ImGui::SetCursorPosX(left + fields + 2 * box + px(8));
        ImGui::BeginDisabled(list.size() == 1);
        const bool removes = icon_button(Icon::close, "Remove " + chosen.key, "Remove this slider");
        ImGui::EndDisabled();
        ImGui::PopID();
        if (!removes) continue;
        list.erase(list.begin() + static_cast<std::ptrdiff_t>(i));
        return;
    }
}

void ChosenSliders::draw_offers(std::vector<ChosenSlider>& list) {
    constexpr std::size_t most_listed = 200;  // any other body is listed if it was selected
    const Scene& scene = workspace_.session.scene();
    if (offered_body_ >= scene.bodies.size()) offered_body_ = no_body;
    std::vector<BodyId> ids{no_body};
    std::vector<std::string_view> names{"The whole scene"};
    for (BodyId id = 0; id < scene.bodies.size(); ++id) {
        if (id >= most_listed && id != offered_body_) continue;
        ids.push_back(id);
        names.emplace_back(scene.bodies[id].label.name);
    }
    int owner = static_cast<int>(std::ranges::find(ids, offered_body_) - ids.begin());
    const std::vector<PartDef> parts = all_parts(scene.mechanism);
    std::vector<const PartDef*> listed;
    for (const PartDef& part : parts) {
        const bool is_offered = name_of(part) == offered_part_;
        if ((listed.size() >= most_listed && !is_offered) || tunables_of(part).empty()) continue;
        if (is_offered) owner = static_cast<int>(names.size());
        listed.push_back(&part);
        names.emplace_back(name_of(part));
    }
    const auto part_in = [&](int row) { return row < std::ssize(ids) ? nullptr : listed[row - ids.size()]; };
    const float half = std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
    ImGui::BeginDisabled(list.size() >= most_chosen_sliders);
    if (dropdown("Slider's body", owner, names, half)) {
        offered_body_ = part_in(owner) ? no_body : ids[owner];
        offered_part_ = part_in(owner) ? names[owner] : "";
    }
    tooltip("What the new slider is for");

    std::vector<Tunable> offers = part_in(owner) ? tunables_of(*part_in(owner)) : tunables_of(scene, offered_body_);
    std::erase_if(offers, [&](const Tunable& offer) {
        return std::ranges::find(list, offer.path, &ChosenSlider::key) != list.end();
    });
    std::vector<std::string> labels(offers.size());
    std::ranges::transform(offers, labels.begin(), &Tunable::label);
    int picked = -1;
    ImGui::SameLine();
    if (dropdown("Add a slider for…", picked, std::vector<std::string_view>(labels.begin(), labels.end()), half))
        list.push_back({offers[picked].path});
    ImGui::EndDisabled();
}

void ChosenSliders::draw_dialog() {
    if (!begin_dialog("Sliders for presenting", is_dialog_open_, {460, 0})) return;
    note("Up to " + std::to_string(most_chosen_sliders) +
         " sliders, each with the values at its two ends. They are saved with the scene.");
    std::vector<ChosenSlider> list = in_use();
    draw_chosen(list);
    ImGui::Separator();
    draw_offers(list);
    if (list != in_use()) {
        workspace_.staging.sliders = std::move(list);
        workspace_.session.editor().mark_unsaved();
        request_frame(workspace_);
    }
    if (primary_button("Done", {}, -1)) is_dialog_open_ = false;
    end_dialog();
}

}  // namespace carom
