#include "scene/staging_keys.hpp"

#include "scene/key_rows.hpp"

namespace carom {
namespace {

// `info.choices` has a word for each value of the enumeration, in its order.
template <class Choice>
SceneKey<PlotChoice> plot_word_key(KeyInfo info, Choice PlotChoice::*member) {
    info.type = KeyType::word;
    info.default_value = info.choices.front();
    const std::vector<std::string_view> words = info.choices;
    return {.info = std::move(info),
            .get = [=](const PlotChoice& plot) { return KeyValue(words[static_cast<std::size_t>(plot.*member)]); },
            .set =
                [=](PlotChoice& plot, const KeyValue& word) {
                    plot.*member =
                        static_cast<Choice>(std::ranges::find(words, std::get<std::string_view>(word)) - words.begin());
                }};
}

SceneKey<PlotChoice> plotted_bodies_key() {
    SceneKey<PlotChoice> key{.info = {.name = "bodies",
                                      .help = "The names of the bodies to plot; the first few unless given.",
                                      .type = KeyType::list,
                                      .most_items = most_plotted_bodies}};
    key.read = [](PlotChoice& plot, const Json& value) {
        const auto add = [&](const Json& name) {
            plot.bodies.emplace_back(std::get<std::string_view>(read_value({.type = KeyType::text}, name)));
        };
        plot.bodies.clear();
        if (value.is_string()) return add(value);
        check_list_size(value, most_plotted_bodies);
        for (const Json name : value) add(name);
    };
    key.write = [](JsonWriter& json, const PlotChoice& plot) {
        json.begin_array(JsonLayout::one_line);
        for (const std::string& name : plot.bodies) json.text(name);
        json.end();
    };
    key.is_saved = [](const PlotChoice& plot) { return !plot.bodies.empty(); };
    return key;
}

}  // namespace

const KeyTable<Staging>& staging_keys() {
    constexpr Range any_value = within(-1e40, 1e40);  // wider than any key's own range
    static const KeyTable<ChosenSlider> slider_keys = key_table({
        plain_key({.name = "key",
                   .help = "The number that it changes, such as e, g, ball.mass, ball.speed, ball.velocity.x or "
                           "spring.stiffness.",
                   .always_saved = true,
                   .required = true},
                  &ChosenSlider::key),
        plain_key({.name = "from", .range = any_value, .help = "The value at the left end."}, &ChosenSlider::from),
        plain_key({.name = "to", .range = any_value, .help = "The value at the right end."}, &ChosenSlider::to),
    });
    static const KeyTable<Staging> table = key_table({
        plain_key({.name = "start_paused",
                   .label = "Start paused",
                   .help = "The scene waits for Play when it is opened or restarted."},
                  &Staging::start_paused),
        plain_key({.name = "stop_at",
                   .range = within(0.001, limits::seconds.most, "s"),
                   .label = "Stop at",
                   .help = "The time at which the window pauses, or starts again if the scene loops."},
                  &Staging::stop_at),
        plain_key({.name = "loop", .label = "Loop", .help = "The scene starts again when it reaches its end."},
                  &Staging::loop),
        list_key(
            {.name = "sliders", .help = "The sliders to show while presenting.", .most_items = most_chosen_sliders},
            &Staging::sliders, slider_keys, JsonLayout::one_line),
    });
    return table;
}

const KeyTable<PlotChoice>& plot_keys() {
    static const KeyTable<PlotChoice> table = key_table({
        plot_word_key({.name = "quantity",
                       .help = "What is plotted against time.",
                       .choices = {"energy", "kinetic_energy", "momentum", "position", "velocity", "acceleration",
                                   "force", "spin", "angular_momentum", "numerical_error", "tension"}},
                      &PlotChoice::kind),
        plot_word_key({.name = "part", .help = "Which part of a vector.", .choices = {"auto", "x", "y", "z", "size"}},
                      &PlotChoice::part),
        plotted_bodies_key(),
        plain_key({.name = "in_view",
                   .label = "In the scene",
                   .help = "Draws the plot over the scene, so that it is in pictures and on the projector too."},
                  &PlotChoice::in_view),
    });
    return table;
}

}  // namespace carom
