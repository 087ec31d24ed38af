// A triangle of a hull, already put in its place.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 outward;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 style;  // from each of three edges, and glow

out vec3 place;
out vec3 from_edges;
flat out vec3 normal;
flat out vec4 paint;
flat out float glow;

void main() {
    place = position;
    from_edges = style.xyz;
    normal = outward;
    paint = color;
    glow = style.w;
    gl_Position = to_clip * vec4(place, 1.0);
}
