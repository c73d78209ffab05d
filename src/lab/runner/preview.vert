#version 330 core
const int WAVE = 0, SPHERE = 1, PARTICLES = 2, PIXELS = 3; // as in protocol.h

uniform int subject;
uniform vec2 angles; // yaw and pitch
uniform vec2 view_size, grid_size;

layout(location = 0) in vec4 position;
layout(location = 1) in vec2 texture_coordinates;
layout(location = 2) in vec4 expected;
out float error;
out vec3 world, eye;
out vec2 uv;

vec2 turned(vec2 p, float angle)
{
    return cos(angle) * p + sin(angle) * vec2(-p.y, p.x);
}

void main()
{
    world = position.xyz;
    eye = world - vec3(0, subject == PARTICLES ? 0.45 : 0, 0);
    eye.xz = turned(eye.xz, angles.x);
    eye.yz = turned(eye.yz, angles.y);
    uv = texture_coordinates;
    error = distance(position, expected);

    float shorter_side = min(view_size.x, view_size.y), depth = 3.4 - eye.z;
    gl_Position = vec4(eye.xy * (subject == SPHERE ? 2.8 : 2.1) * shorter_side / view_size,
                       depth * 1.01 - 0.2, depth);
    gl_PointSize = clamp(shorter_side / sqrt(grid_size.x * grid_size.y) * 1.2, 7, 70) / depth;

    if (subject == PIXELS) { // a rectangle of the texture's shape, as large as fits
        uv = vec2(gl_VertexID % 2, gl_VertexID / 2);
        vec2 fill = grid_size / view_size;
        gl_Position = vec4((uv * 2 - 1) * 0.96 * fill / max(fill.x, fill.y), 0, 1);
    }
}
