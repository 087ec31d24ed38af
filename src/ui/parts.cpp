#include "ui/part.hpp"

namespace carom {

void add_parts(Workspace& workspace) {
    // Earlier parts are asked first about the mouse and about a file.
    workspace.parts.clear();
}

}  // namespace carom
