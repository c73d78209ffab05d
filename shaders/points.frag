flat in int colour;
flat in ivec2 landed;

out vec4 pixel;

void main()
{
#if DISCS
    ivec2 offset = ivec2(gl_FragCoord.xy) - landed;
    int brightness = disc_brightness(frame.point_diameter, offset.x, offset.y);
    if (brightness == 0)
        discard;
    pixel = unpack_colour(glowing(frame.background, colour, brightness));
#else
    pixel = unpack_colour(colour);
#endif
}
