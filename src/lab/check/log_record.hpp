#pragma once

#include "check/log_fields.hpp"
#include "check/logged_impact.hpp"

namespace carom {

// Makes sense of a row's cells, or throws InputError. After a record that made a NaN, later ones may start from it.
LoggedImpact record_of_row(const LogRow& row, bool follows_nan);

}  // namespace carom
