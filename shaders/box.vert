// A box is the three faces that can be turned to the eye.

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 orientation;
layout(location = 2) in vec3 half_size;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 style;  // glow, pattern

out vec3 place;
out vec2 on_face;  // -1 to 1
flat out vec3 normal;
flat out vec4 paint;
flat out float glow;
flat out vec2 half_cells;  // of the grid, on a face that serves as a floor; otherwise 0

void main() {
    vec3 axis = vec3(equal(ivec3(gl_VertexID >> 2), ivec3(0, 1, 2)));
    float eye_along = dot(unturned(orientation, toward_eye(position)), axis);
    float seen = step(eye.w * dot(half_size, axis), abs(eye_along));
    vec3 outward = eye_along < 0.0 ? -axis : axis;

    on_face = quad_corner(gl_VertexID) * seen;
    place = position + turned(orientation, (outward + axis.zxy * on_face.x + axis.yzx * on_face.y) * half_size);
    normal = turned(orientation, outward);
    paint = color;
    glow = style.x;
    half_cells = vec2(dot(half_size, axis.zxy), dot(half_size, axis.yzx)) / grid_step;
    bool is_floor = style.y == 0.0 && color.a == 1.0 && dot(normal, zenith.xyz) > 0.5 &&
                    min(half_cells.x, half_cells.y) > 3.0;
    if (!is_floor) half_cells = vec2(0.0);
    gl_Position = to_clip * vec4(place, 1.0);
}
