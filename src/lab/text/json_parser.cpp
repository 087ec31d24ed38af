// The JSON libraries at hand refuse trailing commas, keep no line numbers and pass over repeated keys; hence this one.
#include "text/files.hpp"
#include "text/json_tree.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>

namespace carom {
namespace {

constexpr std::array<std::string_view, 4> wide_spaces{"\u00A0", "\uFEFF", "\u200B", "\u3000"};

struct QuoteMarks {
    std::string_view opener;
    std::string_view closer;
};

// Word processors put in the curly ones.
constexpr std::array<QuoteMarks, 6> quote_marks{
    {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"”", "”"}, {"„", "“"}, {"‘", "’"}}};

class JsonParser {
public:
    JsonParser(std::string_view text, int first_line, JsonTree& tree)
        : rest_(text), line_(first_line), counts_lines_(first_line > 0), tree_(tree) {
        if (text.size() > 2 * most_file_bytes) fail("the text is too long");
    }

    void parse_document() {
        skip_spaces();
        if (rest_.empty()) throw InputError({tree_.file}, "it is empty");
        parse_value(0, {}, 0);
        skip_spaces();
        if (!rest_.empty()) fail(fmt::format("{} comes after the end of the JSON; check the brackets", found()));
    }

    void parse_sequence() {
        tree_.is_sequence = true;
        tree_.nodes.push_back({.line = line_, .kind = JsonKind::array});
        for (skip_spaces(); !rest_.empty(); skip_spaces()) {
            parse_value(0, {}, 0);
            skip_spaces();
            take(",");
        }
        tree_.nodes[0].end = node_count();
    }

private:
    using Piece = JsonTree::Piece;

    [[noreturn]] void fail(const std::string& cause) const { throw InputError({tree_.file, line_}, cause); }

    std::uint32_t node_count() const { return static_cast<std::uint32_t>(tree_.nodes.size()); }

    std::string found() const {
        if (rest_.empty()) return "the end of the text";
        return in_quotes(trim_spaces(rest_.substr(0, rest_.find_first_of("\r\n"))));
    }

    bool take(std::string_view token) {
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void skip_character() {
        const bool ends_line = rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"));
        if (ends_line && counts_lines_) ++line_;
        rest_.remove_prefix(1);
    }

    void skip_spaces() {
        while (!rest_.empty()) {
            const char c = rest_[0];
            if (c == ' ' || (c >= '\t' && c <= '\r')) {
                skip_character();
            } else if (c == '#' || take("//") || take("```")) {  // the last is a fence pasted from Markdown
                rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
            } else if (take("/*")) {
                if (rest_.find("*/") == std::string_view::npos) fail("this comment has no closing */");
                while (!take("*/")) skip_character();
            } else if (static_cast<unsigned char>(c) < 0x80 ||
                       std::none_of(wide_spaces.begin(), wide_spaces.end(), [&](auto space) { return take(space); })) {
                return;
            }
        }
    }

    Piece piece_from(std::size_t start) const {
        return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(tree_.characters.size() - start)};
    }

    char32_t take_hex_unit() {
        unsigned unit = 0;
        if (rest_.size() < 4 || std::from_chars(rest_.data(), rest_.data() + 4, unit, 16).ptr != rest_.data() + 4)
            fail("\\u needs four hexadecimal digits; write a backslash as \\\\");
        rest_.remove_prefix(4);
        return unit;
    }

    void parse_escape() {
        constexpr std::string_view written = "\"'\\/bfnrt";
        constexpr std::string_view meant = "\"'\\/\b\f\n\r\t";
        if (take("u")) {
            char32_t code = take_hex_unit();
            if (code >= 0xd800 && code < 0xe000) {
                const char32_t low = code < 0xdc00 && take("\\u") ? take_hex_unit() : 0;
                if (low < 0xdc00 || low > 0xdfff) fail("a \\u escape holds only half of a character");
                code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            }
            append_utf8(tree_.characters, code);
            return;
        }
        const std::size_t which = rest_.empty() ? std::string_view::npos : written.find(rest_[0]);
        if (which == std::string_view::npos) fail("unknown escape in a text; write a backslash as \\\\");
        tree_.characters += meant[which];
        rest_.remove_prefix(1);
    }

    std::optional<Piece> parse_quoted() {
        const auto marks =
            std::find_if(quote_marks.begin(), quote_marks.end(), [&](const QuoteMarks& m) { return take(m.opener); });
        if (marks == quote_marks.end()) return std::nullopt;
        const std::size_t start = tree_.characters.size();
        while (!take(marks->closer)) {
            if (rest_.empty() || rest_[0] == '\n' || rest_[0] == '\r')
                fail("a text has no closing quote on this line; write a line break as \\n");
            const char c = rest_[0];
            rest_.remove_prefix(1);
            if (c == '\\') {
                parse_escape();
            } else {
                tree_.characters += c;
            }
        }
        return piece_from(start);
    }

    bool at_end_of_word() const {
        if (rest_.empty()) return true;
        const char c = rest_[0];
        if (c >= '-' && c <= '9' && c != '/') return false;
        return static_cast<unsigned char>(c) <= ' ' ||
               std::string_view(",:[]{}\"'#").find(c) != std::string_view::npos || rest_.starts_with("//") ||
               rest_.starts_with("/*") || rest_.starts_with(wide_spaces[0]);
    }

    Piece parse_bare_word(std::string_view expected) {
        const std::size_t start = tree_.characters.size();
        for (; !at_end_of_word(); rest_.remove_prefix(1)) tree_.characters += rest_[0];
        if (tree_.characters.size() == start) fail(fmt::format("expected {}, but found {}", expected, found()));
        return piece_from(start);
    }

    void parse_scalar(JsonTree::Node& node) {
        node.kind = JsonKind::string;
        if (const auto quoted = parse_quoted()) {
            node.text = *quoted;
            return;
        }
        node.text = parse_bare_word("a value");
        const std::string_view word = tree_.view(node.text);
        if (const auto number = parse_number(word)) {
            node.kind = JsonKind::number;
            node.number = *number;
        } else if (same_word(word, "true") || same_word(word, "false")) {
            node.kind = JsonKind::boolean;
            node.number = same_word(word, "true") ? 1 : 0;
        } else if (same_word(word, "null") || word == "None") {
            node.kind = JsonKind::null;
        }
    }

    Piece parse_key() {
        const auto quoted = parse_quoted();
        const Piece key = quoted ? *quoted : parse_bare_word("a key");
        const int line = line_;
        skip_spaces();
        if (take(":")) return key;
        line_ = line;
        if (!quoted && parse_number(tree_.view(key)))
            fail(fmt::format("the number {} has no key; write decimals with a point, not a comma", tree_.view(key)));
        fail(fmt::format("expected a colon after {}, but found {}", in_quotes(tree_.view(key)), found()));
    }

    void parse_contents(std::uint32_t index, std::string_view closer, int depth) {
        if (depth > most_json_depth) fail(fmt::format("the nesting is deeper than the limit of {}", most_json_depth));
        const auto check_not_cut_short = [&] {
            if (!rest_.empty()) return;
            const int opened = tree_.nodes[index].line;
            fail(fmt::format("the text ends without the closing {}{}", closer,
                             counts_lines_ ? fmt::format(" of the bracket on line {}", opened) : ""));
        };
        for (skip_spaces(); !take(closer); skip_spaces()) {
            check_not_cut_short();
            const Piece key = closer == "}" ? parse_key() : Piece{};
            parse_value(index, key, depth);
            const int line = line_;
            skip_spaces();
            if (take(",") || rest_.starts_with(closer)) continue;
            check_not_cut_short();
            line_ = line;
            fail(fmt::format("expected a comma or {}, but found {}", closer, found()));
        }
    }

    void check_keys_differ(std::uint32_t object) const {
        // Comparing each with each is quickest for the few keys of a body, but would hang on a million.
        constexpr std::size_t few = 32;
        const auto& nodes = tree_.nodes;
        const auto refuse = [&](std::uint32_t first, std::uint32_t second) {
            Json(&tree_, second)
                .fail(fmt::format("duplicate key {}{}", in_quotes(tree_.view(nodes[second].key)),
                                  counts_lines_ ? fmt::format(", first given on line {}", nodes[first].line) : ""));
        };
        if (Json(&tree_, object).size() <= few) {
            for (std::uint32_t b = object + 1; b < nodes[object].end; b = nodes[b].end) {
                for (std::uint32_t a = object + 1; a < b; a = nodes[a].end) {
                    if (same_word(tree_.view(nodes[a].key), tree_.view(nodes[b].key))) refuse(a, b);
                }
            }
            return;
        }
        std::unordered_map<std::string, std::uint32_t> seen;
        for (std::uint32_t b = object + 1; b < nodes[object].end; b = nodes[b].end) {
            const auto [entry, is_new] = seen.emplace(word_key(tree_.view(nodes[b].key)), b);
            if (!is_new) refuse(entry->second, b);
        }
    }

    void parse_value(std::uint32_t parent, const Piece& key, int depth) {
        skip_spaces();
        const std::uint32_t index = node_count();
        if (index >= most_json_values)
            fail(fmt::format("there are more than the limit of {} values", most_json_values));
        tree_.nodes.push_back({.key = key, .parent = parent, .line = line_});
        if (take("{")) {
            tree_.nodes[index].kind = JsonKind::object;
            parse_contents(index, "}", depth + 1);
        } else if (take("[")) {
            tree_.nodes[index].kind = JsonKind::array;
            parse_contents(index, "]", depth + 1);
        } else {
            parse_scalar(tree_.nodes[index]);
        }
        tree_.nodes[index].end = node_count();
        if (tree_.nodes[index].kind == JsonKind::object) check_keys_differ(index);
    }

    std::string_view rest_;
    int line_;
    bool counts_lines_;
    JsonTree& tree_;
};

}  // namespace

JsonDocument JsonDocument::parse(std::string_view text, std::string file, int first_line) {
    const auto tree = std::make_shared<JsonTree>();
    tree->file = std::move(file);
    JsonParser(text, first_line, *tree).parse_document();
    JsonDocument document;
    document.tree_ = tree;
    return document;
}

JsonDocument JsonDocument::parse_sequence(std::string_view text, std::string file) {
    const auto tree = std::make_shared<JsonTree>();
    tree->file = std::move(file);
    JsonParser(text, 1, *tree).parse_sequence();
    JsonDocument document;
    document.tree_ = tree;
    return document;
}

}  // namespace carom
