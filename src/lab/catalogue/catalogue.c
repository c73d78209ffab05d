#include "catalogue.h"

#include <stdlib.h>

#include "built_in.h"
#include "common/messages.h"
#include "common/options/values.h"

static GBytes *read_source_file(const char *path)
{
    g_autofree char *built_in = g_strconcat("/source/", path, NULL);
    return built_in_file(built_in);
}

static void add_lab(GPtrArray *labs, const char *name)
{
    g_autofree char *folder = g_strdup_printf("labs/%.*s", (int)strcspn(name, "/"), name);
    g_autoptr(GError) error = NULL;
    Lab *lab = g_new(Lab, 1);
    g_ptr_array_add(labs, lab);
    if (!read_lab(lab, folder, read_source_file, &error)) {
        say("%s", error->message);
        exit(EXIT_FAILURE);
    }
}

const GPtrArray *all_labs(void)
{
    static GPtrArray *labs;
    static gsize read;
    if (g_once_init_enter(&read)) {
        labs = g_ptr_array_new();
        g_auto(GStrv) names = built_in_names("/source/labs");
        for (char **name = names; *name; name++) {
            if (g_str_has_suffix(*name, "/"))
                add_lab(labs, *name);
        }
        g_once_init_leave(&read, 1);
    }
    return labs;
}

const Lab *find_lab(const char *name)
{
    g_autofree char *bare = g_path_get_basename(name); // a shell completes it with a slash
    int number = 0;
    parse_count(bare, &number);
    for (guint i = 0; i < all_labs()->len; i++) {
        const Lab *lab = all_labs()->pdata[i];
        char *dash;
        long its_number = strtol(lab->name, &dash, 10);
        if ((number && its_number == number) || !g_ascii_strcasecmp(bare, lab->name) ||
            (*dash == '-' && !g_ascii_strcasecmp(bare, dash + 1)))
            return lab;
    }
    return NULL;
}

const Exercise *find_exercise(const char *id)
{
    for (guint i = 0; i < all_labs()->len; i++) {
        const Lab *lab = all_labs()->pdata[i];
        for (int j = 0; j < lab->exercise_count; j++) {
            if (!g_ascii_strcasecmp(id, lab->exercises[j].id))
                return &lab->exercises[j];
        }
    }
    return NULL;
}
