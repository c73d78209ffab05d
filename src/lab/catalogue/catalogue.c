#include "catalogue.h"

#include <stdlib.h>

#include "built_in.h"
#include "common/options/values.h"
#include "common/text.h"

// Rubrics are part of the program, so a mistake in one is the builder's to mend.
static void require(bool condition, const char *group, const char *key)
{
    if (!condition)
        g_error("the rubric's [%s] has no valid %s", group, key);
}

// The first name is the default.
static int read_choice(GKeyFile *rubric, const char *group, const char *key,
                       const char *const *names)
{
    g_autofree char *text = g_key_file_get_string(rubric, group, key, NULL);
    int choice = 0;
    require(!text || parse_choice(text, names, &choice), group, key);
    return choice;
}

static int read_count(GKeyFile *rubric, const char *group, const char *key)
{
    int count = g_key_file_get_integer(rubric, group, key, NULL);
    require(count > 0, group, key);
    return count;
}

// WxH, or WxH..WxH.
static bool parse_range(const char *text, SizeRange *range)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    Size least, most;
    if (!ends[0] || !parse_size(ends[0], &least) || !parse_size(ends[ends[1] != NULL], &most))
        return false;
    *range = (SizeRange){least.width, most.width, least.height, most.height};
    return least.width <= most.width && least.height <= most.height;
}

static void read_test(GKeyFile *rubric, const char *group, const char *name, Exercise *exercise)
{
    require(exercise->test_count < MAX_TESTS, group, "place");
    Test *test = &exercise->tests[exercise->test_count++];
    test->name = g_strdup(name);
    test->points = read_count(rubric, group, "points");
    test->frames = read_count(rubric, group, "frames");
    test->tidy = g_key_file_get_boolean(rubric, group, "tidy", NULL);
    test->aspect =
        read_choice(rubric, group, "compare",
                    WORDS("all", "plan", "positions", "texture-coordinates", "seam", "poles"));

    g_auto(GStrv) sizes = g_key_file_get_string_list(rubric, group, "sizes", NULL, NULL);
    test->size_count = sizes ? (int)g_strv_length(sizes) : 0;
    require(test->size_count > 0 && test->size_count <= MAX_SIZES &&
                test->frames <= MAX_STEPS / test->size_count,
            group, "number of sizes and frames");
    for (int i = 0; i < test->size_count; i++)
        require(parse_range(g_strstrip(sizes[i]), &test->sizes[i]), group, "sizes");
    exercise->points += test->points;
}

static void read_exercise(GKeyFile *rubric, const char *group, Lab *lab)
{
    require(lab->exercise_count < MAX_EXERCISES, group, "place");
    Exercise *exercise = &lab->exercises[lab->exercise_count++];
    exercise->id = g_strconcat(lab->name, "/", group, NULL);
    exercise->name = strchr(exercise->id, '/') + 1;
    exercise->scene =
        read_choice(rubric, group, "subject", WORDS("wave", "sphere", "particles", "pixels"));
    exercise->route =
        read_choice(rubric, group, "route", WORDS("any", "buffer", "pbo", "array", "surface"));
    exercise->resizes = g_key_file_get_boolean(rubric, group, "resizes", NULL);

    g_autofree char *shown = g_key_file_get_string(rubric, group, "shown", NULL);
    Size size = {0};
    require(shown && parse_size(shown, &size), group, "shown");
    exercise->shown = (Step){size.width, size.height, 0};
}

static Lab *read_lab(const char *name)
{
    g_autofree char *path = g_strdup_printf("/source/labs/%s/rubric.ini", name);
    g_autoptr(GBytes) text = built_in_file(path);
    g_autoptr(GKeyFile) rubric = g_key_file_new();
    require(text && g_key_file_load_from_bytes(rubric, text, G_KEY_FILE_NONE, NULL), name, "file");

    Lab *lab = g_new0(Lab, 1);
    lab->name = g_strdup(name);
    lab->title = g_key_file_get_string(rubric, "lab", "title", NULL);
    lab->minutes = read_count(rubric, "lab", "minutes");
    g_auto(GStrv) groups = g_key_file_get_groups(rubric, NULL);
    for (char **group = groups + 1; *group; group++) {
        const char *colon = strstr(*group, ": ");
        require(!colon || lab->exercise_count > 0, *group, "exercise before it");
        if (colon)
            read_test(rubric, *group, colon + 2, &lab->exercises[lab->exercise_count - 1]);
        else
            read_exercise(rubric, *group, lab);
    }
    for (int i = 0; i < lab->exercise_count; i++)
        lab->points += lab->exercises[i].points;
    return lab;
}

const GPtrArray *all_labs(void)
{
    static GPtrArray *labs;
    static gsize read;
    if (g_once_init_enter(&read)) {
        labs = g_ptr_array_new();
        g_auto(GStrv) names = built_in_names("/source/labs");
        for (char **name = names; *name; name++) {
            g_autofree char *without_slash = g_path_get_basename(*name);
            if (g_str_has_suffix(*name, "/"))
                g_ptr_array_add(labs, read_lab(without_slash));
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
        if (strtol(lab->name, &dash, 10) == number || !g_ascii_strcasecmp(bare, lab->name) ||
            !g_ascii_strcasecmp(bare, dash + 1))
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
