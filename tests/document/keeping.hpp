// A document with no window around it.
#pragma once

#include "document/document.hpp"
#include "support/scratch_folder.hpp"
#include "text/files.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace carom {

class Keeping : public testing::Test, private DocumentHost {
protected:
    Keeping() { open_as({.name = "Drop", .bodies = {ball_at({0, 5, 0})}}, {}); }

    static BodyDef ball_at(const Vec3& position, const char* name = "ball") {
        return {{name}, {.shape = Shape::sphere(0.5)}, {.position = position}};
    }

    void open_as(Scene scene, const std::filesystem::path& path) {
        open_file = path;
        session.load(std::move(scene));
        document.opened();
    }

    void add_ball() {
        session.editor().edit_bodies(std::vector<BodyEdit>{{no_body, ball_at({3, 0, 0}, "added")}}, Target::start,
                                     "Add");
    }

    void wait_for_copy() {
        while (!document.copy_is_current() && !HasFailure()) {
            document.keep_copy();
            std::this_thread::yield();
        }
    }

    ScratchFolder scratch;
    std::filesystem::path config = scratch.path() / "config";
    std::filesystem::path state = scratch.path() / "state";
    std::filesystem::path lessons = scratch.path() / "scenes";
    std::filesystem::path file = scratch.path() / path_from_text("落下 é.json");
    std::filesystem::path open_file;
    Session session;
    Document document{session, *this, {config, state, lessons}};

private:
    const std::filesystem::path& scene_path() const override { return open_file; }
    Preferences& preferences() override { return preferences_; }
    void add_view(Scene& scene) const override { scene.camera.emplace(); }
    void open(Scene scene, const std::filesystem::path& path, bool /*keeps_camera*/) override {
        open_as(std::move(scene), path);
    }
    void saved(const std::filesystem::path& path, Target /*what*/) override { open_file = path; }
    void copy_failed(const std::string& cause) override { ADD_FAILURE() << cause; }

    Preferences preferences_;
};

}  // namespace carom
