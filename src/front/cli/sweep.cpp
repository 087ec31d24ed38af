#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scene_arguments.hpp"
#include "cli/sweep_plan.hpp"
#include "platform/job.hpp"
#include "study/scene_run.hpp"
#include "text/csv.hpp"
#include "text/files.hpp"
#include "text/numbers.hpp"
#include "world/world.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <map>
#include <mutex>

namespace carom {
namespace {

struct SweepArguments {
    SceneArguments scene;
    DurationArguments duration;
    std::vector<std::string> varied;
    std::vector<std::string> results;
    std::string csv = "-";
};

// What the reader of the table should know about its runs.
class SweepCaveats {
public:
    void note(const World& world) {
        approximate_ += world.approximate_impact_count() > 0 ? 1 : 0;
        in_bulk_ += world.bulk_step_count() > 0 ? 1 : 0;
    }

    void note(std::size_t run, const BreakdownError& error) {
        if (broken_++ > 0 && run > first_broken_) return;
        first_broken_ = run;
        first_cause_ = error.what();
    }

    // Writes to standard error, and gives the exit status.
    int report(std::size_t runs) const {
        if (approximate_ > 0)
            std::fprintf(stderr, "carom: %zu of %zu runs had approximate impacts\n", approximate_, runs);
        if (in_bulk_ > 0)
            std::fprintf(stderr, "carom: in %zu of %zu runs some bodies went in bulk, which is approximate\n", in_bulk_,
                         runs);
        if (broken_ == 0) return exit_done;
        std::fprintf(stderr, "carom: %zu of %zu runs failed, and their results are empty. In run %zu, %s\n", broken_,
                     runs, first_broken_ + 1, first_cause_.c_str());
        return exit_fault;
    }

private:
    std::size_t approximate_ = 0;
    std::size_t in_bulk_ = 0;
    std::size_t broken_ = 0;
    std::size_t first_broken_ = 0;
    std::string first_cause_;
};

// Does the runs as jobs, and hands back their rows in order. Where jobs have no threads, next_rows() does one run.
class SweepWorkers {
public:
    SweepWorkers(const SweepPlan& plan, const DurationArguments& duration, int threads)
        : plan_(plan), duration_(duration), shares_done_(std::min<std::size_t>(threads, plan.runs)) {
        if (!jobs_have_threads()) return;
        const int threads_a_run = threads / static_cast<int>(shares_done_.size());
        for (std::atomic<double>& share : shares_done_)
            jobs_.emplace_back().start([this, &share, threads_a_run] { work(share, threads_a_run); });
    }

    ~SweepWorkers() {
        change([&] { stopping_ = true; });
        jobs_.clear();
    }

    bool finished() const { return handed_back_ == plan_.runs; }

    // Waits a moment, and gives the rows that are ready. Throws what a run threw.
    std::string next_rows() {
        constexpr std::chrono::milliseconds moment(100);  // the progress bar and Ctrl+C are seen to this often
        if (jobs_.empty()) do_run(claimed_++, shares_done_[0], 1);
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, moment, [&] { return jobs_.empty() || failure_ || done_ == plan_.runs; });
        if (failure_) std::rethrow_exception(failure_);
        std::string text;
        while (const auto row = rows_.extract(handed_back_)) {
            text += row.mapped();
            ++handed_back_;
        }
        changed_.notify_all();
        return text;
    }

    double runs_done() const {
        auto sum = static_cast<double>(done_);
        for (const std::atomic<double>& share : shares_done_) sum += share;
        return sum;
    }

    const SweepCaveats& caveats() const { return caveats_; }  // once it has finished

private:
    template <class Change>
    void change(const Change& make) {
        const std::scoped_lock lock(mutex_);
        make();
        if (stopping_ || done_ == plan_.runs) changed_.notify_all();
    }

    std::optional<std::size_t> claim_run() {
        // Rows wait in memory for a slow run before them, or for a slow reader.
        constexpr std::size_t most_waiting = 20'000;
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stopping_ || claimed_ < handed_back_ + most_waiting; });
        return stopping_ || claimed_ == plan_.runs ? std::nullopt : std::optional(claimed_++);
    }

    void do_run(std::size_t run, std::atomic<double>& share, int threads) {
        Scene scene = scene_of_run(plan_, run);
        const RunOptions options{
            .steps = steps_to_run(duration_, scene),
            .threads = threads,
            .readouts = plan_.results,
            .progress = [&](double done) { share = done; },
            .should_stop = [&](const World&) { return stopping_ || (!jobs_have_threads() && interrupted()); }};
        CsvWriter csv;
        for (const std::string& value : values_of_run(plan_, run)) {
            const auto number = parse_number(value);
            number ? csv.number(*number) : csv.text(value);
        }
        try {
            const RunOutcome outcome = run_scene(scene.settings, std::move(scene.bodies), scene.mechanism, options);
            if (outcome.stopped_early) return;
            for (const ReadoutValue& value : outcome.values) csv.number(value.measured.value_or(NAN));
            change([&] { caveats_.note(outcome.world); });
        } catch (const BreakdownError& error) {
            for (std::size_t i = 0; i < plan_.results.size(); ++i) csv.number(NAN);
            change([&] { caveats_.note(run, error); });
        }
        change([&] {
            rows_[run] = csv.end_row().take();
            share = 0;
            ++done_;
        });
    }

    void work(std::atomic<double>& share, int threads) {
        try {
            while (const auto run = claim_run()) do_run(*run, share, threads);
        } catch (...) {
            change([&] {
                failure_ = std::current_exception();
                stopping_ = true;
            });
        }
    }

    const SweepPlan& plan_;
    DurationArguments duration_;
    std::vector<std::atomic<double>> shares_done_;  // of each worker's present run
    std::vector<Job<void>> jobs_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::size_t, std::string> rows_;
    std::size_t claimed_ = 0;
    std::size_t handed_back_ = 0;
    SweepCaveats caveats_;
    std::atomic<std::size_t> done_ = 0;
    std::atomic<bool> stopping_ = false;
    std::exception_ptr failure_;
};

std::string sweep_header(const SweepPlan& plan) {
    CsvWriter csv;
    for (const SweepAxis& axis : plan.axes) csv.text(axis.key);
    for (const Readout& result : plan.results) csv.text(result.label);
    return csv.end_row().take();
}

int sweep_scene(const SweepArguments& arguments) {
    check_outputs(arguments.scene.path, {arguments.csv});
    const int threads = thread_count(arguments.scene);
    const SweepPlan plan = plan_sweep(load_scene(arguments.scene), arguments.varied, arguments.results);
    steps_to_run(arguments.duration, plan.scene);  // for its errors, before the output is touched

    OutputFile out(path_from_text(arguments.csv));
    out.write(sweep_header(plan));
    out.flush();
    ProgressBar bar(plan.runs);
    SweepWorkers workers(plan, arguments.duration, threads);
    while (!workers.finished()) {
        bar.draw(workers.runs_done());
        const std::string rows = workers.next_rows();
        if (!rows.empty() && out.is_standard_output()) bar.erase();
        out.write(rows);
        out.flush();
        throw_if_interrupted();
    }
    bar.erase();
    out.close();
    return workers.caveats().report(plan.runs);
}

}  // namespace

CliCommand sweep_command() {
    const auto arguments = std::make_shared<SweepArguments>();
    CliCommand command{
        .name = "sweep",
        .summary = "Run a scene over many values, and write a CSV row for each run",
        .examples = {"carom sweep bounce-heights --vary contact.e=0:1:21 --result "
                     "'height=peak(gold,1)-gold.radius'",
                     "carom sweep head-on --vary contact.e=0:1:5 --vary red.mass=1,2,10 --csv table.csv"},
        .run = [arguments] { return sweep_scene(*arguments); }};
    command.options = {
        {"--vary", "KEY=VALUES",
         "A key as for --set, with FIRST:LAST:COUNT or a list A,B,C. Several give every combination",
         &arguments->varied, true},
        {"--result", "EXPRESSION",
         "A column, such as ball.vx, impact_count, peak(ball,1) or NAME=after(ball,1,j_n). Unless given: the lesson's "
         "readouts, the energies, and the final states of up to ten bodies",
         &arguments->results},
        {"--csv", "FILE", "Where the table goes; standard output unless given", &arguments->csv}};
    add_options(command, arguments->duration);
    add_options(command, arguments->scene);
    return command;
}

}  // namespace carom
