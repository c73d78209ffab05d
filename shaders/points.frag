flat in int colour;
flat in ivec2 landed;

out vec4 pixel;

void main()
{
#if BEADS
    ivec2 offset = ivec2(gl_FragCoord.xy) - landed;
    int glow = bead_glow(frame.point_diameter, offset.x, offset.y);
    if (glow == 0)
        discard;
    pixel = unpack_colour(glowing(frame.background, colour, glow));
#else
    pixel = unpack_colour(colour);
#endif
}
