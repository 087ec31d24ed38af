#pragma once

#include <stdexcept>

namespace carom {

class NoOpenGl : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// An OpenGL 3.3 context that needs no display, current for as long as it lives.
class OffscreenContext {
public:
    OffscreenContext();  // throws NoOpenGl, naming the cause, if there is none to be had
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();
};

}  // namespace carom
