// The camera, the plot and the sliders name bodies, and sliders name joints too. This keeps those names right when one
// is renamed.
#pragma once

#include "session/stable_ids.hpp"
#include "ui/workspace.hpp"

namespace carom {

class BodyNameKeeper {
public:
    void follow_renames(Workspace& workspace);  // once a frame
    void scene_opened(Workspace& workspace);    // warns of a name that no body has

private:
    struct Known {
        StableId body;
        std::string name;
    };

    void follow_part_renames(Workspace& workspace);

    std::vector<Known> known_;
    std::vector<std::string> part_names_;  // of the scene's start, in order
    std::uint64_t parts_revision_ = 0;
};

}  // namespace carom
