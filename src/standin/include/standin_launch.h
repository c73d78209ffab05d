// Kernel launches for the host's C++ compiler.
// launch_syntax.h shows how kernel<<<grid, block>>>(arguments) becomes a use of these.
#pragma once

#ifndef STANDIN_BARRIERS // whether the file calls __syncthreads
#define STANDIN_BARRIERS false
#endif

namespace standin
{
struct Shape {
    Shape(dim3 grid, dim3 block, size_t = 0, cudaStream_t stream = 0)
        : launch{{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, stream, STANDIN_BARRIERS}
    {
    }
    StandinLaunch launch;
};

template <class T> const void *if_pointer(const T &)
{
    return nullptr;
}
template <class T>
auto if_pointer(T *const &pointer) -> decltype(static_cast<const void *>(pointer))
{
    return pointer;
}

template <class Kernel, class... A> void run(StandinLaunch launch, Kernel kernel, A... arguments)
{
    auto thread = [&] { kernel(arguments...); };
    const void *pointers[] = {if_pointer(arguments)..., nullptr};
    launch.pointers = pointers;
    launch.argument_count = sizeof...(A);
    launch.run_thread = [](void *closure) { (*static_cast<decltype(thread) *>(closure))(); };
    launch.closure = &thread;
    standin_launch(&launch);
}

// For a template or an overloaded kernel, which the arguments choose.
template <class ByName> struct Deduced {
    Shape shape;
    ByName by_name;
    template <class... A> void operator()(A... arguments)
    {
        run(shape.launch, by_name, arguments...);
    }
};

// For one whose parameters are known, so that NULL and {braces} convert as they do in any call.
template <class ByName, class... P> struct Typed {
    Shape shape;
    ByName by_name;
    void (*kernel)(P...);
    void operator()(P... arguments)
    {
        run(shape.launch, kernel, arguments...);
    }
    template <class... A, char (*)[sizeof...(A) != sizeof...(P)] = nullptr>
    void operator()(A... arguments) // the rest have defaults, or it is an error
    {
        run(shape.launch, by_name, arguments...);
    }
};

struct AddressOf {
    template <class... P> auto operator()(void (*kernel)(P...)) -> decltype(kernel)
    {
        return kernel;
    }
};

template <class ByName, class... P>
Typed<ByName, P...> typed(Shape shape, ByName by_name, void (*kernel)(P...))
{
    return {shape, by_name, kernel};
}
template <class Probe, class ByName>
auto choose(Probe probe, ByName by_name, Shape shape, int)
    -> decltype(typed(shape, by_name, probe(AddressOf())))
{
    return typed(shape, by_name, probe(AddressOf()));
}
template <class Probe, class ByName>
Deduced<ByName> choose(Probe, ByName by_name, Shape shape, long)
{
    return {shape, by_name};
}
template <class Probe, class ByName> auto launch(Probe probe, ByName by_name, Shape shape)
{
    return choose(probe, by_name, shape, 0);
}
} // namespace standin
