#include "ui/status.hpp"

#include "text/numbers.hpp"

#include <imgui.h>

#include <optional>
#include <vector>

namespace carom {
namespace {

struct NamedControl {
    std::string name;
    ImVec2 from;
    ImVec2 to;
};

std::optional<std::vector<NamedControl>> named_controls;

}  // namespace

void Status::text(std::string_view key, std::string_view value) {
    const auto on_one_line = [](std::string_view words) {
        std::string line(words);
        for (char& letter : line) letter = letter == '\t' || letter == '\n' ? ' ' : letter;
        return line;
    };
    lines_ += on_one_line(key) + '\t' + on_one_line(value) + '\n';
}

void Status::number(std::string_view key, double value) { text(key, exact_text(value)); }

void Status::vector(std::string_view key, const Vec3& value) {
    text(key, exact_text(value.x) + ' ' + exact_text(value.y) + ' ' + exact_text(value.z));
}

void Status::spot(std::string_view name, double x, double y) { vector("at:" + std::string(name), {x, y, 0}); }

void name_control(std::string_view name) {
    if (!named_controls || !ImGui::IsItemVisible()) return;
    named_controls->push_back({std::string(name), ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
}

void start_naming_controls() { named_controls.emplace(); }

void report_controls(Status& status) {
    if (!named_controls) return;
    for (const NamedControl& control : *named_controls) {
        status.vector("at:" + control.name, {(control.from.x + control.to.x) / 2, (control.from.y + control.to.y) / 2,
                                             control.to.x - control.from.x});
    }
    named_controls->clear();
}

}  // namespace carom
