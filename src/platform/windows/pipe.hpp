// Our end of a pipe to another program. A read or a write is begun, and goes on by itself while we wait or do not.
#pragma once

#include "platform/windows/win32.hpp"

#include <cstdint>

namespace carom {

class PipeEnd {
public:
    enum class Direction : std::uint8_t { reads, writes };

    PipeEnd() = default;
    PipeEnd(const PipeEnd&) = delete;
    PipeEnd& operator=(const PipeEnd&) = delete;
    ~PipeEnd() { close(); }

    Handle open(Direction direction);  // gives the other end; throws std::system_error
    void close();
    bool is_open() const { return pipe_ != nullptr; }

    // Each needs a pipe that is open and not busy. A pipe that the other program has closed is closed here too.
    void begin_read();
    void begin_write(std::string_view& unsent);  // takes a block off the front

    bool is_busy() const { return is_busy_; }
    HANDLE event() const { return event_.get(); }  // is set when what was begun has ended

    // If what was begun has ended, gives the bytes that were moved. They last until the next call.
    std::string_view finish();

private:
    void note_beginning(BOOL has_ended);

    Handle pipe_;
    Handle event_;
    OVERLAPPED transfer_{};
    std::string block_;
    bool is_busy_ = false;
};

}  // namespace carom
