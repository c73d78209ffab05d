uniform int colour;
uniform float opacity, thickness;

noperspective in float across;

out vec4 pixel;

void main()
{
    float covered = clamp(0.5 * (thickness + 1.0) - abs(across), 0.0, 1.0);
    pixel = vec4(unpack_colour(colour).rgb, opacity * covered);
}
