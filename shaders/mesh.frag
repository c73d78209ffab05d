in vec2 uv;
in float height;
in float light;
in vec3 colour;

out vec4 pixel;

void main()
{
    ivec2 nearest = ivec2(uv * vec2(frame.grid_width - 1, frame.grid_height - 1) + 0.5);
    int colour_index = colour_index_of(frame, nearest.x, nearest.y, height);
    float level = mipmap_level(frame, uv.y, dFdx(uv.x), dFdx(uv.y), dFdy(uv.x), dFdy(uv.y));
    pixel = surface_colour(uv, level, colour, colour_index, light);
}
