// Another engine's log in the window: each record as a scene, with their outcome as a ghost beside the right one.
#pragma once

#include "check/verdict.hpp"
#include "platform/job.hpp"
#include "ui/inspector/board_view.hpp"

#include <atomic>

namespace carom {

class Status;

// Plain text with _ before a subscript, each statement on a line of its own.
void draw_plain_card(std::string_view text, ImU32 color, Font font);

// Their result beside the right one, and the rules that it breaks.
void draw_results(const LoggedImpact& record, const Verdict& verdict, std::string_view theirs);

class LogView {
public:
    explicit LogView(Workspace& workspace) : workspace_(workspace) {}
    LogView(const LogView&) = delete;
    LogView& operator=(const LogView&) = delete;
    ~LogView() { stop_checking(); }

    // Reads and checks it on another thread. A bad log is told of, and leaves the open scene as it is.
    void open(const std::filesystem::path& file);
    void update();
    void scene_opened();

    bool is_open() const { return !log_.records.empty(); }
    void draw();
    void add_to_sight(Sight& sight) const;
    void report(Status& status) const;

private:
    struct CheckedLog {
        std::string name;
        std::vector<JudgedRecord> records;  // of a long log, only some
        LogSummary summary;
    };

    void stop_checking();
    void go_to(std::size_t index);
    void show_record(std::size_t index);
    void draw_toolbar();
    void draw_advice();
    void draw_verdict();
    void draw_all_records();

    Workspace& workspace_;
    std::atomic<bool> is_stopping_ = false;
    Job<CheckedLog> checking_;
    std::string checking_name_;
    CheckedLog log_;
    std::size_t index_ = 0;
    std::optional<std::size_t> next_index_;
    bool is_opening_record_ = false;
    bool has_ghost_ = false;
    bool is_in_turn_ = false;  // the working is in the engine's order
    int page_ = 0;
    ImpactRecord right_;
    BoardView board_;
};

}  // namespace carom
