// The presenting mode: under the scene stand one large equation and the chosen sliders, and nothing else.
#pragma once

#include "explain/math_tree.hpp"
#include "ui/shell/chosen_sliders.hpp"
#include "ui/shell/layout.hpp"

namespace carom {

// The size of everything while presenting, in a window of this many pixels: 1.5 at 1280×720.
double presenting_scale(int width, int height);

class Presenter {
public:
    explicit Presenter(Workspace& workspace) : workspace_(workspace), sliders_(workspace) {}

    std::vector<Action> actions();
    void scene_opened();

    // At the right end of the top bar, from the cursor on.
    float buttons_width() const;
    void draw_buttons();

    ScreenRect view_within(const ScreenRect& area) const;
    void draw_below_view(const ScreenRect& area);
    void draw_dialog() { sliders_.draw_dialog(); }
    void report(Status& status) const;

private:
    struct Headline {
        std::string caption;
        std::vector<Math> lines;
    };

    Headline headline();
    Headline lesson_headline();
    void draw_headline(const ScreenRect& band);
    int slider_rows() const;

    Workspace& workspace_;
    ChosenSliders sliders_;
    Headline of_lesson_;
    std::optional<std::uint64_t> lesson_revision_;  // of the editor, when that was worked out
    std::string drawn_text_;
    float drawn_size_ = 0;
};

}  // namespace carom
