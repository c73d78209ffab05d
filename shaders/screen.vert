// A rectangle on the picture, with no buffer behind it.
uniform ivec4 box; // left, bottom, right, top

void main()
{
    vec2 corner = vec2(gl_VertexID % 2 == 0 ? box.x : box.z, gl_VertexID < 2 ? box.y : box.w);
    gl_Position = vec4(corner / vec2(frame.width, frame.height) * 2.0 - 1.0, 0.0, 1.0);
}
