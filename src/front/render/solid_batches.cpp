#include "render/solid_batches.hpp"

#include "core/assert.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <span>

namespace carom {
namespace {

// The numbers of segments round the lathe. The fewest are taken whose facets are within so many pixels of the circle.
constexpr std::array lathe_segments{12, 24, 64, 256};
constexpr double lathe_error = 0.25;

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

VertexStream stream_for(const SolidStyle& style) {
    if (style.making == SolidMaking::facets) {
        return {VertexStream::Rate::vertex,
                sizeof(FacetVertex),
                {{3, GL_FLOAT, offsetof(FacetVertex, position)},
                 {3, GL_FLOAT, offsetof(FacetVertex, normal)},
                 {4, GL_UNSIGNED_BYTE, offsetof(FacetVertex, color)},
                 {4, GL_UNSIGNED_BYTE, offsetof(FacetVertex, from_edges)}}};
    }
    return {VertexStream::Rate::instance,
            sizeof(Solid),
            {{3, GL_FLOAT, offsetof(Solid, position)},
             {4, GL_FLOAT, offsetof(Solid, orientation)},
             {3, GL_FLOAT, offsetof(Solid, half)},
             {4, GL_UNSIGNED_BYTE, offsetof(Solid, color)},
             {2, GL_UNSIGNED_BYTE, offsetof(Solid, glow)},
             {1, GL_UNSIGNED_SHORT, offsetof(Solid, bore)}}};
}

// The middle of a facet of n lies r π² / 2n² inside the circle.
int segments_for(const Solid& solid, const Lens& lens, double pixels_per_point) {
    const Vec3 centre = lens.target + Vec3(solid.position[0], solid.position[1], solid.position[2]);
    const double reach = double{solid.half[0]} + solid.half[1];
    if (lens.perspective && lens.depth_of(centre) < -reach) return lathe_segments.front();
    const double radius = solid.half[0] * pixels_per_point / metres_per_point(lens, centre - lens.forward * reach);
    for (const int segments : lathe_segments) {
        if (radius * square(std::numbers::pi / segments) / 2 <= lathe_error) return segments;
    }
    return lathe_segments.back();
}

}  // namespace

const ShaderProgram& SolidShaders::program(const SolidStyle& style, const std::string& fragment,
                                           const std::string& defines) {
    return programs_
        .try_emplace({style.shader, fragment, defines}, std::string(style.shader) + ".vert", fragment, defines)
        .first->second;
}

const ShaderProgram& SolidShaders::lit(const SolidStyle& style, bool many) {
    const bool has_true_depth = style.making == SolidMaking::traced && !many;
    return program(style, std::string(style.shader) + ".frag",
                   defines_ + (has_true_depth ? "#define TRUE_DEPTH\n" : ""));
}

const ShaderProgram& SolidShaders::shadow(const SolidStyle& style) {
    return program(style, std::string(style.shadow), "");
}

SolidBatches::Batch::Batch(ShapeKind its_kind, const SolidStyle& its_style, int its_segments)
    : kind(its_kind), style(its_style), segments(its_segments), opaque(stream_for(style)), ghosts(stream_for(style)) {}

int SolidBatches::Batch::draw(const VertexStream& stream, const ShaderProgram& program) const {
    if (style.making == SolidMaking::facets) return stream.draw_triangles(program);
    if (style.making != SolidMaking::lathe) return stream.draw_quads(program, style.quads);
    // A cylinder has two ends and two walls. A capsule has a wall between two domes.
    const int dome_bands = kind == ShapeKind::capsule ? segments / 4 : 0;
    const int bands = dome_bands > 0 ? 2 * dome_bands + 1 : 4;
    program.set("segments", segments);
    program.set("dome_bands", dome_bands);
    return stream.draw_strips(program, 2 * bands * (segments + 1));
}

// Traced shapes cost the most to shade, so they come last, when the depth test can spare the most.
SolidBatches::SolidBatches() {
    for (const bool traced : {false, true}) {
        for (const ShapeKind kind : all_shape_kinds) {
            const std::optional<SolidStyle> style = solid_style(kind);
            if (!style || (style->making == SolidMaking::traced) != traced) continue;
            for (const int segments :
                 std::span(lathe_segments).first(style->making == SolidMaking::lathe ? lathe_segments.size() : 1))
                batches_.emplace_back(kind, *style, segments);
        }
    }
}

void SolidBatches::send(const Batch& batch, const Solids& solids, const Lens& lens, double pixels_per_point,
                        VertexStream& stream) {
    const std::vector<Solid>* own = &solids.of(batch.kind);
    if (batch.style.making == SolidMaking::facets) {
        make_facets(*own, solids.hulls_of(batch.kind), facets_);
        return stream.send<FacetVertex>(facets_);
    }
    if (batch.style.making == SolidMaking::lathe) {
        chosen_.clear();
        for (const Solid& solid : *own) {
            if (segments_for(solid, lens, pixels_per_point) == batch.segments) chosen_.push_back(solid);
        }
        own = &chosen_;
    }
    stream.send(nearest_first(*own, lens, sorted_));
}

void SolidBatches::send(const Frame& frame, double pixels_per_point) {
    CAROM_ASSERT(frame.solids.of(ShapeKind::plane).empty() && frame.ghosts.of(ShapeKind::plane).empty());
    for (Batch& batch : batches_) {
        batch.has_many = frame.solids.of(batch.kind).size() >= many_solids;
        send(batch, frame.solids, frame.lens, pixels_per_point, batch.opaque);
        send(batch, frame.ghosts, frame.lens, pixels_per_point, batch.ghosts);
    }
}

int SolidBatches::draw_shadows(SolidShaders& shaders) const {
    int calls = 0;
    for (const Batch& batch : batches_) {
        if (!batch.opaque.empty()) calls += batch.draw(batch.opaque, shaders.shadow(batch.style));
    }
    return calls;
}

int SolidBatches::draw_opaque(SolidShaders& shaders) const {
    int calls = 0;
    for (const Batch& batch : batches_) {
        if (batch.opaque.empty()) continue;
        // A traced rim's opacity decides how many samples it covers, and stays out of the picture's own opacity.
        if (batch.style.making == SolidMaking::traced) {
            glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
            glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
        }
        if (batch.style.has_back()) glEnable(GL_CULL_FACE);
        calls += batch.draw(batch.opaque, shaders.lit(batch.style, batch.has_many));
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        glDisable(GL_CULL_FACE);
    }
    return calls;
}

int SolidBatches::draw_ghosts(SolidShaders& shaders) const {
    int calls = 0;
    for (const Batch& batch : batches_) {
        if (batch.ghosts.empty()) continue;
        if (batch.style.has_back()) glEnable(GL_CULL_FACE);
        calls += batch.draw(batch.ghosts, shaders.lit(batch.style, false));
        glDisable(GL_CULL_FACE);
    }
    return calls;
}

}  // namespace carom
