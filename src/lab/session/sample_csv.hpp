#pragma once

#include "session/views.hpp"

namespace carom {

// All that the plots can show, a row for each sample. The body's columns are left out for no_body, and are empty in
// rows where it was not recorded.
std::string samples_csv(std::span<const Sample> samples, BodyId body, const std::string& body_name);

}  // namespace carom
