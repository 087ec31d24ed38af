// Controls for scene keys, made from their rows in the table of keys.
#pragma once

#include "scene/keys.hpp"
#include "ui/widgets.hpp"
#include "ui/workspace.hpp"

#include <string>

namespace carom {

NumberSpec field_of(const KeyInfo& key);
SliderSpec slider_of(const KeyInfo& key);

// A tick box, a slider, a number's field or a vector's, as suits the key. True if it changed the value.
bool key_field(const KeyInfo& key, KeyValue& value);

// From the cursor on. Settings that are out of range are refused, with a message.
void change_settings(Workspace& workspace, Settings settings, std::string_view label);

// Stands in for the control of a value that a lab hides.
void hidden_field(std::string_view symbol, std::string_view text);

// The key within a sentence, such as "e" or "time step"; and a change to it, as the undo menu lists it.
std::string key_phrase(const KeyInfo& key);
std::string change_label(const KeyInfo& key);

}  // namespace carom
