// A plane seen edge on, hatched as in a textbook.

in vec4 chart;  // points along the surface, and into the solid
flat in vec3 paint;

out vec4 result;

void main() {
    float into = chart.y;
    float from_hatch = abs(fract((chart.x + into) / 12.0) - 0.5) * 8.5;
    float hatch = clamp((0.6 - from_hatch) * pixels_per_point + 0.5, 0.0, 1.0) * clamp(1.0 - into / 26.0, 0.0, 1.0);
    float surface = clamp((1.8 - into) * pixels_per_point + 0.5, 0.0, 1.0);
    vec3 solid = paint * (1.0 - 0.085 * step(0.5, panel.g));  // on a light ground, darker than the air
    vec3 color = mix(solid, grid.rgb, max(0.45 * hatch, 0.8 * surface));
    result = vec4(mix(sky.rgb, color, clamp(into * pixels_per_point + 0.5, 0.0, 1.0)), 1.0);
}
