#include "platform/windows/pipe.hpp"

#include <random>

namespace carom {
namespace {

constexpr DWORD block_bytes = 1 << 16;

}  // namespace

// Only a pipe with a name can be waited for with a time limit.
Handle PipeEnd::open(Direction direction) {
    const bool reads = direction == Direction::reads;
    const std::wstring name =
        LR"(\\.\pipe\carom-)" + std::to_wstring(GetCurrentProcessId()) + L'-' + std::to_wstring(std::random_device()());
    const DWORD mode = FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    event_.reset(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    transfer_.hEvent = event_.get();
    pipe_ = own_handle(CreateNamedPipeW(name.c_str(), mode | (reads ? PIPE_ACCESS_INBOUND : PIPE_ACCESS_OUTBOUND),
                                        PIPE_REJECT_REMOTE_CLIENTS, 1, block_bytes, block_bytes, 0, nullptr));
    if (!event_ || !pipe_) throw std::system_error(last_error());
    // Run-time libraries ask about their standard streams, and set their modes.
    const DWORD rights = reads ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ | FILE_WRITE_ATTRIBUTES;
    Handle other = own_handle(CreateFileW(name.c_str(), rights, 0, nullptr, OPEN_EXISTING, 0, nullptr));
    if (!other) throw std::system_error(last_error());
    return other;
}

void PipeEnd::close() {
    if (is_busy_) {
        // Until it has really stopped, Windows may still use the block.
        DWORD moved = 0;
        CancelIoEx(pipe_.get(), &transfer_);
        GetOverlappedResult(pipe_.get(), &transfer_, &moved, TRUE);
    }
    is_busy_ = false;
    pipe_.reset();
}

void PipeEnd::begin_read() {
    block_.resize(block_bytes);
    note_beginning(ReadFile(pipe_.get(), block_.data(), block_bytes, nullptr, &transfer_));
}

void PipeEnd::begin_write(std::string_view& unsent) {
    block_ = unsent.substr(0, block_bytes);
    note_beginning(WriteFile(pipe_.get(), block_.data(), static_cast<DWORD>(block_.size()), nullptr, &transfer_));
    if (is_open()) unsent.remove_prefix(block_.size());
}

void PipeEnd::note_beginning(BOOL has_ended) {
    is_busy_ = has_ended || GetLastError() == ERROR_IO_PENDING;
    if (!is_busy_) close();
}

std::string_view PipeEnd::finish() {
    if (!is_busy_) return {};
    DWORD moved = 0;
    const bool has_worked = GetOverlappedResult(pipe_.get(), &transfer_, &moved, FALSE) != 0;
    if (!has_worked && GetLastError() == ERROR_IO_INCOMPLETE) return {};
    is_busy_ = false;
    if (!has_worked) close();
    return {block_.data(), has_worked ? moved : 0};
}

}  // namespace carom
