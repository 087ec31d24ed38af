#include "explain/math_tree.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace carom {
namespace {

using Respelling = std::pair<std::string_view, std::string_view>;

constexpr std::array<Respelling, 14> latex_in_math{{{"μ", "\\mu "},
                                                    {"ω", "\\omega "},
                                                    {"φ", "\\varphi "},
                                                    {"Δ", "\\Delta "},
                                                    {"×", "\\times "},
                                                    {"·", "\\cdot "},
                                                    {"−", "-"},
                                                    {"≤", "\\le "},
                                                    {"⊥", "\\perp "},
                                                    {"′", "\\prime "},
                                                    {"∞", "\\infty "},
                                                    {"cos ", "\\cos "},
                                                    {"sin ", "\\sin "},
                                                    {"%", "\\%"}}};

constexpr std::array<Respelling, 24> latex_in_text{{{"\\", "\\textbackslash{}"},
                                                    {"{", "\\{"},
                                                    {"}", "\\}"},
                                                    {"$", "\\$"},
                                                    {"&", "\\&"},
                                                    {"#", "\\#"},
                                                    {"%", "\\%"},
                                                    {"_", "\\_"},
                                                    {"^", "\\textasciicircum{}"},
                                                    {"~", "\\textasciitilde{}"},
                                                    {"<", "\\textless{}"},
                                                    {">", "\\textgreater{}"},
                                                    {"|", "\\textbar{}"},
                                                    {"\n", " "},
                                                    {"\r", " "},
                                                    {"μ", "\\ensuremath{\\mu}"},
                                                    {"ω", "\\ensuremath{\\omega}"},
                                                    {"φ", "\\ensuremath{\\varphi}"},
                                                    {"×", "\\ensuremath{\\times}"},
                                                    {"·", "\\ensuremath{\\cdot}"},
                                                    {"−", "\\ensuremath{-}"},
                                                    {"→", "\\ensuremath{\\to}"},
                                                    {"²", "\\ensuremath{^2}"},
                                                    {"⁻¹", "\\ensuremath{^{-1}}"}}};

std::string respelt(std::string_view text, std::span<const Respelling> table) {
    std::string out;
    while (!text.empty()) {
        const auto found = std::find_if(table.begin(), table.end(),
                                        [&](const Respelling& entry) { return text.starts_with(entry.first); });
        out += found == table.end() ? text.substr(0, 1) : found->second;
        text.remove_prefix(found == table.end() ? 1 : found->first.size());
    }
    return out;
}

std::string joined_math(std::span<const Math> parts, std::string (*write)(const Math&), std::string_view between) {
    std::string out;
    for (const Math& part : parts) out.append(&part == parts.data() ? "" : between).append(write(part));
    return out;
}

std::string matrix_rows(const Math& matrix, std::string (*write)(const Math&), std::string_view between_cells,
                        const std::string& between_rows) {
    const auto row = [&](std::size_t i) { return joined_math({&matrix.parts[3 * i], 3}, write, between_cells); };
    return row(0) + between_rows + row(1) + between_rows + row(2);
}

bool holds_sign(const Math& math) {
    return math.kind == Math::Kind::row && std::any_of(math.parts.begin(), math.parts.end(),
                                                       [](const Math& part) { return part.kind == Math::Kind::sign; });
}

std::string fraction_text(const Math& top, const Math& bottom) {
    const bool long_bottom = bottom.kind == Math::Kind::row || bottom.kind == Math::Kind::fraction;
    const bool spaced = long_bottom || top.kind == Math::Kind::row;
    const bool is_cross = top.kind == Math::Kind::row && top.parts.size() == 3 && top.parts[1].text == "×" &&
                          (top.parts[0].is_vector || top.parts[0].kind == Math::Kind::column);
    return (holds_sign(top) || is_cross ? "(" + math_text(top) + ")" : math_text(top)) + (spaced ? " / " : "/") +
           (long_bottom ? "(" + math_text(bottom) + ")" : math_text(bottom));
}

// A calculator takes the hyphen, but seldom the true minus sign.
std::string with_hyphens(std::string_view text) { return respelt(text, std::array<Respelling, 1>{{{"−", "-"}}}); }

std::string symbol_latex(const Math& math) {
    std::string out = respelt(math.text, latex_in_math);
    if (math.is_vector) out = "\\boldsymbol{" + out + "}";
    if (!math.sub.empty()) out += "_{" + respelt(math.sub, latex_in_math) + "}";
    if (!math.sup.empty()) out += "^{" + respelt(math.sup, latex_in_math) + "}";
    return out;
}

}  // namespace

Math math_row(std::vector<Math> parts) {
    Math row;
    for (Math& part : parts) {
        if (part.kind == Math::Kind::row) {
            std::move(part.parts.begin(), part.parts.end(), std::back_inserter(row.parts));
        } else {
            row.parts.push_back(std::move(part));
        }
    }
    return row.parts.size() == 1 ? row.parts.front() : row;
}

std::string math_text(const Math& math) {
    switch (math.kind) {
        case Math::Kind::row: return joined_math(math.parts, math_text, "");
        case Math::Kind::symbol:
            return math.text + (math.sub.empty() ? "" : "_" + math.sub) + (math.sup == "−1" ? "⁻¹" : math.sup);
        case Math::Kind::number: return with_hyphens(math.sup.empty() ? math.text : math.text + "e" + math.sup);
        case Math::Kind::word: return math.text;
        case Math::Kind::sign: return " " + with_hyphens(math.text) + " ";
        case Math::Kind::times: return math.text.empty() ? " " : math.text == "·" ? "·" : " × ";
        case Math::Kind::minus: return "-";
        case Math::Kind::gap: return ",  ";
        case Math::Kind::fraction: return fraction_text(math.parts[0], math.parts[1]);
        case Math::Kind::brackets: return "(" + math_text(math.parts[0]) + ")";
        case Math::Kind::bars: return "|" + math_text(math.parts[0]) + "|";
        case Math::Kind::root: return "√(" + math_text(math.parts[0]) + ")";
        case Math::Kind::square: return math_text(math.parts[0]) + "²";
        case Math::Kind::tuple:
        case Math::Kind::column: return "(" + joined_math(math.parts, math_text, ", ") + ")";
        case Math::Kind::matrix: return "[" + matrix_rows(math, math_text, ", ", "; ") + "]";
    }
    return {};
}

std::string math_latex(const Math& math) {
    switch (math.kind) {
        case Math::Kind::row: return joined_math(math.parts, math_latex, "");
        case Math::Kind::symbol: return symbol_latex(math);
        case Math::Kind::number:
            return respelt(math.sup.empty() ? math.text : math.text + "×10^{" + math.sup + "}", latex_in_math);
        case Math::Kind::word: return "\\text{" + latex_escaped(math.text) + "}";
        case Math::Kind::sign: return " " + respelt(math.text, latex_in_math) + " ";
        case Math::Kind::times: return math.text.empty() ? "\\," : " " + respelt(math.text, latex_in_math);
        case Math::Kind::minus: return "-";
        case Math::Kind::gap: return ",\\quad ";
        case Math::Kind::fraction:
            return "\\frac{" + math_latex(math.parts[0]) + "}{" + math_latex(math.parts[1]) + "}";
        case Math::Kind::brackets: return "\\left(" + math_latex(math.parts[0]) + "\\right)";
        case Math::Kind::bars: return "\\left|" + math_latex(math.parts[0]) + "\\right|";
        case Math::Kind::root: return "\\sqrt{" + math_latex(math.parts[0]) + "}";
        case Math::Kind::square: return "{" + math_latex(math.parts[0]) + "}^2";
        case Math::Kind::tuple: return "(" + joined_math(math.parts, math_latex, ",\\ ") + ")";
        case Math::Kind::column:
            return "\\begin{pmatrix}" + joined_math(math.parts, math_latex, " \\\\ ") + "\\end{pmatrix}";
        case Math::Kind::matrix:
            return "\\begin{pmatrix}" + matrix_rows(math, math_latex, " & ", " \\\\ ") + "\\end{pmatrix}";
    }
    return {};
}

std::string latex_escaped(std::string_view text) { return respelt(text, latex_in_text); }

}  // namespace carom
