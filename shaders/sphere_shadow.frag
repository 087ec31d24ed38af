// The disc through the centre casts the same shadow as the sphere, and leaves its lit half clean.

in vec3 on_quad;

void main() {
    if (dot(on_quad, on_quad) > 1.0) discard;
}
