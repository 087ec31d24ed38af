// The camera, the plot and the sliders name bodies. This keeps those names right when a body is renamed.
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

    std::vector<Known> known_;
};

}  // namespace carom
