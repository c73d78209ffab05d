flat in int colour, colour_index;
flat in vec4 projected;

out vec4 pixel;

void main()
{
    Sphere sphere = Sphere(projected.x, projected.y, projected.z, projected.w);
    vec3 normal = sphere_normal(sphere, gl_FragCoord.x, gl_FragCoord.y);
    if (normal.z == 0.0)
        discard;
    gl_FragDepth = float(rank_of(frame, sphere_depth(frame, sphere, normal), colour_index)) / RANKS;
    pixel = unpack_colour(lit_colour(colour, sphere_light(normal)));
}
