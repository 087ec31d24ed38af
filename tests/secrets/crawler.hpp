// Runs the whole interface with no window, clicks every control that it finds, and notes all that is shown on the way.
#pragma once

#include "render/frame.hpp"
#include "scene/scene.hpp"

#include <string>
#include <vector>

namespace carom {

struct Sighting {
    std::string after;    // the control that was clicked
    std::string words;    // those drawn, the status and the clipboard
    std::size_t drawing;  // a hash of every corner that the panels drew
    Frame frame;          // the picture of the scene
    std::string saved;    // what a file that it saved holds
};

// The run is kept at its first impact, with body 2 selected.
std::vector<Sighting> crawl(const Scene& scene);

// Clicks only the tabs, and then looks at each joint, force and burst, and at every plot.
std::vector<Sighting> look_at_parts(const Scene& scene);

}  // namespace carom
