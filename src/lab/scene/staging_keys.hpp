// The rows of the table of keys for scene/staging.hpp.
#pragma once

#include "scene/keys.hpp"

namespace carom {

const KeyTable<Staging>& staging_keys();
const KeyTable<PlotChoice>& plot_keys();

}  // namespace carom
