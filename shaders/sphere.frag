in vec3 on_quad;
flat in vec4 ball;
flat in vec4 turn;
flat in vec4 paint;
flat in vec2 finish;

out vec4 result;

void main() {
    vec3 view = normalize(toward_eye(ball.xyz + on_quad * ball.w));
    vec3 nearest = on_quad - view * dot(on_quad, view);
    float off_centre = length(nearest);
    float inside = (1.0 - off_centre) / change_per_pixel(off_centre);  // pixels from the outline
    float facing = sqrt(max(1.0 - off_centre * off_centre, 0.0));
    vec3 normal = nearest + view * facing;
    vec3 position = ball.xyz + normal * ball.w;

    // Octants in two tones show a spin about any axis.
    vec3 own = unturned(turn, normal);
    vec3 sides = clamp(own / max(fwidth(own) * 0.6, 1e-6), -1.0, 1.0);
    float pale = (0.5 + 0.5 * sides.x * sides.y * sides.z) * finish.y;
    vec3 color = lit(mix(paint.rgb, other_tone(paint.rgb), pale), position, normal, 0.3);

    float rim = clamp(3.0 * pixels_per_point - inside, 0.0, 1.0);
    color = mix(color, accent.rgb, finish.x * max(rim, 0.12));
    float ghost_rim = clamp(1.6 * pixels_per_point - inside, 0.0, 1.0);
    float opacity = mix(paint.a, min(2.2 * paint.a, 1.0), ghost_rim) * clamp(inside + 0.5, 0.0, 1.0);
    if (opacity <= 0.0) discard;
    result = vec4(color, opacity);
#ifdef TRUE_DEPTH
    // The quad's own depth is quicker, and orders bodies rightly so long as they do not overlap.
    gl_FragDepth = depth_of(position);
#endif
}
