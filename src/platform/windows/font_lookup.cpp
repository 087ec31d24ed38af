#include "platform/font_lookup.hpp"

#include "platform/windows/win32.hpp"

#include <dwrite.h>
#include <wrl/client.h>

#include <optional>

namespace carom {
namespace {

namespace fs = std::filesystem;
using Microsoft::WRL::ComPtr;

ComPtr<IDWriteFontCollection> system_fonts() {
    ComPtr<IDWriteFactory> factory;
    ComPtr<IDWriteFontCollection> fonts;
    if (SUCCEEDED(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, __uuidof(IDWriteFactory),
                                      reinterpret_cast<IUnknown**>(factory.GetAddressOf())))) {
        factory->GetSystemFontCollection(fonts.GetAddressOf());
    }
    return fonts;
}

// The plain font of each family, beginning with those that Windows sets its own text in.
std::vector<ComPtr<IDWriteFont>> plain_fonts(IDWriteFontCollection& fonts) {
    std::vector<UINT32> families;
    for (const wchar_t* name : {L"Segoe UI", L"Segoe UI Symbol", L"Microsoft YaHei", L"Yu Gothic", L"Malgun Gothic",
                                L"Nirmala UI", L"Leelawadee UI"}) {
        UINT32 index = 0;
        BOOL exists = FALSE;
        if (SUCCEEDED(fonts.FindFamilyName(name, &index, &exists)) && exists) families.push_back(index);
    }
    for (UINT32 index = 0; index < fonts.GetFontFamilyCount(); ++index) families.push_back(index);

    std::vector<ComPtr<IDWriteFont>> plain;
    for (const UINT32 index : families) {
        ComPtr<IDWriteFontFamily> family;
        ComPtr<IDWriteFont> font;
        if (SUCCEEDED(fonts.GetFontFamily(index, family.GetAddressOf())) &&
            SUCCEEDED(family->GetFirstMatchingFont(DWRITE_FONT_WEIGHT_NORMAL, DWRITE_FONT_STRETCH_NORMAL,
                                                   DWRITE_FONT_STYLE_NORMAL, font.GetAddressOf()))) {
            plain.push_back(font);
        }
    }
    return plain;
}

// Nothing for a font that is not one file on this machine.
std::optional<FontSource> source_of(IDWriteFont& font) {
    ComPtr<IDWriteFontFace> face;
    ComPtr<IDWriteFontFile> file;
    ComPtr<IDWriteFontFileLoader> loader;
    ComPtr<IDWriteLocalFontFileLoader> local;
    UINT32 files = 1;
    const void* key = nullptr;
    UINT32 key_size = 0;
    UINT32 length = 0;
    if (FAILED(font.CreateFontFace(face.GetAddressOf())) || FAILED(face->GetFiles(&files, file.GetAddressOf())) ||
        FAILED(file->GetReferenceKey(&key, &key_size)) || FAILED(file->GetLoader(loader.GetAddressOf())) ||
        FAILED(loader.As(&local)) || FAILED(local->GetFilePathLengthFromKey(key, key_size, &length))) {
        return std::nullopt;
    }
    std::wstring name(length, L'\0');
    if (FAILED(local->GetFilePathFromKey(key, key_size, name.data(), length + 1))) return std::nullopt;
    return FontSource{name, static_cast<int>(face->GetIndex())};
}

}  // namespace

// Carom brings its own font to Windows, so the system's are not searched by name.
fs::path find_font_file(std::span<const std::string> names, const fs::path& own_folder) {
    std::error_code unreadable;
    for (const std::string& name : names) {
        if (fs::exists(own_folder / name, unreadable)) return own_folder / name;
    }
    return {};
}

std::map<FontSource, std::vector<char32_t>> fonts_for_letters(std::span<const char32_t> letters,
                                                              const std::function<bool(const fs::path&)>& is_usable) {
    std::map<FontSource, std::vector<char32_t>> found;
    const ComPtr<IDWriteFontCollection> collection = letters.empty() ? nullptr : system_fonts();
    if (collection.Get() == nullptr) return found;
    const std::vector<ComPtr<IDWriteFont>> fonts = plain_fonts(*collection.Get());
    for (const char32_t letter : letters) {
        for (const ComPtr<IDWriteFont>& font : fonts) {
            BOOL has_it = FALSE;
            if (FAILED(font->HasCharacter(letter, &has_it)) || !has_it) continue;
            const std::optional<FontSource> source = source_of(*font.Get());
            if (!source || !is_usable(source->file)) continue;
            found[*source].push_back(letter);
            break;
        }
    }
    return found;
}

}  // namespace carom
