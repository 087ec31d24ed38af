#pragma once

namespace carom {

// An OpenGL 3.3 context that needs no display, current for as long as it lives.
class OffscreenContext {
public:
    OffscreenContext();  // throws std::runtime_error, naming the cause, if there is none to be had
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();
};

}  // namespace carom
