#include "scene/placeholders.hpp"

namespace carom {

std::vector<std::string_view> placeholders_in(std::string_view text) {
    std::vector<std::string_view> found;
    std::size_t opening = std::string_view::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{') opening = at;
        if (text[at] != '}' || opening == std::string_view::npos) continue;
        found.push_back(text.substr(opening + 1, at - opening - 1));
        opening = std::string_view::npos;
    }
    return found;
}

std::string with_placeholders_replaced(std::string_view text, const PlaceholderFiller& replacement) {
    std::string result;
    std::size_t copied_to = 0;
    for (const std::string_view expression : placeholders_in(text)) {
        const auto start = static_cast<std::size_t>(expression.data() - text.data());
        result += text.substr(copied_to, start - 1 - copied_to);
        copied_to = start + expression.size() + 1;
        result += replacement(result, expression, text.substr(copied_to));
    }
    return result.append(text.substr(copied_to));
}

std::vector<std::string*> lesson_texts(std::string& description, Lesson& lesson) {
    std::vector<std::string*> texts{&description};
    for (std::string& thing : lesson.things_to_try) texts.push_back(&thing);
    for (Readout& readout : lesson.readouts) texts.insert(texts.end(), {&readout.label, &readout.equation});
    for (LessonQuestion& question : lesson.questions) {
        texts.insert(texts.end(), {&question.text, &question.explanation});
        for (std::string& choice : question.choices) texts.push_back(&choice);
    }
    return texts;
}

}  // namespace carom
