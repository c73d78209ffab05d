// Shows a texture that needs more than a copy.
uniform sampler2D source;

out vec4 pixel;

void main()
{
#if defined(GLOW)
    vec3 sums = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    pixel = unpack_colour(exposed_colour(frame, sums));
#elif defined(BLOCKS)
    // A pixel kernel's picture shows faintly through the colours of its threads.
    ivec2 texel =
        ivec2(gl_FragCoord.xy * vec2(textureSize(source, 0)) / vec2(frame.width, frame.height));
    vec4 thread = unpack_colour(palette_colour(thread_colour_index(frame, texel.x, texel.y)));
    float grey = dot(texelFetch(source, texel, 0).rgb, vec3(0.25, 0.5, 0.25));
    pixel = vec4(thread.rgb * min(0.6 + grey, 1.0), 1.0);
#else
    // Dense points, in front of the guides.
    pixel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    if (colour_of(255.0 * pixel.rgb) == frame.background)
        discard;
#endif
}
