#include "submission.h"

#include <fts.h>
#include <zip.h>

enum { MAX_FILES = 200, MAX_ENTRIES = 20000, MAX_REMARKS = 2000 };

// The lab files of a submission, as they are found.
typedef struct Search {
    Submission *submission;
    GPtrArray *found;
} Search;

G_GNUC_PRINTF(2, 3) static void remark(Submission *submission, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = printable(text, strlen(text), 400);
    if (submission->remarks->len < MAX_REMARKS)
        g_string_append_printf(submission->remarks, "%s\n", safe);
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && !g_ascii_strcasecmp(dot, extension);
}

// Hidden files are editors' copies, and what macOS adds to a zip.
static bool is_lab_file(const char *path)
{
    return has_extension(path, ".cu") && path[0] != '.' && !strstr(path, "/.");
}

static void add(Search *search, const char *name, Source *source, const GError *error)
{
    if (!source) {
        remark(search->submission, "%s was passed over: %s.", name, error->message);
        return;
    }
    g_free(source->name); // which need not show where the instructor keeps it
    source->name = printable(name, strlen(name), PATH_MAX);
    g_ptr_array_add(search->found, source);
}

static void add_file(Search *search, const char *path, const char *name)
{
    g_autoptr(GError) error = NULL;
    Source *source = source_read(path, &error);
    add(search, name, source, error);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void search_folder(Search *search)
{
    g_autofree char *root = g_strdup(search->submission->path);
    FTS *walk =
        fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    FTSENT *entry;
    for (int seen = 0; walk && (entry = fts_read(walk)); seen++) {
        const char *name = entry->fts_path + MIN(strlen(root), entry->fts_pathlen);
        name += strspn(name, "/");
        if (seen == MAX_ENTRIES || search->found->len == MAX_FILES) {
            remark(search->submission, "It has too many files; the rest were passed over.");
            break;
        }
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && is_lab_file(name))
            add_file(search, entry->fts_path, name);
        else if (entry->fts_info == FTS_DNR)
            remark(search->submission, "The folder %s cannot be read.", entry->fts_name);
        else if (is_lab_file(name) && entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            remark(search->submission, "%s was passed over: it is not an ordinary file.", name);
    }
    if (walk)
        fts_close(walk);
}

static void search_zip(Search *search)
{
    zip_t *zip = zip_open(search->submission->path, ZIP_RDONLY, NULL);
    if (!zip) {
        remark(search->submission, "It is not a zip that can be opened.");
        return;
    }
    char *bytes = g_malloc(MAX_SOURCE_BYTES + 1);
    for (int i = 0, tried = 0; i < zip_get_num_entries(zip, 0) && tried < MAX_FILES; i++) {
        const char *name = zip_get_name(zip, i, 0);
        if (!name || !is_lab_file(name + (g_str_has_prefix(name, "./") ? 2 : 0)))
            continue;
        tried++;
        zip_file_t *file = zip_fopen_index(zip, i, 0);
        zip_int64_t size = file ? zip_fread(file, bytes, MAX_SOURCE_BYTES + 1) : -1;
        if (file)
            zip_fclose(file);
        g_autoptr(GError) error = NULL;
        Source *source = size < 0 ? NULL : source_new(name, bytes, size, &error);
        if (size < 0)
            remark(search->submission, "%s was passed over: it cannot be unpacked.", name);
        else
            add(search, name, source, error);
    }
    g_free(bytes);
    zip_discard(zip);
}

static bool has_starters_name(const Source *source, const Exercise *exercise)
{
    g_autofree char *base = g_path_get_basename(source->name);
    g_autofree char *starter = g_strconcat(exercise->name, ".cu", NULL);
    return !g_ascii_strcasecmp(base, starter);
}

// How surely a file is meant for an exercise, from 0 for not at all.
static int fit(const Search *search, const Source *source, const Exercise *exercise)
{
    if (source->exercise)
        return source->exercise != exercise ? 0 : has_starters_name(source, exercise) ? 3 : 2;
    return has_starters_name(source, exercise) ||
           (search->submission->lab->exercise_count == 1 && search->found->len == 1);
}

static void choose_files(Search *search)
{
    Submission *submission = search->submission;
    for (int i = 0; i < submission->lab->exercise_count; i++) {
        const Exercise *exercise = &submission->lab->exercises[i];
        guint best = 0;
        int best_fit = 0;
        for (guint j = 0; j < search->found->len; j++) {
            int this_fit = fit(search, search->found->pdata[j], exercise);
            best = this_fit > best_fit ? j : best;
            best_fit = MAX(this_fit, best_fit);
        }
        if (best_fit == 0) {
            remark(submission, "There is no file for the exercise %s.", exercise->id);
            continue;
        }
        submission->sources[i] = g_ptr_array_steal_index(search->found, best);
        submission->sources[i]->exercise = exercise;
    }
    for (guint j = 0; j < search->found->len; j++) {
        const Source *source = search->found->pdata[j];
        remark(submission, "%s was passed over: %s.", source->name,
               !source->exercise ? "it names no exercise"
               : g_str_has_prefix(source->exercise->id, submission->lab->name)
                   ? "another file is for the same exercise"
                   : "it is for another lab");
    }
}

Submission *submission_read(const Lab *lab, const char *path)
{
    Submission *submission = g_new(Submission, 1);
    *submission = (Submission){lab, path, .remarks = g_string_new(NULL)};
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    Search search = {submission, found};
    g_autofree char *base = g_path_get_basename(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        search_folder(&search);
    else if (!g_file_test(path, G_FILE_TEST_EXISTS))
        remark(submission, "There is no such file or folder.");
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        remark(submission, "It is not an ordinary file or a folder.");
    else if (has_extension(path, ".zip"))
        search_zip(&search);
    else
        add_file(&search, path, base);
    choose_files(&search);
    return submission;
}

void submission_free(Submission *submission)
{
    for (int i = 0; i < MAX_EXERCISES; i++) {
        marking_free(submission->markings[i]);
        source_free(submission->sources[i]);
    }
    g_string_free(submission->remarks, TRUE);
    g_free(submission);
}
