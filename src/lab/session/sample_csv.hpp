#pragma once

#include "scene/secrets.hpp"
#include "session/views.hpp"

namespace carom {

// More columns, with a value for each sample, as seen from one frame of reference.
struct FrameColumns {
    struct Column {
        std::string name;
        std::vector<std::optional<double>> values;
    };

    std::string frame;
    std::vector<Column> columns;
};

// All that the plots can show, a row for each sample. The body's columns are left out for no_body, and are empty in
// rows where it was not recorded. Whatever a lab hides is empty too.
std::string samples_csv(std::span<const Sample> samples, BodyId body, const std::string& body_name,
                        const Secrets& secrets = {}, const FrameColumns& more = {});

}  // namespace carom
