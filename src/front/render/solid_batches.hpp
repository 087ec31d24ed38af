// Draws a frame's solids with one call for each kind of shape, in the style of solid_style.hpp. A kind that is turned
// on the lathe takes one for each fineness.
#pragma once

#include "render/facets.hpp"
#include "render/frame.hpp"
#include "render/gl_objects.hpp"
#include "render/solid_style.hpp"

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace carom {

// From this many solids on, hidden ones cost more than those that are seen.
inline constexpr std::size_t many_solids = 300;

// The shaders of the solids, with one quality's `defines`. Each is compiled when it is first needed.
class SolidShaders {
public:
    explicit SolidShaders(std::string defines) : defines_(std::move(defines)) {}

    // A traced shape that writes its true depth must be shaded even where it is hidden, so `many` do without.
    const ShaderProgram& lit(const SolidStyle& style, bool many);
    const ShaderProgram& shadow(const SolidStyle& style);

private:
    const ShaderProgram& program(const SolidStyle& style, const std::string& fragment, const std::string& defines);

    std::string defines_;
    std::map<std::tuple<std::string_view, std::string, std::string>, ShaderProgram> programs_;
};

class SolidBatches {
public:
    SolidBatches();

    void send(const Frame& frame, double pixels_per_point);

    // Each draws what was last sent, and returns the number of draw calls made.
    int draw_shadows(SolidShaders& shaders) const;
    int draw_opaque(SolidShaders& shaders) const;
    int draw_ghosts(SolidShaders& shaders) const;

private:
    struct Batch {
        Batch(ShapeKind its_kind, const SolidStyle& its_style, int its_segments);

        int draw(const VertexStream& stream, const ShaderProgram& program) const;

        ShapeKind kind;
        SolidStyle style;
        int segments;  // round the lathe
        VertexStream opaque;
        VertexStream ghosts;
        bool has_many = false;
    };

    void send(const Batch& batch, const Solids& solids, const Lens& lens, double pixels_per_point,
              VertexStream& stream);

    std::deque<Batch> batches_;  // a deque, since OpenGL's objects cannot be moved
    std::vector<Solid> sorted_;
    std::vector<Solid> chosen_;
    std::vector<FacetVertex> facets_;
};

}  // namespace carom
