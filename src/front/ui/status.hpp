// What the window tells a program that drives it: where its controls are, and what state it is in.
// It is written after each frame, and only if $CAROM_STATUS_FILE names a file: a line of "key<tab>value" each.
#pragma once

#include "core/math.hpp"

#include <string>
#include <string_view>

namespace carom {

class Status {
public:
    void text(std::string_view key, std::string_view value);
    void number(std::string_view key, double value);
    void flag(std::string_view key, bool value) { number(key, value ? 1 : 0); }
    void vector(std::string_view key, const Vec3& value);

    // A spot on the screen that can be clicked by name, such as a handle or a tick, in ImGui's pixels.
    void spot(std::string_view name, double x, double y);

    const std::string& lines() const { return lines_; }

private:
    std::string lines_;
};

// Makes the ImGui item just drawn findable by this name. The widgets of ui/widgets.hpp do so with their label.
void name_control(std::string_view name);

void start_naming_controls();
void report_controls(Status& status);  // those named since the last call

}  // namespace carom
