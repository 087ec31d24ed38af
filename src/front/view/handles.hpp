// The geometry of the handles that move, turn and resize bodies in the view.
#pragma once

#include "edit/rounding.hpp"
#include "render/lens.hpp"
#include "world/body_def.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace carom {

enum class HandleTool : std::uint8_t { none, move, turn, resize };

struct Handle {
    HandleTool tool = HandleTool::move;
    int axis = 0;
    Vec3 centre{0};
    Vec3 direction{1, 0, 0};   // unit; what it slides along or turns about
    std::string name;          // "move x", "resize -y"
    std::vector<Vec2> stroke;  // as seen: the shaft of an arrow, a ring, or the one point of a knob
};

// Moving and turning go by the world's axes, about the middle of the bodies. Resizing goes by the body's own axes, and
// needs a single sphere or box. A handle that is seen too nearly end on to be dragged is left out.
std::vector<Handle> handles_of(HandleTool tool, std::span<const BodyDef> bodies, const Lens& lens);

const Handle* handle_at(std::span<const Handle> handles, const Vec2& place);

// 0 turns either off.
struct Snapping {
    double length = 0;  // m
    double degrees = 0;
};

struct HandleDrag {
    std::vector<BodyDef> bodies;
    std::string reading;  // "x = 1.5 m"
};

// What a drag from one place in the view to another makes of the bodies as they were when it began.
HandleDrag drag_handle(const Handle& handle, std::span<const BodyDef> bodies, const Lens& lens, const Vec2& from,
                       const Vec2& to, const Snapping& snapping);

}  // namespace carom
