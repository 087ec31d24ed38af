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

// Roughly, in characters of a typeset line.
std::size_t typeset_width(const Math& math) {
    if (math.kind == Math::Kind::column || math.kind == Math::Kind::matrix)
        return columns_taken(math_text(math)) / 3 + 6;
    if (math.parts.empty() || math.kind == Math::Kind::tuple) return columns_taken(math_text(math));
    if (math.kind == Math::Kind::fraction) return std::max(typeset_width(math.parts[0]), typeset_width(math.parts[1]));
    std::size_t width = math.kind == Math::Kind::row ? 0 : 2;
    for (const Math& part : math.parts) width += typeset_width(part);
    return width;
}

// For align*. A row that would run off the page goes on below: a list after a comma, and a sum before a sign.
std::string latex_within_page(const Math& math) {
    constexpr std::size_t line_width = 66;
    if (math.kind != Math::Kind::row) return math_latex(math);
    const auto is_gap = [](const Math& part) { return part.kind == Math::Kind::gap; };
    const bool is_list = std::any_of(math.parts.begin(), math.parts.end(), is_gap);
    const auto may_break = [&](const Math& part) { return is_list ? is_gap(part) : part.kind == Math::Kind::sign; };
    std::string out;
    std::size_t taken = 0;
    for (auto start = math.parts.begin(); start != math.parts.end();) {
        const auto end = std::find_if(start + 1, math.parts.end(), may_break);
        Math piece = math_row({start, end});
        if (taken > 0 && taken + typeset_width(piece) > line_width) {
            out += is_list ? ", \\\\\n&" : " \\\\\n&\\quad ";
            if (is_list) piece = math_row({start + 1, end});
            taken = 0;
        }
        out += math_latex(piece);
        taken += typeset_width(piece);
        start = end;
    }
    return out;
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
    if (!line.restated.empty()) {
        caption += left + '\n';
        for (const Math& equation : line.restated) caption += "    " + math_text(equation) + '\n';
        return caption;
    }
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
    const std::vector<std::string> steps = steps_of(line, latex_within_page);
    if (steps.empty()) {
        std::string rows = latex_within_page(line.left);
        for (const Math& equation : line.restated) rows += " \\\\\n&" + latex_within_page(equation);
        return caption + "\\begin{align*}\n&" + rows + "\n\\end{align*}\n";
    }
    const bool stacked = columns_taken(math_text(line.formula) + math_text(line.numbers) + math_text(line.terms)) > 60;
    std::string out = caption + "\\begin{align*}\n" + math_latex(line.left) + " &= " + steps.front();
    for (std::size_t i = 1; i < steps.size(); ++i) out += (stacked ? " \\\\\n&= " : " = ") + steps[i];
    return out + "\n\\end{align*}\n";
}

std::string row_name(const ChangeRow& row) { return printable(row.name) + (row.unit.empty() ? "" : ", " + row.unit); }

std::string whole_title(const Working& working, const std::string& heading) {
    return heading + ": " + printable(working.title) + (working.verdict.empty() ? "" : ", " + working.verdict);
}

std::string tables_text(const Working& working) {
    std::string out;
    for (const ChangeTable& table : working.changes) {
        out += fmt::format("\n{:<32} {:<30} after\n", printable(table.title), "before");
        for (const ChangeRow& row : table.rows)
            out += fmt::format("  {:<30} {:<30} {}\n", row_name(row), math_text(row.before), math_text(row.after));
    }
    return out;
}

std::string tables_latex(const Working& working) {
    if (working.changes.empty()) return "";
    std::string out = "\\subsubsection*{Before and after}\n\\begin{tabular}{lll}\n";
    for (const ChangeTable& table : working.changes) {
        out += "\\hline\n\\textbf{" + latex_escaped(printable(table.title)) + "} & before & after \\\\\n";
        for (const ChangeRow& row : table.rows) {
            // The braces keep a name that starts with [ or * from being read as part of the line break before it.
            out += fmt::format("{{{}}} & ${}$ & ${}$ \\\\\n", latex_escaped(row_name(row)), math_latex(row.before),
                               math_latex(row.after));
        }
    }
    return out + "\\hline\n\\end{tabular}\n";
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
    std::string out = whole_title(working, heading) + '\n' + wrapped_text(printable(working.form), "");
    for (const std::string& notice : working.notices) out += wrapped_text("Note: " + printable(notice), "");
    std::string sections;
    for (const BoardSection& section : working.sections) {
        sections += '\n' + section.title + '\n';
        for (const BoardLine& line : section.lines) sections += line_text(line);
    }
    return out + (working.is_school_level ? tables_text(working) + sections : sections + tables_text(working));
}

std::string working_latex(const Working& working, const std::string& heading) {
    std::string out =
        "% Needs \\usepackage{amsmath}; names in other scripts need XeLaTeX or LuaLaTeX too\n\\subsection*{" +
        latex_escaped(whole_title(working, heading)) + "}\n" + latex_escaped(printable(working.form)) + "\n\n";
    for (const std::string& notice : working.notices) out += "\\emph{" + latex_escaped(notice) + "}\n\n";
    std::string sections;
    for (const BoardSection& section : working.sections) {
        sections += "\\subsubsection*{" + latex_escaped(section.title) + "}\n";
        for (const BoardLine& line : section.lines) sections += line_latex(line);
    }
    return out + (working.is_school_level ? tables_latex(working) + sections : sections + tables_latex(working));
}

}  // namespace carom
