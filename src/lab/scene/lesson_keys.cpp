// The keys of a lesson and of a lab. To add one, add its member to the struct and a row here.
#include "scene/key_rows.hpp"

namespace carom {
namespace {

// One text alone may stand for a list of one.
template <class Owner>
SceneKey<Owner> texts_key(KeyInfo info, std::vector<std::string> Owner::*list, JsonLayout layout) {
    info.type = KeyType::list;
    SceneKey<Owner> key{.info = info};
    key.read = [list, most = info.most_items](Owner& owner, const Json& value) {
        const auto add = [&](const Json& line) {
            (owner.*list).emplace_back(std::get<std::string_view>(read_value({.type = KeyType::text}, line)));
        };
        (owner.*list).clear();
        if (value.is_string()) return add(value);
        check_list_size(value, most);
        for (const Json line : value) add(line);
    };
    key.write = [list, layout](JsonWriter& json, const Owner& owner) {
        json.begin_array(layout);
        for (const std::string& line : owner.*list) json.text(line);
        json.end();
    };
    key.is_saved = [list](const Owner& owner) { return !(owner.*list).empty(); };
    return key;
}

constexpr Range any_tolerance = within(0, 1e40);

const KeyTable<Readout>& readout_keys() {
    static const KeyTable<Readout> table = key_table({
        plain_key({.name = "label", .help = "What is measured.", .always_saved = true}, &Readout::label),
        plain_key({.name = "unit", .help = "Shown after the values."}, &Readout::unit),
        plain_key({.name = "equation", .help = "The formula as people write it; {e} puts a number in."},
                  &Readout::equation),
        plain_key({.name = "formula", .help = "An expression for what theory gives."}, &Readout::formula),
        plain_key({.name = "measured", .help = "An expression for what the run gives."}, &Readout::measured),
        plain_key({.name = "tolerance",
                   .range = any_tolerance,
                   .help = "In the readout's unit; a thousandth of the formula's value unless given."},
                  &Readout::tolerance),
        plain_key({.name = "after_question",
                   .range = within(1, limits::readouts),
                   .help = "The readout stays folded until this question, counted from 1, is answered."},
                  &Readout::after_question),
    });
    return table;
}

const KeyTable<LessonQuestion>& question_keys() {
    static const KeyTable<LessonQuestion> table = key_table({
        plain_key({.name = "text", .help = "What is asked.", .always_saved = true}, &LessonQuestion::text),
        texts_key({.name = "choices", .help = "Answers to pick from.", .most_items = limits::readouts},
                  &LessonQuestion::choices, JsonLayout::one_line),
        plain_key({.name = "answer",
                   .help = "An expression for the right number, or for the number of the right choice, from 1."},
                  &LessonQuestion::answer),
        plain_key({.name = "unit", .help = "Of a typed answer."}, &LessonQuestion::unit),
        plain_key({.name = "percent", .range = within(0, 100), .help = "How far a typed answer may be off."},
                  &LessonQuestion::percent),
        plain_key({.name = "tolerance", .range = any_tolerance, .help = "In the answer's unit, in place of percent."},
                  &LessonQuestion::tolerance),
        plain_key({.name = "explanation", .help = "Folded until the question is answered."},
                  &LessonQuestion::explanation),
    });
    return table;
}

}  // namespace

const KeyTable<Lesson>& lesson_keys() {
    static const KeyTable<Lesson> table = key_table({
        plain_key({.name = "number", .range = within(-1e9, 1e9), .help = "Its place in the gallery."}, &Lesson::number),
        plain_key({.name = "topic", .help = "The gallery's heading."}, &Lesson::topic),
        plain_key({.name = "seconds", .range = limits::seconds, .help = "By when everything has been measured."},
                  &Lesson::seconds),
        plain_key({.name = "picture_seconds", .range = limits::seconds, .help = "The moment of the thumbnail."},
                  &Lesson::picture_seconds),
        list_key({.name = "questions", .help = "Predictions, and numbers to find.", .most_items = limits::readouts},
                 &Lesson::questions, question_keys(), JsonLayout::line_each),
        texts_key({.name = "try", .help = "Things to try, a sentence or two each.", .most_items = limits::readouts},
                  &Lesson::things_to_try, JsonLayout::line_each),
        list_key({.name = "readouts", .help = "Formulas beside measurements.", .most_items = limits::readouts},
                 &Lesson::readouts, readout_keys(), JsonLayout::line_each),
        plain_key(
            {.name = "track", .help = "A measured track, beside the scene's file, that the window opens with it."},
            &Lesson::track),
    });
    return table;
}

const KeyTable<Lab>& lab_keys() {
    constexpr Range any_value = within(-1e40, 1e40);
    static const KeyTable<VariedValue> varied_keys = key_table({
        plain_key({.name = "key", .help = "Such as cart.mass.", .always_saved = true, .required = true},
                  &VariedValue::key),
        plain_key({.name = "from", .range = any_value, .help = "The least.", .always_saved = true, .required = true},
                  &VariedValue::from),
        plain_key({.name = "to", .range = any_value, .help = "The most.", .always_saved = true, .required = true},
                  &VariedValue::to),
    });
    const auto paths = [](std::string_view name, std::vector<std::string> Lab::*list, std::string_view help) {
        return texts_key({.name = name, .help = help, .most_items = limits::lab_keys}, list, JsonLayout::one_line);
    };
    static const KeyTable<Lab> table = key_table({
        paths("hidden", &Lab::hidden, "Keys that students can neither see nor change, such as cart.mass."),
        paths("locked", &Lab::locked, "Keys that students can see but not change."),
        plain_key({.name = "lock_all", .help = "Locks every key but the free ones."}, &Lab::lock_all),
        paths("free", &Lab::free, "Keys that students can change in spite of lock_all, or in a joint, force or burst."),
        list_key({.name = "varied", .help = "Numbers that differ by student.", .most_items = limits::lab_keys},
                 &Lab::varied, varied_keys, JsonLayout::one_line),
        plain_key({.name = "seed", .range = within(0, 1e9), .help = "Another seed gives the class other values."},
                  &Lab::seed),
        plain_key({.name = "student", .range = limits::student, .help = "The student whose values the scene has."},
                  &Lab::student),
    });
    return table;
}

}  // namespace carom
