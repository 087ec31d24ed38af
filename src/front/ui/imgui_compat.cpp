#include "ui/imgui_compat.hpp"

#include "platform/system.hpp"

#include <SDL.h>
#include <imgui_internal.h>

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#elif __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#endif

#include <array>

namespace carom {
namespace {

bool imgui_key_pressed(int key) {
#if IMGUI_VERSION_NUM >= 18700
    return ImGui::IsKeyPressed(static_cast<ImGuiKey>(key));
#else
    const int index = ImGui::GetKeyIndex(key);
    return index >= 0 && ImGui::IsKeyPressed(index);
#endif
}

}  // namespace

bool key_pressed(Key key) {
#if IMGUI_VERSION_NUM >= 18700
    constexpr int keypad_enter = ImGuiKey_KeypadEnter;
#else
    constexpr int keypad_enter = ImGuiKey_KeyPadEnter;
#endif
    constexpr std::array<int, 9> keys{ImGuiKey_Enter,     ImGuiKey_Escape,    ImGuiKey_UpArrow,
                                      ImGuiKey_DownArrow, ImGuiKey_LeftArrow, ImGuiKey_RightArrow,
                                      ImGuiKey_Tab,       ImGuiKey_Backspace, ImGuiKey_Delete};
    return imgui_key_pressed(keys[static_cast<std::size_t>(key)]) ||
           (key == Key::enter && imgui_key_pressed(keypad_enter));
}

void draw_texture(ImDrawList& list, unsigned texture, ImVec2 from, ImVec2 to, float rounding) {
#if IMGUI_VERSION_NUM >= 19140
    const ImTextureID id = texture;
#else
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's own way to carry an OpenGL name
    const auto id = reinterpret_cast<ImTextureID>(static_cast<std::uintptr_t>(texture));
#endif
    list.AddImageRounded(id, from, to, {0, 0}, {1, 1}, IM_COL32_WHITE, rounding);
}

bool begin_child(const char* id, ImVec2 size, bool padded, ImGuiWindowFlags flags) {
#if IMGUI_VERSION_NUM >= 19000
    return ImGui::BeginChild(id, size, padded ? ImGuiChildFlags_AlwaysUseWindowPadding : 0, flags);
#else
    return ImGui::BeginChild(id, size, false, flags | (padded ? ImGuiWindowFlags_AlwaysUseWindowPadding : 0));
#endif
}

bool overlappable_button(const char* id, ImVec2 size, ImGuiButtonFlags flags) {
#if IMGUI_VERSION_NUM >= 18970
    ImGui::SetNextItemAllowOverlap();
    return ImGui::InvisibleButton(id, size, flags);
#else
    const bool pressed = ImGui::InvisibleButton(id, size, flags | ImGuiButtonFlags_AllowItemOverlap);
    ImGui::SetItemAllowOverlap();
    return pressed;
#endif
}

bool is_item_uncovered() {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    const ImGuiID covering = context.HoveredIdPreviousFrame;
    return ImGui::IsItemHovered() && (covering == 0 || covering == ImGui::GetItemID());
}

void push_font(ImFont* font, [[maybe_unused]] float size) {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(font, size);
#else
    ImGui::PushFont(font);
#endif
}

void set_default_font(ImFont* font, [[maybe_unused]] float size) {
    ImGui::GetIO().FontDefault = font;
#if IMGUI_VERSION_NUM >= 19200
    ImGui::GetStyle().FontSizeBase = size;
#endif
}

void bake_fonts([[maybe_unused]] float density) {
#if IMGUI_VERSION_NUM < 19200
    ImGui::GetIO().Fonts->Build();
    ImGui::GetIO().FontGlobalScale = 1 / density;
#endif
}

bool fonts_load_on_demand() { return IMGUI_VERSION_NUM >= 19200 && (ImGui::GetIO().BackendFlags != 0); }

bool is_typing() {
    return ImGui::GetActiveID() != 0 && ImGui::GetCurrentContext()->InputTextState.ID == ImGui::GetActiveID();
}

void close_popups() { ImGui::ClosePopupsOverWindow(nullptr, true); }

int decode_character(unsigned& code, const char* from, const char* end) { return ImTextCharFromUtf8(&code, from, end); }

void start_backends(SDL_Window* window, void* gl_context) {
    ImGui_ImplSDL2_InitForOpenGL(window, gl_context);
    ImGui_ImplOpenGL3_Init(runs_in_browser ? "#version 300 es" : "#version 330 core");
#if IMGUI_VERSION_NUM >= 18700
    // The main loop already gives each press and release a frame of its own.
    ImGui::GetIO().ConfigInputTrickleEventQueue = false;
#else
    // An input method shows its choices beside the caret. Later back ends see to that themselves.
    ImGui::GetIO().ImeSetInputScreenPosFn = [](int x, int y) {
        SDL_Rect caret{x, y, 1, static_cast<int>(ImGui::GetIO().FontDefault->FontSize)};
        SDL_SetTextInputRect(&caret);
    };
#endif
#if IMGUI_VERSION_NUM >= 19120
    ImGui::GetIO().ConfigDebugHighlightIdConflicts = false;
#endif
}

void stop_backends() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
}

void pass_event_to_imgui(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

void start_backend_frame([[maybe_unused]] bool fonts_changed, const InputState& input) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();

    // The back end polls the mouse where it is now, which in a slow frame is far from where it was pressed.
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
    io.AddMousePosEvent(input.mouse.x, input.mouse.y);
#else
    io.MousePos = input.mouse;
    for (std::size_t i = 0; i < input.buttons.size(); ++i) io.MouseDown[i] = input.buttons[i];
    io.MouseWheel = input.wheel.y;
    io.MouseWheelH = input.wheel.x;
    io.KeyShift = input.shift;
    io.KeyCtrl = input.ctrl;
    io.KeyAlt = input.alt;
#endif
#if IMGUI_VERSION_NUM < 19200
    if (fonts_changed) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
#endif
}

void draw_imgui() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

}  // namespace carom
