// Reads the user's scale from the forms in which X11 desktops publish it. 1 is 96 dots to the inch.
#pragma once

#include <optional>
#include <string_view>

namespace carom {

// From the bytes of the XSETTINGS property, which GNOME, Xfce and their kin keep.
std::optional<double> scale_in_xsettings(std::string_view bytes);

// From the line for Xft.dpi among the X resources, which KDE and xrdb set.
std::optional<double> scale_in_resources(std::string_view text);

}  // namespace carom
