#include "ui/part.hpp"
#include "ui/timeline/timeline.hpp"

namespace carom {

void add_parts(Workspace& workspace) {
    // Earlier parts are asked first about the mouse and about a file.
    workspace.parts.clear();
    workspace.parts.push_back(make_timeline(workspace));
}

}  // namespace carom
