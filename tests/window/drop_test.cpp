// Dropping scenes. This runs the application here and hands it SDL's event, so that it can look at the workspace.
#include "app/application.hpp"
#include "session/session.hpp"
#include "support/scratch_folder.hpp"

#include <SDL.h>
#include <gtest/gtest.h>

#include <fstream>

namespace carom {
namespace {

void drop_text(Application& application, const std::filesystem::path& file, const std::string& text) {
    std::ofstream(file) << text;
    SDL_Event event{};
    event.drop.type = SDL_DROPFILE;
    event.drop.file = SDL_strdup(file.c_str());
    SDL_PushEvent(&event);
    do {
        application.frame(0);
    } while (application.has_waiting_events());
}

TEST(Drop, OpensAGoodSceneAndKeepsItWhenTheNextIsBad) {
    const ScratchFolder folder;
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    SDL_setenv("CAROM_CONFIG_DIR", folder.path().c_str(), 1);
    Application application({.size = WindowSize{1280, 720}, .paused = true});
    const Workspace& workspace = application.workspace();

    drop_text(application, folder.path() / "мяч.json", R"({"name": "Мяч 球", "bodies": [{"shape": "sphere"}]})");
    EXPECT_EQ(workspace.session.scene().name, "Мяч 球");
    EXPECT_TRUE(workspace.messages.empty());

    drop_text(application, folder.path() / "bad.json", "{\"bodies\": [\n{\"shape\": \"box\", \"e\": 7}]}");
    EXPECT_EQ(workspace.session.scene().name, "Мяч 球");
    EXPECT_EQ(workspace.scene_path.filename(), "мяч.json");
    ASSERT_EQ(workspace.messages.size(), 1U);
    for (const char* const part : {"bad.json:2", "bodies[0].e", "0 to 1"}) {
        EXPECT_NE(workspace.messages[0].detail.find(part), std::string::npos) << workspace.messages[0].detail;
    }
}

}  // namespace
}  // namespace carom
