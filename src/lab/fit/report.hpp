// A fit in words, for the command and the window alike, and as JSON.
#pragma once

#include "fit/fit.hpp"

namespace carom {

std::string length_text(double metres);  // "1.9 mm"
std::string time_text(double seconds);   // to a millisecond, without the unit

// "0.781 ± 0.002", with as many digits as the error leaves, and the unit.
std::string value_text(const FittedValue& value);

std::string verdict_text(const FitResult& result);  // whole sentences

std::string fit_for_people(const FitResult& result);
std::string fit_as_json(const FitResult& result);

}  // namespace carom
