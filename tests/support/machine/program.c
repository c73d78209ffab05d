// With the swell program's own main, this makes swell-standin. It sets the machine up from the
// environment, and says on stderr what is left when the GL context goes.
#include <GL/glew.h>

#include <EGL/egl.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

__attribute__((constructor)) static void set_up_machine(void)
{
    reset_machine();
    machine.driver = (int)setting("STANDIN_DRIVER", machine.driver);
    machine.memory = setting("STANDIN_MEMORY", (long)machine.memory);
    machine.most_threads = (unsigned)setting("STANDIN_THREADS", 0);
    machine.refusal = setting("STANDIN_REFUSAL", cudaSuccess);
}

static void audit(void)
{
    const char *leak = take_leak();
    fprintf(stderr, "stand-in: %ld registrations tried; the context goes with %s left\n",
            ledger.registrations_tried, leak ? leak : "nothing");
}

#pragma GCC visibility push(default)

void glXDestroyContext(Display *dpy, GLXContext ctx)
{
    __typeof__(glXDestroyContext) *real;
    *(void **)&real = dlsym(RTLD_NEXT, __func__);
    audit();
    real(dpy, ctx);
}

EGLBoolean eglDestroyContext(EGLDisplay dpy, EGLContext ctx)
{
    __typeof__(eglDestroyContext) *real;
    *(void **)&real = dlsym(RTLD_NEXT, __func__);
    audit();
    return real(dpy, ctx);
}
