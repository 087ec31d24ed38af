// Put before every shader. Positions are in world axes, counted from the point that the camera looks at.

layout(std140) uniform View {
    mat4 to_clip;
    mat4 to_shadow;
    vec4 eye;  // w = 0: the direction to an eye that is infinitely far
    vec4 to_light;
    vec4 sky;
    vec4 grid;
    vec4 accent;
    vec4 panel;
    vec4 pixels_to_clip;
    float pixels_per_point;
    float shadow_texel;  // m
    float shadow_blur;   // as a share of the shadow map
    int shadow_taps;
};

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

vec3 unturned(vec4 q, vec3 v) { return turned(vec4(-q.xyz, q.w), v); }

vec3 toward_eye(vec3 position) { return eye.xyz - position * eye.w; }

// A quad's corner from the number of its vertex, each way −1 or 1.
vec2 quad_corner(int vertex) { return vec2(vertex & 1, (vertex >> 1) & 1) * 2.0 - 1.0; }

#ifdef FRAGMENT

uniform sampler2DShadow shadow_map;

float depth_of(vec3 position) {
    vec4 clip = to_clip * vec4(position, 1.0);
    return 0.5 * clip.z / clip.w + 0.5;
}

// Four taps of the shadow map, in a square.
float light_around(vec3 place, vec2 arm) {
    vec2 other = vec2(-arm.y, arm.x);
    return texture(shadow_map, place + vec3(arm, 0.0)) + texture(shadow_map, place - vec3(arm, 0.0)) +
           texture(shadow_map, place + vec3(other, 0.0)) + texture(shadow_map, place - vec3(other, 0.0));
}

// The share of the main light that arrives. The point is lifted off its surface so that it does not shade itself.
float sunlight(vec3 position, vec3 normal) {
    float blur_in_texels = shadow_blur * float(textureSize(shadow_map, 0).x);
    vec3 place = (to_shadow * vec4(position + normal * shadow_texel * (blur_in_texels + 1.2), 1.0)).xyz;
    vec2 arm = vec2(0.92, 0.38) * shadow_blur;
    float light = 0.0;
    for (int tap = 0; tap < shadow_taps; tap += 4) {
        light += light_around(place, arm);
        arm = 0.74 * vec2(arm.x * 0.83 - arm.y * 0.56, arm.x * 0.56 + arm.y * 0.83);
    }
    vec3 from_middle = abs(place - 0.5);
    float outside = clamp(max(from_middle.x, max(from_middle.y, from_middle.z)) * 16.0 - 7.0, 0.0, 1.0);
    return mix(light / float(shadow_taps), 1.0, outside);
}

// A main light with shadows, the sky, and a lamp at the camera. Colours are squared to be near to linear light.
vec3 lit(vec3 paint, vec3 position, vec3 normal, float gloss) {
    vec3 view = normalize(toward_eye(position));
    float facing = max(dot(normal, view), 0.0);
    float sun = max(dot(normal, to_light.xyz), 0.0) * sunlight(position, normal);
    vec3 light = mix(vec3(0.13, 0.13, 0.15), vec3(0.27, 0.29, 0.33), 0.5 + 0.5 * normal.y) + 0.27 * facing +
                 vec3(0.70, 0.67, 0.61) * sun;
    float shine = pow(max(dot(normal, normalize(view + to_light.xyz)), 1e-4), 70.0) * sun;
    return sqrt(paint * paint * light + gloss * shine);
}

#endif
