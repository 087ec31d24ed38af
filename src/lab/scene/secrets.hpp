// What a students' copy hides and locks. Whatever shows a value asks here first; for any other scene every answer is
// no.
#pragma once

#include "core/ids.hpp"
#include "scene/scene.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "scene/key.hpp"

namespace carom {

// What is worked out from keys, and would give a hidden one away at once. An arrow's length counts as showing it.
enum class Derived : std::uint8_t {
    position,
    orientation,
    velocity,
    spin,
    acceleration,
    momentum,
    angular_momentum,
    energy,
    centre_of_mass,
    impulse,
    force,
    working,  // the equations of an impact or a contact, its coefficients and its friction cone
};

// A key of a body, of a part or with neither of the settings, by its name alone: "mass", "stiffness", "e".
struct KeyPlace {
    BodyId body = no_body;
    std::string_view key;
    std::string part;  // the name of a joint, a force or a burst

    friend bool operator==(const KeyPlace&, const KeyPlace&) = default;
};

// From a path such as "cart.mass", "spring.stiffness", "contact.e" or "e". Nothing if the scene has no such key. Of a
// part's keys it knows those that can have a slider.
std::optional<KeyPlace> find_key_place(const Scene& scene, std::string_view path);

KeyValue value_at(const Scene& scene, const KeyPlace& place);  // the one in effect

inline constexpr std::string_view hidden_text = "hidden";  // stands where the value would

// Cheap to make: Secrets(session.scene()). A students' copy keeps its bodies, so ids never change.
class Secrets {
public:
    Secrets() = default;
    explicit Secrets(const Scene& scene);

    bool is_students_copy() const { return is_students_copy_; }
    bool hides_anything() const { return !hidden_.empty(); }

    // A key of the settings ("e" and "contact.e" are the same), or with `body` a key of that body. Keys that follow a
    // hidden one are hidden too, as the inertia follows the mass; so are "preset" and "material".
    bool hides(std::string_view key, BodyId body = no_body) const;
    bool locks(std::string_view key, BodyId body = no_body) const;  // what is hidden is locked too

    // A key of the joint, force or burst of this name, or with no name of any. It is locked unless it is set free.
    bool hides_in_part(std::string_view key, std::string_view part = {}) const;
    bool locks_in_part(std::string_view key, std::string_view part) const;

    // Of one body, or with no_body of any body, and so of totals.
    bool hides(Derived quantity, BodyId body = no_body) const;

    // With NaN for each part that is hidden, which CSV writes as an empty cell and JSON as null.
    BodyState shown_state(BodyId body, BodyState state) const;

private:
    bool hides_anywhere(std::string_view key) const;

    bool is_students_copy_ = false;
    bool locks_all_ = false;
    std::vector<KeyPlace> hidden_;
    std::vector<KeyPlace> locked_;
    std::vector<KeyPlace> free_;
};

}  // namespace carom
