// A Unity native rendering plugin that fills a texture from a kernel.
#include "plugin.h"

#include <glib.h>

#include "swell.h"

// ---- What passes between the two threads --------------------------------------------------------

typedef struct UnityRequest {
    double time;
    uintptr_t texture;
    int width, height;
    SwellPath path;
    unsigned kernel_version; // counts the calls of SetKernel
} UnityRequest;

static GMutex lock; // never held during GL or CUDA work
#define LOCK_UNTIL_RETURN g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock)
static struct {
    UnityRequest request;
    char *kernel_name, *kernel_source;
    SwellPath path_taken;
    SwellError failure;
    bool failure_is_new;
} shared;

static void report(const SwellError *failure)
{
    LOCK_UNTIL_RETURN;
    shared.failure_is_new |= strcmp(shared.failure.message, failure->message) != 0 ||
                             shared.failure.status != failure->status;
    shared.failure = *failure;
}

// ---- The script thread --------------------------------------------------------------------------

void SetTime(double seconds)
{
    LOCK_UNTIL_RETURN;
    shared.request.time = seconds;
}

void SetTexture(void *native_texture, int width, int height)
{
    LOCK_UNTIL_RETURN;
    shared.request.texture = (uintptr_t)native_texture;
    shared.request.width = width;
    shared.request.height = height;
}

void SetKernel(const char *name, const char *source)
{
    LOCK_UNTIL_RETURN;
    g_free(shared.kernel_name);
    g_free(shared.kernel_source);
    shared.kernel_name = g_strdup(name);
    shared.kernel_source = g_strdup(source);
    shared.request.kernel_version++;
}

void SetPath(int path)
{
    LOCK_UNTIL_RETURN;
    shared.request.path = (SwellPath)path;
}

int GetPath(void)
{
    LOCK_UNTIL_RETURN;
    return (int)shared.path_taken;
}

int TakeError(char *message, int capacity)
{
    if (!message || capacity < 1)
        return 0;
    LOCK_UNTIL_RETURN;
    g_strlcpy(message, shared.failure_is_new ? shared.failure.message : "", capacity);
    shared.failure_is_new = false;
    return (int)strlen(message);
}

// ---- The render thread --------------------------------------------------------------------------

// Unity has several GL contexts, and an instance works in just one. So each that an event arrives
// in gets an instance of its own.
typedef struct ContextState {
    Swell *swell;
    SwellKernel *kernel;
    unsigned kernel_version;
} ContextState;

static GSList *contexts;

// Frees the current context's instance. swell_destroy refuses those of other contexts.
static void stop(void)
{
    for (GSList *item = contexts; item; item = item->next) {
        ContextState *context = item->data;
        if (swell_destroy(context->swell, NULL)) {
            contexts = g_slist_delete_link(contexts, item);
            swell_kernel_destroy(context->kernel);
            g_free(context);
            return;
        }
    }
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

// Finds the current context's instance, and gives it the settings, which is quick if unchanged.
static ContextState *configure_context(SwellSettings *settings, SwellError *error)
{
    for (GSList *item = contexts; item; item = item->next) {
        ContextState *context = item->data;
        settings->kernel = context->kernel;
        if (swell_configure(context->swell, settings, error))
            return context;
        if (error->status != SWELL_ERROR_CONTEXT)
            return NULL;
    }
    settings->kernel = NULL;
    ContextState started = {.swell = swell_create(settings, error)};
    if (!started.swell)
        return NULL;
    contexts = g_slist_prepend(contexts, g_memdup2(&started, sizeof started));
    return contexts->data;
}

static bool change_kernel(ContextState *context, SwellSettings settings, SwellError *error)
{
    g_mutex_lock(&lock);
    g_autofree char *name = g_strdup(shared.kernel_name), *source = g_strdup(shared.kernel_source);
    context->kernel_version = shared.request.kernel_version;
    shared.failure.status = SWELL_OK; // so that a repeated mistake is reported again
    g_mutex_unlock(&lock);

    settings.kernel =
        source ? swell_kernel_create(name ? name : "kernel", source, strlen(source), error) : NULL;
    bool changed =
        (settings.kernel || !source) && swell_configure(context->swell, &settings, error);
    swell_kernel_destroy(changed ? context->kernel : settings.kernel);
    if (changed)
        context->kernel = settings.kernel;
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
    ContextState *context = configure_context(&settings, &error);
    if (context && context->kernel_version != request->kernel_version &&
        !change_kernel(context, settings, &error))
        report(&error);
    if (context && swell_fill(context->swell, request->time, &error))
        return swell_info(context->swell).path;
    report(&error);
    return SWELL_PATH_AUTO;
}

static void on_render_event(int event_id G_GNUC_UNUSED)
{
    g_mutex_lock(&lock);
    UnityRequest request = shared.request;
    g_mutex_unlock(&lock);

    SwellPath path = SWELL_PATH_AUTO;
    if (request.texture)
        path = fill(&request);
    else
        stop();

    g_mutex_lock(&lock);
    shared.path_taken = path;
    if (path != SWELL_PATH_AUTO || !request.texture)
        shared.failure.status = SWELL_OK; // if it comes back, it is reported again
    g_mutex_unlock(&lock);
}

RenderEvent *Execute(void)
{
    return on_render_event;
}
