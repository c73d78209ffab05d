#version 330 core

uniform sampler2D atlas;

noperspective in vec2 texel;
flat in vec4 colour;

out vec4 pixel;

void main()
{
    pixel = vec4(colour.rgb, colour.a * texelFetch(atlas, ivec2(texel), 0).r);
}
