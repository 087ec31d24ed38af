// From bodies and the solver's records to a frame, for the window and for pictures alike.
#pragma once

#include "dynamics/records.hpp"
#include "mechanics/forces.hpp"
#include "mechanics/reference_frame.hpp"
#include "render/frame.hpp"
#include "scene/secrets.hpp"
#include "view/fit.hpp"
#include "view/palette.hpp"
#include "world/mechanism.hpp"

#include <span>

namespace carom {

struct Plot;
struct SqueezeSight;

// How many of each are worth handing in. Of more, the strongest are drawn.
inline constexpr std::size_t most_contacts_drawn = 48;
inline constexpr std::size_t most_impacts_drawn = 12;

// The places of one body, in time order.
struct PathView {
    BodyId body = no_body;
    std::span<const Vec3> points;
};

// A run's joints, forces and bursts.
struct PartsView {
    const Mechanism* mechanism = nullptr;
    std::span<const JointState> joint_states;
};

// See-through copies of the bodies that move: a pinned run, another engine's outcome, a flash of a strobe.
struct GhostBodies {
    std::span<const BodyModel> models;  // by id; if empty, those of the real bodies
    std::span<const BodyState> states;
    std::span<const std::uint8_t> gone;
    double opacity = 0.35;
    PartsView parts;
    std::optional<double> time;  // of a flash; other ghosts are at the time of the sight
};

// A vector to light up, drawn to its quantity's scale whether or not that quantity is switched on.
struct LitTerm {
    Quantity quantity = Quantity::normal;
    Vec3 at{0};
    Vec3 value{0};  // in the quantity's unit; as in the records, a normal, an impulse or a force is the one on b
    std::string label;
    std::optional<BodyPair> pair;  // a and b, unless they are those of the selected impact or contact
};

// The impact that the bars of momentum and energy compare.
struct ComparedImpact {
    const ImpactRecord* record = nullptr;
    std::uint64_t number = 0;
    Vec3 frame_before{0};  // the velocity of the frame of reference
    Vec3 frame_after{0};
};

// What there is to see at one moment. Any span may be empty, but for models and states.
struct Sight {
    std::span<const BodyLabel> labels;  // these four by id
    std::span<const BodyModel> models;
    std::span<const BodyState> states;
    std::span<const std::uint8_t> gone;  // not 0 for a body that was removed
    PartsView parts;

    double time = 0;
    double linger = 1.5;                      // s of the run over which an impact's arrows fade
    std::span<const ImpactRecord> impacts;    // recent ones; those after `time` or older than `linger` are passed over
    std::span<const ContactRecord> contacts;  // the strongest, and those of the selection; repeats do no harm

    std::span<const PathView> trails;     // drawn if they are switched on
    std::span<const PathView> predicted;  // dashed
    std::span<const PathView> ghost_paths;
    std::span<const GhostBodies> ghosts;

    std::span<const BodyId> selected;
    BodyId hovered = no_body;
    std::string_view selected_part;  // by name
    std::string_view hovered_part;
    bool aiming = false;                            // selected bodies show their velocity, even if it is switched off
    const ImpactRecord* selected_impact = nullptr;  // drawn in full at any age, while the others are dimmed
    std::optional<BodyPair> selected_contact;
    std::span<const LitTerm> lit;  // while there are any, the other arrows are dimmed

    // States are the ground's. Trails and recent impacts come placed as `frame` saw them.
    ReferenceFrame frame;
    FrameMotion frame_motion;
    const FreeBody* free_body = nullptr;
    ComparedImpact compared;
    Secrets secrets;
    const Plot* plot = nullptr;             // drawn over the scene
    const SqueezeSight* squeeze = nullptr;  // a moment within an impact, drawn in place of the impacts
};

// How to show it.
struct Look {
    CameraPose camera;
    Vec2 size{1280, 720};  // points
    Theme theme = Theme::dark;
    Shown shown;
    ArrowScales fitted;
    bool legend = true;
};

// What an arrow or a dot stands for.
struct ArrowSource {
    enum class Kind : std::uint8_t {
        impact,
        selected_impact,
        contact,
        velocity,
        spin,
        reading
    };  // a reading cannot be clicked
    Kind kind = Kind::impact;
    std::size_t index = 0;  // into the sight's impacts or contacts; for the rest, the body's id
    Quantity quantity = Quantity::contact_point;
    Vec3 from{0};
    Vec3 to{0};
    Vec3 value{0};  // in the quantity's unit
};

// A stretch of a joint, a force or a burst that can be clicked. Its ends may be the same point.
struct PartMark {
    std::string name;
    Vec3 from{0};
    Vec3 to{0};
};

struct SceneFrame {
    Frame frame;  // add arrows, lines, dots and ghosts of your own before drawing it
    std::vector<ArrowSource> sources;
    std::vector<PartMark> part_marks;
    std::vector<BodyId> see_through;  // static boxes drawn as glass because they hide the subject: pick past them
};

// Fills `out` afresh. Pass the same one each time, and its memory is used again.
void build_frame(const Sight& sight, const Look& look, SceneFrame& out);

// The arrow or contact point nearest to a place in the view, if one is within a few points.
std::optional<ArrowSource> arrow_at(const SceneFrame& built, const Vec2& place);

const PartMark* part_at(const SceneFrame& built, const Vec2& place);  // likewise; null if there is none

// Adds a see-through body. A plane has no ghost.
void add_ghost(Frame& frame, const Shape& shape, const BodyState& state, Color color);

}  // namespace carom
