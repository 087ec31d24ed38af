// The sliders that a scene offers while it is presented, and the dialog that chooses them.
#pragma once

#include "scene/tunable.hpp"
#include "ui/workspace.hpp"

#include <map>

namespace carom {

class ChosenSliders {
public:
    explicit ChosenSliders(Workspace& workspace) : workspace_(workspace) {}

    // The scene's own, or else e, f and μ, but for those that a lab locks.
    std::vector<ChosenSlider> in_use() const;

    void draw(const ChosenSlider& chosen);  // as wide as the present column

    void open_dialog();
    void draw_dialog();
    void forget() { memory_.clear(); }  // when another scene is opened

private:
    struct Memory {
        KeySlider track;  // kept, or it would follow the value that it changes
        Vec3 direction{0};
    };

    BodyDef body_of(const Tunable& tunable) const;
    double value_of(const Tunable& tunable) const;
    Memory& memory_of(const Tunable& tunable);
    std::string title_of(const Tunable& tunable) const;
    void apply(const Tunable& tunable, double value);
    void draw_chosen(std::vector<ChosenSlider>& list);
    void draw_offers(std::vector<ChosenSlider>& list);

    Workspace& workspace_;
    std::map<std::string, Memory> memory_;  // by path
    bool restarted_run_ = false;            // by a slider that is still held
    bool is_dialog_open_ = false;
    BodyId offered_body_ = no_body;
    std::string offered_part_;
};

}  // namespace carom
