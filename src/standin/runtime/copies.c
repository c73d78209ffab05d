// Filling and copying memory. Every copy is one of rows, and is done before its call returns.
#include <string.h>

#include "internal.h"

typedef struct Rows {
    const void *start;
    size_t pitch;
} Rows;

static bool on_device(const Allocation *allocation)
{
    return allocation && allocation->kind != MEMORY_PINNED;
}

static cudaError_t check_range(const void *start, size_t size, bool writing)
{
    if (!start)
        return standin_fault(RULE_NULL_POINTER, cudaErrorInvalidValue, "was given a null pointer");
    const Allocation *allocation = standin_allocation_at(start);
    char detail[128];
    Rule rule = allocation
                    ? standin_judge_access(allocation, start, size, writing, detail, sizeof detail)
                    : RULE_NONE;
    return rule ? standin_fault(rule, cudaErrorInvalidValue, "%s", detail) : cudaSuccess;
}

static cudaError_t check_side(const char *side, const Allocation *allocation, bool said_device)
{
    // Both the host and the device can reach pinned and managed memory.
    bool either = allocation && allocation->kind >= MEMORY_MANAGED;
    if (either || said_device == on_device(allocation))
        return cudaSuccess;
    return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                         "is told that its %s is %s memory, and it is not", side,
                         said_device ? "device" : "host");
}

static void open_allocation(Allocation *allocation, bool open)
{
    if (allocation)
        standin_allocation_open(allocation, open);
}

static cudaError_t copy(void *to, size_t to_pitch, Rows from, size_t width, size_t height,
                        enum cudaMemcpyKind kind)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    if (width > to_pitch || width > from.pitch)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidPitchValue,
                             "has rows of %zu bytes, which do not fit a pitch of %zu", width,
                             width > to_pitch ? to_pitch : from.pitch);
    TRY(check_range(to, (height - 1) * to_pitch + width, true));
    TRY(check_range(from.start, (height - 1) * from.pitch + width, false));
    Allocation *target = standin_allocation_at(to), *source = standin_allocation_at(from.start);
    if (kind != cudaMemcpyDefault) {
        bool within = kind == cudaMemcpyDeviceToDevice;
        TRY(check_side("destination", target, within || kind == cudaMemcpyHostToDevice));
        TRY(check_side("source", source, within || kind == cudaMemcpyDeviceToHost));
    }
    if (on_device(target) != on_device(source))
        standin_count_host_copy(standin_call, width * height);

    open_allocation(target, true);
    open_allocation(source, true);
    for (size_t y = 0; y < height; y++)
        memmove((char *)to + y * to_pitch, (const char *)from.start + y * from.pitch, width);
    open_allocation(target, false);
    open_allocation(source, false);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy(to, size, (Rows){from, size}, size, 1, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    ENTER_IN(stream);
    return copy(to, size, (Rows){from, size}, size, 1, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy(to, to_pitch, (Rows){from, from_pitch}, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    ENTER_IN(stream);
    return copy(to, to_pitch, (Rows){from, from_pitch}, width, height, kind);
}

cudaError_t standin_copy_symbol(void *to, const void *from, size_t size, bool fits)
{
    TRY(standin_enter("the copy of a symbol"));
    if (!fits)
        return standin_fault(RULE_OVERRUN, cudaErrorInvalidValue, "is longer than the variable");
    if (!standin_allocation_at(to) && !standin_allocation_at(from))
        standin_count_host_copy(standin_call, size);
    return copy(to, size, (Rows){from, size}, size, 1, cudaMemcpyDefault);
}

// ---- Arrays -------------------------------------------------------------------------------------

// Finds a rectangle of an array, with x and width in bytes.
static cudaError_t locate(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height,
                          char **corner, size_t *pitch)
{
    Resource *texture;
    TRY(standin_get_array((uintptr_t)array, &texture));
    size_t texel = texture->format->size, rows = texture->height;
    *pitch = texel * texture->width;
    *corner = texture->mapping->start + y * *pitch + x;
    if (x > *pitch || width > *pitch - x || y > rows || height > rows - y)
        return standin_fault(RULE_OVERRUN, cudaErrorInvalidValue,
                             "reached byte %zu of row %zu in an array of %zu rows of %zu bytes",
                             x + width - 1, y + height - 1, rows, *pitch);
    if (x % texel || width % texel)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "takes x and width in bytes: %zu and %zu are not whole texels of %zu",
                             x, width, texel);
    return cudaSuccess;
}

static cudaError_t copy_to_array(cudaArray_t to, size_t x, size_t y, Rows from, size_t width,
                                 size_t height, enum cudaMemcpyKind kind)
{
    char *corner;
    size_t pitch;
    TRY(locate(to, x, y, width, height, &corner, &pitch));
    standin_tally.array_copies++;
    return copy(corner, pitch, from, width, height, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_to_array(to, x, y, (Rows){from, pitch}, width, height, kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER_IN(stream);
    return copy_to_array(to, x, y, (Rows){from, pitch}, width, height, kind);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    char *corner;
    size_t from_pitch;
    TRY(locate(from, x, y, width, height, &corner, &from_pitch));
    return copy(to, pitch, (Rows){corner, from_pitch}, width, height, kind);
}

// ---- Filling ------------------------------------------------------------------------------------

static cudaError_t fill(void *pointer, int value, size_t size)
{
    if (size == 0)
        return cudaSuccess;
    TRY(check_range(pointer, size, true));
    Allocation *allocation = standin_allocation_at(pointer);
    if (!allocation)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue, "was given host memory");
    standin_allocation_open(allocation, true);
    memset(pointer, value, size);
    standin_allocation_open(allocation, false);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *pointer, int value, size_t size)
{
    ENTER();
    return fill(pointer, value, size);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t size, cudaStream_t stream)
{
    ENTER_IN(stream);
    return fill(pointer, value, size);
}
