#include "portable_host.h"

#include "common/text.h"

static void add_target(GString *cmake, const Exercise *exercise)
{
    if (exercise->scene == LAB_SCENE_PROGRAM) {
        g_string_append_printf(cmake, "add_executable([[%s]] [[%s.cu]])\n", exercise->name,
                               exercise->name);
        return;
    }
    g_string_append_printf(
        cmake, "add_exercise([[%s]] WIDTH=%d HEIGHT=%d PIXELS=%d SPHERE=%d RESIZES=%d)\n",
        exercise->name, exercise->shown.width, exercise->shown.height,
        exercise->scene == LAB_SCENE_PIXELS, exercise->scene == LAB_SCENE_SPHERE,
        exercise->resizes);
}

// The part that all labs share, and then a line for each exercise.
static GBytes *cmake_lists(const Lab *lab)
{
    g_autoptr(GBytes) start = built_in_file("/source/src/lab/portable/CMakeLists.txt");
    GString *cmake =
        g_string_new_len(g_bytes_get_data(start, NULL), (gssize)g_bytes_get_size(start));
    for (int i = 0; i < lab->exercise_count; i++)
        add_target(cmake, &lab->exercises[i]);
    return g_string_free_to_bytes(cmake);
}

bool visit_portable_host(const Lab *lab, Visitor *visit, void *data)
{
    const char *const *files =
        WORDS("portable/host.cpp", "runner/calls_from_swell.h", "runner/lab_program.h");
    for (; *files; files++) {
        g_autofree char *source = g_strconcat("/source/src/lab/", *files, NULL);
        g_autofree char *path = g_strconcat("host", strchr(*files, '/'), NULL);
        g_autoptr(GBytes) contents = built_in_file(source);
        if (!visit(path, contents, data))
            return false;
    }
    g_autoptr(GBytes) cmake = cmake_lists(lab);
    return visit("CMakeLists.txt", cmake, data);
}
