// Draws a line as a thin rectangle, since OpenGL's own lines may be only one pixel wide.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 next_position;

// One line between `ends`; or from each vertex, a line to the next or a stem to the floor.
const int ONE_LINE = 0, ROWS = 1, STEMS = 2;
uniform int lines;
uniform vec3 ends[2];
uniform float thickness;

noperspective out float across; // pixels from the line's middle

// Moves an end that is behind the camera forwards, along the line.
vec3 in_front(vec3 end, vec3 other)
{
    if (end.z >= frame.near_plane)
        return end;
    return mix(end, other, (frame.near_plane - end.z) / (other.z - end.z));
}

void main()
{
    vec3 a = to_clip(frame, lines == ONE_LINE ? ends[0] : position.xyz);
    vec3 other = lines == ROWS ? next_position.xyz : vec3(position.x, 0.0, position.z);
    vec3 b = to_clip(frame, lines == ONE_LINE ? ends[1] : other);
    vec2 from = to_screen(frame, in_front(a, b)).xy, to = to_screen(frame, in_front(b, a)).xy;

    across = (gl_VertexID % 2 == 0 ? -0.5 : 0.5) * (thickness + 1.0);
    vec2 sideways = normalize(vec2(from.y - to.y, to.x - from.x));
    vec2 corner = (gl_VertexID < 2 ? from : to) + across * sideways;
    gl_Position = vec4(corner / vec2(frame.width, frame.height) * 2.0 - 1.0, 0.0, 1.0);

    bool ends_row = lines == ROWS && (gl_InstanceID + 1) % frame.grid_width == 0;
    if (ends_row || max(a.z, b.z) <= frame.near_plane || !(distance(from, to) > 0.01))
        gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
}
