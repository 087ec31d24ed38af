#include "session/session.hpp"
#include "ui/panels/panels.hpp"
#include "ui/status.hpp"

#include <algorithm>

namespace carom {
namespace {

// A key of the scene that names a body, and keeps to that body when it is renamed.
class BodyByName {
public:
    void follow(const Session& session, std::string& name) {
        const BodyId known = session.find(body_);
        if (name == name_ && known != no_body) {
            name = session.world().labels()[known].name;
        } else {
            const BodyId named = frame_named(name, session.world()).body;
            body_ = named == no_body ? StableId::none : session.stable_id(named);
        }
        name_ = name;
    }

private:
    std::string name_;
    StableId body_ = StableId::none;
};

class SceneAids final : public Feature {
public:
    explicit SceneAids(Workspace& workspace) : workspace_(workspace), session_(workspace.session) {}

    void update() override {
        Shown& shown = workspace_.shown;
        frame_body_.follow(session_, shown.frame);
        diagram_body_.follow(session_, shown.free_body_of);
        // The diagram stays when the selection goes, and so is in pictures and in the saved scene.
        const std::optional<Hand>& hand = session_.world().hand();
        const BodyId selected = hand                           ? hand->body
                                : workspace_.selection.empty() ? no_body
                                                               : workspace_.selection.back();
        if (shown.free_body && session_.exists(selected) && session_.world().models()[selected].moves())
            shown.free_body_of = session_.world().labels()[selected].name;
    }

    void scene_opened() override { frame_body_ = diagram_body_ = {}; }

    void add_to_sight(Sight& sight) override {
        // A throw is aimed over the ground, and its arrow would be in the way of a diagram of forces.
        sight.aiming =
            sight.aiming && sight.frame.is_ground() && (sight.free_body == nullptr || workspace_.shown.velocity);
        if (const auto& pair = workspace_.selected_contact)
            sight.selected_contact = {session_.find(pair->a), session_.find(pair->b)};
    }

    void add_to_frame(Frame& frame) override {
        constexpr double buttons_height = 42;  // points
        frame.top_margin = buttons_height;
    }

    void report(Status& status) const override {
        const SceneFrame& drawn = workspace_.drawn;
        const std::span<const BodyLabel> labels = session_.world().labels();
        for (const ArrowSource& source : drawn.sources) {
            const bool is_of_body =
                source.kind == ArrowSource::Kind::reading || source.kind == ArrowSource::Kind::velocity;
            if (is_of_body && source.index < labels.size())
                status.vector("drawn." + labels[source.index].name + "." + std::string(quantity_name(source.quantity)),
                              source.value);
        }
        std::string words;
        const auto add = [&](const std::string& more) { words += more.empty() ? "" : more + " | "; };
        for (const std::string& notice : drawn.frame.notices) add(notice);
        for (const Arrow& arrow : drawn.frame.arrows) add(arrow.label);
        for (const Dot& dot : drawn.frame.dots) add(dot.label);
        for (const Card& card : drawn.frame.cards) {
            for (const FlatText& text : card.sketch.texts) add(text.words);
        }
        std::ranges::replace(words, '\n', ' ');
        status.text("drawn.words", words);
    }

private:
    Workspace& workspace_;
    const Session& session_;
    BodyByName frame_body_;
    BodyByName diagram_body_;
};

}  // namespace

std::unique_ptr<Feature> make_scene_aids(Workspace& workspace) { return std::make_unique<SceneAids>(workspace); }

}  // namespace carom
