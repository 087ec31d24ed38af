// The features of the window that only a browser has.
#pragma once

#include "ui/feature.hpp"

namespace carom {

// Where the page puts what a link holds, before it asks for that file to be opened.
inline constexpr std::string_view link_file = "/link";

std::unique_ptr<Feature> make_links(Workspace& workspace);

// Gives a file from the browser's picker to whoever asked for it.
void file_was_picked(Workspace& workspace, const std::filesystem::path& file);

}  // namespace carom
