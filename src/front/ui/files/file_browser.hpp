// The dialog that asks for a file to read or to write.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace carom {

struct Workspace;

struct FileRequest {
    std::string title;                    // "Export the plot"
    bool writing = false;                 // asks before replacing a file, and offers New folder
    std::vector<std::string> extensions;  // {".csv"}: those listed; the first is added to a name typed without one
    std::string name;                     // suggested, when writing
    std::filesystem::path folder;         // where to begin; empty is where the user last was

    // Does the reading or writing. If it throws, the dialog stays open and shows what().
    std::function<void(const std::filesystem::path&)> chosen;
    std::function<void()> cancelled;     // optional
    std::function<void()> options = {};  // optional: draws more controls, on a line of their own
};

// Opens the dialog; `chosen` is called in a later frame.
void browse_for_file(Workspace& workspace, FileRequest request);

}  // namespace carom
