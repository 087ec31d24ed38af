in vec3 place;
in vec2 on_face;
flat in vec3 normal;
flat in vec4 paint;
flat in float glow;
flat in vec2 half_cells;

out vec4 result;

void main() {
    vec2 half_pixels = inversesqrt(max(dFdx(on_face) * dFdx(on_face) + dFdy(on_face) * dFdy(on_face), 1e-12));
    vec2 to_edges = (1.0 - abs(on_face)) * half_pixels;
    float inside = min(to_edges.x, to_edges.y);

    // A darker line along the edges keeps stacked boxes apart; it gives way on faces of a few pixels.
    float edge = clamp(1.1 * pixels_per_point - inside, 0.0, 1.0);
    float roomy = clamp(max(half_pixels.x, half_pixels.y) / (8.0 * pixels_per_point), 0.3, 1.0);
    vec3 surface = mix(paint.rgb, grid.rgb, grid_lines(on_face * half_cells) * sign(half_cells.x));
    vec3 color = lit(surface * (1.0 - 0.28 * edge * roomy), place, normal, 0.04);
    color = mix(color, accent.rgb, glow * max(clamp(2.2 * pixels_per_point - inside, 0.0, 1.0), 0.12));
    result = vec4(color, mix(paint.a, min(paint.a + 0.4, 1.0), edge));
}
