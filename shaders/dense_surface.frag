// Shades a solid mesh that the dense kernels have rasterised. shading.h describes the two words.
uniform usampler2D source;

out vec4 pixel;

void main()
{
    uvec2 words = texelFetch(source, ivec2(gl_FragCoord.xy), 0).xy;
    uvec2 bytes = words >> 4 & 255u, halves = words & 15u;
    pixel = unpack_colour(frame.background);
    if (bytes.y != 0u)
        pixel = surface_colour(vec2(words >> 12) / COORDINATE_STEPS, float(bytes.x) / 16.0,
                               unpack_colour(int(words.x >> 8)).rgb, int(halves.x | halves.y << 4),
                               float(bytes.y) / 255.0);
}
