#include "app/window_command.hpp"

#ifdef _WIN32
#include "platform/windows/start.hpp"

int wmain(int count, wchar_t** arguments) {
    return carom::run_on_windows(count, arguments, [](int argc, char** argv) {
        return carom::run_command_line(argc, argv, carom::window_command());
    });
}
#else
int main(int argc, char** argv) { return carom::run_command_line(argc, argv, carom::window_command()); }
#endif
