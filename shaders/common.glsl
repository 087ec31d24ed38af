// Put before every shader. Positions are in world axes, counted from the point that the camera looks at.

layout(std140) uniform View {
    mat4 to_clip;
    mat4 to_shadow;
    vec4 eye;  // w = 0: the direction to an eye that is infinitely far
    vec4 to_light;
    vec4 zenith;
    vec4 sky;
    vec4 grid;
    vec4 accent;
    vec4 panel;
    vec4 pixels_to_clip;
    float pixels_per_point;
    float shadow_lift;   // m
    float shadow_blur;   // as a share of the shadow map
    float grid_step;     // m
};

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

vec3 unturned(vec4 q, vec3 v) { return turned(vec4(-q.xyz, q.w), v); }

vec3 toward_eye(vec3 position) { return eye.xyz - position * eye.w; }

// A quad's corner from the number of its vertex, each way -1 or 1.
vec2 quad_corner(int vertex) { return vec2(vertex & 1, (vertex >> 1) & 1) * 2.0 - 1.0; }

#ifdef FRAGMENT

uniform sampler2DShadow shadow_map;

float depth_of(vec3 position) {
    vec4 clip = to_clip * vec4(position, 1.0);
    return 0.5 * clip.z / clip.w + 0.5;
}

float change_per_pixel(float value) { return max(length(vec2(dFdx(value), dFdy(value))), 1e-6); }

// The second tone of a round body's pattern.
vec3 other_tone(vec3 paint) { return dot(paint, vec3(0.3, 0.6, 0.1)) > 0.8 ? paint * 0.7 : mix(paint, vec3(1.0), 0.5); }

// How strongly the grid shows at a place counted in cells. Lines fade where they crowd, before they can flicker.
float grid_lines(vec2 cells) {
    vec2 cells_per_point = max(fwidth(cells), 1e-7) * pixels_per_point;
    vec2 from_line = abs(fract(cells + 0.5) - 0.5) / cells_per_point;
    vec2 lines = clamp((0.6 - from_line) * pixels_per_point + 0.5, 0.0, 1.0);
    lines *= clamp(1.1 - 5.0 * cells_per_point, 0.0, 1.0);
    return 0.17 * max(lines.x, lines.y);
}

// The share of the main light that arrives. The point is lifted off its surface so that it does not shade itself.
float sunlight(vec3 position, vec3 normal) {
#ifdef SHADOW_TAPS
    vec3 place = (to_shadow * vec4(position + normal * shadow_lift, 1.0)).xyz;
    float light = 0.0;
    for (int tap = 0; tap < SHADOW_TAPS; ++tap) {
        // The seeds of a sunflower cover a disc evenly.
        float angle = 2.39996 * float(tap);
        vec2 arm = vec2(cos(angle), sin(angle)) * sqrt((float(tap) + 0.5) / float(SHADOW_TAPS));
        light += textureLod(shadow_map, place + vec3(arm * shadow_blur, 0.0), 0.0);
    }
    vec3 from_middle = abs(place - 0.5);
    float outside = clamp(max(from_middle.x, max(from_middle.y, from_middle.z)) * 16.0 - 7.0, 0.0, 1.0);
    return mix(light / float(SHADOW_TAPS), 1.0, outside);
#else
    return 1.0;
#endif
}

// A main light with shadows, the sky, and a lamp at the camera. Colours are squared to be near to linear light.
vec3 lit(vec3 paint, vec3 position, vec3 normal, float gloss) {
    vec3 view = normalize(toward_eye(position));
    float facing = max(dot(normal, view), 0.0);
    float sun = max(dot(normal, to_light.xyz), 0.0) * sunlight(position, normal);
    vec3 light = mix(vec3(0.15, 0.15, 0.17), vec3(0.33, 0.35, 0.39), 0.5 + 0.5 * dot(normal, zenith.xyz)) +
                 0.36 * facing +
                 vec3(0.72, 0.69, 0.62) * sun;
    float shine = max(20.0 * dot(normal, normalize(view + to_light.xyz)) - 19.0, 0.0);
    return sqrt(paint * paint * light + gloss * shine * shine * shine * sun);
}

#endif
