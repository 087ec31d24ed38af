// Draws a frame's solids by instancing: one draw call for each kind of shape, in the style of solid_style.hpp.
#pragma once

#include "render/frame.hpp"
#include "render/gl_objects.hpp"
#include "render/solid_style.hpp"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace carom {

// From this many solids on, hidden ones cost more than those that are seen.
inline constexpr std::size_t many_solids = 300;

// The shaders that light each kind of solid, compiled with one quality's `defines`.
class SolidShaders {
public:
    explicit SolidShaders(const std::string& defines);

    // A traced shape that writes its true depth must be shaded even where it is hidden, so `many` do without.
    const ShaderProgram& of(ShapeKind kind, bool many) const;

private:
    std::map<ShapeKind, ShaderProgram> plain_;
    std::map<ShapeKind, ShaderProgram> true_depth_;
};

class SolidBatches {
public:
    SolidBatches();

    void send(const Frame& frame);

    // Each draws what was last sent, and returns the number of draw calls made.
    int draw_shadows() const;
    int draw_opaque(const SolidShaders& shaders) const;
    int draw_ghosts(const SolidShaders& shaders) const;

private:
    struct Batch {
        Batch(ShapeKind its_kind, const SolidStyle& its_style);

        ShapeKind kind;
        SolidStyle style;
        ShaderProgram shadow;
        VertexStream opaque;
        VertexStream ghosts;
        bool has_many = false;
    };

    std::deque<Batch> batches_;  // a deque, since OpenGL's objects cannot be moved
    std::vector<Solid> sorted_;
};

}  // namespace carom
