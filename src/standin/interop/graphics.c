// Register, map, unmap and unregister. A map copies OpenGL's data into fresh memory, and the unmap
// copies it back.
#include <stdlib.h>

#include "gl_objects.h"
#include "gl_storage.h"
#include "standin/include/cuda_gl_interop.h"
#include "standin/runtime/arrays.h"
#include "standin/runtime/modules.h"
#include "standin/runtime/streams.h"

enum {
    ACCESS_FLAGS = cudaGraphicsRegisterFlagsReadOnly | cudaGraphicsRegisterFlagsWriteDiscard,
    IMAGE_FLAGS =
        cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather,
};

typedef struct Resource {
    Object object;
    StandinGlKind kind;
    GlImage image; // level 0; of a buffer, only the name is set
    size_t size;   // in bytes
    unsigned flags;
    bool is_by_name; // registered by the deprecated call, which gives no handle

    bool is_mapped;
    Allocation *copies[MOST_LEVELS]; // the first from the map, and the others when asked for
    Object **arrays;                 // the arrays and mipmaps handed out during this map
    size_t array_count;
} Resource;

static bool has_context(void)
{
    return gl()->GetString(GL_VERSION) != NULL;
}

static cudaError_t need_context(void)
{
    if (has_context())
        return cudaSuccess;
    return standin_fault(RULE_NO_CONTEXT, cudaErrorInvalidGraphicsContext,
                         "was called with no OpenGL context current");
}

static cudaError_t get_resource(cudaGraphicsResource_t handle, Resource **resource)
{
    *resource = standin_get(KIND_RESOURCE, (uintptr_t)handle);
    return *resource ? need_context() : cudaErrorInvalidResourceHandle;
}

static cudaError_t check_mapped(const Resource *resource, bool wanted)
{
    if (wanted && !resource->is_mapped)
        return standin_fault(RULE_NOT_MAPPED, cudaErrorNotMapped,
                             "was given a resource that is not mapped");
    if (!wanted && resource->is_mapped)
        return standin_fault(RULE_MAPPED_TWICE, cudaErrorAlreadyMapped,
                             "was given a resource that is already mapped");
    return cudaSuccess;
}

// NULL for a renderbuffer, and for an object that has been deleted.
static GlObject *gl_object_of(const Resource *resource)
{
    if (resource->image.target == GL_RENDERBUFFER)
        return NULL;
    return standin_find(resource->kind == STANDIN_BUFFER ? KIND_GL_BUFFER : KIND_GL_TEXTURE,
                        resource->image.name);
}

// ---- The copies that stand for OpenGL's memory --------------------------------------------------

static GlImage image_at(const Resource *resource, int level)
{
    return standin_gl_image(resource->image.name, resource->image.target, level);
}

// As on a GPU, nothing is shared any more once OpenGL's storage has been replaced by another size.
static void transfer(const Resource *resource, int level, void *bytes, bool to_gl)
{
    size_t size = resource->copies[level]->size;
    if (resource->kind == STANDIN_TEXTURE) {
        GlImage image = image_at(resource, level);
        if (standin_image_size(&image) == size)
            standin_transfer_image(&image, bytes, to_gl);
    } else if (standin_buffer_size(resource->image.name) == size) {
        standin_transfer_buffer(resource->image.name, 0, size, bytes, to_gl);
    }
}

static void transfer_copy(const Resource *resource, int level, bool to_gl)
{
    Allocation *copy = resource->copies[level];
    standin_allocation_open(copy, true);
    if (to_gl)
        standin_bring_back(copy, 0, copy->size);
    transfer(resource, level, copy->start, to_gl);
    standin_allocation_open(copy, false);
}

// A GPU may throw away what is mapped with write-discard, but seldom does. So a whole program still
// gets the old contents: as it reads them, at the unmap or, with unchecked kernels, at once.
static bool make_copy(Resource *resource, int level, size_t size)
{
    Allocation *copy = standin_allocation_new(MEMORY_MAPPED, size, POISON_DISCARDED);
    if (!copy)
        return false;
    resource->copies[level] = copy;
    bool discards = resource->flags & cudaGraphicsRegisterFlagsWriteDiscard;
    if (!discards || (standin_is_whole_program && !standin_kernels_are_checked())) {
        transfer_copy(resource, level, false);
    } else if (standin_is_whole_program) {
        copy->discarded = calloc(size, 1);
        if (copy->discarded)
            transfer(resource, level, copy->discarded, false);
    }
    copy->read_only = resource->flags & cudaGraphicsRegisterFlagsReadOnly;
    return true;
}

static void end_mapping(Resource *resource)
{
    GlObject *shared = gl_object_of(resource);
    if (shared && resource->is_mapped)
        shared->is_mapped = false;
    resource->is_mapped = false;
    while (resource->array_count > 0)
        standin_remove(resource->arrays[--resource->array_count]);
    for (int level = 0; level < MOST_LEVELS; level++) {
        if (resource->copies[level]) {
            free(resource->copies[level]->discarded);
            standin_free_allocation(resource->copies[level]);
        }
        resource->copies[level] = NULL;
    }
}

// ---- Registering --------------------------------------------------------------------------------

static void release_resource(Object *object)
{
    Resource *resource = (Resource *)object;
    end_mapping(resource);
    free(resource->arrays);
    GlObject *shared = gl_object_of(resource);
    if (shared && shared->registrations > 0)
        shared->registrations--;
}

static cudaError_t find_storage(Resource *resource)
{
    bool is_buffer = resource->kind == STANDIN_BUFFER;
    if (is_buffer)
        resource->size = standin_buffer_size(resource->image.name);
    else
        resource->image = image_at(resource, 0);
    if (resource->size == 0 && resource->image.width == 0)
        return standin_fault(RULE_NO_STORAGE, cudaErrorInvalidValue,
                             "was given %u, which is not a %s with storage", resource->image.name,
                             standin_gl_noun(resource->kind));
    if (is_buffer)
        return cudaSuccess;

    resource->size = standin_image_size(&resource->image);
    TexelFormat format = standin_texel_format(resource->image.internal);
    if (format.is_listed)
        return cudaSuccess;
    return standin_fault(RULE_UNSUPPORTED_FORMAT,
                         format.channels ? cudaSuccess : cudaErrorInvalidValue,
                         "was given a texture whose internal format is 0x%x%s",
                         resource->image.internal, format.channels ? " (RGB or sRGB)" : "");
}

static void note_registration(const Resource *resource)
{
    standin_tally.registrations++;
    standin_tally.registered_bytes += resource->size;
    standin_tally.registration_trace = resource->object.trace;
    if (resource->image.target == GL_RENDERBUFFER)
        return;
    GlObject *shared = standin_gl_remember(resource->kind, resource->image.name, false);
    shared->registrations++;
    if (shared->is_blank && shared->blank_from == standin_draw_count)
        standin_gl_poison(resource->kind, resource->image.name, resource->image.target);
    shared->is_blank = false;
}

static cudaError_t register_resource(cudaGraphicsResource_t *handle, Resource wanted)
{
    TRY(standin_need(handle));
    TRY(need_context());
    unsigned allowed = wanted.kind == STANDIN_BUFFER ? ACCESS_FLAGS : ACCESS_FLAGS | IMAGE_FLAGS;
    if ((wanted.flags & ACCESS_FLAGS) == ACCESS_FLAGS || (wanted.flags & ~allowed))
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue, "cannot take the flags %u",
                             wanted.flags);
    TRY(find_storage(&wanted));

    Resource *resource = standin_add(KIND_RESOURCE, standin_new_handle(), sizeof *resource);
    wanted.object = resource->object;
    *resource = wanted;
    resource->object.release = release_resource;
    note_registration(resource);
    *handle = standin_as_pointer(resource->object.handle);
    return cudaSuccess;
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, GLuint buffer,
                                         unsigned flags)
{
    ENTER();
    return register_resource(resource,
                             (Resource){.kind = STANDIN_BUFFER, .image = {buffer}, .flags = flags});
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, GLuint image,
                                        GLenum target, unsigned flags)
{
    ENTER();
    if (target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE && target != GL_TEXTURE_3D &&
        target != GL_TEXTURE_2D_ARRAY && target != GL_TEXTURE_CUBE_MAP && target != GL_RENDERBUFFER)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "was given the target 0x%x, which is not one such as GL_TEXTURE_2D",
                             target);
    return register_resource(
        resource, (Resource){.kind = STANDIN_TEXTURE, .image = {image, target}, .flags = flags});
}

static cudaError_t unregister(cudaGraphicsResource_t handle)
{
    Resource *resource = standin_get(KIND_RESOURCE, (uintptr_t)handle);
    if (!resource)
        return cudaErrorInvalidResourceHandle;
    if (resource->is_mapped)
        return standin_fault(RULE_UNREGISTERED_WHILE_MAPPED, cudaErrorAlreadyMapped,
                             "was given a resource that is still mapped");
    if (!has_context())
        standin_report(RULE_LATE_CLEANUP, NULL, "%s was called with no OpenGL context current",
                       standin_call);
    standin_remove(&resource->object);
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource)
{
    ENTER();
    return unregister(resource);
}

static cudaError_t set_map_flags(cudaGraphicsResource_t handle, unsigned flags)
{
    Resource *resource;
    TRY(get_resource(handle, &resource));
    if (resource->is_mapped || flags >= ACCESS_FLAGS)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "needs one map flag, and a resource that is not mapped");
    resource->flags = (resource->flags & ~ACCESS_FLAGS) | flags;
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags)
{
    ENTER();
    return set_map_flags(resource, flags);
}

cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned capacity,
                             enum cudaGLDeviceList list)
{
    (void)list;
    ENTER();
    TRY(standin_need(count));
    if (!has_context())
        return standin_refuse(cudaErrorInvalidGraphicsContext);
    *count = 1;
    if (capacity > 0 && devices)
        *devices = 0;
    return cudaSuccess;
}

// ---- Mapping ------------------------------------------------------------------------------------

static cudaError_t check_list(int count, const cudaGraphicsResource_t *resources, bool mapped)
{
    TRY(standin_need(resources));
    if (count < 1)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue, "was given a count of %d",
                             count);
    for (int i = 0; i < count; i++) {
        Resource *resource;
        TRY(get_resource(resources[i], &resource));
        TRY(check_mapped(resource, mapped));
        for (int earlier = 0; earlier < i; earlier++) {
            if (resources[earlier] == resources[i])
                return standin_fault(RULE_MAPPED_TWICE, cudaErrorInvalidResourceHandle,
                                     "has the same resource twice in its list");
        }
    }
    return cudaSuccess;
}

static Resource *resource_of(cudaGraphicsResource_t handle)
{
    return standin_find(KIND_RESOURCE, (uintptr_t)handle);
}

static cudaError_t map(int count, const cudaGraphicsResource_t *resources)
{
    TRY(check_list(count, resources, false));
    for (int i = 0; i < count; i++) {
        Resource *resource = resource_of(resources[i]);
        if (!make_copy(resource, 0, resource->size)) {
            while (i-- > 0)
                end_mapping(resource_of(resources[i]));
            return standin_refuse(cudaErrorMemoryAllocation);
        }
        resource->is_mapped = true;
        standin_tally.buffer_maps += resource->kind == STANDIN_BUFFER;
        GlObject *shared = gl_object_of(resource);
        if (shared) {
            shared->is_mapped = true;
            shared->map_trace = standin_trace();
        }
    }
    return cudaSuccess;
}

static cudaError_t unmap(int count, const cudaGraphicsResource_t *resources, cudaStream_t stream)
{
    TRY(check_list(count, resources, true));
    for (int i = 0; i < count; i++) {
        Resource *resource = resource_of(resources[i]);
        for (int level = 0; level < MOST_LEVELS; level++) {
            const Allocation *copy = resource->copies[level];
            if (!copy || copy->read_only)
                continue;
            standin_check_order(standin_timeline(stream), copy, 0, copy->size, "the unmap");
            transfer_copy(resource, level, true);
        }
        GlObject *shared = gl_object_of(resource);
        if (shared && !resource->copies[0]->read_only)
            shared->content.has_changed = true;
        end_mapping(resource);
    }
    return cudaSuccess;
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream)
{
    ENTER_IN(stream);
    return map(count, resources);
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream)
{
    ENTER_IN(stream);
    return unmap(count, resources, stream);
}

// ---- Pointers and arrays ------------------------------------------------------------------------

static cudaError_t get_mapped(cudaGraphicsResource_t handle, StandinGlKind kind,
                              Resource **resource)
{
    TRY(get_resource(handle, resource));
    TRY(check_mapped(*resource, true));
    if ((*resource)->kind == kind)
        return cudaSuccess;
    if (kind == STANDIN_BUFFER)
        return standin_fault(RULE_WRONG_KIND, cudaErrorNotMappedAsPointer, "was given a texture");
    return standin_fault(RULE_WRONG_KIND, cudaErrorNotMappedAsArray, "was given a buffer");
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                 cudaGraphicsResource_t resource)
{
    ENTER();
    Resource *buffer;
    TRY(standin_need(pointer));
    TRY(get_mapped(resource, STANDIN_BUFFER, &buffer));
    *pointer = buffer->copies[0]->start;
    if (size)
        *size = buffer->size;
    return cudaSuccess;
}

static void keep_until_unmap(Resource *texture, Object *array)
{
    Object **longer = realloc(texture->arrays, (texture->array_count + 1) * sizeof(Object *));
    if (!longer)
        abort();
    texture->arrays = longer;
    texture->arrays[texture->array_count++] = array;
    array->is_part = true;
}

static int layer_count(const GlImage *image)
{
    return image->target == GL_TEXTURE_3D ? 1 : image->depth;
}

// One layer of the image, or with a negative `layer` all of them. NULL if memory ran out.
static Array *array_of(Resource *texture, const GlImage *image, int layer)
{
    size_t size = standin_image_size(image);
    if (!texture->copies[image->level] && !make_copy(texture, image->level, size))
        return NULL;
    TexelFormat format = standin_texel_format(image->internal);
    struct cudaChannelFormatDesc channels = {format.bits, format.channels > 1 ? format.bits : 0,
                                             format.channels > 2 ? format.bits : 0,
                                             format.channels > 2 ? format.bits : 0, format.kind};
    bool is_deep = image->target == GL_TEXTURE_3D || (layer < 0 && image->depth > 1);
    Array *array = standin_array_over(
        texture->copies[image->level], layer > 0 ? size / image->depth * layer : 0, channels,
        (struct cudaExtent){image->width, image->height, is_deep ? image->depth : 0},
        texture->flags & cudaGraphicsRegisterFlagsSurfaceLoadStore ? cudaArraySurfaceLoadStore : 0);
    array->is_mapped = true;
    keep_until_unmap(texture, &array->object);
    return array;
}

// With no storage if the texture lacks the level.
static GlImage registered_level(const Resource *texture, unsigned level)
{
    const GlImage *base = &texture->image;
    if (level == 0)
        return *base;
    bool fits = level < MOST_LEVELS && (base->width | base->height | base->depth) >> level > 0;
    return fits ? image_at(texture, (int)level) : (GlImage){0};
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                  cudaGraphicsResource_t resource, unsigned index,
                                                  unsigned level)
{
    ENTER();
    Resource *texture;
    TRY(standin_need(array));
    TRY(get_mapped(resource, STANDIN_TEXTURE, &texture));
    GlImage image = registered_level(texture, level);
    if (image.width == 0 || index >= (unsigned)layer_count(&image))
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "was asked for layer %u, level %u, which the texture lacks: the first "
                             "of each is 0",
                             index, level);
    const Array *made = array_of(texture, &image, (int)index);
    if (!made)
        return standin_refuse(cudaErrorMemoryAllocation);
    *array = standin_as_pointer(made->object.handle);
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *mipmap,
                                                        cudaGraphicsResource_t resource)
{
    ENTER();
    Resource *texture;
    TRY(standin_need(mipmap));
    TRY(get_mapped(resource, STANDIN_TEXTURE, &texture));
    Mipmap *made = standin_add(KIND_MIPMAP, standin_new_handle(), sizeof *made);
    keep_until_unmap(texture, &made->object);
    for (GlImage image = texture->image; image.width > 0;
         image = registered_level(texture, made->level_count)) {
        made->levels[made->level_count] = array_of(texture, &image, -1);
        if (!made->levels[made->level_count])
            return standin_refuse(cudaErrorMemoryAllocation);
        made->level_count++;
    }
    *mipmap = standin_as_pointer(made->object.handle);
    return cudaSuccess;
}

// ---- The deprecated calls, which take a buffer's name in place of a handle ----------------------

static cudaError_t find_by_name(GLuint buffer, cudaGraphicsResource_t *handle)
{
    for (const Object *object = standin_objects; object; object = object->older) {
        const Resource *resource = (const Resource *)object;
        if (object->kind == KIND_RESOURCE && resource->is_by_name &&
            resource->image.name == buffer) {
            *handle = standin_as_pointer(object->handle);
            return cudaSuccess;
        }
    }
    standin_fault(RULE_BAD_HANDLE, cudaErrorInvalidResourceHandle,
                  "was given buffer %u, which cudaGLRegisterBufferObject has not registered",
                  buffer);
    return cudaErrorInvalidResourceHandle;
}

cudaError_t cudaGLSetGLDevice(int device)
{
    ENTER();
    standin_deprecated("leave it out");
    return device == 0 ? cudaSuccess : standin_refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaGLRegisterBufferObject(GLuint buffer)
{
    ENTER();
    standin_deprecated("write cudaGraphicsGLRegisterBuffer, and the cudaGraphics calls that map, "
                       "unmap and unregister");
    cudaGraphicsResource_t handle;
    return register_resource(
        &handle, (Resource){.kind = STANDIN_BUFFER, .image = {buffer}, .is_by_name = true});
}

cudaError_t cudaGLUnregisterBufferObject(GLuint buffer)
{
    ENTER();
    cudaGraphicsResource_t handle;
    TRY(find_by_name(buffer, &handle));
    return unregister(handle);
}

cudaError_t cudaGLSetBufferObjectMapFlags(GLuint buffer, unsigned flags)
{
    ENTER();
    cudaGraphicsResource_t handle;
    TRY(find_by_name(buffer, &handle));
    return set_map_flags(handle, flags);
}

static cudaError_t map_by_name(void **pointer, GLuint buffer)
{
    cudaGraphicsResource_t handle;
    TRY(standin_need(pointer));
    TRY(find_by_name(buffer, &handle));
    TRY(map(1, &handle));
    *pointer = resource_of(handle)->copies[0]->start;
    return cudaSuccess;
}

cudaError_t cudaGLMapBufferObject(void **pointer, GLuint buffer)
{
    ENTER_IN(NULL);
    return map_by_name(pointer, buffer);
}

cudaError_t cudaGLMapBufferObjectAsync(void **pointer, GLuint buffer, cudaStream_t stream)
{
    ENTER_IN(stream);
    return map_by_name(pointer, buffer);
}

cudaError_t cudaGLUnmapBufferObject(GLuint buffer)
{
    ENTER_IN(NULL);
    cudaGraphicsResource_t handle;
    TRY(find_by_name(buffer, &handle));
    return unmap(1, &handle, NULL);
}

cudaError_t cudaGLUnmapBufferObjectAsync(GLuint buffer, cudaStream_t stream)
{
    ENTER_IN(stream);
    cudaGraphicsResource_t handle;
    TRY(find_by_name(buffer, &handle));
    return unmap(1, &handle, stream);
}
