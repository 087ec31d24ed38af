#include "ui/lesson/live_lesson.hpp"

#include "study/scene_run.hpp"

#include <stdexcept>
#include <utility>

namespace carom {

void LiveLesson::follow(Scene scene) {
    if (scene == scene_) return;
    // While a slider is dragged the old numbers stay and each run is left to finish, so that nothing flickers.
    const bool has_other_text =
        scene.description != scene_.description || scene.lesson != scene_.lesson || scene.lab != scene_.lab;
    scene_ = std::move(scene);
    is_due_ = true;
    if (!has_other_text) return;
    stop();
    result_ = {worked_at_start(scene_)};
}

void LiveLesson::update() {
    if (job_.is_done()) result_ = job_.take();
    if (job_.is_pending() || !std::exchange(is_due_, false)) return;
    is_cancelled_ = std::make_shared<std::atomic<bool>>(false);
    job_.start([is_cancelled = is_cancelled_, scene = scene_, measures = measures_readouts_]() -> Result {
        const auto cancelled = [&] { return is_cancelled->load(); };
        try {
            return {worked_lesson(scene, cancelled),
                    measures ? measure_lesson(scene, cancelled) : std::vector<ReadoutValue>()};
        } catch (const std::runtime_error&) {
            return {worked_at_start(scene)};  // the run broke down, which the window tells of when it is played
        }
    });
}

void LiveLesson::stop() {
    if (is_cancelled_) *is_cancelled_ = true;
    job_.abandon();
}

}  // namespace carom
