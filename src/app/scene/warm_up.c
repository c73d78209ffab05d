#include "warm_up.h"

#include "common/gl/nvidia_egl.h"
#include "swell.h"

static gpointer warm_up(gpointer unused)
{
    swell_warm_up();
    return unused;
}

GThread *start_warm_up(void)
{
    find_nvidia_egl(); // it changes the environment, which CUDA is about to read
    return g_thread_try_new("warm-up", warm_up, NULL, NULL);
}
