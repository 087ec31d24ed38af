#include "render/renderer.hpp"

#include "render/gl_objects.hpp"
#include "render/overlay.hpp"
#include "render/planes.hpp"
#include "render/solid_batches.hpp"

#include <algorithm>
#include <cstring>

namespace carom {
namespace {

struct Quality {
    int samples = 4;
    int shadow_side = 2048;
    int shadow_taps = 16;
    double shadow_blur = 3;  // texels
};

// The shaders and targets for one quality.
struct Studio {
    explicit Studio(const Quality& wanted) : quality(wanted) {}

    Quality quality;
    std::string taps = "#define SHADOW_TAPS " + std::to_string(quality.shadow_taps) + "\n";
    SolidShaders solid_shaders{taps};
    ShaderProgram shaded_face{"plane.vert", "plane.frag", taps};
    ShadowMap shadows;
    GlCanvas canvas;
};

// Lets go of everything on the way out, and binds the framebuffer that was bound before.
class BorrowedContext {
public:
    BorrowedContext() { glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer_); }
    ~BorrowedContext() {
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_BLEND);
        glDepthMask(GL_TRUE);
        glBindVertexArray(0);
        glUseProgram(0);
        glBindFramebuffer(GL_FRAMEBUFFER, static_cast<GLuint>(framebuffer_));
    }

private:
    GLint framebuffer_ = 0;
};

int gl_limit(GLenum name) {
    GLint limit = 0;
    glGetIntegerv(name, &limit);
    return limit;
}

VertexStream plane_stream() {
    return {VertexStream::Rate::vertex,
            sizeof(PlaneVertex),
            {{3, GL_FLOAT, offsetof(PlaneVertex, position)},
             {3, GL_FLOAT, offsetof(PlaneVertex, normal)},
             {4, GL_FLOAT, offsetof(PlaneVertex, chart)},
             {4, GL_UNSIGNED_BYTE, offsetof(PlaneVertex, color)}}};
}

glm::vec4 shares_of(Color color) { return glm::vec4(color.r, color.g, color.b, color.a) / 255.0F; }

glm::mat4 from_rows(const glm::dvec4& x, const glm::dvec4& y, const glm::dvec4& z, const glm::dvec4& w) {
    return glm::transpose(glm::dmat4(x, y, z, w));
}

// The shadow map covers what is around the target, and moves by whole texels so that shadows do not shimmer.
ViewBlock view_from_light(const Lens& lens, const Light& light, const Quality& quality) {
    const double reach = 1.25 * std::max(lens.distance, glm::length(lens.size) / 2 / lens.zoom);
    const double texel = 2 * reach / quality.shadow_side;
    const auto row = [&](const Vec3& axis) {
        return glm::dvec4(axis, std::fmod(glm::dot(lens.target, axis), texel)) / reach;
    };
    ViewBlock view;
    view.to_clip = from_rows(row(light.u), row(light.v), {-light.toward / (20 * reach), 0}, {0, 0, 0, 1});
    view.to_shadow = from_rows({0.5, 0, 0, 0.5}, {0, 0.5, 0, 0.5}, {0, 0, 0.5, 0.5}, {0, 0, 0, 1}) * view.to_clip;
    view.eye = view.to_light = glm::vec4(light.toward, 0);
    view.zenith = glm::vec4(lens.zenith, 0);
    view.shadow_lift = static_cast<float>(texel * (quality.shadow_blur + 1.2));
    view.shadow_blur = static_cast<float>(quality.shadow_blur / quality.shadow_side);
    return view;
}

// y grows downwards, so that the first row of the result is the picture's top.
ViewBlock view_from_eye(ViewBlock view, const Frame& frame, const Vec2& whole, const Tile& tile) {
    const Lens& lens = frame.lens;
    const Vec2 scale = 2.0 / Vec2(tile.width, tile.height);
    const Vec2 offset = -Vec2(tile.x, tile.y) * scale - 1.0;
    const Vec2 middle = whole / 2.0 * scale + offset;
    const Vec2 per_metre = whole / lens.size * lens.zoom * scale;
    const glm::dvec4 one(0, 0, 0, 1);
    const glm::dvec4 depth(lens.forward, lens.distance);
    const glm::dvec4 w = lens.perspective ? depth / lens.distance : one;
    const glm::dvec4 share = (depth - one * lens.nearest()) / (lens.farthest() - lens.nearest());
    view.to_clip = from_rows(glm::dvec4(lens.right * per_metre.x, 0) + w * middle.x,
                             glm::dvec4(-lens.up * per_metre.y, 0) + w * middle.y,
                             2.0 * share * (lens.perspective ? lens.farthest() / lens.distance : 1) - w, w);
    view.eye = lens.perspective ? glm::vec4(-lens.forward * lens.distance, 1) : glm::vec4(-lens.forward, 0);
    view.sky = shares_of(frame.backdrop.sky);
    view.grid = shares_of(frame.backdrop.grid);
    view.accent = shares_of(frame.backdrop.accent);
    view.panel = shares_of(frame.backdrop.panel);
    view.grid_step = static_cast<float>(frame.grid_step);
    view.pixels_to_clip = {scale, offset};
    view.pixels_per_point = static_cast<float>(whole.y / lens.size.y);
    return view;
}

}  // namespace

struct Renderer::Parts {
    ShaderProgram face{"plane.vert", "plane.frag"};
    ShaderProgram section{"plane.vert", "section.frag"};
    ShaderProgram mark{"mark.vert", "mark.frag"};

    SolidBatches solids;
    VertexStream shaded_faces = plane_stream();
    VertexStream faces = plane_stream();
    VertexStream sections = plane_stream();
    VertexStream marks{VertexStream::Rate::instance,
                       sizeof(ScreenMark),
                       {{4, GL_FLOAT, offsetof(ScreenMark, ends)},
                        {4, GL_FLOAT, offsetof(ScreenMark, shape)},
                        {4, GL_FLOAT, offsetof(ScreenMark, more)},
                        {4, GL_UNSIGNED_BYTE, offsetof(ScreenMark, color)}}};
    GlObject view_buffer{glGenBuffers, glDeleteBuffers};

    std::unique_ptr<Studio> live;  // each is made when it is first needed
    std::unique_ptr<Studio> stills;

    GlyphAtlas glyphs;
    MarkList mark_list{glyphs};
    PlaneTriangles planes;
    int calls = 0;

    void send(const Frame& frame, double pixels_per_point);
    void look_through(const ViewBlock& view) const;
    void paint(const Frame& frame, const Vec2& whole, const Tile& tile, Studio& studio);
};

void Renderer::Parts::send(const Frame& frame, double pixels_per_point) {
    mark_list.begin(pixels_per_point);
    lay_out_overlay(frame, mark_list);
    solids.send(frame, pixels_per_point);
    shaded_faces.send<PlaneVertex>(planes.shaded);
    faces.send<PlaneVertex>(planes.faces);
    sections.send<PlaneVertex>(planes.sections);
    marks.send(mark_list.marks());
}

void Renderer::Parts::look_through(const ViewBlock& view) const {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, view_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view, &view, GL_STREAM_DRAW);
}

void Renderer::Parts::paint(const Frame& frame, const Vec2& whole, const Tile& tile, Studio& studio) {
    glActiveTexture(GL_TEXTURE0 + shadow_texture_unit);
    const Light lamp = light_for(frame);
    const ViewBlock light = view_from_light(frame.lens, lamp, studio.quality);
    cut_planes(frame, lamp, 2.2 * light.shadow_lift, planes);
    send(frame, whole.y / frame.lens.size.y);
    for (const GLenum unused : {GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST}) glDisable(unused);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glFrontFace(GL_CW);  // the picture is drawn upside down
    glDepthMask(GL_TRUE);

    studio.shadows.begin(studio.quality.shadow_side);
    glBindTexture(GL_TEXTURE_2D, 0);
    look_through(light);
    clamp_depth(true);  // what is far above still casts a shadow
    calls = solids.draw_shadows(studio.solid_shaders);
    clamp_depth(false);

    const ViewBlock eye = view_from_eye(light, frame, whole, tile);
    studio.canvas.begin(tile.width, tile.height, studio.quality.samples);
    look_through(eye);
    glActiveTexture(GL_TEXTURE0 + glyph_texture_unit);
    glBindTexture(GL_TEXTURE_2D, glyphs.texture());
    glActiveTexture(GL_TEXTURE0 + shadow_texture_unit);
    glBindTexture(GL_TEXTURE_2D, studio.shadows.texture());
    glClearColor(eye.sky.r, eye.sky.g, eye.sky.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    calls += solids.draw_opaque(studio.solid_shaders);
    calls += shaded_faces.draw_triangles(studio.shaded_face);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0.25F, 8);
    calls += faces.draw_triangles(face);
    glDisable(GL_POLYGON_OFFSET_FILL);
    calls += sections.draw_triangles(section);

    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE);
    calls += solids.draw_ghosts(studio.solid_shaders);
    calls += marks.draw_quads(mark, 1);
    studio.canvas.finish();
}

Renderer::Renderer() : parts_(std::make_unique<Parts>()) { glUseProgram(0); }

Renderer::~Renderer() = default;

unsigned Renderer::draw(const Frame& frame, int width, int height, bool in_motion) {
    const BorrowedContext borrowed;
    const int most = gl_limit(GL_MAX_RENDERBUFFER_SIZE);
    const Tile all{0, 0, std::clamp(width, 1, most), std::clamp(height, 1, most)};
    if (!parts_->live) {
        const Quality quick{.shadow_side = 1024, .shadow_taps = 6, .shadow_blur = 1.4};
        parts_->live = std::make_unique<Studio>(draws_in_software() ? quick : Quality());
    }
    // Where the processor draws, multisampling a crowd or a large view costs several times the rest.
    const bool is_heavy = frame.solids.size() >= many_solids || all.width * all.height > 1'000'000;
    parts_->live->quality.samples = in_motion && is_heavy && draws_in_software() ? 0 : 4;
    parts_->paint(frame, {all.width, all.height}, all, *parts_->live);
    return parts_->live->canvas.texture();
}

void Renderer::draw_tile(const Frame& frame, const Tile& tile, Image& image) {
    const BorrowedContext borrowed;
    if (!parts_->stills)
        parts_->stills = std::make_unique<Studio>(Quality{.samples = std::min(8, gl_limit(GL_MAX_SAMPLES))});
    parts_->paint(frame, {image.width, image.height}, tile, *parts_->stills);
    // WebGL reads pixels only with their alpha.
    std::vector<std::uint8_t> pixels(4 * static_cast<std::size_t>(tile.width) * tile.height);
    glReadPixels(0, 0, tile.width, tile.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const std::uint8_t* from = pixels.data();
    for (int y = 0; y < tile.height; ++y) {
        std::uint8_t* to = &image.bytes[image.offset(tile.x, tile.y + y)];
        for (int x = 0; x < tile.width; ++x, from += 4, to += 3) std::memcpy(to, from, 3);
    }
}

int Renderer::largest_tile() const { return std::min(2048, gl_limit(GL_MAX_RENDERBUFFER_SIZE)); }

int Renderer::draw_calls() const { return parts_->calls; }

std::vector<Tile> tiles_of(int width, int height, int side) {
    std::vector<Tile> tiles;
    for (int y = 0; y < height; y += side) {
        for (int x = 0; x < width; x += side) {
            tiles.push_back({x, y, std::min(side, width - x), std::min(side, height - y)});
        }
    }
    return tiles;
}

Image draw_image(Renderer& renderer, const Frame& frame, int width, int height) {
    Image image(width, height);
    for (const Tile& tile : tiles_of(width, height, renderer.largest_tile())) renderer.draw_tile(frame, tile, image);
    return image;
}

}  // namespace carom
