// The inside of one impact, with a cursor that moves through it while the scene's clock stands still.
#pragma once

#include "explain/inside_impact.hpp"
#include "ui/inspector/moment_chart.hpp"
#include "ui/workspace.hpp"
#include "view/squeeze_sight.hpp"

namespace carom {

class Status;

class InsideView {
public:
    explicit InsideView(Workspace& workspace) : workspace_(workspace) {}

    void show(const ImpactRecord& impact);  // it must have an inside
    const InsideImpact& inside() const { return inside_; }

    // Into the present window. Returns whether the user moved the cursor, for which the scene should be at the impact.
    bool draw();

    // Shows the scene as it is at the cursor. The sight must be of the impact's instant.
    void add_to_sight(Sight& sight);

    void report(Status& status) const;

private:
    void chart_forces();
    void chart_speeds();
    bool draw_player();
    void draw_figures() const;
    bool draw_events();
    void show_squeeze(Sight& sight);

    Workspace& workspace_;
    ImpactRecord impact_;
    InsideImpact inside_;
    MomentChart chart_;
    double cursor_ = 0;  // see InsideImpact::progress
    bool rubs_ = false;  // an elastic impact has friction enough to chart
    bool is_playing_ = false;
    bool has_moved_ = false;  // until it has, playing starts from the beginning

    // What the sight points to.
    std::vector<BodyState> states_;
    ImpactRecord so_far_;
    SqueezeSight squeeze_;
};

}  // namespace carom
