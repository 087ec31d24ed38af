// Chooses what to keep of a step. Keeping everything would cost a large scene more than its step does.
#pragma once

#include "session/views.hpp"

namespace carom {

bool is_small_scene(const World& world);  // everything about it is kept

Recording recording_for(const World& world);

// Appends the last step's impacts with their numbers; of a large scene, only the strongest.
void collect_impacts(const World& world, std::vector<NumberedImpact>& impacts);

// The moving bodies that have paths and plots, by ascending id.
std::vector<BodyId> followed_bodies(const World& world, BodyId watched);

bool sample_is_due(const World& world);
Sample sample_of(const World& world, BodyId watched);

}  // namespace carom
