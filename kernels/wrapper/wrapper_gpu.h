// The wrapper on a GPU: each thread walks down a few rows of one column. Neighbouring threads write
// neighbouring addresses, and the compiler computes what depends on x alone just once.
#pragma once

namespace swell
{

// __stcs is a streaming store: the kernel will not read it again, so it need not stay in cache.
template <class Vertex> __device__ void run_vertices(const Job &job, Vertex vertex)
{
    Column column = my_column(job);
    size_t width = job.params.width, index = column.top * width + column.x;
    float4 *vertices = static_cast<float4 *>(job.vertices);

    if (!job.nearest) {
        for (int y = column.top; y < column.bottom; y++, index += width)
            __stcs(&vertices[index], vertex(column.x, y, job.params));
        return;
    }
    Dots dots;
    for (int y = column.top; y < column.bottom; y++, index += width) {
        float4 position = vertex(column.x, y, job.params);
        if (vertices)
            __stcs(&vertices[index], position);
        dots.add(job, project_dot(job.view, column.x, y, position, position.y));
    }
    dots.plot(job);
}

template <class Seed, class Step>
__device__ void run_particles(const Job &job, Seed seed, Step step)
{
    Column column = my_column(job);
    float4 *positions = static_cast<float4 *>(job.vertices), *velocities = velocities_of(job);

    for (int y = column.top; y < column.bottom; y++) {
        size_t index = size_t(y) * job.params.width + column.x;
        Particle particle = job.seeding
                                ? seed(column.x, y, job.params)
                                : Particle{__ldcs(&positions[index]), __ldcs(&velocities[index])};
#pragma unroll 1 // one copy of the code, so that a step rounds alike however steps are batched
        for (int i = 0; i < job.steps; i++)
            particle = step(column.x, y, at_step(job, i), particle);
        __stcs(&positions[index], particle.position);
        __stcs(&velocities[index], particle.velocity);
        if (job.nearest)
            Dots{project_particle(job, column.x, y, particle)}.plot(job);
    }
}

template <class Pixel> __device__ void run_pixels(const Job &job, Pixel pixel)
{
    Column column = my_column(job);
    for (int y = column.top; y < column.bottom; y++)
        write_texel(job, column.x, y, to_texel(pixel(column.x, y, job.params)));
}

} // namespace swell
