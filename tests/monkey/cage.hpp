// A temporary folder that is the application's home, config folder, data folder and working folder all at once.
#pragma once

#include <filesystem>
#include <vector>

namespace carom {

struct Cage {
    std::filesystem::path folder;
    std::filesystem::path status_file;
    std::filesystem::path saves;
    std::vector<std::filesystem::path> files;  // to open: copies of the shipped scenes, and some bad files
};

// Points this process's environment at the folder. Scenes with more bodies than `most_bodies` are left out.
Cage build_cage(std::size_t most_bodies);

}  // namespace carom
