#include "rubric.h"

#include "common/options/values.h"
#include "common/text.h"
#include "lib/base/decode_text.h"

// Vertices or pixels in all of an exercise's frames. The runner's results must fit in 64 MiB.
enum { MAX_ELEMENTS = 2500000 };

// GKeyFile is not used: it gives no line numbers, and merges sections that have the same name.
typedef struct RubricReader {
    const char *folder;
    GBytes *(*read_file)(const char *path);
    GError **error;
    Lab *lab;
    Exercise *exercise; // of the current section; NULL in [lab]
    Test *test;         // NULL unless the section is a test
    int line, section_line, sizes_line;
    GHashTable *keys; // those that the section has had
} RubricReader;

G_GNUC_PRINTF(3, 4) static bool refuse(RubricReader *reader, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(reader->error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_PARSE, "%s/rubric.ini:%d: %s",
                reader->folder, line, text);
    return false;
}

static char *without(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_strstrip(g_regex_replace(regex, text, -1, 0, "", 0, NULL));
}

// ---- Values -------------------------------------------------------------------------------------

static bool read_choice(RubricReader *reader, const char *value, const char *const *names,
                        int *choice)
{
    g_autoptr(GString) all = g_string_new(names[0]);
    for (int i = 1; names[i]; i++)
        g_string_append_printf(all, ", %s", names[i]);
    return parse_choice(value, names, choice) ||
           refuse(reader, reader->line, "'%s' is not one of: %s", value, all->str);
}

static bool read_flag(RubricReader *reader, const char *value, bool *flag)
{
    int choice = 0;
    bool known = read_choice(reader, value,
                             WORDS("false", "true", "no", "yes", "off", "on", "0", "1"), &choice);
    *flag = choice % 2;
    return known;
}

static bool read_count(RubricReader *reader, const char *value, int *count)
{
    return parse_count(value, count) ||
           refuse(reader, reader->line, "'%s' is not a whole number from 1", value);
}

// WxH, or WxH..WxH.
static bool read_range(RubricReader *reader, const char *value, SizeRange *range)
{
    g_autofree char *bare = without("(?<!\\d)\\s+|\\s+(?!\\d)", value);
    g_auto(GStrv) ends = g_strsplit(bare, "..", 2);
    Size least, most;
    if (!ends[0] || !parse_size(ends[0], &least) || !parse_size(ends[ends[1] != NULL], &most) ||
        least.width > most.width || least.height > most.height)
        return refuse(reader, reader->line,
                      "'%s' is not a size such as 64x48, or a range such as 9x9..19x19", value);
    *range = (SizeRange){least.width, most.width, least.height, most.height};
    return true;
}

static bool read_sizes(RubricReader *reader, const char *value, Test *test)
{
    reader->sizes_line = reader->line;
    g_auto(GStrv) sizes = g_strsplit_set(value, ";,", -1);
    if (g_strv_length(sizes) > MAX_SIZES)
        return refuse(reader, reader->line, "a test may have %d sizes at most", MAX_SIZES);
    for (char **size = sizes; *size; size++) {
        if (!read_range(reader, *size, &test->sizes[test->size_count++]))
            return false;
    }
    return true;
}

// ---- Keys ---------------------------------------------------------------------------------------

static bool read_lab_key(RubricReader *reader, const char *key, const char *value)
{
    if (g_str_equal(key, "minutes"))
        return read_count(reader, value, &reader->lab->minutes);
    if (!g_str_equal(key, "title"))
        return refuse(reader, reader->line, "[lab] takes title and minutes, not '%s'", key);
    reader->lab->title = g_strdup(value);
    return true;
}

static bool read_exercise_key(RubricReader *reader, const char *key, const char *value)
{
    Exercise *exercise = reader->exercise;
    if (g_str_equal(key, "subject"))
        return read_choice(reader, value, WORDS("wave", "sphere", "particles", "pixels"),
                           (int *)&exercise->scene);
    if (g_str_equal(key, "route"))
        return read_choice(reader, value,
                           WORDS("any", "buffer", "pbo", "array", "surface", "zero-copy"),
                           (int *)&exercise->route);
    if (g_str_equal(key, "resizes"))
        return read_flag(reader, value, &exercise->resizes);
    if (!g_str_equal(key, "shown"))
        return refuse(reader, reader->line,
                      "an exercise takes subject, route, resizes and shown, not '%s'", key);
    SizeRange size = {0};
    bool valid = read_range(reader, value, &size);
    exercise->shown = (Step){size.most_width, size.most_height, 0};
    return valid;
}

static bool read_test_key(RubricReader *reader, const char *key, char *value)
{
    Test *test = reader->test;
    if (g_str_equal(key, "sizes"))
        return read_sizes(reader, value, test);
    if (g_str_equal(key, "frames"))
        return read_count(reader, value, &test->frames);
    if (g_str_equal(key, "tidy"))
        return read_flag(reader, value, &test->tidy);
    if (g_str_equal(key, "compare"))
        return read_choice(
            reader, value,
            WORDS("all", "plan", "positions", "texture-coordinates", "seam", "poles"),
            (int *)&test->aspect);
    if (!g_str_equal(key, "points"))
        return refuse(reader, reader->line,
                      "a test takes points, sizes, frames, compare and tidy, not '%s'", key);
    return parse_number(g_strdelimit(value, ",", '.'), 0.01, 1000, &test->points) ||
           refuse(reader, reader->line, "'%s' is not a number of points from 0.01 to 1000", value);
}

static bool read_key(RubricReader *reader, const char *line)
{
    g_auto(GStrv) parts = g_strsplit_set(line, "=:", 2);
    if (!parts[1] || !reader->section_line)
        return refuse(reader, reader->line, "expected a [section], and then lines of key=value");
    char *key = g_ascii_strdown(g_strstrip(parts[0]), -1);
    if (!g_hash_table_add(reader->keys, key))
        return refuse(reader, reader->line, "this section already has %s", parts[0]);

    // A comment may follow the value. But a title may hold "#2" or ";", and ";" separates sizes.
    const char *comment = g_str_equal(key, "title")   ? "\\s#(?!\\d).*"
                          : g_str_equal(key, "sizes") ? "(#|//|;(?!\\s*\\d+\\s*([xX.;,#]|$))).*"
                                                      : "(#|//|;).*";
    g_autofree char *quoted = without(comment, parts[1]);
    g_autofree char *value = g_regex_match_simple("^\".*\"$", quoted, 0, 0)
                                 ? without("^\"|\"$", quoted)
                                 : g_strdup(quoted);
    if (reader->test)
        return read_test_key(reader, key, value);
    if (reader->exercise)
        return read_exercise_key(reader, key, value);
    return read_lab_key(reader, key, value);
}

// ---- Sections -----------------------------------------------------------------------------------

static bool end_test(RubricReader *reader)
{
    const Test *test = reader->test;
    Exercise *exercise = reader->exercise;
    if (test->size_count == 0 || test->frames > MAX_STEPS / test->size_count)
        return refuse(reader, reader->section_line, "a test has from 1 to %d frames in all",
                      MAX_STEPS);
    if (test->size_count > 1 && !exercise->resizes)
        return refuse(reader, reader->sizes_line, "several sizes need resizes=true under [%s]",
                      exercise->name);
    for (const SizeRange *size = test->sizes; size < test->sizes + test->size_count; size++)
        exercise->elements += (double)size->most_width * size->most_height * test->frames;
    if (exercise->elements > MAX_ELEMENTS)
        return refuse(reader, reader->sizes_line,
                      "too large: all frames of [%s] together may have %d vertices or pixels",
                      exercise->name, MAX_ELEMENTS);
    exercise->points += test->points;
    return true;
}

static bool end_section(RubricReader *reader)
{
    const char *const *needed = reader->test       ? WORDS("points", "sizes", "frames")
                                : reader->exercise ? WORDS("shown")
                                                   : WORDS("title", "minutes");
    for (; *needed && reader->section_line; needed++) {
        if (!g_hash_table_contains(reader->keys, *needed))
            return refuse(reader, reader->section_line, "this section has no %s", *needed);
    }
    g_hash_table_remove_all(reader->keys);
    return !reader->test || end_test(reader);
}

static bool begin_exercise(RubricReader *reader, const char *name)
{
    Lab *lab = reader->lab;
    if (reader->exercise || lab->exercise_count == MAX_EXERCISES)
        return refuse(reader, reader->line, "a lab has up to %d exercises, each named once",
                      MAX_EXERCISES);
    Exercise *exercise = reader->exercise = &lab->exercises[lab->exercise_count++];
    exercise->id = g_strconcat(lab->name, "/", name, NULL);
    exercise->name = strchr(exercise->id, '/') + 1;
    exercise->rubric_line = reader->line;
    g_autofree char *path = g_strdup_printf("%s/%s.cu", reader->folder, name);
    g_autoptr(GBytes) starter = reader->read_file(path);
    if (starter)
        exercise->starter = decode_text(g_bytes_get_data(starter, NULL), g_bytes_get_size(starter));
    return exercise->starter || refuse(reader, reader->line, "cannot read the starter %s", path);
}

// [lab], [EXERCISE] or [EXERCISE: TEST].
static bool begin_section(RubricReader *reader, const char *line)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^\\[\\s*([\\w-]+)\\s*(?::\\s*(.+?)\\s*)?\\]\\s*(?:(?:#|//|;).*)?$", line, 0, 0);
    if (!parts[1])
        return refuse(reader, reader->line, "expected [lab], [NAME] or [NAME: a test's title]");
    const char *name = parts[1], *title = parts[2] && *parts[2] ? parts[2] : NULL;
    reader->section_line = reader->line;
    reader->test = NULL;
    reader->exercise = NULL;
    if (!g_ascii_strcasecmp(name, "lab") && !title)
        return true;
    for (int i = 0; i < reader->lab->exercise_count; i++) {
        if (!g_ascii_strcasecmp(name, reader->lab->exercises[i].name))
            reader->exercise = &reader->lab->exercises[i];
    }
    if (!title)
        return begin_exercise(reader, name);
    if (!reader->exercise)
        return refuse(reader, reader->line, "there is no section [%s] above this test", name);
    if (reader->exercise->test_count == MAX_TESTS)
        return refuse(reader, reader->line, "an exercise may have %d tests at most", MAX_TESTS);
    reader->test = &reader->exercise->tests[reader->exercise->test_count++];
    reader->test->name = g_strdup(title);
    return true;
}

static bool read_lines(RubricReader *reader, char **lines)
{
    for (reader->line = 1; *lines; lines++, reader->line++) {
        const char *line = g_strstrip(*lines);
        if (*line == '[') {
            if (!end_section(reader) || !begin_section(reader, line))
                return false;
        } else if (*line && !strchr("#;/", *line) && !read_key(reader, line)) {
            return false;
        }
    }
    if (!end_section(reader))
        return false;

    Lab *lab = reader->lab;
    if (!lab->title || lab->exercise_count == 0)
        return refuse(reader, 1, "a rubric needs a section [lab], and at least one exercise");
    for (int i = 0; i < lab->exercise_count; i++) {
        if (lab->exercises[i].test_count == 0)
            return refuse(reader, lab->exercises[i].rubric_line, "this exercise has no test");
        lab->points += lab->exercises[i].points;
    }
    return true;
}

bool read_lab(Lab *lab, const char *folder, GBytes *(*read_file)(const char *path), GError **error)
{
    *lab = (Lab){.name = g_path_get_basename(folder)};
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RubricReader reader = {folder, read_file, error, lab, .keys = keys};
    g_autofree char *path = g_build_filename(folder, "rubric.ini", NULL);
    g_autoptr(GBytes) bytes = read_file(path);
    g_autofree char *text =
        bytes ? decode_text(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
    if (!text)
        return refuse(&reader, 1, "the file is missing, or is not text");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return read_lines(&reader, lines);
}
