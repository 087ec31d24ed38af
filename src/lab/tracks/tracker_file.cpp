// Tracker's .trk: points in pixels, frame by frame, and the axes that turn them into lengths.
#include "core/math.hpp"
#include "core/portable.hpp"
#include "text/errors.hpp"
#include "text/numbers.hpp"
#include "text/words.hpp"
#include "tracks/sheet.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

namespace carom {
namespace {

struct VideoAxes {
    double x_origin = 0;
    double y_origin = 0;
    double angle = 0;    // rad, anticlockwise
    double x_scale = 1;  // pixels in a unit of length
    double y_scale = 1;
};

class TrackerReader {
public:
    TrackerReader(std::string_view text, const std::string& file) : text_(text) { sheet_.file = file; }

    Sheet read() {
        const pugi::xml_parse_result parsed =
            document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
        if (!parsed) fail(parsed.offset, std::string("the XML is damaged or cut short: ") + parsed.description());
        const pugi::xml_node panel = document_.child("object");
        if (!is_a(panel, ".TrackerPanel")) fail(0, "this XML is not a Tracker file. Export the track as text or CSV");

        // A video that was never opened has no frame rate, and then the times are frames.
        const pugi::xml_node control = property(panel, "clipcontrol").child("object");
        const pugi::xml_node clip = property(panel, "videoclip").child("object");
        if (property(control, "delta_t")) frame_seconds_ = number(control, "delta_t") / 1000;
        if (property(clip, "startframe")) first_frame_ = number(clip, "startframe");
        if (property(clip, "starttime")) first_seconds_ = number(clip, "starttime") / 1000;
        if (property(clip, "stepcount") && property(clip, "stepsize"))
            last_frame_ = first_frame_ + (number(clip, "stepcount") - 1) * number(clip, "stepsize");
        read_axes(panel);
        for (const pugi::xml_node item : property(panel, "tracks").children("property")) {
            if (is_a(item.child("object"), ".PointMass")) read_point_mass(item.child("object"));
        }
        if (sheet_.columns.empty()) fail(0, "no point mass has been marked in this Tracker file");
        return std::move(sheet_);
    }

private:
    static pugi::xml_node property(const pugi::xml_node& object, const char* name) {
        return object.find_child_by_attribute("property", "name", name);
    }

    static bool is_a(const pugi::xml_node& object, std::string_view ending) {
        return std::string_view(object.attribute("class").value()).ends_with(ending);
    }

    [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& cause) const {
        const std::string_view before = text_.substr(0, static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0)));
        throw InputError({sheet_.file, before.empty() ? 0 : 1 + static_cast<int>(std::ranges::count(before, '\n'))},
                         cause);
    }

    double number(const pugi::xml_node& object, const char* name) const {
        const auto value = parse_number(property(object, name).child_value());
        if (!value || !std::isfinite(*value)) fail(object.offset_debug(), in_quotes(name) + " is not a number here");
        return *value;
    }

    // The items of an array are named "[12]", and empty ones are left out.
    double frame_of(const pugi::xml_node& item) const {
        const std::string_view name = item.attribute("name").value();
        const auto frame = name.size() > 2 ? parse_number(name.substr(1, name.size() - 2)) : std::nullopt;
        if (!frame || !std::isfinite(*frame)) fail(item.offset_debug(), in_quotes(name) + " is not a frame's number");
        return *frame;
    }

    void read_axes(const pugi::xml_node& panel) {
        const pugi::xml_node coords = property(panel, "coords").child("object");
        for (const pugi::xml_node item : property(coords, "framedata").children("property")) {
            const pugi::xml_node data = item.child("object");
            const VideoAxes axes{number(data, "xorigin"), number(data, "yorigin"), glm::radians(number(data, "angle")),
                                 number(data, "xscale"), number(data, "yscale")};
            if (axes.x_scale == 0 || axes.y_scale == 0) fail(data.offset_debug(), "the scale is 0");
            axes_[frame_of(item)] = axes;
        }
        if (axes_.empty()) fail(0, "this Tracker file has no axes under \"coords\"");
        // Tracker says "m" even before the video is calibrated.
        const bool is_calibrated = axes_.begin()->second.x_scale != 1;
        unit_ = is_calibrated ? property(panel, "length_unit").child_value() : "pixels";
        sheet_.has_y_up = true;
    }

    void read_point_mass(const pugi::xml_node& mass) {
        const std::string name = property(mass, "name").child_value();
        const std::size_t block = sheet_.blocks.size();
        const bool has_rate = frame_seconds_ > 0;
        SheetColumn t{"t", {.role = ColumnRole::time, .unit = has_rate ? "s" : "frames"}, block};
        SheetColumn x{name + ".x", {.role = ColumnRole::x, .object = name, .unit = unit_}, block};
        SheetColumn y{name + ".y", {.role = ColumnRole::y, .object = name, .unit = unit_}, block};
        for (const pugi::xml_node item : property(mass, "framedata").children("property")) {
            const double frame = frame_of(item);
            const pugi::xml_node point = item.child("object");
            if (frame < first_frame_ || frame > last_frame_ || !point) continue;
            if (++rows_ > most_track_rows) refuse_too_many_rows(sheet_.file);
            const auto later = axes_.upper_bound(frame);
            const VideoAxes& axes = (later == axes_.begin() ? later : std::prev(later))->second;
            const double right = (number(point, "x") - axes.x_origin) / axes.x_scale;
            const double up = (axes.y_origin - number(point, "y")) / axes.y_scale;
            t.values.push_back(has_rate ? first_seconds_ + (frame - first_frame_) * frame_seconds_ : frame);
            x.values.push_back(portable::cos(axes.angle) * right + portable::sin(axes.angle) * up);
            y.values.push_back(portable::cos(axes.angle) * up - portable::sin(axes.angle) * right);
        }
        if (t.values.empty()) return;
        sheet_.blocks.emplace_back(t.values.size(), 0);
        for (SheetColumn* column : {&t, &x, &y}) sheet_.columns.push_back(std::move(*column));
        if (sheet_.columns.size() > most_track_columns) fail(0, "it has too many point masses");
    }

    std::string_view text_;
    pugi::xml_document document_;
    Sheet sheet_;
    std::map<double, VideoAxes> axes_;  // by the frame from which they hold
    std::string unit_;
    double frame_seconds_ = 0;
    double first_seconds_ = 0;
    double first_frame_ = 0;
    double last_frame_ = infinity;
    std::size_t rows_ = 0;
};

}  // namespace

Sheet parse_tracker_file(std::string_view utf8, const std::string& file) { return TrackerReader(utf8, file).read(); }

}  // namespace carom
