// Asks for a row, a stack, a pyramid or a heap, and adds it.
#pragma once

#include "edit/arrangement.hpp"
#include "scene/presets.hpp"
#include "ui/workspace.hpp"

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
    bool of_boxes_ = true;
    double count_ = 10;
    double gap_ = 0;
    double radius_ = 0;
    Vec3 size_{0};
    double mass_ = 1;
    const Material* material_ = nullptr;
    double suggested_radius_ = 0;
};

}  // namespace carom
