// The page that hides, locks and varies keys, and the table of the answer key.
#include "scene/keys.hpp"
#include "scene/lab.hpp"
#include "scene/mechanism_keys.hpp"
#include "scene/parts.hpp"
#include "scene/tunable.hpp"
#include "text/numbers.hpp"
#include "ui/lesson/editor_pages.hpp"
#include "ui/status.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace carom {
namespace {

enum Guard : std::uint8_t { guard_free, guard_locked, guard_hidden };

struct KeyRow {
    std::string path;
    const KeyInfo& info;
    KeyValue value;
    bool is_of_part = false;  // and so locked unless it is set free
};

std::string row_title(const KeyInfo& key) {
    std::string title(key.name == "color" ? "Colour" : key.label.empty() ? key.name : key.label);
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
    const bool has_plain_symbol = !key.symbol.empty() && key.symbol.find('_') == std::string_view::npos;
    return has_plain_symbol ? title + ", " + std::string(key.symbol) : title;
}

std::string row_value(const KeyRow& row) {
    const std::string unit = row.info.range.unit.empty() ? "" : " " + std::string(row.info.range.unit);
    if (const auto* number = std::get_if<double>(&row.value)) return rounded_text(*number, 4) + unit;
    if (const auto* is_on = std::get_if<bool>(&row.value)) return *is_on ? "on" : "off";
    if (const auto* v = std::get_if<Vec3>(&row.value))
        return rounded_text(v->x, 3) + ", " + rounded_text(v->y, 3) + ", " + rounded_text(v->z, 3) + unit;
    return row.info.section == KeySection::surface ? "the scene's" : "";
}

void draw_guard(Scene& draft, const KeyRow& row, float width) {
    Lab& lab = draft.lab;
    // A file may spell one key in two ways, as "e" and "contact.e".
    const auto is_this = [&](const std::string& path) {
        return find_key_place(draft, path) == find_key_place(draft, row.path);
    };
    const bool starts_locked = lab.lock_all || row.is_of_part;
    int guard = guard_free;
    if (std::ranges::any_of(lab.locked, is_this) || (starts_locked && std::ranges::none_of(lab.free, is_this)))
        guard = guard_locked;
    if (std::ranges::any_of(lab.hidden, is_this)) guard = guard_hidden;
    // A shape, a colour or a switch can be seen in the scene itself.
    const bool can_hide =
        row.info.type == KeyType::number || row.info.is_vector() || row.info.type == KeyType::orientation;
    std::vector<std::string_view> options{"Free", "Locked"};
    if (can_hide || guard == guard_hidden) options.emplace_back("Hidden");
    const bool changed = segments(row.path, guard, options, width * static_cast<float>(options.size()) / 3);
    if (!changed) return;
    for (std::vector<std::string>* paths : {&lab.hidden, &lab.locked, &lab.free}) std::erase_if(*paths, is_this);
    if (guard == guard_hidden) lab.hidden.push_back(row.path);
    if (guard == guard_locked && !starts_locked) lab.locked.push_back(row.path);
    if (guard == guard_free && starts_locked) lab.free.push_back(row.path);
}

// From three quarters to five quarters of the teacher's own value.
VariedValue first_range(std::string path, double value, const Range& range) {
    constexpr double spread = 0.25;
    const double middle = std::isfinite(value) && value != 0 ? value : 1;
    const auto end = [&](double side) {
        const double round = parse_number(rounded_text(middle + side * spread * std::abs(middle), 2)).value_or(middle);
        return std::clamp(round, range.least, range.most);
    };
    return {std::move(path), end(-1), end(1)};
}

void draw_variation(Lab& lab, const KeyRow& row) {
    const auto* vector = std::get_if<Vec3>(&row.value);
    const auto path_of = [&](int axis) {
        return vector != nullptr ? row.path + '.' + static_cast<char>('x' + axis) : row.path;
    };
    const auto range_of = [&](int axis) {
        return first_range(path_of(axis), vector != nullptr ? (*vector)[axis] : number_in(row.value).value_or(0),
                           row.info.range);
    };
    int axis = 0;
    auto varied = lab.varied.end();
    for (int each = 0; each < 3 && varied == lab.varied.end(); ++each) {
        varied = std::ranges::find_if(lab.varied, [&](const VariedValue& one) {
            return one.key == path_of(each) || "contact." + one.key == row.path;
        });
        const bool is_largest = vector != nullptr && std::abs((*vector)[each]) > std::abs((*vector)[axis]);
        if (varied != lab.varied.end() || is_largest) axis = each;
    }
    bool varies = varied != lab.varied.end();
    const bool is_switched = checkbox("Varies", varies, "Each student number gets a value of its own");
    name_control("Vary " + row.path);
    if (is_switched && varies) lab.varied.push_back(range_of(axis));
    if (is_switched && !varies) lab.varied.erase(varied);
    if (is_switched || !varies) return;

    ImGui::Indent(px(24));
    if (vector != nullptr) {
        if (segments("Axis", axis, {"x", "y", "z"}, px(90))) *varied = range_of(axis);
        ImGui::SameLine();
    }
    const Range& range = row.info.range;
    for (const auto& [word, end] : {std::pair{"from", &varied->from}, {"to", &varied->to}}) {
        ImGui::AlignTextToFramePadding();
        label(word, ui_colors().muted);
        ImGui::SameLine();
        constexpr double largest = 1e40;  // so that μ cannot be unlimited here
        number_box({row.path + " " + word, range.unit, "", range.least, std::min(range.most, largest)}, *end, px(100));
        if (end == &varied->from) ImGui::SameLine();
    }
    ImGui::Unindent(px(24));
}

void draw_key_row(Scene& draft, const KeyRow& row) {
    const float left = ImGui::GetCursorPosX();
    const float guards = px(220);
    // In wider columns the eye would lose its row on the way from a name to its choices.
    const float column = std::clamp((ImGui::GetContentRegionAvail().x - guards - px(100)) / 2, px(50), px(190));
    const auto go_to = [&](float x) {
        ImGui::SameLine();
        ImGui::SetCursorPosX(left + x);
    };
    ImGui::PushID(&row.info);
    ImGui::AlignTextToFramePadding();
    label(elide(row_title(row.info), column - px(8)));
    tooltip(row.info.help);
    go_to(column);
    label(elide(row_value(row), column - px(8)), ui_colors().muted);
    go_to(2 * column);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    draw_guard(draft, row, guards);
    name_control("Guard " + row.path);
    if (row.info.type == KeyType::number || (row.info.is_vector() && row.info.type != KeyType::direction)) {
        ImGui::SetCursorScreenPos({corner.x + guards + px(14), corner.y});
        draw_variation(draft.lab, row);
    }
    ImGui::PopID();
}

void draw_part_rows(Scene& draft, PartDef part) {
    // A length that is not given is that at the start.
    if (auto* joint = std::get_if<JointDef>(&part)) {
        JointModel& model = joint->model;
        const JoinedStates bodies{draft.bodies[model.a].state,
                                  model.b == no_body ? BodyState() : draft.bodies[model.b].state};
        model.length = fixed_to_bodies(*joint, bodies).anchors.length;
    }
    for (const Tunable& one : tunables_of(part)) {
        const auto own = [&](const auto& def) { return keys_of(def).find(one.key->name)->get(def); };
        draw_key_row(draft, {one.path, *one.key, std::visit(own, part), true});
    }
}

}  // namespace

void draw_values_page(Scene& draft, int& owner) {
    std::vector<std::string_view> owners{"The scene's values"};
    for (const BodyDef& body : draft.bodies) owners.emplace_back(body.label.name);
    std::vector<PartDef> parts = all_parts(draft.mechanism);
    std::erase_if(parts, [](const PartDef& part) { return tunables_of(part).empty(); });
    for (const PartDef& part : parts) owners.emplace_back(name_of(part));
    owner = std::min(owner, static_cast<int>(owners.size()) - 1);
    dropdown("Whose values", owner, owners, px(240));
    ImGui::SameLine(0, px(14));
    checkbox("Lock all that I do not set free", draft.lab.lock_all, "Of the scene and of every body");
    std::string hidden;
    for (const std::string& path : draft.lab.hidden)
        hidden += (hidden.empty() ? "Hidden from students: " : ", ") + path;
    note(hidden.empty() ? "Students see a locked value but cannot change it. A hidden one shows nowhere." : hidden);
    ImGui::Separator();

    if (owner == 0) {
        for (const SceneKey<Settings>* key : setting_keys().leaves()) {
            const bool is_contact = setting_keys().find(key->info.name) == nullptr;
            draw_key_row(draft, {(is_contact ? "contact." : "") + std::string(key->info.name), key->info,
                                 key->value_in_effect(draft.settings)});
        }
        return;
    }
    if (owner > std::ssize(draft.bodies)) return draw_part_rows(draft, parts[owner - 1 - draft.bodies.size()]);
    const BodyDef& body = draft.bodies[owner - 1];
    for (const SceneKey<BodyDef>* key : body_keys().leaves()) {
        if (key->applies_to(body) && key->info.name != "name")
            draw_key_row(draft,
                         {body.label.name + "." + std::string(key->info.name), key->info, key->value_in_effect(body)});
    }
}

bool forget_lost_keys(Scene& draft) {
    const auto is_lost = [&](const std::string& path) { return !find_key_place(draft, path); };
    std::size_t count = std::erase_if(draft.lab.varied, [&](const VariedValue& varied) {
        return is_lost(varied.key) && is_lost(varied.key.substr(0, varied.key.rfind('.')));
    });
    for (std::vector<std::string>* paths : {&draft.lab.hidden, &draft.lab.locked, &draft.lab.free})
        count += std::erase_if(*paths, is_lost);
    return count > 0;
}

void draw_key_table(const AnswerKey& key) {
    constexpr int whole_digits = 16;
    const float left = ImGui::GetCursorPosX();
    const float column = std::max(px(112), ImGui::GetContentRegionAvail().x / static_cast<float>(key.headings.size()));
    const auto draw_cell = [&](std::size_t index, const std::string& text, Font font) {
        if (index > 0) ImGui::SameLine();
        ImGui::SetCursorPosX(left + std::floor(column * static_cast<float>(index)));
        label(elide(text, column - px(6), font), 0, font);
    };
    for (std::size_t i = 0; i < key.headings.size(); ++i) {
        draw_cell(i, key.headings[i], Font::bold);
        tooltip(key.headings[i]);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(key.rows.size()));
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            for (std::size_t i = 0; i < key.rows[row].size(); ++i) {
                const double value = key.rows[row][i];
                draw_cell(i, std::isnan(value) ? "none" : lesson_number(value, i == 0 ? whole_digits : 4), Font::body);
            }
        }
    }
}

}  // namespace carom
