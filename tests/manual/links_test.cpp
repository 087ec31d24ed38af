// A reader can reach every page and lesson, and no link leads nowhere.
#include "manual/pages.hpp"

#include <gtest/gtest.h>

#include <cctype>
#include <set>

namespace carom {
namespace {

// As Markdown viewers make them from the headings.
std::set<std::string> anchors_of(const std::string& page) {
    std::set<std::string> anchors;
    std::istringstream lines(page_text(page));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with('#')) continue;
        std::string anchor;
        for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
            if (letter == ' ' || letter == '-') anchor += '-';
            if (std::isalnum(letter) != 0) anchor += static_cast<char>(std::tolower(letter));
        }
        anchors.insert(anchor);
    }
    return anchors;
}

TEST(Links, LeadToFilesAndHeadingsThatExist) {
    for (const std::string& page : manual_pages()) {
        const std::string text = page_text(page);
        for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
            const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
            if (link.starts_with("http")) continue;
            const std::size_t mark = link.find('#');
            const std::string file =
                mark == 0 ? page : path_text(std::filesystem::path(page).replace_filename(link.substr(0, mark)));
            const bool is_there = std::filesystem::exists(CAROM_SOURCE_DIR "/" + file) &&
                                  (mark == std::string::npos || anchors_of(file).contains(link.substr(mark + 1)));
            EXPECT_TRUE(is_there) << page << " links to " << link;
        }
    }
}

TEST(Links, TheReadmeListsEveryPageAndTheManualEveryLesson) {
    const std::string readme = page_text("README.md");
    for (const std::string& page : manual_pages())
        EXPECT_TRUE(page == "README.md" || readme.find(page + ")") != std::string::npos) << page;
    const std::string lessons = page_text("docs/lessons.md");
    for (const auto& entry : std::filesystem::directory_iterator(CAROM_SOURCE_DIR "/scenes")) {
        const std::string name = "(`" + path_text(entry.path().stem()) + "`)";
        EXPECT_TRUE(entry.is_directory() || lessons.find(name) != std::string::npos) << name;
    }
}

}  // namespace
}  // namespace carom
