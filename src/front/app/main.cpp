#include "app/window_command.hpp"

int main(int argc, char** argv) { return carom::run_command_line(argc, argv, carom::window_command()); }
