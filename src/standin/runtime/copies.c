// Filling and copying memory. Every copy is one of a box: slices of rows of bytes.
#include <string.h>

#include "allocate.h"
#include "arrays.h"
#include "streams.h"

// One end of a copy.
typedef struct Rows {
    char *start;
    size_t pitch, slice_pitch;
} Rows;

typedef struct Copy {
    Rows to, from;
    struct cudaExtent size; // its width is in bytes
    enum cudaMemcpyKind kind;
    cudaStream_t stream;
    bool is_async;
} Copy;

static Rows rows_at(const void *start, size_t pitch)
{
    return (Rows){standin_as_pointer((uintptr_t)start), pitch, 0};
}

static struct cudaExtent flat(size_t width, size_t height)
{
    return (struct cudaExtent){width, height, 1};
}

static bool is_empty(struct cudaExtent size)
{
    return size.width == 0 || size.height == 0 || size.depth == 0;
}

// From the first byte to the last.
static size_t span(Rows rows, struct cudaExtent size)
{
    size_t slices = standin_product(size.depth - 1, rows.slice_pitch);
    size_t slice = standin_product(size.height - 1, rows.pitch);
    if (slices > STANDIN_MEMORY || slice > STANDIN_MEMORY || size.width > STANDIN_MEMORY)
        return PTRDIFF_MAX;
    return slices + slice + size.width;
}

static char *row(Rows rows, size_t y, size_t z)
{
    return rows.start + z * rows.slice_pitch + y * rows.pitch;
}

static bool on_device(const Allocation *allocation)
{
    return allocation && allocation->kind != MEMORY_PINNED;
}

static cudaError_t check_rows(Rows rows, struct cudaExtent size, bool writing)
{
    if (size.width > rows.pitch && (size.height > 1 || size.depth > 1))
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidPitchValue,
                             "has rows of %zu bytes, which do not fit a pitch of %zu", size.width,
                             rows.pitch);
    if (!rows.start)
        return standin_fault(RULE_NULL_POINTER, cudaErrorInvalidValue, "was given a null pointer");
    const Allocation *allocation = standin_allocation_at(rows.start);
    if (!allocation)
        return cudaSuccess;
    char detail[128];
    Rule rule = standin_judge_access(allocation, rows.start, span(rows, size), writing, detail,
                                     sizeof detail);
    return rule ? standin_fault(rule, cudaErrorInvalidValue, "%s", detail) : cudaSuccess;
}

static cudaError_t check_side(const char *side, const Allocation *allocation, bool said_device)
{
    // Both the host and the device can reach pinned and managed memory.
    bool either =
        allocation && (allocation->kind == MEMORY_MANAGED || allocation->kind == MEMORY_PINNED);
    if (either || said_device == on_device(allocation))
        return cudaSuccess;
    // Where device memory is called the host's, CUDA leaves the result undefined, and a GPU copies.
    return standin_fault(RULE_BAD_ARGUMENT, said_device ? cudaErrorInvalidValue : cudaSuccess,
                         "is told that its %s is %s memory, and it is not", side,
                         said_device ? "device" : "host");
}

static void open_allocation(Allocation *allocation, bool open)
{
    if (allocation)
        standin_allocation_open(allocation, open);
}

// Only rows with no gaps are one range of bytes. Of others, the first row is sure to be touched.
static size_t certain_bytes(Rows rows, struct cudaExtent size)
{
    size_t bytes = size.width * size.height * size.depth;
    return bytes == span(rows, size) ? bytes : size.width;
}

static void note_write(Rows rows, struct cudaExtent size, cudaStream_t stream)
{
    Allocation *target = standin_allocation_at(rows.start);
    if (target)
        standin_note_write(standin_timeline(stream), target, rows.start - target->start,
                           certain_bytes(rows, size));
}

static cudaError_t copy_box(Copy copy)
{
    TRY(standin_stream_submit(copy.stream));
    if (is_empty(copy.size))
        return cudaSuccess;
    TRY(check_rows(copy.to, copy.size, true));
    TRY(check_rows(copy.from, copy.size, false));
    Allocation *target = standin_allocation_at(copy.to.start);
    Allocation *source = standin_allocation_at(copy.from.start);
    if (copy.kind != cudaMemcpyDefault) {
        bool within = copy.kind == cudaMemcpyDeviceToDevice;
        TRY(check_side("destination", target, within || copy.kind == cudaMemcpyHostToDevice));
        TRY(check_side("source", source, within || copy.kind == cudaMemcpyDeviceToHost));
    }
    if (on_device(target) != on_device(source))
        standin_count_host_copy(standin_call, copy.size.width * copy.size.height * copy.size.depth);
    const Timeline *timeline = standin_timeline(copy.stream);
    if (source)
        standin_check_order(timeline, source, copy.from.start - source->start,
                            certain_bytes(copy.from, copy.size), standin_call);

    open_allocation(target, true);
    open_allocation(source, true);
    size_t offset = source ? copy.from.start - source->start : 0;
    if (source && standin_bring_back(source, offset, offset + span(copy.from, copy.size)) ==
                      span(copy.from, copy.size))
        standin_report(RULE_DISCARDED_READ, NULL, "%s reads what a write-discard map threw away",
                       standin_call);
    for (size_t z = 0; z < copy.size.depth; z++)
        for (size_t y = 0; y < copy.size.height; y++)
            memmove(row(copy.to, y, z), row(copy.from, y, z), copy.size.width);
    open_allocation(target, false);
    open_allocation(source, false);

    // The host waits for any copy to or from its own pageable memory, and for none that stays in
    // the device's.
    bool stays = target && target->kind != MEMORY_MANAGED && on_device(target) && on_device(source);
    if (target && source && (copy.is_async || stays)) {
        note_write(copy.to, copy.size, copy.stream);
        return cudaSuccess;
    }
    standin_host_waits(&timeline->clock);
    return standin_take_kernel_error();
}

// ---- Linear memory ------------------------------------------------------------------------------

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_box((Copy){rows_at(to, size), rows_at(from, size), flat(size, 1), .kind = kind});
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    ENTER();
    return copy_box(
        (Copy){rows_at(to, size), rows_at(from, size), flat(size, 1), kind, stream, true});
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_box((Copy){rows_at(to, to_pitch), rows_at(from, from_pitch), flat(width, height),
                           .kind = kind});
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    ENTER();
    return copy_box((Copy){rows_at(to, to_pitch), rows_at(from, from_pitch), flat(width, height),
                           kind, stream, true});
}

// ---- Arrays -------------------------------------------------------------------------------------

// Finds a box in an array, with x and width in bytes.
static cudaError_t locate(cudaArray_const_t handle, struct cudaPos at, struct cudaExtent size,
                          Rows *rows)
{
    Array *array;
    TRY(standin_get_array(handle, &array));
    const TexelGrid *grid = &array->texels;
    size_t pitch = grid->pitch, height = grid->height, depth = grid->depth;
    *rows = (Rows){grid->start, pitch, pitch * height};
    if (at.x > pitch || size.width > pitch - at.x || at.y > height || size.height > height - at.y)
        return standin_fault(RULE_OVERRUN, cudaErrorInvalidValue,
                             "reached byte %zu of row %zu in an array of %zu rows of %zu bytes "
                             "(%d texels of %d)",
                             at.x + size.width - 1, at.y + size.height - 1, height, pitch,
                             grid->width, grid->texel_size);
    if (at.z > depth || size.depth > depth - at.z)
        return standin_fault(RULE_OVERRUN, cudaErrorInvalidValue,
                             "reached slice %zu in an array of %zu", at.z + size.depth - 1, depth);
    if (at.x % grid->texel_size || size.width % grid->texel_size)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "takes x and width in bytes: %zu and %zu are not whole texels of %d",
                             at.x, size.width, grid->texel_size);
    rows->start = row(*rows, at.y, at.z) + at.x;
    return cudaSuccess;
}

// These fill in the end that the copy lacks.
static cudaError_t copy_to_array(cudaArray_t to, size_t x, size_t y, Copy copy)
{
    Array *array;
    TRY(standin_get_array(to, &array));
    standin_tally.array_copy =
        (StandinArrayCopy){copy.from.start,          copy.from.pitch,     copy.size.width,
                           array->texels.texel_size, array->texels.width, standin_trace()};
    TRY(locate(to, (struct cudaPos){x, y, 0}, copy.size, &copy.to));
    standin_tally.array_copies++;
    return copy_box(copy);
}

static cudaError_t copy_from_array(cudaArray_const_t from, size_t x, size_t y, Copy copy)
{
    TRY(locate(from, (struct cudaPos){x, y, 0}, copy.size, &copy.from));
    return copy_box(copy);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_to_array(to, x, y, (Copy){.from = rows_at(from, pitch), flat(width, height), kind});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return copy_to_array(
        to, x, y, (Copy){.from = rows_at(from, pitch), flat(width, height), kind, stream, true});
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_from_array(from, x, y,
                           (Copy){rows_at(to, pitch), .size = flat(width, height), kind});
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return copy_from_array(
        from, x, y, (Copy){rows_at(to, pitch), .size = flat(width, height), kind, stream, true});
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    Copy copy = {.size = flat(width, height), kind};
    TRY(locate(from, (struct cudaPos){from_x, from_y, 0}, copy.size, &copy.from));
    return copy_to_array(to, to_x, to_y, copy);
}

// One end of a 3D copy is an array, whose x counts texels, or pitched memory.
static cudaError_t locate_3d(cudaArray_t handle, struct cudaPitchedPtr memory, struct cudaPos at,
                             struct cudaExtent size, Rows *rows)
{
    if (!handle == !memory.ptr)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "needs an array or a pointer at each end, and not both: start from a "
                             "cudaMemcpy3DParms of zeros");
    if (!handle) {
        *rows = (Rows){memory.ptr, memory.pitch, memory.pitch * memory.ysize};
        rows->start = row(*rows, at.y, at.z) + at.x;
        return cudaSuccess;
    }
    Array *array;
    TRY(standin_get_array(handle, &array));
    at.x *= array->texels.texel_size;
    return locate(handle, at, size, rows);
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *asked, cudaStream_t stream,
                           bool is_async)
{
    TRY(standin_need(asked));
    Copy copy = {.size = asked->extent, asked->kind, stream, is_async};
    if (asked->dstArray || asked->srcArray) { // then the width counts texels
        Array *array;
        TRY(standin_get_array(asked->dstArray ? asked->dstArray : asked->srcArray, &array));
        copy.size.width = standin_product(copy.size.width, array->texels.texel_size);
    }
    TRY(locate_3d(asked->dstArray, asked->dstPtr, asked->dstPos, copy.size, &copy.to));
    TRY(locate_3d(asked->srcArray, asked->srcPtr, asked->srcPos, copy.size, &copy.from));
    standin_tally.array_copies += asked->dstArray != NULL;
    return copy_box(copy);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    ENTER();
    return copy_3d(copy, NULL, false);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    ENTER();
    return copy_3d(copy, stream, true);
}

// The deprecated copies run on from one row of the array into the next.
static cudaError_t copy_run(cudaArray_const_t handle, size_t x, size_t y, bool to_array, Copy copy)
{
    standin_deprecated(to_array ? "write cudaMemcpy2DToArray, with the pitch and width in bytes"
                                : "write cudaMemcpy2DFromArray, with the pitch and width in bytes");
    Rows rows;
    TRY(locate(handle, (struct cudaPos){x, y, 0}, flat(0, 1), &rows));
    size_t room = rows.slice_pitch - y * rows.pitch - x;
    if (copy.size.width > room)
        return standin_fault(RULE_OVERRUN, cudaErrorInvalidValue,
                             "copies %zu bytes, and the array has room for %zu", copy.size.width,
                             room);
    *(to_array ? &copy.to : &copy.from) = rows_at(rows.start, room);
    standin_tally.array_copies += to_array;
    return copy_box(copy);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_run(to, x, y, true, (Copy){.from = rows_at(from, size), flat(size, 1), kind});
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return copy_run(to, x, y, true,
                    (Copy){.from = rows_at(from, size), flat(size, 1), kind, stream, true});
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_run(from, x, y, false, (Copy){rows_at(to, size), .size = flat(size, 1), kind});
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return copy_run(from, x, y, false,
                    (Copy){rows_at(to, size), .size = flat(size, 1), kind, stream, true});
}

// ---- Variables ----------------------------------------------------------------------------------

static cudaError_t get_variable(const void *symbol, const Allocation **variable)
{
    *variable = standin_variable(symbol);
    if (*variable)
        return cudaSuccess;
    standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidSymbol,
                  "needs a __device__ or __constant__ variable itself: not its address, nor its "
                  "name in quotes");
    return cudaErrorInvalidSymbol;
}

static cudaError_t copy_variable(const void *symbol, size_t offset, bool to_variable, Copy copy)
{
    const Allocation *variable;
    TRY(get_variable(symbol, &variable));
    if (offset > variable->size || copy.size.width > variable->size - offset)
        return standin_fault(RULE_OVERRUN, cudaErrorInvalidValue,
                             "copies %zu bytes at byte %zu of a variable of %zu", copy.size.width,
                             offset, variable->size);
    *(to_variable ? &copy.to : &copy.from) = rows_at(variable->start + offset, copy.size.width);
    return copy_box(copy);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    ENTER();
    const Allocation *variable;
    TRY(standin_need(pointer));
    TRY(get_variable(symbol, &variable));
    *pointer = variable->start;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    ENTER();
    const Allocation *variable;
    TRY(standin_need(size));
    TRY(get_variable(symbol, &variable));
    *size = variable->size;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_variable(symbol, offset, true,
                         (Copy){.from = rows_at(from, size), flat(size, 1), kind});
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return copy_variable(symbol, offset, true,
                         (Copy){.from = rows_at(from, size), flat(size, 1), kind, stream, true});
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    ENTER();
    return copy_variable(symbol, offset, false,
                         (Copy){rows_at(to, size), .size = flat(size, 1), kind});
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return copy_variable(symbol, offset, false,
                         (Copy){rows_at(to, size), .size = flat(size, 1), kind, stream, true});
}

// ---- Filling ------------------------------------------------------------------------------------

static cudaError_t fill(Rows rows, int value, struct cudaExtent size, cudaStream_t stream,
                        bool is_async)
{
    TRY(standin_stream_submit(stream));
    if (is_empty(size))
        return cudaSuccess;
    TRY(check_rows(rows, size, true));
    Allocation *allocation = standin_allocation_at(rows.start);
    if (!allocation)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue, "was given host memory");
    standin_allocation_open(allocation, true);
    for (size_t z = 0; z < size.depth; z++)
        for (size_t y = 0; y < size.height; y++)
            memset(row(rows, y, z), value, size.width);
    standin_allocation_open(allocation, false);

    if (!is_async && (allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_MANAGED))
        standin_host_waits(&standin_timeline(stream)->clock);
    else
        note_write(rows, size, stream);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *pointer, int value, size_t size)
{
    ENTER();
    return fill(rows_at(pointer, size), value, flat(size, 1), NULL, false);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t size, cudaStream_t stream)
{
    ENTER();
    return fill(rows_at(pointer, size), value, flat(size, 1), stream, true);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height)
{
    ENTER();
    return fill(rows_at(pointer, pitch), value, flat(width, height), NULL, false);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    ENTER();
    return fill(rows_at(pointer, pitch), value, flat(width, height), stream, true);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr memory, int value, struct cudaExtent extent)
{
    ENTER();
    return fill((Rows){memory.ptr, memory.pitch, memory.pitch * memory.ysize}, value, extent, NULL,
                false);
}
