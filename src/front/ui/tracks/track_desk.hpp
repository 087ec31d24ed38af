// The open track: how it is read for the open scene, how the two compare, and the fit. It draws nothing.
#pragma once

#include "fit/fit.hpp"
#include "fit/offers.hpp"
#include "platform/job.hpp"
#include "ui/workspace.hpp"

#include <atomic>
#include <memory>

namespace carom {

inline constexpr std::string_view apply_fit_label = "Apply the fit";

class TrackDesk {
public:
    // Throws InputError.
    TrackDesk(Workspace& workspace, const std::filesystem::path& file);
    TrackDesk(const TrackDesk&) = delete;
    TrackDesk& operator=(const TrackDesk&) = delete;
    ~TrackDesk();

    void update();  // once a frame
    void scene_opened();

    const std::filesystem::path& file() const { return file_; }
    const Sheet& sheet() const { return sheet_; }
    const TrackAnswers& answers() const { return answers_; }
    void answer(TrackAnswers answers);
    const TrackReading& reading() const { return reading_; }
    const std::optional<TrackQuestion>& question() const {
        return offer_question_ ? offer_question_ : reading_.question;
    }
    const std::string& problem() const { return problem_; }  // that no answer was asked for

    // Empty until it can be read for this scene. Its time 0 is the scene's start.
    const Track& track() const { return track_; }
    bool is_matched() const { return !track_.series.empty(); }

    // It waits for any question to be answered, and then for the user to save the open scene. For that it goes by the
    // name offer_path() among the files that are opened.
    void choose_offer(OfferKind kind);
    std::filesystem::path offer_path() const { return file_ / "offer"; }
    bool is_offer_waiting() const { return wanted_offer_.has_value(); }
    void open_offer();

    bool starts_elsewhere() const { return starts_elsewhere_; }  // the scene, than the track
    void start_at_track();

    // Against the scene as it stands, or else against a fit that has just ended. Empty while there are none.
    const Numbers& residuals() const { return shows_result() ? result_->residuals : residuals_; }
    bool shows_result() const { return result_ && result_revision_ == revision_; }

    std::vector<std::string>& free_keys() { return free_; }
    void start_fit();
    void stop_fit();
    bool is_fitting() const { return fit_.is_pending(); }
    double progress() const { return fit_watch_ ? fit_watch_->share.load() : 0; }
    const std::optional<FitResult>& result() const { return result_; }
    bool is_applied() const;
    void apply_result();

private:
    // Shared with a job, which may outlive the desk.
    struct Watch {
        AbandonFlag stop = false;
        std::atomic<double> share = 0;
    };

    void read_again();
    void follow_scene();
    void compare();
    void take_result();
    void change_start(const Scene& start, std::string_view label);

    Workspace& workspace_;
    std::filesystem::path file_;
    Sheet sheet_;
    TrackAnswers answers_;
    TrackReading reading_;
    std::string problem_;
    Track track_;
    std::vector<BodyDef> first_bodies_;                 // as the track starts them
    std::vector<std::pair<std::string, bool>> bodies_;  // the names that it was read for, and whether each moves
    std::uint64_t revision_ = 0;                        // of the scene's edits

    std::optional<OfferKind> wanted_offer_;
    std::optional<TrackQuestion> offer_question_;
    std::optional<Offer> offer_;

    bool starts_elsewhere_ = false;
    bool is_compared_ = false;
    Numbers residuals_;
    std::shared_ptr<Watch> comparison_watch_;
    Job<Numbers> comparison_;

    std::vector<std::string> free_{"e"};
    std::shared_ptr<Watch> fit_watch_;
    Job<FitResult> fit_;
    std::optional<FitResult> result_;
    std::uint64_t result_revision_ = 0;
};

}  // namespace carom
