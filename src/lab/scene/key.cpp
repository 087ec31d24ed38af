#include "scene/key.hpp"

#include <array>
#include <bit>
#include <type_traits>

namespace carom {

bool same_bits(const KeyValue& a, const KeyValue& b) {
    const auto same_as_b = [&]<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::monostate> || std::is_same_v<Value, std::string_view>) {
            return value == std::get<Value>(b);
        } else {
            using Bits = std::array<unsigned char, sizeof(Value)>;
            return std::bit_cast<Bits>(value) == std::bit_cast<Bits>(std::get<Value>(b));
        }
    };
    return a.index() == b.index() && std::visit(same_as_b, a);
}

std::optional<double> number_in(const KeyValue& value) {
    if (const auto* number = std::get_if<double>(&value)) return *number;
    if (const auto* is_on = std::get_if<bool>(&value)) return *is_on ? 1.0 : 0.0;
    return std::nullopt;
}

}  // namespace carom
