#include "platform/temporary_folder.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = "carom-work-";

}  // namespace

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    const fs::path parent = fs::temp_directory_path(error);
    if (error) throw std::system_error(error, "cannot find a folder for temporary files");
    std::string name = (fs::absolute(parent) / temporary_prefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        const int failure = errno;
        throw std::system_error(failure, std::generic_category(), "cannot make a folder in " + parent.string());
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code left_behind;
    fs::remove_all(path_, left_behind);
}

}  // namespace carom
