#include "ui/lesson/lesson_values.hpp"

#include "study/scene_run.hpp"

namespace carom {

void LessonValues::update(const Session& session) {
    constexpr std::size_t most_bodies_rerun = 300;  // past this a second run would lag behind the sliders
    if (rerun_.is_done()) rerun_values_ = rerun_.take();
    values_ = session.measurer().values(session.world());
    source_ = Source::this_run;
    if (values_.empty() || !session.measurer().disturbed(session.world())) return;
    source_ = session.world().body_count() > most_bodies_rerun ? Source::disturbed : Source::fresh_run;
    if (source_ == Source::disturbed) return;

    // While a slider is dragged, each run is left to finish, so that the numbers keep coming.
    if (!rerun_.is_pending() && rerun_at_ != session.editor().edit_revision()) {
        rerun_at_ = session.editor().edit_revision();
        if (Scene start = session.scene_at_start(); start != rerun_scene_) {
            rerun_scene_ = std::move(start);
            is_cancelled_ = std::make_shared<std::atomic<bool>>(false);
            rerun_.start([cancelled = is_cancelled_, scene = rerun_scene_] {
                return measure_lesson(scene, [&] { return cancelled->load(); });
            });
        }
    }
    if (rerun_values_.size() == values_.size()) {
        values_ = rerun_values_;
        return;
    }
    for (ReadoutValue& value : values_) value = {value.formula, std::nullopt, false, value.problem};
}

void LessonValues::forget() {
    if (is_cancelled_) *is_cancelled_ = true;
    rerun_.abandon();
    rerun_at_.reset();
    rerun_scene_ = {};
    rerun_values_.clear();
}

}  // namespace carom
