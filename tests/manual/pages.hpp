// The manual's pages, and the examples in them.
#pragma once

#include "text/files.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

namespace carom {

// Each from the root of the checkout.
inline std::vector<std::string> manual_pages() {
    std::vector<std::string> pages{"README.md"};
    for (const auto& entry : std::filesystem::directory_iterator(CAROM_SOURCE_DIR "/docs")) {
        if (entry.path().extension() == ".md") pages.push_back("docs/" + entry.path().filename().string());
    }
    std::ranges::sort(pages);
    return pages;
}

inline std::string page_text(const std::string& page) { return read_text_file(CAROM_SOURCE_DIR "/" + page); }

struct PageExamples {
    std::vector<std::string> commands;  // lines of code that run carom
    std::vector<std::string> json;      // whole blocks
};

inline PageExamples examples_in(const std::string& page) {
    PageExamples examples;
    std::istringstream lines(page_text(page));
    std::string fence;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            fence = fence.empty() ? line : "";
            if (fence == "```json") examples.json.emplace_back();
        } else if (fence == "```json") {
            examples.json.back() += line + '\n';
        } else if (!fence.empty() || line.starts_with("    ")) {
            std::string_view code = trim_spaces(line);
            if (code.starts_with("$ ")) code.remove_prefix(2);
            // A line with options in brackets gives a command's form, and is no example.
            if (code.starts_with("carom ") && code.find(" [") == std::string_view::npos)
                examples.commands.emplace_back(code);
        }
    }
    return examples;
}

}  // namespace carom
