in vec3 place;
in vec4 chart;  // grid cells, then the way into the haze
flat in vec3 normal;
flat in vec3 paint;

out vec4 result;

void main() {
    vec2 cells_per_point = max(fwidth(chart.xy), 1e-7) * pixels_per_point;
    vec2 from_line = abs(fract(chart.xy + 0.5) - 0.5) / cells_per_point;
    // Lines fade where they crowd, before they can flicker.
    vec2 lines = clamp((0.6 - from_line) * pixels_per_point + 0.5, 0.0, 1.0) * clamp(1.1 - 5.0 * cells_per_point, 0.0, 1.0);
    vec3 color = mix(paint, grid.rgb, 0.17 * max(lines.x, lines.y));

    float sun = clamp(4.0 * dot(normal, to_light.xyz), 0.0, 1.0);
    float depth_of_shade = mix(0.44, 0.19, paint.g);
    color *= (1.0 - depth_of_shade * sun * (1.0 - sunlight(place, normal))) * (0.93 + 0.07 * max(normal.y, 0.0) - 0.02 * normal.x);

    float clear = max(1.0 - dot(chart.zw, chart.zw), 0.0);
    clear *= clear;
    result = vec4(mix(sky.rgb, color, clear * clear), 1.0);
}
