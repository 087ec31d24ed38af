#include "view/palette.hpp"

#include <array>

namespace carom {
namespace {

struct QuantityLook {
    std::uint32_t on_dark;
    std::uint32_t on_light;
    std::uint32_t fill_on_light;
    std::string_view symbol;
    std::string_view name;
    std::string_view unit;
};

// Blues go with the normal and warm colours with the tangent, for forces as for impulses. Their lightness differs as
// well as their hue.
constexpr std::array<QuantityLook, 18> quantity_looks{{
    {0xffffff, 0x15181d, 0x15181d, "", "contact point", ""},
    {0xaee5fc, 0x0479ad, 0x65d9ff, "n", "normal", ""},
    {0xfdf270, 0x684f1c, 0xffd91a, "t", "tangent", ""},
    {0x4588fb, 0x2238e0, 0x1942e1, "j_n", "normal impulse", "N·s"},
    {0xf3931e, 0xbe5808, 0xf37e11, "j_t", "tangential impulse", "N·s"},
    {0xee4c76, 0xd6246b, 0xc40a5c, "J", "total impulse", "N·s"},
    {0xb4bac4, 0x5b6370, 0x5b6370, "F", "contact force", "N"},
    {0x41e9b5, 0x005a3d, 0x50b56d, "v", "velocity", "m/s"},
    {0xd0a0ff, 0x5d1f98, 0x9d60e1, "ω", "spin", "rad/s"},
    {0xe3d5bd, 0x7a6a58, 0x7a6a58, "r", "lever arm", "m"},
    {0xffb98a, 0x6a3410, 0x7a3c12, "p", "momentum", "kg·m/s"},
    {0xf2f0e6, 0x2b2f38, 0x2b2f38, "W", "weight", "N"},
    {0x5b9bff, 0x2238e0, 0x1942e1, "F_n", "normal force", "N"},
    {0xf3931e, 0xbe5808, 0xf37e11, "F_t", "friction", "N"},
    {0xfdf270, 0x684f1c, 0xffd91a, "F_h", "hand", "N"},
    {0xee4c76, 0xd6246b, 0xc40a5c, "ΣF", "net force", "N"},
    {0x6fe0e8, 0x06707c, 0x0fa3b3, "T", "joint force", "N"},
    {0xfdf270, 0x684f1c, 0xffd91a, "F", "applied force", "N"},
}};

const QuantityLook& look_of(Quantity quantity) { return quantity_looks[static_cast<std::size_t>(quantity)]; }

}  // namespace

Color quantity_color(Quantity quantity, Theme theme) {
    return rgb(theme == Theme::dark ? look_of(quantity).on_dark : look_of(quantity).on_light);
}

Color quantity_fill(Quantity quantity, Theme theme) {
    return rgb(theme == Theme::dark ? look_of(quantity).on_dark : look_of(quantity).fill_on_light);
}

std::string_view quantity_symbol(Quantity quantity) { return look_of(quantity).symbol; }

std::string_view quantity_name(Quantity quantity) { return look_of(quantity).name; }

std::string_view quantity_unit(Quantity quantity) { return look_of(quantity).unit; }

Color body_color(BodyId id, const BodyLabel& label, const BodyModel& model, Theme theme) {
    static constexpr std::array<std::uint32_t, 7> moving{0x8f9fb8, 0xd0795c, 0x5e9cb8, 0xd2ac62,
                                                         0x76a584, 0x9c86b8, 0xc08595};
    if (label.color) return rgb(*label.color);
    if (model.moves()) return rgb(moving[id % moving.size()]);
    if (!model.shape.is_plane()) return rgb(theme == Theme::dark ? 0x7d766b : 0xcfc4b0);
    return plane_color(model.shape.normal, model.shape.normal, theme);
}

Color plane_color(const Vec3& normal, const Vec3& zenith, Theme theme) {
    constexpr double level = 0.9999;  // the cosine of a slope of 0.8°
    constexpr double steep = 0.2;     // of 78°
    if (glm::dot(normal, zenith) < steep) return rgb(theme == Theme::dark ? 0x525c6c : 0xcfd7e0);
    if (glm::dot(normal, zenith) < level) return rgb(theme == Theme::dark ? 0x625d55 : 0xe4dac6);
    return rgb(theme == Theme::dark ? 0x363d49 : theme == Theme::light ? 0xf9f9f8 : 0xf4f5f7);
}

Color selection_color(Theme theme) { return rgb(theme == Theme::dark ? 0x6cb2ff : 0x1560d8); }

Color trouble_color(Theme theme) { return rgb(theme == Theme::dark ? 0xff5c5c : 0xd32020); }

Backdrop backdrop_of(Theme theme) {
    if (theme == Theme::dark) {
        return {rgb(0x14171d), rgb(0xaab6cc), rgb(0xdde2ea), rgb(0xffffff), rgb(0x111419)};
    }
    return {rgb(theme == Theme::white ? 0xffffff : 0xe3e7ed), rgb(0x46526a), rgb(0x232831), rgb(0x1560d8),
            rgb(0xffffff)};
}

}  // namespace carom
