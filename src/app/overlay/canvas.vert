#version 330 core

uniform vec2 canvas_size;

layout(location = 0) in vec4 corner; // in pixels from the top left, then in texels
layout(location = 1) in vec3 corner_shape;
layout(location = 2) in vec4 corner_colour;

noperspective out vec2 texel;
flat out vec3 shape;
flat out vec4 colour;

void main()
{
    gl_Position = vec4(corner.xy / canvas_size * vec2(2, -2) + vec2(-1, 1), 0, 1);
    texel = corner.zw;
    shape = corner_shape;
    colour = corner_colour;
}
