// A cylinder, a tube or a capsule is an outline turned about its y axis. Each piece of the outline makes one band, and
// the bands make one strip, since each ends where the next begins.

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 orientation;
layout(location = 2) in vec3 half_size;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 style;  // glow, pattern
layout(location = 5) in float bore;  // as a share of the radius

uniform int segments;
uniform int dome_bands;  // 0 for a cylinder

out vec3 place;
out vec3 facing;
out vec2 around;    // x and z in the body's own axes, in radii
out float on_band;  // -1 and 1 at a rim
flat out vec4 wall;  // the axis of an outer wall or zero, and whether the band has an outline of its own
flat out vec4 paint;
flat out vec2 finish;

void main() {
    int band = gl_VertexID / (2 * segments + 2);
    int far_end = gl_VertexID & 1;
    int corner = band + far_end;
    float radius = half_size.x;
    vec2 outline;  // from the axis in radii, and along it in metres
    vec2 outward;
    bool is_wall;
    if (dome_bands > 0) {
        bool is_upper = corner > dome_bands;
        float latitude = 1.5707963 * float(corner - dome_bands - int(is_upper)) / float(dome_bands);
        outward = vec2(max(cos(latitude), 0.0), sin(latitude));
        outline = vec2(outward.x, outward.y * radius + (is_upper ? 1.0 : -1.0) * (half_size.y - radius));
        on_band = 0.0;
        is_wall = band == dome_bands;
    } else {
        // Out along the bottom, up the wall, in along the top, and down the bore.
        outline = vec2(corner == 1 || corner == 2 ? 1.0 : bore, corner == 2 || corner == 3 ? half_size.y : -half_size.y);
        outward = vec2(int(band == 1) - int(band == 3), int(band == 2) - int(band == 0));
        on_band = outline.x == 0.0 ? 0.0 : float(2 * far_end - 1);
        is_wall = band == 1;
    }
    float angle = 6.2831853 * float(gl_VertexID / 2 % (segments + 1) % segments) / float(segments);
    vec2 way = vec2(cos(angle), sin(angle));
    around = way * outline.x;
    place = position + turned(orientation, vec3(around.x * radius, outline.y, around.y * radius));
    facing = turned(orientation, vec3(way.x * outward.x, outward.y, way.y * outward.x));
    wall = vec4(is_wall ? turned(orientation, vec3(0.0, 1.0, 0.0)) : vec3(0.0), is_wall || dome_bands > 0);
    paint = color;
    finish = style;
    gl_Position = to_clip * vec4(place, 1.0);
}
