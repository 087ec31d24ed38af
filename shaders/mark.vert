// A quad around a stroke, an arrow, a plate or a letter, in pixels.

layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 mark_shape;
layout(location = 2) in vec4 more;  // kind, the depth at each end, flags
layout(location = 3) in vec4 color;

out vec2 local;  // along and across a stroke or an arrow; from a plate's middle; in the texture of letters
flat out vec2 extent;
flat out vec4 shape;
flat out ivec2 kind_and_flags;
flat out vec4 paint;

void main() {
    vec2 corner = quad_corner(gl_VertexID);
    vec2 share = 0.5 + 0.5 * corner;
    vec2 run = ends.zw - ends.xy;
    int kind = int(more.x);
    vec2 pixel;
    if (kind < 2) {
        extent = vec2(length(run), 0.0);
        vec2 along = extent.x > 1e-3 ? run / extent.x : vec2(1.0, 0.0);
        vec2 margin = kind == 0 ? vec2(0.0, mark_shape.x + 1.0) : vec2(mark_shape.y + 7.0 * pixels_per_point);
        local = vec2(share.x * extent.x, 0.0) + corner * margin;
        pixel = ends.xy + along * local.x + vec2(-along.y, along.x) * local.y;
    } else if (kind == 2) {
        extent = 0.5 * run;
        local = corner * (extent + 1.0);
        pixel = ends.xy + extent + local;
    } else {
        extent = run;
        local = mix(mark_shape.xy, mark_shape.zw, share);
        pixel = ends.xy + run * share;
    }
    shape = mark_shape;
    kind_and_flags = ivec2(kind, more.w);
    paint = color;
    gl_Position = vec4(pixel * pixels_to_clip.xy + pixels_to_clip.zw, max(mix(more.y, more.z, share.x), -0.9999), 1.0);
}
