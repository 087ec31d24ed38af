#include "ui/editor/editor.hpp"
#include "ui/feature.hpp"
#include "ui/files/file_features.hpp"
#include "ui/inspector/inspector.hpp"
#include "ui/lesson/lesson_features.hpp"
#include "ui/panels/measuring_tools.hpp"
#include "ui/panels/panels.hpp"
#include "ui/program/your_function.hpp"
#include "ui/timeline/stalls.hpp"
#include "ui/timeline/timeline.hpp"
#include "ui/tracks/track_panel.hpp"

namespace carom {

void add_features(Workspace& workspace) {
    // Earlier features are asked first about the mouse, about a file and about quitting.
    workspace.features.push_back(make_timeline(workspace));
    workspace.features.push_back(make_track_panel(workspace));
    for (const auto make :
         {make_handle_tools, make_part_tools, make_body_list, make_body_panel, make_edit_menu, make_picture_dialog,
          make_gallery, make_lesson_panel, make_lesson_editor, make_scene_keeper, make_file_browser}) {
        workspace.features.push_back(make(workspace));
    }
    workspace.features.push_back(make_measuring_tools(workspace));
    workspace.features.push_back(make_scene_aids(workspace));
    workspace.features.push_back(make_inspector(workspace));
    workspace.features.push_back(make_physics_panel(workspace));
    workspace.features.push_back(make_speed_panel(workspace));
    workspace.features.push_back(make_your_function(workspace));
    workspace.features.push_back(make_stall_notices(workspace));
}

}  // namespace carom
