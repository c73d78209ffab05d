#include "warm_up.h"

#include "swell.h"

static gpointer warm_up(gpointer unused)
{
    swell_warm_up();
    return unused;
}

GThread *start_warm_up(void)
{
    return g_thread_try_new("warm-up", warm_up, NULL, NULL);
}
