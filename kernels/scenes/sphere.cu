// A unit sphere with a wave running over it. x goes from west to east, y from north to south.
//
// p has width and height (of the grid), time (seconds), phase (time mod 2 pi), freq and amp.
__device__ float4 vertex(int x, int y, Params p)
{
    const float pi = 3.14159265f;
    int last_x = max(p.width - 1, 1), last_y = max(p.height - 1, 1);

    // A float's pi is not quite pi. To leave no crack, the last column and each pole's whole row
    // take the first column's longitude, and the poles get a ring of exactly 0.
    int off_pole = min(min(y, last_y - y), 1);
    int column = off_pole * (x < last_x ? x : 0);
    float longitude = column * (2.0f * pi / last_x) - pi;
    float colatitude = y * (pi / last_y);
    float ring = off_pole * sinf(colatitude);

    float dx = ring * sinf(longitude), dy = cosf(colatitude), dz = ring * cosf(longitude);
    float radius = 1.0f + p.amp * sinf(p.freq * dx + p.phase) * cosf(p.freq * dy + p.phase);
    return make_float4(dx * radius, dy * radius, dz * radius, 1.0f);
}
