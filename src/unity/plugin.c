// A Unity native rendering plugin that fills a texture from a kernel.
#include "plugin.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "swell.h"

// ---- What passes between the two threads --------------------------------------------------------

typedef struct UnityRequest {
    double time;
    uintptr_t texture;
    int width, height;
    SwellPath path;
    unsigned kernel_edition; // counts the calls of SetKernel
} UnityRequest;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // never held during GL or CUDA work
static struct {
    UnityRequest request;
    char *kernel_name, *kernel_source;
    SwellPath path_taken;
    SwellError failure;
    bool failure_is_new;
} shared;

static void report(const SwellError *failure)
{
    pthread_mutex_lock(&lock);
    shared.failure_is_new |= strcmp(shared.failure.message, failure->message) != 0 ||
                             shared.failure.status != failure->status;
    shared.failure = *failure;
    pthread_mutex_unlock(&lock);
}

static char *copy_of(const char *text)
{
    return text ? strdup(text) : NULL;
}

// ---- The script thread --------------------------------------------------------------------------

void SetTime(double seconds)
{
    pthread_mutex_lock(&lock);
    shared.request.time = seconds;
    pthread_mutex_unlock(&lock);
}

void SetTexture(void *native_texture, int width, int height)
{
    pthread_mutex_lock(&lock);
    shared.request.texture = (uintptr_t)native_texture;
    shared.request.width = width;
    shared.request.height = height;
    pthread_mutex_unlock(&lock);
}

void SetKernel(const char *name, const char *source)
{
    pthread_mutex_lock(&lock);
    free(shared.kernel_name);
    free(shared.kernel_source);
    shared.kernel_name = copy_of(name);
    shared.kernel_source = copy_of(source);
    shared.request.kernel_edition++;
    pthread_mutex_unlock(&lock);
}

void SetPath(int path)
{
    pthread_mutex_lock(&lock);
    shared.request.path = (SwellPath)path;
    pthread_mutex_unlock(&lock);
}

int GetPath(void)
{
    pthread_mutex_lock(&lock);
    SwellPath path = shared.path_taken;
    pthread_mutex_unlock(&lock);
    return (int)path;
}

int TakeError(char *message, int capacity)
{
    if (!message || capacity < 1)
        return 0;
    pthread_mutex_lock(&lock);
    snprintf(message, capacity, "%s", shared.failure_is_new ? shared.failure.message : "");
    shared.failure_is_new = false;
    pthread_mutex_unlock(&lock);
    return (int)strlen(message);
}

// ---- The render thread --------------------------------------------------------------------------

// Unity has several GL contexts, and an instance works in just one. So each that an event arrives
// in gets a filler of its own.
typedef struct Filler {
    Swell *swell;
    SwellKernel *kernel;
    unsigned kernel_edition;
    struct Filler *next;
} Filler;

static Filler *fillers;

static bool stop_filler(Filler **link)
{
    Filler *filler = *link;
    if (!swell_destroy(filler->swell, NULL))
        return false; // it is another context's
    swell_kernel_destroy(filler->kernel);
    *link = filler->next;
    free(filler);
    return true;
}

static void stop(void)
{
    for (Filler **link = &fillers; *link && !stop_filler(link);)
        link = &(*link)->next;
}

static SwellSettings settings_for(const UnityRequest *request)
{
    SwellSettings settings = swell_defaults(SWELL_SCENE_PATTERN);
    settings.texture.name = (unsigned)request->texture;
    settings.width = request->width;
    settings.height = request->height;
    settings.path = request->path;
    // Unity deletes and reallocates textures without warning, and reuses their names. By this route
    // CUDA registers only a pixel buffer of ours, so that can do no harm.
    settings.route = SWELL_ROUTE_PBO;
    return settings;
}

static Filler *start_filler(const SwellSettings *settings, SwellError *error)
{
    Filler *filler = malloc(sizeof *filler);
    if (!filler) {
        *error = (SwellError){SWELL_ERROR_MEMORY, "out of memory"};
        return NULL;
    }
    *filler = (Filler){.swell = swell_create(settings, error), .next = fillers};
    if (filler->swell)
        return fillers = filler;
    free(filler);
    return NULL;
}

// Finds the current context's filler, and gives it the settings, which is quick if unchanged.
static Filler *configured_filler(SwellSettings *settings, SwellError *error)
{
    for (Filler *filler = fillers; filler; filler = filler->next) {
        settings->kernel = filler->kernel;
        if (swell_configure(filler->swell, settings, error))
            return filler;
        if (error->status != SWELL_ERROR_CONTEXT)
            return NULL;
    }
    settings->kernel = NULL;
    return start_filler(settings, error);
}

static bool change_kernel(Filler *filler, SwellSettings settings, SwellError *error)
{
    pthread_mutex_lock(&lock);
    char *name = copy_of(shared.kernel_name), *source = copy_of(shared.kernel_source);
    filler->kernel_edition = shared.request.kernel_edition;
    shared.failure.status = SWELL_OK; // a new kernel's old mistake is news again
    pthread_mutex_unlock(&lock);

    settings.kernel =
        source ? swell_kernel_create(name ? name : "kernel", source, strlen(source), error) : NULL;
    bool changed = (settings.kernel || !source) && swell_configure(filler->swell, &settings, error);
    swell_kernel_destroy(changed ? filler->kernel : settings.kernel);
    if (changed)
        filler->kernel = settings.kernel;
    free(name);
    free(source);
    return changed;
}

// Returns the path taken, or auto after a failure.
static SwellPath fill(const UnityRequest *request)
{
    if (request->texture > UINT32_MAX) {
        report(&(SwellError){SWELL_ERROR_HANDLE,
                             "the texture is not OpenGL's; start Unity with -force-glcore"});
        return SWELL_PATH_AUTO;
    }
    SwellError error;
    SwellSettings settings = settings_for(request);
    Filler *filler = configured_filler(&settings, &error);
    if (filler && filler->kernel_edition != request->kernel_edition &&
        !change_kernel(filler, settings, &error))
        report(&error);
    if (filler && swell_fill(filler->swell, request->time, &error))
        return swell_info(filler->swell).path;
    report(&error);
    return SWELL_PATH_AUTO;
}

static void on_render_event(int event_id)
{
    (void)event_id;
    pthread_mutex_lock(&lock);
    UnityRequest request = shared.request;
    pthread_mutex_unlock(&lock);

    SwellPath path = SWELL_PATH_AUTO;
    if (request.texture)
        path = fill(&request);
    else
        stop();

    pthread_mutex_lock(&lock);
    shared.path_taken = path;
    if (path != SWELL_PATH_AUTO || !request.texture)
        shared.failure.status = SWELL_OK; // should it come back, it is news again
    pthread_mutex_unlock(&lock);
}

RenderEvent *Execute(void)
{
    return on_render_event;
}
