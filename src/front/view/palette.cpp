#include "view/palette.hpp"

#include <array>

namespace carom {
namespace {

struct QuantityLook {
    std::uint32_t on_dark;
    std::uint32_t on_light;
    std::string_view symbol;
    std::string_view name;
    std::string_view unit;
};

// Blues go with the normal and warm colours with the tangent. Their lightness differs as well as their hue.
constexpr std::array<QuantityLook, 10> quantity_looks{{
    {0xffffff, 0x15181d, "", "contact point", ""},
    {0xaee5fc, 0x0277aa, "n", "normal", ""},
    {0xfdf270, 0x5a4300, "t", "tangent", ""},
    {0x4588fb, 0x3535c7, "j_n", "normal impulse", "N·s"},
    {0xf3931e, 0xb55800, "j_t", "tangential impulse", "N·s"},
    {0xee4c76, 0xd2246a, "J", "total impulse", "N·s"},
    {0xb4bac4, 0x5b6370, "F", "contact force", "N"},
    {0x41e9b5, 0x00573c, "v", "velocity", "m/s"},
    {0xd0a0ff, 0x4d1f88, "ω", "spin", "rad/s"},
    {0xe3d5bd, 0x7a6a58, "r", "lever arm", "m"},
}};

const QuantityLook& look_of(Quantity quantity) { return quantity_looks[static_cast<std::size_t>(quantity)]; }

}  // namespace

Color quantity_color(Quantity quantity, Theme theme) {
    return rgb(theme == Theme::dark ? look_of(quantity).on_dark : look_of(quantity).on_light);
}

std::string_view quantity_symbol(Quantity quantity) { return look_of(quantity).symbol; }

std::string_view quantity_name(Quantity quantity) { return look_of(quantity).name; }

std::string_view quantity_unit(Quantity quantity) { return look_of(quantity).unit; }

Color body_color(BodyId id, const BodyLabel& label, const BodyModel& model, Theme theme) {
    static constexpr std::array<std::uint32_t, 7> moving{0x8f9fb8, 0xd0795c, 0x5e9cb8, 0xd2ac62,
                                                         0x76a584, 0x9c86b8, 0xc08595};
    if (label.color) return rgb(*label.color);
    if (model.moves()) return rgb(moving[id % moving.size()]);
    if (!model.shape.is_plane()) return rgb(theme == Theme::dark ? 0x566070 : 0xc4c9d1);
    return rgb(theme == Theme::dark ? 0x363d49 : theme == Theme::light ? 0xf9f9f8 : 0xf4f5f7);
}

Backdrop backdrop_of(Theme theme) {
    if (theme == Theme::dark) {
        return {rgb(0x14171d), rgb(0xaab6cc), rgb(0xdde2ea), rgb(0xffffff), rgb(0x111419)};
    }
    return {rgb(theme == Theme::white ? 0xffffff : 0xe3e7ed), rgb(0x46526a), rgb(0x232831), rgb(0x1560d8),
            rgb(0xffffff)};
}

}  // namespace carom
