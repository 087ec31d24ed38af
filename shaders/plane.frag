in vec3 place;
in vec4 chart;  // grid cells, then the way into the haze
flat in vec3 normal;
flat in vec3 paint;

out vec4 result;

void main() {
    vec3 color = mix(paint, grid.rgb, grid_lines(chart.xy));

    float sun = clamp(4.0 * dot(normal, to_light.xyz), 0.0, 1.0);
    float depth_of_shade = mix(0.44, 0.19, paint.g);
    color *= 1.0 - depth_of_shade * sun * (1.0 - sunlight(place, normal));
    color *= 0.93 + 0.07 * max(dot(normal, zenith.xyz), 0.0) - 0.02 * normal.x;  // walls differ a little

    float clear = max(1.0 - dot(chart.zw, chart.zw), 0.0);
    clear *= clear;
    result = vec4(mix(sky.rgb, color, clear * clear), 1.0);
}
