#version 330 core

uniform sampler2D atlas;

noperspective in vec2 texel;
flat in vec3 shape; // width, height and radius
flat in vec4 colour;

out vec4 pixel;

void main()
{
    float radius = shape.z;
    vec2 into_corner = max(abs(texel - shape.xy / 2) - shape.xy / 2 + radius, 0);
    float box = radius == 0 ? 1 : clamp(radius + 0.5 - length(into_corner), 0, 1);
    float coverage = radius < 0 ? texelFetch(atlas, ivec2(texel), 0).r : box;
    pixel = vec4(colour.rgb, colour.a * coverage);
}
