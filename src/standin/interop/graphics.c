// Register, map, unmap and unregister. A map copies OpenGL's data into a fresh allocation, and the
// unmap copies it back.
#include "standin/runtime/internal.h"

enum {
    ACCESS_FLAGS = cudaGraphicsRegisterFlagsReadOnly | cudaGraphicsRegisterFlagsWriteDiscard,
    IMAGE_FLAGS =
        cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather,
};

static cudaError_t need_context(void)
{
    if (glGetString(GL_VERSION))
        return cudaSuccess;
    return standin_fault(RULE_BAD_HANDLE, cudaErrorInvalidGraphicsContext,
                         "was called with no OpenGL context current");
}

static cudaError_t get_resource(cudaGraphicsResource_t handle, Resource **resource)
{
    Object *object;
    TRY(standin_get(KIND_RESOURCE, (uintptr_t)handle, &object));
    *resource = &object->resource;
    return need_context();
}

static cudaError_t check_mapped(const Resource *resource, bool wanted)
{
    if (wanted && !resource->mapping)
        return standin_fault(RULE_NOT_MAPPED, cudaErrorNotMapped,
                             "was given a resource that is not mapped");
    if (!wanted && resource->mapping)
        return standin_fault(RULE_MAPPED_TWICE, cudaErrorAlreadyMapped,
                             "was given a resource that is already mapped");
    return cudaSuccess;
}

Resource *standin_registration(StandinGlKind kind, GLuint name)
{
    for (Object *object = standin_objects; object; object = object->older) {
        if (object->kind == KIND_RESOURCE && object->resource.kind == kind &&
            object->resource.name == name)
            return &object->resource;
    }
    return NULL;
}

// ---- Registering --------------------------------------------------------------------------------

static cudaError_t register_resource(cudaGraphicsResource_t *handle, Resource resource)
{
    TRY(standin_need(handle));
    TRY(need_context());
    unsigned allowed = resource.kind == STANDIN_BUFFER ? ACCESS_FLAGS : ACCESS_FLAGS | IMAGE_FLAGS;
    if ((resource.flags & ACCESS_FLAGS) == ACCESS_FLAGS || (resource.flags & ~allowed))
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue, "cannot take the flags %u",
                             resource.flags);
    TRY(standin_gl_describe(&resource));

    Object *object = standin_add(KIND_RESOURCE, standin_new_handle());
    object->resource = resource;
    standin_tally.registrations++;
    standin_tally.registration_trace = object->trace;
    *handle = standin_as_pointer(object->handle);
    return cudaSuccess;
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, GLuint buffer,
                                         unsigned flags)
{
    ENTER();
    return register_resource(resource,
                             (Resource){.kind = STANDIN_BUFFER, .name = buffer, .flags = flags});
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, GLuint image,
                                        GLenum target, unsigned flags)
{
    ENTER();
    if (target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "was given the target 0x%x, not GL_TEXTURE_2D", target);
    return register_resource(
        resource,
        (Resource){.kind = STANDIN_TEXTURE, .name = image, .target = target, .flags = flags});
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource)
{
    ENTER();
    Resource *found;
    TRY(get_resource(resource, &found));
    if (found->mapping)
        return standin_fault(RULE_UNREGISTERED_WHILE_MAPPED, cudaErrorUnknown,
                             "was given a resource that is still mapped");
    return standin_destroy(KIND_RESOURCE, (uintptr_t)resource);
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags)
{
    ENTER();
    Resource *found;
    TRY(get_resource(resource, &found));
    if (found->mapping || flags >= ACCESS_FLAGS)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "needs one map flag, and a resource that is not mapped");
    found->flags = (found->flags & ~ACCESS_FLAGS) | flags;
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
    return &standin_find(KIND_RESOURCE, (uintptr_t)handle)->resource;
}

static void transfer(const Resource *resource, bool to_gl)
{
    standin_allocation_open(resource->mapping, true);
    standin_gl_transfer(resource, resource->mapping->start, to_gl);
    standin_allocation_open(resource->mapping, false);
}

static bool map(Resource *resource)
{
    resource->mapping = standin_allocation_new(MEMORY_MAPPED, resource->size, POISON_DISCARDED);
    if (!resource->mapping)
        return false;
    if (!(resource->flags & cudaGraphicsRegisterFlagsWriteDiscard))
        transfer(resource, false);
    resource->mapping->read_only = resource->flags & cudaGraphicsRegisterFlagsReadOnly;
    resource->array = standin_new_handle();
    resource->map_trace = standin_trace();
    standin_tally.buffer_maps += resource->kind == STANDIN_BUFFER;
    return true;
}

static void end_mapping(Resource *resource)
{
    standin_allocation_retire(resource->mapping);
    resource->mapping = NULL;
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream)
{
    ENTER_IN(stream);
    TRY(check_list(count, resources, false));
    for (int i = 0; i < count; i++) {
        if (map(resource_of(resources[i])))
            continue;
        while (i-- > 0)
            end_mapping(resource_of(resources[i]));
        return standin_refuse(cudaErrorMemoryAllocation);
    }
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream)
{
    ENTER_IN(stream);
    TRY(check_list(count, resources, true));
    for (int i = 0; i < count; i++) {
        Resource *resource = resource_of(resources[i]);
        if (!resource->mapping->read_only)
            transfer(resource, true);
        end_mapping(resource);
    }
    return cudaSuccess;
}

static cudaError_t get_mapped(cudaGraphicsResource_t handle, StandinGlKind kind,
                              Resource **resource)
{
    TRY(get_resource(handle, resource));
    TRY(check_mapped(*resource, true));
    if ((*resource)->kind == kind)
        return cudaSuccess;
    return kind == STANDIN_BUFFER
               ? standin_fault(RULE_WRONG_KIND, cudaErrorNotMappedAsPointer, "was given a texture")
               : standin_fault(RULE_WRONG_KIND, cudaErrorNotMappedAsArray, "was given a buffer");
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **pointer, size_t *size,
                                                 cudaGraphicsResource_t resource)
{
    ENTER();
    Resource *buffer;
    TRY(standin_need(pointer));
    TRY(get_mapped(resource, STANDIN_BUFFER, &buffer));
    *pointer = buffer->mapping->start;
    if (size)
        *size = buffer->size;
    return cudaSuccess;
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                  cudaGraphicsResource_t resource, unsigned index,
                                                  unsigned level)
{
    ENTER();
    Resource *texture;
    TRY(standin_need(array));
    TRY(get_mapped(resource, STANDIN_TEXTURE, &texture));
    if (index != 0 || level != 0)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "was asked for layer %u, level %u, where both should be 0", index,
                             level);
    *array = standin_as_pointer(texture->array);
    return cudaSuccess;
}
