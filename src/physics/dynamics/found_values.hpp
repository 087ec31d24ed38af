// The e and the f that an impact's outcome shows, whichever law ran.
#pragma once

#include "dynamics/records.hpp"

#include <optional>

namespace carom {

// The parting speed over the closing speed, at the record's point. There is none if the bodies were not closing.
std::optional<double> found_e(const ImpactRecord& impact);

// The slip afterwards along t, over the slip before. There is none without a slip before.
std::optional<double> found_f(const ImpactRecord& impact);

}  // namespace carom
