// Asks for a row, a stack, a pyramid or a heap, and adds it.
#pragma once

#include "edit/arrangement.hpp"
#include "scene/presets.hpp"
#include "ui/workspace.hpp"

#include <map>

namespace carom {

class GroupDialog {
public:
    void open(const Workspace& workspace);
    void draw(Workspace& workspace);

private:
    void draw_body_fields();
    GroupSpec spec() const;

    bool is_open_ = false;
    int arrangement_ = 0;
    ShapeKind kind_ = ShapeKind::box;
    double count_ = 10;
    double gap_ = 0;
    std::map<ShapeKind, Shape> shapes_;  // each kind keeps the dimensions that were typed for it
    double mass_ = 1;
    const Material* material_ = nullptr;
    double suggested_radius_ = 0;
};

}  // namespace carom
