// The past as a moving frame of reference saw it. Each place is carried along with the frame from its own time to now.
#pragma once

#include "session/session.hpp"
#include "view/scene_frame.hpp"

namespace carom {

// The frame that the scene asks for, or the ground's if that one would give away something hidden.
ReferenceFrame frame_in_use(const Session& session, const Shown& shown);

// At the session's cursor.
FrameMotion frame_motion_now(const Session& session, const Shown& shown);

// Where the frame's origin was. Nothing if that was not recorded.
std::optional<Vec3> origin_at(const Session& session, const ReferenceFrame& frame, double time);

std::vector<BodyPath> trails_in(const Session& session, const ReferenceFrame& frame, const Vec3& origin_now,
                                double seconds);

// With the frame's velocity just before the impact and just after it.
ComparedImpact compared_in(const Session& session, const ReferenceFrame& frame, const NumberedImpact& impact);

}  // namespace carom
