// `swell lab grade`: marks a class, on all cores.
#include <stdio.h>
#include <stdlib.h>

#include "app/options.h"
#include "common/files/files.h"
#include "common/messages.h"
#include "common/text.h"
#include "lab.h"
#include "lab/sandbox/child.h"
#include "lab/submissions/gradebook.h"

typedef struct Class {
    const LabOptions *options;
    Sandbox *sandbox;
    GMutex lock;   // for all below
    json_t *rows;  // in the order given
    int finished;  // submissions
    GError *error; // the first that was the machine's fault; it stops the rest
} Class;

static bool should_stop(Class *class)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&class->lock);
    return class->error != NULL;
}

static void grade_one(void *operand, void *data)
{
    Class *class = data;
    const LabOptions *options = class->options;
    if (should_stop(class))
        return;
    Submission *submission = submission_read(options->lab, *(char **)operand);
    g_autoptr(GError) error = NULL;
    for (int i = 0; i < options->lab->exercise_count && !error; i++) {
        if (submission->sources[i])
            submission->markings[i] =
                mark_source(class->sandbox, submission->sources[i], options->seed, &error);
    }
    json_t *row = gradebook_row(submission);
    submission_free(submission);

    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&class->lock);
    json_array_set_new(class->rows, (char **)operand - options->operands, row);
    class->finished++;
    show_progress("grading", class->finished, (gint64)json_array_size(class->rows));
    if (!class->error)
        class->error = g_steal_pointer(&error);
}

static bool sandbox_works(Sandbox *sandbox)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WorkDir) dir = work_dir_open(sandbox, &error);
    if (!dir)
        return !fail_for(error);
    SandboxCommand command = {.words = WORDS("true"), .input = "", .seconds = 60};
    g_auto(SandboxResult) outcome = {0};
    bool started = sandbox_run(dir, &command, &outcome, &error);
    if ((started && outcome.status == 0) || sandbox_interrupted())
        return true;
    return complain("will not run students' code without a sandbox, and bubblewrap %s%s. Install "
                    "the package bubblewrap and allow user namespaces; or, if this is a throwaway "
                    "container with nothing to protect, add --in-container",
                    started ? "fails here: " : "is missing",
                    started ? g_strchomp(outcome.printed->str) : "");
}

// A machine that cannot compile a starter would give the whole class zero.
static bool compiler_works(Sandbox *sandbox)
{
    const Lab *first = all_labs()->pdata[0];
    g_autoptr(LabFile) starter = lab_file_of_starter(&first->exercises[0]);
    g_autoptr(GError) error = NULL;
    g_autoptr(Marking) marking = mark_source(sandbox, starter, 0, &error);
    if (!marking)
        return !fail_for(error);
    return marking->marks[0].finding.rule != RULE_COMPILE_ERROR ||
           complain("cannot grade here, since even a starter fails; is g++ in /usr/bin? %s",
                    marking->marks[0].finding.detail);
}

static json_t *grade_all(const LabOptions *options)
{
    g_autoptr(Sandbox) sandbox =
        sandbox_open(options->in_container ? CONFINE_LIMITS : CONFINE_SANDBOX, false);
    if (!sandbox || (!options->in_container && !sandbox_works(sandbox)) || !compiler_works(sandbox))
        return NULL;

    Class class = {options, sandbox, .rows = json_array()};
    for (char **operand = options->operands; *operand; operand++)
        json_array_append_new(class.rows, json_null());
    int jobs = options->jobs ? options->jobs : (int)g_get_num_processors();
    GThreadPool *pool = g_thread_pool_new(grade_one, &class, jobs, TRUE, NULL);
    for (char **operand = options->operands; *operand; operand++)
        g_thread_pool_push(pool, operand, NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    if (!class.error)
        return class.rows;
    fail_for(class.error);
    g_error_free(class.error);
    json_decref(class.rows);
    return NULL;
}

static char *format_results(const LabOptions *options, json_t *rows)
{
    if (!options->json && !options->gradescope)
        return gradebook_csv(options->lab, options->seed, rows);
    json_t *object = options->gradescope
                         ? gradescope_results(options->lab, options->seed, json_array_get(rows, 0))
                         : json_pack("{ss sI sO}", "lab", options->lab->name, "seed",
                                     (json_int_t)options->seed, "submissions", rows);
    char *text = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    char *line = g_strconcat(text, "\n", NULL);
    json_decref(object);
    free(text);
    return line;
}

static void summarise(const json_t *rows)
{
    size_t full = 0, review = 0, missing = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *status = json_string_value(json_object_get(row, "status"));
        full += json_equal(json_object_get(row, "score"), json_object_get(row, "max_score"));
        review += g_str_equal(status, "review");
        missing += g_str_equal(status, "missing") || g_str_equal(status, "incomplete");
    }
    say("graded %zu: %zu with full marks, %zu with files missing, %zu for you to review",
        json_array_size(rows), full, missing, review);
}

// Found out now, rather than after minutes of grading.
static bool can_write(const char *path)
{
    g_autoptr(GError) error = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !g_file_test(path, G_FILE_TEST_IS_DIR))
        return true; // a pipe, which opening twice would end
    file_discard(file_begin(path, &error));
    return !error || complain("%s", error->message);
}

// As after `-o submissions/*`, with the name of the results forgotten.
static bool looks_handed_in(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".cu") || g_str_has_suffix(lower, ".zip");
}

static bool all_exist(char **paths)
{
    bool all = true;
    for (; *paths; paths++)
        all &= g_file_test(*paths, G_FILE_TEST_EXISTS) ||
               complain("there is no %s, so its row says 'missing'", *paths);
    return all;
}

int lab_grade(const LabOptions *options)
{
    if (options->gradescope && options->operands[1]) {
        say("--gradescope takes one submission");
        return EXIT_USAGE;
    }
    if (options->output && looks_handed_in(options->output)) {
        say("-o takes a name for the results, such as marks.csv, and %s looks like a submission",
            options->output);
        return EXIT_USAGE;
    }
    if (options->output && !can_write(options->output))
        return EXIT_FAILURE;
    json_t *rows = grade_all(options);
    if (!rows)
        return EXIT_FAILURE;
    g_autofree char *text = format_results(options, rows);
    summarise(rows);
    json_decref(rows);

    g_autoptr(GError) error = NULL;
    if (!options->output)
        fputs(text, stdout);
    else if (!file_save(options->output, text, strlen(text), &error))
        return fail_for(error);
    return all_exist(options->operands) ? EXIT_SUCCESS : EXIT_FAILURE;
}
