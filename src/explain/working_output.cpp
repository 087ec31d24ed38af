#include "explain/working.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t page_columns = 100;

std::size_t columns_taken(std::string_view text) {
    return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xc0) != 0x80; });
}

std::vector<std::string> steps_of(const BoardLine& line, std::string (*write)(const Math&)) {
    std::vector<std::string> steps;
    for (const Math* step : {&line.formula, &line.numbers, &line.terms}) {
        if (!step->empty()) steps.push_back(write(*step));
    }
    if (!line.result.empty()) {
        const std::string unit = line.unit.empty() ? "" : write(math_leaf(Math::Kind::word, " " + line.unit));
        steps.push_back(write(line.result) + unit);
    }
    return steps;
}

std::string line_text(const BoardLine& line) {
    std::string caption = line.caption.empty() ? "" : wrapped_text(printable(line.caption), "  ");
    if (line.left.empty()) return caption;
    const std::string left = "    " + math_text(line.left);
    std::string on_one_line = left;
    std::string stacked;
    for (const std::string& step : steps_of(line, math_text)) {
        on_one_line += " = " + step;
        stacked += (stacked.empty() ? left : std::string(columns_taken(left), ' ')) + " = " + step + '\n';
    }
    return caption + (stacked.empty() || columns_taken(on_one_line) <= page_columns ? on_one_line + '\n' : stacked);
}

std::string line_latex(const BoardLine& line) {
    const std::string caption = line.caption.empty() ? "" : "\\noindent " + latex_escaped(line.caption) + '\n';
    if (line.left.empty()) return caption + '\n';
    const std::vector<std::string> steps = steps_of(line, math_latex);
    if (steps.empty()) return caption + "\\[ " + math_latex(line.left) + " \\]\n";
    const bool stacked = columns_taken(math_text(line.formula) + math_text(line.numbers)) > 60;
    std::string out = caption + "\\begin{align*}\n" + math_latex(line.left) + " &= " + steps.front();
    for (std::size_t i = 1; i < steps.size(); ++i) out += (stacked ? " \\\\\n&= " : " = ") + steps[i];
    return out + "\n\\end{align*}\n";
}

}  // namespace

std::string wrapped_text(std::string_view text, std::string_view indent) {
    std::string out;
    std::string line;
    while (!text.empty()) {
        const std::string_view word = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(text.size(), word.size() + 1));
        if (!line.empty() && indent.size() + columns_taken(line) + columns_taken(word) >= page_columns) {
            out.append(indent).append(std::exchange(line, {})) += '\n';
        }
        line.append(line.empty() ? "" : " ").append(word);
    }
    return out.append(indent).append(line) + '\n';
}

std::string working_text(const Working& working, const std::string& heading) {
    std::string out = fmt::format("{}: {}, {}\n", heading, printable(working.title), working.verdict);
    out += wrapped_text(working.form, "");
    for (const std::string& notice : working.notices) out += wrapped_text("Note: " + printable(notice), "");
    for (const BoardSection& section : working.sections) {
        out += '\n' + section.title + '\n';
        for (const BoardLine& line : section.lines) out += line_text(line);
    }
    for (const ChangeTable& table : working.changes) {
        out += fmt::format("\n{:<32} {:<30} after\n", printable(table.title), "before");
        for (const ChangeRow& row : table.rows) {
            out += fmt::format("  {:<30} {:<30} {}\n", row.name + ", " + row.unit, math_text(row.before),
                               math_text(row.after));
        }
    }
    return out;
}

std::string working_latex(const Working& working, const std::string& heading) {
    std::string out = "% Needs \\usepackage{amsmath}\n\\subsection*{" +
                      latex_escaped(heading + ": " + printable(working.title) + ", " + working.verdict) + "}\n" +
                      latex_escaped(working.form) + "\n\n";
    for (const std::string& notice : working.notices) out += "\\emph{" + latex_escaped(notice) + "}\n\n";
    for (const BoardSection& section : working.sections) {
        out += "\\subsubsection*{" + latex_escaped(section.title) + "}\n";
        for (const BoardLine& line : section.lines) out += line_latex(line);
    }
    if (working.changes.empty()) return out;
    out += "\\subsubsection*{Before and after}\n\\begin{tabular}{lll}\n";
    for (const ChangeTable& table : working.changes) {
        out += "\\hline\n\\textbf{" + latex_escaped(printable(table.title)) + "} & before & after \\\\\n";
        for (const ChangeRow& row : table.rows) {
            out += fmt::format("{} & ${}$ & ${}$ \\\\\n", latex_escaped(row.name + ", " + row.unit),
                               math_latex(row.before), math_latex(row.after));
        }
    }
    return out + "\\hline\n\\end{tabular}\n";
}

}  // namespace carom
