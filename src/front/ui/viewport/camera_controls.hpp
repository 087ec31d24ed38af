// The camera's flat views and what it follows, as buttons over the scene and as actions.
#pragma once

#include "mechanics/reference_frame.hpp"
#include "ui/feature.hpp"

namespace carom {

inline constexpr int camera_button_count = 4;

void draw_camera_buttons(Workspace& workspace);  // in a row, from the cursor
std::vector<Action> camera_actions(Workspace& workspace);

// Keeps the camera on what it follows, or else at rest in the chosen frame.
class CameraCarrier {
public:
    void carry(Workspace& workspace);
    void forget() { frame_ = {}; }  // when another scene is opened

private:
    ReferenceFrame frame_;
    Vec3 origin_{0};  // of that frame, when the camera was last carried
};

// How far the chosen frame has moved since it was where `scene` has it. The camera has gone as far.
Vec3 frame_drift(const Workspace& workspace, const Scene& scene);

}  // namespace carom
