#include "memory_limits.h"

#include <glib.h>
#include <math.h>
#include <sys/resource.h>

#include "lib/base/error.h"

// The number after `key` in one of Linux's status files.
static double read_figure(const char *path, const char *key, double otherwise)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    if (!found || g_str_has_prefix(found, "max")) // a cgroup with no limit
        return otherwise;
    return g_ascii_strtod(found + strlen(key), NULL);
}

static double left_under_limit(int resource, const char *used_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    return (double)limit.rlim_cur - 1024 * read_figure("/proc/self/status", used_key, 0);
}

uint64_t host_memory_available(void)
{
    double machine = 1024 * read_figure("/proc/meminfo", "MemAvailable:", 0x1p50);
    double container = read_figure("/sys/fs/cgroup/memory.max", "", INFINITY) -
                       read_figure("/sys/fs/cgroup/memory.stat", "anon ", 0);
    double process =
        fmin(left_under_limit(RLIMIT_AS, "VmSize:"), left_under_limit(RLIMIT_DATA, "VmData:"));
    return (uint64_t)fmax(fmin(machine, fmin(container, process)), 0);
}

SizeText size_text(double bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    double amount = bytes / 1024;
    for (; amount >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1024;
    SizeText size;
    g_snprintf(size.text, sizeof size.text, "%.1f %s", amount, units[unit]);
    return size;
}

bool refuse_memory(const Processor *processor, const char *what, size_t bytes, SwellError *error)
{
    uint64_t available = processor->memory_available();
    return FAIL(error, SWELL_ERROR_MEMORY,
                "%s needs %s of %s, and %s is available%s; choose a smaller size", what,
                size_text((double)bytes).text, processor->memory_name,
                size_text((double)available).text,
                available >= bytes ? ", but not in one piece" : "");
}
