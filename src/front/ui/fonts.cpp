#include "ui/fonts.hpp"

#include "platform/font_lookup.hpp"
#include "render/data_files.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <set>
#include <vector>

namespace carom {
namespace {

struct FontFace {
    FontStyle style;
    float points;
};

// In the order of Font.
constexpr std::array<FontFace, 9> font_faces{{{FontStyle::regular, 16},
                                              {FontStyle::bold, 16},
                                              {FontStyle::italic, 16},
                                              {FontStyle::regular, 14},
                                              {FontStyle::regular, 19},
                                              {FontStyle::bold, 21},
                                              {FontStyle::regular, 32},
                                              {FontStyle::bold, 32},
                                              {FontStyle::italic, 32}}};

// Latin, Greek, punctuation, super- and subscripts, arrows, and signs of mathematics.
constexpr std::array<ImWchar, 17> standard_letters{0x20,   0xff,   0x391,  0x3c9,  0x2010, 0x2027,
                                                   0x2032, 0x2033, 0x2070, 0x209c, 0x2190, 0x2195,
                                                   0x2211, 0x221e, 0x2248, 0x2265, 0};

// The atlas is one texture, so a file of nothing but rare letters must not fill it.
constexpr std::size_t most_extra_letters = 2500;

constexpr float largest_oversampled_pixels = 30;  // larger letters are sharp without, and would swell the atlas
constexpr float stroke_darkening = 1.1F;          // thin strokes look faint without hinting

struct FontState {
    std::array<ImFont*, font_faces.size()> fonts{};
    std::array<float, font_faces.size()> sizes{};
    std::set<ImWchar> extra_letters;
    bool is_stale = false;

    // The atlas points into these.
    std::map<std::filesystem::path, std::vector<char>> files;
    std::vector<ImWchar> inter_ranges;
    std::map<FontSource, std::vector<ImWchar>> fallback_ranges;
};

FontState font_state;

bool is_standard_letter(unsigned code) {
    for (std::size_t i = 0; standard_letters[i] != 0; i += 2) {
        if (code >= standard_letters[i] && code <= standard_letters[i + 1]) return true;
    }
    return code < 0x20;
}

std::vector<char>& font_bytes(const std::filesystem::path& file) {
    const auto [entry, is_new] = font_state.files.try_emplace(file);
    std::error_code error;
    const std::uintmax_t size = is_new ? std::filesystem::file_size(file, error) : 0;
    if (is_new && !error && is_outline_font(file)) {
        entry->second.resize(size);
        std::ifstream stream(file, std::ios::binary);
        stream.read(entry->second.data(), static_cast<std::streamsize>(size));
        if (!stream) entry->second.clear();
    }
    return entry->second;
}

// For each extra letter, the first of the system's fonts that has it. Inter still wins where it has the letter.
std::map<FontSource, std::vector<ImWchar>> find_fallbacks() {
    std::map<FontSource, std::vector<ImWchar>> found;
    const std::vector<char32_t> wanted(font_state.extra_letters.begin(), font_state.extra_letters.end());
    const auto is_usable = [](const std::filesystem::path& file) { return !font_bytes(file).empty(); };
    for (const auto& [source, letters] : fonts_for_letters(wanted, is_usable)) {
        // ImGui takes pairs of a first and a last letter, and then a zero.
        for (const char32_t letter : letters)
            found[source].insert(found[source].end(), 2, static_cast<ImWchar>(letter));
        found[source].push_back(0);
    }
    return found;
}

ImFont* add_font(const FontSource& source, float pixels, const std::vector<ImWchar>& ranges, bool merges) {
    ImFontConfig config;
    config.FontNo = source.index;
    config.MergeMode = merges;
    config.OversampleH = pixels > largest_oversampled_pixels ? 1 : 2;
    config.OversampleV = 1;
    config.RasterizerMultiply = stroke_darkening;
    config.SizePixels = pixels;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    std::vector<char>& bytes = font_bytes(source.file);
    if (bytes.empty()) return atlas.AddFontDefault(&config);
    config.FontDataOwnedByAtlas = false;
    return atlas.AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), pixels, &config, ranges.data());
}

}  // namespace

void load_fonts(float scale, float density, bool with_poster_fonts) {
    FontState& state = font_state;
    ImGui::GetIO().Fonts->Clear();
    state.is_stale = false;
    state.fallback_ranges = find_fallbacks();
    state.inter_ranges.assign(standard_letters.begin(), standard_letters.end() - 1);
    for (const ImWchar letter : state.extra_letters)
        state.inter_ranges.insert(state.inter_ranges.end(), {letter, letter});
    state.inter_ranges.push_back(0);

    if (fonts_load_on_demand()) density = 1;
    for (std::size_t i = 0; i < font_faces.size(); ++i) {
        constexpr auto first_poster = static_cast<std::size_t>(Font::poster);
        if (i >= first_poster && !with_poster_fonts) {
            state.fonts[i] = state.fonts[i - first_poster];
            state.sizes[i] = state.sizes[i - first_poster];
            continue;
        }
        const float pixels = std::round(font_faces[i].points * scale * density);
        state.sizes[i] = pixels / density;
        state.fonts[i] = add_font({font_file(font_faces[i].style)}, pixels, state.inter_ranges, false);
        for (const auto& [source, ranges] : state.fallback_ranges) add_font(source, pixels, ranges, true);
    }
    bake_fonts(density);
    set_default_font(state.fonts[0], state.sizes[0]);
}

void need_glyphs(std::string_view text) {
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at < end;) {
        unsigned code = static_cast<unsigned char>(*at);
        at += code < 0x80 ? 1 : std::max(1, decode_character(code, at, end));
        if (code < 0x80 || code > IM_UNICODE_CODEPOINT_MAX || is_standard_letter(code)) continue;
        if (font_state.extra_letters.size() >= most_extra_letters) return;
        if (font_state.extra_letters.insert(static_cast<ImWchar>(code)).second) font_state.is_stale = true;
    }
}

bool glyphs_are_wanted() { return font_state.is_stale; }

Font sharp_font(Font font, float pixels) {
    if (pixels <= font_size(font) + 1) return font;
    if (font == Font::italic) return Font::poster_italic;
    return font == Font::bold || font == Font::title ? Font::poster_bold : Font::poster;
}

ImFont* ui_font(Font font) { return font_state.fonts[static_cast<std::size_t>(font)]; }

float font_size(Font font) { return font_state.sizes[static_cast<std::size_t>(font)]; }

ImVec2 text_size(std::string_view text, Font font) {
    if (text.empty()) return {0, font_size(font)};
    need_glyphs(text);
    return ui_font(font)->CalcTextSizeA(font_size(font), FLT_MAX, 0, text.data(), text.data() + text.size());
}

void draw_text(ImDrawList& list, ImVec2 corner, ImU32 color, std::string_view text, Font font) {
    if (text.empty()) return;
    need_glyphs(text);
    list.AddText(ui_font(font), font_size(font), corner, color == 0 ? ui_colors().text : color, text.data(),
                 text.data() + text.size());
}

UseFont::UseFont(Font font) { push_font(ui_font(font), font_size(font)); }

UseFont::~UseFont() { ImGui::PopFont(); }

}  // namespace carom
