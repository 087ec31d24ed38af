in vec2 local;
flat in vec2 extent;
flat in vec4 shape;
flat in ivec2 kind_and_flags;
flat in vec4 paint;

uniform sampler2D glyphs;

out vec4 result;

// The share of a pixel that is inside an outline, from its distance outside.
float covered(float outside) { return clamp(0.5 - outside, 0.0, 1.0); }

float outside_plate(vec2 p, vec2 half_size, float rounding) {
    vec2 d = abs(p) - half_size + rounding;
    return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0) - rounding;
}

float outside_ellipse(vec2 p, vec2 radii) {
    float k = length(p / radii);
    // The estimate is far too small off the ends of a thin ellipse, where the box around it does better.
    return max(k * (k - 1.0) / max(length(p / (radii * radii)), 1e-6), abs(p.y) - radii.y);
}

// A rod and a cone, as they look when tilted. shape: the rod's radius, the cone's radius and seen length, the tilt.
vec4 arrow() {
    float point = pixels_per_point;
    float rod_radius = shape.x;
    float head_radius = shape.y;
    float head_length = max(shape.z, 0.01);
    float tilt = shape.w;
    vec2 from_base = vec2(local.x - (extent.x - head_length), local.y);

    float rod = length(vec2(local.x - clamp(local.x, 0.0, extent.x - head_length), local.y)) - rod_radius;
    if ((kind_and_flags.y & 2) != 0) {
        // Two slanted gaps mark an arrow that was cut short.
        rod = max(rod, 2.0 * point - abs(abs(local.x + 0.5 * local.y - 0.6 * extent.x) - 4.0 * point));
    }
    float base = outside_ellipse(from_base, vec2(max(head_radius * abs(tilt), 0.6), head_radius));
    float flank = dot(vec2(local.x - extent.x, abs(local.y)), normalize(vec2(head_radius, head_length)));
    float cone = max(max(flank, -from_base.x), max(abs(local.y) - head_radius, local.x - extent.x - point));
    float head = min(cone, base);
    float outside = min(rod, head);

    float width_here = max(head_radius * (1.0 - max(from_base.x, 0.0) / head_length), 1.0);
    float on_head = covered(head) * (tilt > 0.0 ? 1.0 - covered(rod) * covered(base) : 1.0);
    float across = clamp(local.y / mix(rod_radius, width_here, on_head), -1.0, 1.0);
    float shade = 1.0 - 0.16 * across * across - (tilt > 0.15 ? 0.22 * covered(base) * on_head : 0.0);
    vec3 color = paint.rgb * shade;

    // Seen end on, it gets the dot or the cross that physics uses for out of and into the page.
    float end_on = clamp((abs(tilt) - 0.985) * 100.0, 0.0, 1.0);
    vec2 p = abs(from_base);
    float cross_mark = max(abs(p.x - p.y) * 0.707 - 0.8 * point, length(p) - 0.72 * head_radius);
    float sign_mark = tilt < 0.0 ? length(p) - 0.3 * head_radius : cross_mark;
    color = mix(color, panel.rgb, end_on * covered(sign_mark));

    // On a light ground a bright colour needs a darker rim, or it would wash out.
    float washes_out = step(0.5, panel.g) * smoothstep(0.35, 0.7, dot(paint.rgb, vec3(0.3, 0.6, 0.1)));
    color *= 1.0 - 0.45 * washes_out * (1.0 - covered(outside + 0.75 * point));

    float body = covered(outside);
    float outline = 0.85 * covered(outside - 1.2 * point);
    float glow = float(kind_and_flags.y & 1) * 0.6 * clamp(1.0 - outside / (6.5 * point), 0.0, 1.0);
    vec3 around = mix(paint.rgb, panel.rgb, outline / max(outline + glow * (1.0 - outline), 1e-4));
    return vec4(mix(around, color, body), paint.a * max(body, max(outline, glow)));
}

void main() {
    int kind = kind_and_flags.x;
    if (kind == 1) {
        result = arrow();
    } else if (kind == 3) {
        result = vec4(paint.rgb, paint.a * textureLod(glyphs, local, 0.0).r);
    } else {
        float outside = kind == 0 ? abs(local.y) - shape.x : outside_plate(local, extent, shape.x);
        // A disc may be a ring (1), or a ring with two of its quarters filled (2).
        float hollow = kind_and_flags.y == 0 ? 0.0 : covered(outside + 1.4 * pixels_per_point);
        if (kind_and_flags.y == 2) hollow *= covered(sign(local.x * local.y) * min(abs(local.x), abs(local.y)));
        result = vec4(paint.rgb, paint.a * covered(outside) * (1.0 - hollow));
    }
}
