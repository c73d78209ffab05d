// A user's kernel.
#include "code.h"
#include "error.h"

SwellKernel *swell_kernel_create(const char *name, const char *source, size_t length,
                                 SwellError *error)
{
    (void)source, (void)length;
    describe(error, SWELL_ERROR_COMPILE, "%s: this build cannot compile kernels", name);
    return NULL;
}

SwellKind swell_kernel_kind(const SwellKernel *kernel)
{
    (void)kernel;
    return SWELL_KIND_VERTICES;
}

void swell_kernel_destroy(SwellKernel *kernel)
{
    (void)kernel;
}

bool kernel_code(SwellKernel *kernel, bool for_gpu, Code *code, SwellError *error)
{
    (void)kernel, (void)for_gpu, (void)code;
    return FAIL(error, SWELL_ERROR_COMPILE, "this build cannot compile kernels");
}
