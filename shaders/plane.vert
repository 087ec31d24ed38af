layout(location = 0) in vec3 position;
layout(location = 1) in vec3 plane_normal;
layout(location = 2) in vec4 plane_chart;
layout(location = 3) in vec4 color;

out vec3 place;
out vec4 chart;
flat out vec3 normal;
flat out vec3 paint;

void main() {
    place = position;
    chart = plane_chart;
    normal = plane_normal;
    paint = color.rgb;
    gl_Position = to_clip * vec4(position, 1.0);
}
