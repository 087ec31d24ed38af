// A sphere is one quad around its outline, and is traced exactly in the fragment shader.

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 orientation;
layout(location = 2) in vec3 half_size;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 style;  // glow, pattern

out vec3 on_quad;  // from the centre, in radii
flat out vec4 ball;  // centre and radius
flat out vec4 turn;
flat out vec4 paint;
flat out vec2 finish;

void main() {
    float radius = half_size.x;
    vec3 away = toward_eye(position);
    vec3 back = normalize(away);
    float nearness = eye.w * radius / length(away);
    vec3 side = normalize(cross(back, abs(back.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    vec2 corner = quad_corner(gl_VertexID) * 1.04 * sqrt(max(1.0 - nearness * nearness, 0.0));

    on_quad = back * nearness + side * corner.x + cross(back, side) * corner.y;
    ball = vec4(position, radius);
    turn = orientation;
    paint = color;
    finish = style;
    gl_Position = to_clip * vec4(position + on_quad * radius, 1.0);
}
