// The scenes of the usual experiments, each cut to the size of a track.
#pragma once

#include "tracks/reading.hpp"

#include <span>

namespace carom {

enum class OfferKind : std::uint8_t { ball, slide, carts, pucks };

struct OfferInfo {
    OfferKind kind = OfferKind::ball;
    std::string_view title;
    std::string_view description;
    std::size_t tracked_bodies = 1;
};

std::span<const OfferInfo> offer_infos();

struct Offer {
    std::optional<TrackQuestion> question;  // that must be answered first; the rest is then of no use
    Scene scene;
    TrackAnswers answers;           // with which the sheet is to be read for this scene
    std::vector<std::string> free;  // what such an experiment measures, and what a track cannot show directly
};

// `answers` may have been given for another scene. Throws InputError.
Offer make_offer(OfferKind kind, const Sheet& sheet, TrackAnswers answers);

}  // namespace carom
