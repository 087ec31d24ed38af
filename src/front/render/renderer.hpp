// Draws frames with OpenGL 3.3 core. A context must be current for as long as a renderer lives.
#pragma once

#include "render/frame.hpp"
#include "render/image.hpp"

#include <memory>

namespace carom {

// Loads OpenGL's functions from the current SDL context. False if it is older than 3.3.
bool load_opengl();

// A part of a picture, in pixels from its top left corner.
struct Tile {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

// No call leaves another framebuffer bound than the one it found. Any may throw std::runtime_error, naming the cause,
// if a shader is missing or does not compile.
class Renderer {
public:
    Renderer();
    ~Renderer();

    // Draws the frame at this size in pixels, and returns the texture that holds it until the next draw. Its first
    // row is the picture's top, as ImGui::Image expects by default. A view that is `in_motion` may trade smooth
    // edges for speed.
    unsigned draw(const Frame& frame, int width, int height, bool in_motion = false);

    // Draws one tile of `image`, which stands for the whole frame, at the best quality. It leaves the texture that
    // draw returned alone. No side of the tile may exceed largest_tile.
    void draw_tile(const Frame& frame, const Tile& tile, Image& image);
    int largest_tile() const;

    int draw_calls() const;  // of the last frame or tile

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

// The tiles that cover a picture, none with a side over `side`.
std::vector<Tile> tiles_of(int width, int height, int side);

// A whole picture at once.
Image draw_image(Renderer& renderer, const Frame& frame, int width, int height);

}  // namespace carom
