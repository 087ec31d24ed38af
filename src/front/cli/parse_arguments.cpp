// The one file that knows CLI11.
#include "cli/parse_arguments.hpp"

#include "text/errors.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace carom {
namespace {

double option_number(const std::string& option, const std::string& text) {
    const auto number = parse_number(text);
    if (!number || !std::isfinite(*number)) throw InputError(option + " needs a number, not " + in_quotes(text));
    return *number;
}

void store_option(const CliOption& option, const std::string& text) {
    // Otherwise `--csv --json` would write a file called --json.
    if (text.starts_with("--") || text.empty()) throw InputError(option.name + " needs a value");
    if (const auto* word = std::get_if<std::string*>(&option.target)) **word = text;
    if (const auto* word = std::get_if<std::optional<std::string>*>(&option.target)) **word = text;
    if (const auto* words = std::get_if<std::vector<std::string>*>(&option.target)) (*words)->push_back(text);
    if (const auto* real = std::get_if<std::optional<double>*>(&option.target))
        **real = option_number(option.name, text);
    if (const auto* whole = std::get_if<std::optional<std::int64_t>*>(&option.target)) {
        const double number = option_number(option.name, text);
        if (number != std::floor(number))
            throw InputError(option.name + " needs a whole number, not " + in_quotes(text));
        if (std::abs(number) > 0x1p53) throw InputError(option.name + " is too large: " + in_quotes(text));
        **whole = static_cast<std::int64_t>(number);
    }
}

// CLI11 indents each line of an option's help, but does not break a long one.
std::string wrapped_help(std::string text) {
    constexpr std::size_t width = 74;
    for (std::size_t start = 0; text.size() - start > width;) {
        const std::size_t space = text.rfind(' ', start + width);
        if (space == std::string::npos || space < start) break;
        text[space] = '\n';
        start = space + 1;
    }
    return text;
}

void declare_option(CLI::App& app, const CliOption& option) {
    if (const auto* flag = std::get_if<bool*>(&option.target)) {
        app.add_flag(option.name, **flag, wrapped_help(option.help));
        return;
    }
    const auto store_all = [&option](const CLI::results_t& texts) {
        if (texts.size() > 1 && !std::holds_alternative<std::vector<std::string>*>(option.target))
            throw InputError(option.name + " is given more than once");
        for (const std::string& text : texts) store_option(option, text);
        return true;
    };
    app.add_option(option.name, CLI::callback_t(store_all), wrapped_help(option.help))
        ->type_name(option.name.starts_with('-') ? option.value_name : "")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->required(option.required);
}

std::string help_footer(const CliCommand& command, std::span<const CliCommand> others) {
    std::string footer;
    if (!others.empty()) footer += "Commands, which need no display (each has its own --help):\n";
    for (const CliCommand& other : others)
        footer += "  " + (other.name + std::string(10, ' ')).substr(0, 10) + other.summary + "\n";
    footer += others.empty() ? "Examples:" : "\nExamples:";
    for (const std::string& example : command.examples) footer += "\n  " + example;
    return footer;
}

void refuse_extra_word(const CliCommand& command, const std::string& word) {
    if (!word.starts_with('-')) throw InputError("one argument too many: " + in_quotes(word));
    std::vector<std::string_view> names{"--help"};
    for (const CliOption& option : command.options) {
        if (option.name.starts_with('-')) names.emplace_back(option.name);
    }
    throw InputError(unknown_word_message("option", word.substr(0, word.find('=')), names));
}

}  // namespace

std::optional<std::string> parse_arguments(const CliCommand& command, std::vector<std::string> words,
                                           std::span<const CliCommand> others) {
    CLI::App app(command.summary, others.empty() ? "carom " + command.name : "carom");
    app.allow_extras()->allow_windows_style_options(false)->footer(help_footer(command, others));
    app.get_formatter()->column_width(26);
    app.get_formatter()->label("Positionals", "Arguments");
    app.get_formatter()->label("REQUIRED", "");
    app.set_help_flag("-h,--help", "Print this help");
    app.set_version_flag("--version", "carom " CAROM_VERSION, "Print the version");
    for (const CliOption& option : command.options) declare_option(app, option);

    const auto refuse_extras = [&] {
        for (const std::string& word : app.remaining()) {
            if (word != "--") refuse_extra_word(command, word);
        }
    };
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        return app.help();
    } catch (const CLI::CallForVersion&) {
        return app.version() + "\n";
    } catch (const CLI::ParseError& error) {
        refuse_extras();
        throw InputError(printable(error.what()));
    }
    refuse_extras();
    return std::nullopt;
}

}  // namespace carom
