// Each particle is one instance of a square, which just holds its sphere.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 velocity;
layout(location = 2) in int own_colour;

uniform int first_vertex; // a huge grid is drawn in parts

flat out int colour, colour_index;
flat out vec4 projected; // a Sphere

void main()
{
    int y = (first_vertex + gl_InstanceID) / frame.grid_width;
    int x = first_vertex + gl_InstanceID - y * frame.grid_width;
    colour_index = colour_index_of(frame, x, y, length(velocity.xyz));
    colour = palette_colour(colour_index);
    if (frame.own_colours != 0) {
        colour = own_colour;
        colour_index = grey_of(own_colour);
    }

    Sphere sphere = project_sphere(frame, position.xyz);
    projected = vec4(sphere.x, sphere.y, sphere.depth, sphere.radius);
    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 corner = (projected.xy + side * sphere.radius) / vec2(frame.width, frame.height);
    gl_Position = sphere_in_sight(frame, sphere) ? vec4(corner * 2.0 - 1.0, 0.0, 1.0)
                                                 : vec4(0.0, 0.0, 2.0, 1.0);
}
