// A dialog with a few sentences and a row of answers.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace carom {

struct Answer {
    std::string text;
    std::string tip;
    std::function<void()> then;  // optional; it may ask the next question
};

// The last answer is the one to recommend, and Enter gives it. Escape gives none.
struct Question {
    std::string title;
    std::string text;
    std::vector<Answer> answers;
};

class QuestionDialog {
public:
    void ask(Question question);  // in place of any that is open
    void close() { is_open_ = false; }
    void draw();
    bool is_open() const { return is_open_; }
    const std::string& title() const { return question_.title; }
    const std::string& text() const { return question_.text; }

private:
    Question question_;
    bool is_open_ = false;
    int frames_shown_ = 0;
};

}  // namespace carom
