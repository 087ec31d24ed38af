// Joints, forces and bursts in the editor's panels: their list, and the values of the selected one.
#pragma once

#include "edit/part_edits.hpp"
#include "scene/tunable.hpp"
#include "ui/workspace.hpp"

#include <map>

namespace carom {

// Pauses, and lets the next two clicks in the view place a part of this kind (see part_wording.hpp).
void begin_placing(Workspace& workspace, std::size_t kind);

bool can_cut(const Session& session, std::string_view name);

void draw_part_list(Workspace& workspace);

class PartFields {
public:
    explicit PartFields(Workspace& workspace) : workspace_(workspace) {}

    void draw(const PartDef& part);

private:
    void draw_name(const PartDef& part);
    void draw_state(const PartDef& part);
    void draw_sliders(const PartDef& part);

    Workspace& workspace_;
    std::string shown_;                        // the name of the part that the rest is about
    std::map<std::string, KeySlider> tracks_;  // kept, or each would follow the value that it changes
    std::map<std::string, Vec3> directions_;
    std::optional<double> first_force_;      // at the start
    std::optional<std::uint64_t> revision_;  // of the session, when that was found
    std::string name_;
    bool is_naming_ = false;
};

}  // namespace carom
