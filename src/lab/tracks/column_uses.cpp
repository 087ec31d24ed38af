#include "tracks/column_uses.hpp"

#include "scene/names.hpp"
#include "text/errors.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace carom {
namespace {

using About = TrackQuestion::About;

bool has_numbers(const SheetColumn& column) {
    return std::ranges::any_of(column.values, [](double value) { return !std::isnan(value); });
}

std::string quoted_list(const std::vector<std::string>& names) {
    constexpr std::size_t most_listed = 8;
    std::string list;
    for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i)
        list += (i > 0 ? ", " : "") + in_quotes(names[i]);
    return names.size() > most_listed ? list + ", …" : list;
}

std::vector<BodyId> moving_bodies(const Scene& scene) {
    std::vector<BodyId> ids;
    for (BodyId id = 0; id < scene.bodies.size(); ++id) {
        if (scene.bodies[id].model.moves()) ids.push_back(id);
    }
    return ids;
}

std::string map_flag(const Scene& scene, std::size_t column, std::string_view axis) {
    const std::vector<BodyId> moving = moving_bodies(scene);
    return fmt::format("--map COLUMN=BODY.AXIS, such as --map {}={}.{}", column + 1,
                       moving.empty() ? "ball" : printable(scene.bodies[moving.front()].label.name), axis);
}

// "Run #2" is also "2".
std::optional<std::string> run_named(const std::vector<std::string>& runs, std::string_view wanted) {
    for (const std::string& run : runs) {
        if (same_word(run, wanted)) return run;
    }
    for (const std::string& run : runs) {
        if (std::string_view(run).substr(run.find_last_of(" #") + 1) == wanted) return run;
    }
    return std::nullopt;
}

std::optional<TrackQuestion> keep_one_run(const Sheet& sheet, const TrackAnswers& answers, TrackReading& reading) {
    std::vector<std::string> runs;
    std::optional<std::string> chosen;
    for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
        const std::string& run = sheet.columns[i].heading.run;
        if (!is_measured(reading.uses[i].role) || run.empty()) continue;
        if (std::ranges::find(runs, run) == runs.end()) runs.push_back(run);
        if (answers.columns.contains(i)) chosen = run;
    }
    if (answers.run) chosen = run_named(runs, *answers.run);
    if (answers.run && runs.empty()) throw InputError({sheet.file}, "it has no runs to choose from");
    if (runs.size() < 2 && (chosen || !answers.run)) return std::nullopt;
    reading.runs = runs;
    if (!chosen)
        return TrackQuestion{About::run, fmt::format("Which run is meant? The file has {}.", quoted_list(runs)),
                             "--run NAME"};
    for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
        const std::string& run = sheet.columns[i].heading.run;
        if (!run.empty() && run != *chosen && (answers.run || !answers.columns.contains(i))) reading.uses[i] = {};
    }
    return std::nullopt;
}

// Bodies that stand in a row along one axis, like carts on a rail, can only meet along it.
std::optional<ColumnRole> axis_of_row(const Scene& scene) {
    const std::vector<BodyId> moving = moving_bodies(scene);
    Vec3 spread(0);
    for (const BodyId id : moving) {
        const BodyState& state = scene.bodies[id].state;
        spread += glm::abs(state.position - scene.bodies[moving.front()].state.position) + glm::abs(state.velocity);
    }
    for (int axis = 0; axis < 3 && moving.size() > 1; ++axis) {
        if (spread[axis] > 0 && spread[axis] == spread.x + spread.y + spread.z && scene.settings.gravity[axis] == 0)
            return static_cast<ColumnRole>(axis);
    }
    return std::nullopt;
}

// Tracker calls its objects "mass A" and "mass B".
BodyId body_called(const Scene& scene, const std::vector<BodyId>& moving, const std::string& object) {
    for (const BodyId id : moving) {
        if (scene.bodies[id].label.name == object) return id;
    }
    for (const BodyId id : moving) {
        const std::string& name = scene.bodies[id].label.name;
        if (same_word(name, object) || same_word("mass" + name, object)) return id;
    }
    return no_body;
}

std::optional<TrackQuestion> match_bodies(const Sheet& sheet, const Scene& scene, std::vector<ColumnUse>& uses) {
    const std::vector<BodyId> moving = moving_bodies(scene);
    std::map<std::string, BodyId> bodies;  // by object
    std::vector<std::string> unmatched;
    std::set<BodyId> taken;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (uses[i].body == no_body) continue;
        bodies.emplace(sheet.columns[i].heading.object, uses[i].body);
        taken.insert(uses[i].body);
    }
    std::size_t first_unmatched = 0;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const std::string& object = sheet.columns[i].heading.object;
        if (!is_measured(uses[i].role) || bodies.contains(object)) continue;
        const BodyId named = body_called(scene, moving, object);
        bodies[object] = named != no_body && taken.insert(named).second ? named : no_body;
        if (bodies[object] != no_body) continue;
        if (unmatched.empty()) first_unmatched = i;
        unmatched.push_back(object);
    }
    std::vector<BodyId> left = moving;
    std::erase_if(left, [&](BodyId id) { return taken.contains(id); });
    for (std::size_t i = 0; left.size() == unmatched.size() && i < left.size(); ++i) bodies[unmatched[i]] = left[i];
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (is_measured(uses[i].role) && uses[i].body == no_body)
            uses[i].body = bodies[sheet.columns[i].heading.object];
    }
    if (unmatched.empty() || left.size() == unmatched.size()) return std::nullopt;
    return TrackQuestion{
        About::bodies,
        fmt::format("Which body is the column {} of? The file tracks {}, and the scene has {} that can move.",
                    in_quotes(sheet.columns[first_unmatched].title), bodies.size(), moving.size()),
        map_flag(scene, first_unmatched, "x") + ", or leave a column out with --map COLUMN=none"};
}

std::optional<TrackQuestion> question_of_columns(const Sheet& sheet, const Scene& scene,
                                                 const std::vector<ColumnUse>& uses) {
    std::map<std::pair<BodyId, ColumnRole>, std::size_t> filled;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (!is_measured(uses[i].role)) continue;
        const std::string title = in_quotes(sheet.columns[i].title);
        if (uses[i].role == ColumnRole::position) {
            return TrackQuestion{About::columns, fmt::format("Along which axis was {} measured?", title),
                                 map_flag(scene, i, "x") + "; a minus before the body turns the axis round"};
        }
        if (!clock_column(sheet, uses, i))
            return TrackQuestion{About::columns, "Which column is the time?", "--map COLUMN=t or --map COLUMN=frame"};
        if (const auto [other, is_new] = filled.emplace(std::pair(uses[i].body, uses[i].role), i); !is_new) {
            return TrackQuestion{About::columns,
                                 fmt::format("Columns {} and {} both give {}. Which is meant?", other->second + 1,
                                             i + 1, printable(use_text({uses[i].role, uses[i].body}, scene))),
                                 fmt::format("--map COLUMN=none for the other, such as --map {}=none", i + 1)};
        }
    }
    return std::nullopt;
}

std::vector<std::size_t> columns_named(const Sheet& sheet, std::string_view name) {
    std::vector<std::size_t> found;
    const auto find = [&](const auto& is_named) {
        if (!found.empty()) return;
        for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
            if (is_named(sheet.columns[i], i)) found.push_back(i);
        }
    };
    find([&](const SheetColumn& column, std::size_t) { return column.title == name; });
    find([&](const SheetColumn&, std::size_t i) { return std::to_string(i + 1) == name; });
    find([&](const SheetColumn& column, std::size_t) {
        const std::string bare = column.title.substr(0, column.title.find_first_of("(["));
        return same_word(column.title, name) || same_word(bare, name) ||
               same_word(column.heading.object + '.' + bare, name);
    });
    return found;
}

ColumnUse parse_use(const Scene& scene, std::string_view text) {
    if (same_word(text, "t") || same_word(text, "time")) return {ColumnRole::time};
    if (same_word(text, "frame")) return {ColumnRole::frame};
    if (same_word(text, "none")) return {};
    for (std::size_t dot = text.rfind('.'); dot != std::string_view::npos && dot > 0; dot = text.rfind('.', dot - 1)) {
        for (std::size_t axis = 0; axis < coordinate_names.size(); ++axis) {
            if (!text.substr(dot + 1).starts_with(coordinate_names[axis])) continue;
            const std::string_view rest = text.substr(dot + 1 + coordinate_names[axis].size());
            const double shift = rest.empty()                    ? 0
                                 : rest.find_first_of("+-") == 0 ? parse_number(rest).value_or(NAN)
                                                                 : NAN;
            if (!std::isfinite(shift)) continue;
            std::string_view name = text.substr(0, dot);
            const auto is_called_so = [&](const BodyDef& body) { return body.label.name == name; };
            const bool is_flipped = name.starts_with('-') && std::ranges::none_of(scene.bodies, is_called_so);
            if (is_flipped) name.remove_prefix(1);
            if (name.ends_with(".position")) name = name.substr(0, name.rfind('.'));
            const auto body = static_cast<BodyId>(body_named(scene.bodies, name));
            if (!scene.bodies[body].model.moves()) throw InputError(in_quotes(name) + " never moves");
            return {static_cast<ColumnRole>(axis), body, is_flipped, shift};
        }
    }
    throw InputError("a column can be BODY.x, BODY.y, BODY.z, BODY.angle, t, frame or none");
}

}  // namespace

std::optional<std::size_t> clock_column(const Sheet& sheet, std::span<const ColumnUse> uses, std::size_t column) {
    const SheetColumn& own = sheet.columns[column];
    for (const ColumnRole role : {ColumnRole::time, ColumnRole::frame}) {
        std::optional<std::size_t> found;  // the nearest to the left, or else to the right
        for (std::size_t i = 0; i < uses.size() && !(found && i > column); ++i) {
            const SheetColumn& other = sheet.columns[i];
            const bool is_same_run = other.heading.run.empty() || other.heading.run == own.heading.run;
            if (uses[i].role == role && other.block == own.block && is_same_run) found = i;
        }
        if (found) return found;
    }
    return std::nullopt;
}

std::optional<TrackQuestion> find_column_uses(const Sheet& sheet, const Scene& scene, const TrackAnswers& answers,
                                              TrackReading& reading) {
    std::vector<ColumnUse>& uses = reading.uses;
    const std::optional<ColumnRole> row_axis = axis_of_row(scene);
    const auto is_given_as = [&](ColumnRole role) {
        return std::ranges::any_of(answers.columns, [&](const auto& given) { return given.second.role == role; });
    };
    const bool has_given_frames = is_given_as(ColumnRole::frame) && !is_given_as(ColumnRole::time);
    for (std::size_t i = 0; i < sheet.columns.size(); ++i) {
        const SheetColumn& column = sheet.columns[i];
        const auto given = answers.columns.find(i);
        ColumnUse& use =
            uses.emplace_back(given != answers.columns.end() ? given->second : ColumnUse{column.heading.role});
        if (use.body >= scene.bodies.size() || !scene.bodies[use.body].model.moves()) use.body = no_body;
        if (use.role == ColumnRole::position) use.role = row_axis.value_or(use.role);
        if ((use.role == ColumnRole::time && has_given_frames) || (column.bad_line == 0 && !has_numbers(column)))
            use = {};
    }
    // A first column that only rises can be nothing but the time.
    const auto tells_time = [](const ColumnUse& use) { return is_clock(use.role); };
    if (std::ranges::none_of(uses, tells_time) && !uses.empty() && uses[0].role == ColumnRole::none &&
        !answers.columns.contains(0) && sheet.columns[0].title == "1" &&
        std::ranges::is_sorted(sheet.columns[0].values))
        uses[0].role = ColumnRole::time;

    if (auto question = keep_one_run(sheet, answers, reading)) return question;
    if (std::ranges::none_of(uses, [](const ColumnUse& use) { return is_measured(use.role); })) {
        return TrackQuestion{About::columns, "Which columns are positions? No heading says x, y, z or angle.",
                             map_flag(scene, 1, "x")};
    }
    if (auto question = match_bodies(sheet, scene, uses)) return question;
    return question_of_columns(sheet, scene, uses);
}

void answer_column(TrackAnswers& answers, const Sheet& sheet, const Scene& scene, std::string_view assignment) {
    try {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string_view::npos) throw InputError("expected COLUMN=BODY.AXIS, such as 2=ball.y");
        const std::string_view name = trim_spaces(assignment.substr(0, equals));
        const ColumnUse use = parse_use(scene, trim_spaces(assignment.substr(equals + 1)));
        const std::vector<std::size_t> found = columns_named(sheet, name);
        if (found.empty()) {
            std::vector<std::string_view> titles;
            for (const SheetColumn& column : sheet.columns) titles.push_back(column.title);
            throw InputError(unknown_word_message("column", name, titles));
        }
        if (found.size() > 1 && is_measured(use.role)) {
            throw InputError(fmt::format("several columns are called {}; give its number, such as {} or {}",
                                         in_quotes(name), found[0] + 1, found[1] + 1));
        }
        for (const std::size_t column : found) answers.columns[column] = use;
    } catch (const InputError& error) {
        throw InputError({.path = "--map " + std::string(assignment)}, error.cause());
    }
}

std::string use_text(const ColumnUse& use, const Scene& scene) {
    if (use.role == ColumnRole::time) return "t";
    if (use.role == ColumnRole::frame) return "frame";
    if (use.role == ColumnRole::none) return "none";
    const std::string body = use.body < scene.bodies.size() ? scene.bodies[use.body].label.name : "?";
    return fmt::format("{}{}.{}{}", use.is_flipped ? "-" : "", body,
                       use.role == ColumnRole::position ? "?" : coordinate_names[static_cast<std::size_t>(use.role)],
                       use.shift == 0 ? "" : fmt::format("{:+.4g}", use.shift));
}

}  // namespace carom
