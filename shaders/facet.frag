in vec3 place;
in vec3 from_edges;
flat in vec3 normal;
flat in vec4 paint;
flat in float glow;

out vec4 result;

void main() {
    vec3 across = inversesqrt(max(dFdx(from_edges) * dFdx(from_edges) + dFdy(from_edges) * dFdy(from_edges), 1e-12));
    vec3 to_edges = from_edges * across;
    float inside = min(to_edges.x, min(to_edges.y, to_edges.z));

    // As on a box, a darker line along the edges gives way on faces of a few pixels.
    float edge = clamp(1.1 * pixels_per_point - inside, 0.0, 1.0);
    float roomy = clamp(across.x / (16.0 * pixels_per_point), 0.3, 1.0);
    vec3 color = lit(paint.rgb * (1.0 - 0.28 * edge * roomy), place, normal, 0.04);
    color = mix(color, accent.rgb, glow * max(clamp(1.6 * pixels_per_point - inside, 0.0, 1.0), 0.12));
    result = vec4(color, mix(paint.a, min(paint.a + 0.4, 1.0), edge));
}
