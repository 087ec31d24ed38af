#pragma once

#include <string>

namespace carom {

// The JSON Schema of a scene file, made from the table of keys. A test keeps docs/scene.schema.json equal to it.
std::string scene_schema();

}  // namespace carom
