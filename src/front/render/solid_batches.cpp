#include "render/solid_batches.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace carom {
namespace {

// Roughly nearest first, so that the depth test spares the shading of what is behind. One counting pass is enough.
std::span<const Solid> nearest_first(const std::vector<Solid>& solids, const Lens& lens, std::vector<Solid>& sorted) {
    if (solids.size() < many_solids) return solids;
    constexpr int layers = 512;
    const glm::vec3 per_metre = lens.forward * (layers / (2 * lens.distance));
    const auto layer_of = [&](const Solid& solid) {
        const float layer =
            glm::dot(glm::vec3(solid.position[0], solid.position[1], solid.position[2]), per_metre) + layers / 2.0F;
        return layer > 0 ? static_cast<int>(std::min(layer, layers - 1.0F)) : 0;
    };
    std::array<std::size_t, layers> starts{};
    for (const Solid& solid : solids) ++starts[layer_of(solid)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    sorted.resize(solids.size());
    for (const Solid& solid : solids) sorted[starts[layer_of(solid)]++] = solid;
    return sorted;
}

VertexStream solid_stream() {
    return {VertexStream::Rate::instance,
            sizeof(Solid),
            {{3, GL_FLOAT, offsetof(Solid, position)},
             {4, GL_FLOAT, offsetof(Solid, orientation)},
             {3, GL_FLOAT, offsetof(Solid, half)},
             {4, GL_UNSIGNED_BYTE, offsetof(Solid, color)},
             {2, GL_UNSIGNED_BYTE, offsetof(Solid, glow)}}};
}

std::string shader_file(const SolidStyle& style, const char* ending) { return std::string(style.shader) + ending; }

}  // namespace

SolidShaders::SolidShaders(const std::string& defines) {
    for (const ShapeKind kind : all_shape_kinds) {
        const std::optional<SolidStyle> style = solid_style(kind);
        if (!style) continue;
        const std::string vertex = shader_file(*style, ".vert");
        const std::string fragment = shader_file(*style, ".frag");
        plain_.try_emplace(kind, vertex, fragment, defines);
        if (style->is_traced) true_depth_.try_emplace(kind, vertex, fragment, defines + "#define TRUE_DEPTH\n");
    }
}

const ShaderProgram& SolidShaders::of(ShapeKind kind, bool many) const {
    return (!many && true_depth_.contains(kind) ? true_depth_ : plain_).at(kind);
}

SolidBatches::Batch::Batch(ShapeKind its_kind, const SolidStyle& its_style)
    : kind(its_kind),
      style(its_style),
      shadow(shader_file(style, ".vert"), shader_file(style, "_shadow.frag")),
      opaque(solid_stream()),
      ghosts(solid_stream()) {}

// Traced shapes cost the most to shade, so they come last, when the depth test can spare the most.
SolidBatches::SolidBatches() {
    for (const bool traced : {false, true}) {
        for (const ShapeKind kind : all_shape_kinds) {
            const std::optional<SolidStyle> style = solid_style(kind);
            if (style && style->is_traced == traced) batches_.emplace_back(kind, *style);
        }
    }
}

void SolidBatches::send(const Frame& frame) {
    CAROM_ASSERT(frame.solids.of(ShapeKind::plane).empty() && frame.ghosts.of(ShapeKind::plane).empty());
    for (Batch& batch : batches_) {
        const std::vector<Solid>& solids = frame.solids.of(batch.kind);
        batch.has_many = solids.size() >= many_solids;
        batch.opaque.send(nearest_first(solids, frame.lens, sorted_));
        batch.ghosts.send<Solid>(frame.ghosts.of(batch.kind));
    }
}

int SolidBatches::draw_shadows() const {
    int calls = 0;
    for (const Batch& batch : batches_) calls += batch.opaque.draw_quads(batch.shadow, batch.style.quads);
    return calls;
}

int SolidBatches::draw_opaque(const SolidShaders& shaders) const {
    int calls = 0;
    for (const Batch& batch : batches_) {
        // A traced rim's opacity decides how many samples it covers, and stays out of the picture's own opacity.
        if (batch.style.is_traced) {
            glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
            glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
        }
        calls += batch.opaque.draw_quads(shaders.of(batch.kind, batch.has_many), batch.style.quads);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    }
    return calls;
}

int SolidBatches::draw_ghosts(const SolidShaders& shaders) const {
    int calls = 0;
    for (const Batch& batch : batches_)
        calls += batch.ghosts.draw_quads(shaders.of(batch.kind, false), batch.style.quads);
    return calls;
}

}  // namespace carom
