#include "output_guard.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/base/decode_text.h"

#define WORK_NAME                                                                                  \
    "\\.(cuh?|[ch](c|h|pp|xx|\\+\\+)?|inl|inc|glsl|vert|frag|py|ipynb|ini|md|pdf|docx?|"           \
    "zip|rar|7z|tar|tgz|gz|bz2|xz)$"
#define LINE_OF_CODE "^[ \\t]*(#\\s*include\\s*[<\"]|__global__ |__device__ |// swell exercise)"
#define INCLUDE_LINE "^[ \\t]*#\\s*include\\s*[<\"]([^>\"\\n]+)"

enum { MAX_TEXT_BYTES = 16 << 20 };

static GMutex lock;
static GHashTable *inputs; // from a file's identity to its name

// NULL unless it is a regular file: writing to a pipe or a device replaces nothing.
static char *identity_of(const char *path)
{
    struct stat about;
    if (!path || stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return NULL;
    return g_strdup_printf("%ju:%ju", (uintmax_t)about.st_dev, (uintmax_t)about.st_ino);
}

// False if there is no such file, or it was already known.
static bool add_input(const char *path)
{
    char *identity = identity_of(path);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!inputs)
        inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return identity && g_hash_table_insert(inputs, identity, g_strdup(path));
}

void protect_input(const char *path)
{
    add_input(path);
}

// Empty for what is not text.
static char *text_of_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? MIN(g_mapped_file_get_length(file), MAX_TEXT_BYTES) : 0;
    char *text = size ? decode_text(g_mapped_file_get_contents(file), size) : NULL;
    return text ? text : g_strdup("");
}

// A header is looked for beside the file that includes it, and beside the first source file.
static void add_source(const char *path, const char *first_folder) // NOLINT(misc-no-recursion)
{
    if (!add_input(path))
        return;
    g_autofree char *text = text_of_file(path), *folder = g_path_get_dirname(path);
    g_autoptr(GRegex) include = g_regex_new(INCLUDE_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(include, text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        const char *folders[] = {g_path_is_absolute(name) ? "" : folder, first_folder};
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
            g_autofree char *header = g_build_filename(folders[i], name, NULL);
            add_source(header, first_folder);
        }
    }
}

void protect_source(const char *path)
{
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    add_source(path, folder);
}

bool check_not_an_input(const char *path, GError **error)
{
    g_autofree char *identity = identity_of(path);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    const char *input = identity && inputs ? g_hash_table_lookup(inputs, identity) : NULL;
    if (input)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                    "will not write %s: it would replace the input %s. Choose another name", path,
                    input);
    return !input;
}

static bool looks_like_work(const char *path, const char *extension)
{
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *name = g_ascii_strdown(target ? target : path, -1);
    if (extension && g_str_has_suffix(name, extension))
        return false;
    g_autofree char *text = text_of_file(path);
    return g_regex_match_simple(WORK_NAME, name, G_REGEX_RAW, 0) ||
           g_regex_match_simple(LINE_OF_CODE, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool check_output(const char *path, const char *extension, GError **error)
{
    if (!check_not_an_input(path, error))
        return false;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) || !looks_like_work(path, extension))
        return true;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                "will not replace %s, which looks like a source file or a submission. Is the "
                "output's own name missing before it?",
                path);
    return false;
}
