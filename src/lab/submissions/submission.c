#include "submission.h"

#include "common/text.h"

enum { MAX_OF_A_KIND = 200, MAX_ZIP_DEPTH = 3, MAX_REMARKS = 2000 };

// Files that come with a handout or a repository, and so hold no answer.
#define HANDOUT_FILE "(\\.(md|ini)|(^|/)(Makefile|CMakeLists\\.txt|LICENSE|" RECORDED_FILE "))$"

void submission_remark(Submission *submission, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = printable(text, strlen(text), 400);
    if (submission->remarks->len < MAX_REMARKS)
        g_string_append_printf(submission->remarks, "%s\n", safe);
}

// ---- Finding lab files --------------------------------------------------------------------------

typedef struct LabFileSearch {
    Submission *submission;
    GPtrArray *found;
    GHashTable *headers; // the bytes of each, by its name in the upload
    int met[FILE_KIND_COUNT];
    char *other; // the first file that is neither a lab file nor part of a handout
} LabFileSearch;

static void pass_over(LabFileSearch *search, const ListedFile *file, const char *reason)
{
    search->submission->passed_over = true;
    submission_remark(search->submission, "%s was passed over: %s.", file->name, reason);
}

// Returns false for a file that has nothing to do with CUDA.
static bool read_source(LabFileSearch *search, const ListedFile *file)
{
    g_autoptr(GBytes) bytes = read_listed_file(file, MAX_SOURCE_BYTES + 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(LabFile) source = bytes ? lab_file_new(file->name, g_bytes_get_data(bytes, NULL),
                                                     g_bytes_get_size(bytes), &error)
                                      : NULL;
    const Exercise *own = NULL; // a lab in a folder comes before a built-in one of the same name
    if (source && source->exercise_id)
        own = find_exercise_in(search->submission->lab, source->exercise_id);
    if (own)
        source->exercise = own;
    if (file->kind == FILE_TEXT &&
        !(source && (source->exercise || strstr(source->text, "__global__"))))
        return false;
    if (source)
        g_ptr_array_add(search->found, g_steal_pointer(&source));
    else
        pass_over(search, file, error ? error->message : "it cannot be read");
    return true;
}

static void keep_header(LabFileSearch *search, const ListedFile *file)
{
    g_autofree char *name = g_path_get_basename(file->name);
    if (file->problem || !is_header_name(name) ||
        g_hash_table_size(search->headers) == MAX_OF_A_KIND)
        return;
    GBytes *bytes = read_listed_file(file, MAX_SOURCE_BYTES + 1);
    if (bytes)
        g_hash_table_insert(search->headers, g_strdup(file->name), bytes);
}

typedef struct HeaderSearch {
    GHashTable *headers;
    const LabFile *source;
} HeaderSearch;

static GBytes *find_header(const char *name, void *data)
{
    const HeaderSearch *search = data;
    const char *slash = strrchr(search->source->name, '/');
    int folder_length = slash ? (int)(slash + 1 - search->source->name) : 0;
    g_autofree char *path = g_strdup_printf("%.*s%s", folder_length, search->source->name, name);
    GBytes *bytes = g_hash_table_lookup(search->headers, path);
    return bytes ? g_bytes_ref(bytes) : NULL;
}

// A header with a kernel in it looks like a lab file, until one includes it.
static void add_headers(LabFileSearch *search)
{
    GPtrArray *found = search->found;
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < found->len; i++) {
        LabFile *source = found->pdata[i];
        lab_file_add_headers(source, find_header, &(HeaderSearch){search->headers, source});
        GHashTableIter each;
        g_hash_table_iter_init(&each, source->headers);
        for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
            g_hash_table_add(included, g_strdup(name));
    }
    for (guint i = found->len; i-- > 0;) {
        g_autofree char *name = g_path_get_basename(((LabFile *)found->pdata[i])->name);
        if (g_hash_table_contains(included, name))
            g_ptr_array_remove_index(found, i);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): to MAX_ZIP_DEPTH
static void search_file(LabFileSearch *search, const ListedFile *file, int depth)
{
    keep_header(search, file);
    int met = file->kind == FILE_OTHER ? 0 : ++search->met[file->kind];
    if (met > MAX_OF_A_KIND) {
        if (met == MAX_OF_A_KIND + 1)
            pass_over(search, file, "there are too many files like it");
    } else if (file->problem) {
        pass_over(search, file, file->problem);
    } else if (file->kind == FILE_ARCHIVE) {
        pass_over(search, file, "the only archives that are unpacked are zips");
    } else if (file->kind == FILE_ZIP) {
        g_autoptr(Listing) listing = depth < MAX_ZIP_DEPTH ? list_zip(file) : NULL;
        if (!listing)
            pass_over(search, file, "it is not a zip that can be opened, or lies in too many zips");
        for (guint i = 0; listing && i < listing->files->len; i++)
            search_file(search, listing->files->pdata[i], depth + 1);
    } else if (file->kind == FILE_OTHER || !read_source(search, file)) {
        if (!search->other && !g_regex_match_simple(HANDOUT_FILE, file->name, G_REGEX_RAW, 0))
            search->other = g_strdup(file->name);
    }
}

static bool is_current(const Submission *submission, const Upload *upload)
{
    for (guint i = 0; upload->attempt && i < submission->uploads->len; i++) {
        const Upload *other = &g_array_index(submission->uploads, Upload, i);
        if (other->attempt && g_str_equal(other->replaces, upload->replaces) &&
            strcmp(other->attempt, upload->attempt) > 0)
            return false;
    }
    return true;
}

// ---- Matching them to exercises -----------------------------------------------------------------

// How surely a file is meant for an exercise.
typedef enum Fit {
    FIT_NOT,
    FIT_ONLY_EXERCISE, // it names none, and the lab has but one
    FIT_UNTOUCHED,     // the starter, which often comes along with the answer
    FIT_NAME,
    FIT_COMMENT,
    FIT_NAME_AND_COMMENT,
} Fit;

// Canvas adds -N to the name of a file that is handed in again.
static bool has_starters_name(const LabFile *source, const Exercise *exercise)
{
    g_autofree char *pattern = g_strdup_printf("(^|/)%s(-\\d+)?\\.cu$", exercise->name);
    return g_regex_match_simple(pattern, source->name, G_REGEX_CASELESS, 0);
}

static bool is_starter(const LabFile *source)
{
    return source->exercise && g_str_equal(source->text, source->exercise->starter);
}

static Fit fit(const LabFile *source, const Lab *lab, const Exercise *exercise)
{
    bool named = has_starters_name(source, exercise);
    if (!source->exercise && named)
        return FIT_NAME;
    if (!source->exercise)
        return lab->exercise_count == 1 ? FIT_ONLY_EXERCISE : FIT_NOT;
    if (source->exercise != exercise)
        return FIT_NOT;
    if (is_starter(source))
        return FIT_UNTOUCHED;
    return named ? FIT_NAME_AND_COMMENT : FIT_COMMENT;
}

// Earlier versions tend to be put away in folders.
static int depth_of(const LabFile *source)
{
    int depth = 0;
    for (const char *at = source->name; *at; at++)
        depth += *at == '/';
    return depth;
}

static void take(Submission *submission, int exercise, GPtrArray *found, guint index)
{
    submission->sources[exercise] = g_ptr_array_steal_index(found, index);
    lab_file_assign(submission->sources[exercise], &submission->lab->exercises[exercise]);
}

static void take_best_fit(Submission *submission, int exercise, GPtrArray *found)
{
    guint best = 0;
    Fit best_fit = FIT_NOT;
    for (guint i = 0; i < found->len; i++) {
        Fit this_fit = fit(found->pdata[i], submission->lab, &submission->lab->exercises[exercise]);
        if (this_fit > best_fit ||
            (this_fit == best_fit && depth_of(found->pdata[i]) < depth_of(found->pdata[best]))) {
            best = i;
            best_fit = this_fit;
        }
    }
    if (best_fit != FIT_NOT)
        take(submission, exercise, found, best);
}

static bool is_for_lab(const LabFile *source, const Lab *lab)
{
    return source->exercise && source->exercise->lab == lab;
}

// A file that began as a copy of another in the lab still has that one's comment.
static void take_by_name(Submission *submission, int exercise, GPtrArray *found)
{
    const Exercise *wanted = &submission->lab->exercises[exercise];
    for (guint i = 0; i < found->len; i++) {
        const LabFile *source = found->pdata[i];
        if (is_for_lab(source, submission->lab) && has_starters_name(source, wanted)) {
            submission_remark(submission, "%s was taken for %s, though its comment names %s.",
                              source->name, wanted->id, source->exercise->id);
            take(submission, exercise, found, i);
            return;
        }
    }
}

// Whether the two lie as two students' files would: in separate folders, or under their own names.
static bool look_like_two_students(const LabFile *taken, const LabFile *other, const Lab *lab)
{
    g_autofree char *one = g_path_get_dirname(taken->name), *two = g_path_get_dirname(other->name);
    if (g_str_equal(one, two))
        return !is_starter(other) && !has_starters_name(taken, taken->exercise);
    g_autofree char *inside_one = g_strconcat(one, "/", NULL);
    g_autofree char *inside_two = g_strconcat(two, "/", NULL);
    return !g_str_equal(one, ".") && !g_str_equal(two, ".") &&
           !g_str_has_prefix(other->name, inside_one) &&
           !g_str_has_prefix(taken->name, inside_two) &&
           !(is_starter(other) && g_str_has_suffix(two, lab->name));
}

static void explain_leftover(Submission *submission, const LabFile *source)
{
    const Lab *lab = submission->lab;
    const LabFile *rival = NULL; // taken in its place, though this one may be the real answer
    for (int i = 0; i < lab->exercise_count; i++) {
        const LabFile *taken = submission->sources[i];
        if (!taken)
            continue;
        Fit its_fit = fit(source, lab, taken->exercise);
        if (its_fit >= FIT_UNTOUCHED || (its_fit != FIT_NOT && !taken->exercise_id))
            submission->crowded |= look_like_two_students(taken, source, lab);
        if (is_starter(source) || g_str_equal(taken->text, source->text))
            continue;
        bool guessed = !taken->exercise_id || is_starter(taken);
        if (its_fit > FIT_UNTOUCHED || has_starters_name(source, taken->exercise) ||
            (guessed && !is_for_lab(source, lab)))
            rival = taken;
    }
    submission->needs_review |= rival || submission->crowded;
    submission->passed_over |= !source->exercise;
    const char *reason = source->exercise ? "it is for another lab" : "it names no exercise";
    if (is_for_lab(source, lab))
        reason = "it is the starter, or a copy of another file";
    if (rival)
        submission_remark(submission, "%s was passed over for %s, though the two differ.",
                          source->name, rival->name);
    else
        submission_remark(submission, "%s was passed over: %s.", source->name, reason);
}

// Returns whether there are earlier attempts too.
static bool take_current(Submission *submission)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)lab_file_free);
    g_autoptr(GHashTable) headers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    LabFileSearch search = {.submission = submission, .found = found, .headers = headers};
    bool has_earlier = false;
    for (guint i = 0; i < submission->uploads->len; i++) {
        const Upload *upload = &g_array_index(submission->uploads, Upload, i);
        bool current = is_current(submission, upload);
        has_earlier |= !current;
        submission->late |= current && upload->late;
        if (upload->file && current)
            search_file(&search, upload->file, 0);
        else if (upload->file)
            submission_remark(submission, "%s was passed over: it is an earlier attempt.",
                              upload->file->name);
    }
    add_headers(&search);
    int count = submission->lab->exercise_count;
    for (int i = 0; i < count; i++)
        take_best_fit(submission, i, found);
    for (int i = 0; i < count; i++) {
        if (!submission->sources[i])
            take_by_name(submission, i, found);
    }
    for (guint i = 0; i < found->len; i++)
        explain_leftover(submission, found->pdata[i]);

    bool has_starter = false;
    for (int i = 0; i < count; i++)
        has_starter |= submission->sources[i] && is_starter(submission->sources[i]);
    if (has_starter && search.other) {
        submission->needs_review = true;
        submission_remark(submission, "A starter is unchanged, and %s was passed over.",
                          search.other);
    }
    g_free(search.other);
    return has_earlier;
}

void submission_read(Submission *submission)
{
    bool has_earlier = take_current(submission);
    for (int i = 0; i < submission->lab->exercise_count; i++) {
        if (submission->sources[i])
            continue;
        submission_remark(submission, "There is no file for the exercise %s.",
                          submission->lab->exercises[i].id);
        submission->needs_review |= has_earlier; // the student may have sent only what changed
    }
    g_array_set_size(submission->uploads, 0);
}

static void clear_upload(void *upload)
{
    g_free(((Upload *)upload)->replaces);
    g_free(((Upload *)upload)->attempt);
}

Submission *submission_new(const Lab *lab, const char *path)
{
    Submission *submission = g_new(Submission, 1);
    *submission = (Submission){lab, g_strdup(path), .remarks = g_string_new(NULL),
                               .uploads = g_array_new(FALSE, TRUE, sizeof(Upload))};
    g_array_set_clear_func(submission->uploads, clear_upload);
    return submission;
}

void submission_add_all(Submission *submission, const Listing *listing)
{
    for (guint i = 0; i < listing->files->len; i++)
        g_array_append_vals(submission->uploads, &(Upload){.file = listing->files->pdata[i]}, 1);
}

void submission_free(Submission *submission)
{
    for (int i = 0; i < MAX_EXERCISES; i++)
        lab_file_free(submission->sources[i]);
    g_array_unref(submission->uploads);
    g_string_free(submission->remarks, TRUE);
    g_free(submission->path);
    g_free(submission->student);
    g_free(submission->id);
    g_free(submission);
}
