flat in int colour;
flat in ivec2 landed;

out vec4 pixel;

void main()
{
    ivec2 offset = ivec2(gl_FragCoord.xy) - landed;
#if defined(GLOW)
    // It is added to a texture of floats, which hold whole numbers exactly.
    pixel = vec4(ivec3(channels_of(colour)) * glow_weight(frame, offset.x, offset.y) >> 8, 0.0);
#elif defined(DISCS)
    int brightness = disc_brightness(frame.point_diameter, offset.x, offset.y);
    if (brightness == 0)
        discard;
    pixel = unpack_colour(faded(frame.background, colour, brightness));
#else
    pixel = unpack_colour(colour);
#endif
}
