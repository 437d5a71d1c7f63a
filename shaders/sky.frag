in vec2 screen;
out vec4 result;

void main() {
    vec3 direction = normalize(ray_ahead.xyz + screen.x * ray_right.xyz + screen.y * ray_up.xyz);
    float halo = 1.0 / (1.0 + 1500.0 * (1.0 - dot(direction, sun.xyz)));
    // Noise of under one level hides the gradient's bands.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = encode(sky_color(direction) + 3.0 * halo * SUN_LIGHT) + vec4(vec3(dither / 255.0), 0.0);
}
