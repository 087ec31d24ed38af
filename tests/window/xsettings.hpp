// Stands in for the program that publishes a desktop's settings.
#pragma once

#include <map>
#include <memory>
#include <string>

namespace carom {

// The property's bytes for these whole numbers, after a text and a colour that a reader must step over.
std::string xsettings_bytes(const std::map<std::string, int>& numbers, bool is_big_endian = false);

// They are the display's settings for as long as the result is kept.
std::shared_ptr<void> publish_xsettings(const std::string& display_name, const std::string& bytes);

}  // namespace carom
