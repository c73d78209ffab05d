#version 330 core
const int WAVE = 0, SPHERE = 1, PARTICLES = 2, PIXELS = 3; // as in protocol.h

uniform int subject;
uniform sampler2D picture;

in float error;
in vec3 world, eye;
in vec2 uv;
out vec4 colour;

vec3 by_height(float height) // from -1 to 1
{
    vec3 low = vec3(0.15, 0.35, 0.95), middle = vec3(0.2, 0.85, 0.8), high = vec3(1, 0.85, 0.35);
    return mix(middle, height < 0 ? low : high, min(abs(height), 1));
}

// A chequerboard whose hue follows u and which brightens with v, so that any mistake in them shows.
vec3 on_sphere()
{
    vec2 square = floor(uv * vec2(24, 12));
    vec3 hue = mix(vec3(0.2, 0.5, 1), vec3(1, 0.55, 0.2), uv.x) * (0.55 + 0.55 * uv.y);
    float light = max(dot(normalize(eye), normalize(vec3(-0.4, 0.5, 1))), 0);
    return hue * (0.7 + 0.3 * mod(square.x + square.y, 2)) * (0.3 + 0.8 * light);
}

void main()
{
    if (subject == PIXELS) {
        colour = vec4(texture(picture, uv).rgb, 1);
    } else if (subject == SPHERE) {
        colour = vec4(on_sphere(), 1);
    } else {
        if (length(gl_PointCoord - 0.5) > 0.5)
            discard;
        float height = subject == WAVE ? world.y * 2 : world.y * 1.6 - 1;
        colour = vec4(error > 0.001 ? vec3(1, 0.25, 0.3) : by_height(height), 1);
    }
}
