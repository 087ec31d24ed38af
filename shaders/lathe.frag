in vec3 place;
in vec3 facing;
in vec2 around;
in float on_band;
flat in vec4 wall;
flat in vec4 paint;
flat in vec2 finish;

out vec4 result;

void main() {
    vec3 normal = normalize(facing);
    float to_rim = (1.0 - abs(on_band)) / change_per_pixel(on_band);
    vec3 view = toward_eye(place);
    float off_centre = length(cross(normal, normalize(view - wall.xyz * dot(view, wall.xyz) * 0.9999)));
    float inside = min(to_rim, wall.w > 0.0 ? (1.0 - off_centre) / change_per_pixel(off_centre) : 1e6);

    // Quarters in two tones show a spin about the axis.
    vec2 sides = clamp(around / max(fwidth(around) * 0.6, 1e-6), -1.0, 1.0);
    vec3 surface = mix(paint.rgb, other_tone(paint.rgb), (0.5 + 0.5 * sides.x * sides.y) * finish.y);
    float edge = clamp(1.1 * pixels_per_point - to_rim, 0.0, 1.0);
    vec3 color = lit(surface * (1.0 - 0.28 * edge), place, normal, mix(0.04, 0.2, wall.w));
    color = mix(color, accent.rgb, finish.x * max(clamp(2.4 * pixels_per_point - inside, 0.0, 1.0), 0.12));
    result = vec4(color, mix(paint.a, min(paint.a + 0.3, 1.0), clamp(1.4 * pixels_per_point - inside, 0.0, 1.0)));
}
