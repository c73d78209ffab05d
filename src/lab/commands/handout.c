#include "handout.h"

#include <stdlib.h>

#include "common/messages.h"
#include "lab.h"
#include "lab/catalogue/portable_host.h"
#include "lab/marking/solution.h"
#include "lab/reference/recorded.h"
#include "lab/sandbox/sandbox.h"

// Seeds that nobody is likely to grade with.
static const guint32 recorded_seeds[] = {3141592653, 2718281828};

// ---- The proof ----------------------------------------------------------------------------------

static bool prove_starter(Sandbox *sandbox, const Exercise *exercise, const Expected *expected,
                          GError **error)
{
    g_autoptr(LabFile) starter = lab_file_of_starter(exercise);
    g_autoptr(Marking) marking = mark_source(sandbox, starter, expected, error);
    if (!marking)
        return false;
    if (marking->score < exercise->points)
        return true;
    g_set_error(error, LAB_ERROR, 0,
                "the starter %s already earns full marks: take the answer out of it, or make the "
                "rubric stricter",
                starter->name);
    return false;
}

static Expected *prove_exercise(Sandbox *sandbox, const Exercise *exercise, guint32 seed,
                                GError **error)
{
    g_autoptr(Expected) expected = find_expected(sandbox, exercise, seed, error);
    if (!expected)
        return NULL;
    bool is_unproved = has_solution(exercise) && !exercise->follows_solution;
    if (is_unproved && !prove_solution(sandbox, exercise, expected, error))
        return NULL;
    return prove_starter(sandbox, exercise, expected, error) ? g_steal_pointer(&expected) : NULL;
}

// Returns the solutions' recorded results.
static GBytes *prove_lab(const Lab *lab)
{
    g_autoptr(Sandbox) sandbox = sandbox_open(CONFINE_SANDBOX, false);
    if (!sandbox)
        return NULL;
    g_autoptr(GVariantBuilder) recorder = recorder_new();
    int seeds = G_N_ELEMENTS(recorded_seeds), count = seeds * lab->exercise_count;
    for (int i = 0; i < count; i++) {
        const Exercise *exercise = &lab->exercises[i / seeds];
        g_autoptr(GError) error = NULL;
        g_autoptr(Expected) expected = NULL;
        do
            expected = prove_exercise(sandbox, exercise, recorded_seeds[i % seeds], &error);
        while (!expected && sandbox_loosen(sandbox, &error));
        if (!expected) {
            fail_for(error);
            return NULL;
        }
        if (exercise->follows_solution)
            recorder_add(recorder, exercise, expected);
        show_progress("proving the lab", i + 1, count);
    }
    return recorder_finish(recorder);
}

// ---- The files ----------------------------------------------------------------------------------

static void add_lab_file(GTree *files, const Lab *lab, const char *name)
{
    g_autoptr(GBytes) contents = read_in_lab(lab, name);
    file_set_add(name, contents, files);
}

// An exercise's starter or solution, and the headers beside it that it includes.
static void add_source(GTree *files, const LabFile *source, const char *within)
{
    const Lab *lab = source->exercise->lab;
    g_autofree char *name = g_strconcat(within, source->exercise->name, ".cu", NULL);
    add_lab_file(files, lab, name);
    GHashTableIter each;
    g_hash_table_iter_init(&each, source->headers);
    for (void *header; g_hash_table_iter_next(&each, &header, NULL);) {
        g_autofree char *path = g_strconcat(within, header, NULL);
        add_lab_file(files, lab, path);
    }
}

static GTree *rubric_and_starters(const Lab *lab)
{
    GTree *files = file_set_new();
    add_lab_file(files, lab, "rubric.ini");
    for (int i = 0; i < lab->exercise_count; i++) {
        g_autoptr(LabFile) starter = lab_file_of_starter(&lab->exercises[i]);
        add_source(files, starter, "");
    }
    return files;
}

// Even a link must stay within the folder, and lead to no solution, hidden file or archive.
static bool may_hand_out(const Lab *lab, const char *name)
{
    g_autofree char *path = g_build_filename(lab->folder, name, NULL);
    g_autofree char *real = realpath(path, NULL), *top = realpath(lab->folder, NULL);
    if (is_built_in(lab) || !real || !top || !g_str_has_prefix(real, top))
        return false;
    const char *within = real + strlen(top);
    return *within == '/' && *name != '/' && !strstr(name, "..") &&
           !g_regex_match_simple("solution|/\\.|\\.zip$", within, G_REGEX_CASELESS | G_REGEX_RAW,
                                 0);
}

// An instructor's folder may hold anything, so only what the handout names goes with it.
static void add_handout(GTree *files, const Lab *lab)
{
    g_autoptr(GBytes) handout = read_in_lab(lab, "README.md");
    file_set_add("README.md", handout, files);
    if (!handout || g_bytes_get_size(handout) == 0)
        return;
    g_autoptr(GRegex) names = g_regex_new( // a link's target, text in backticks, or any word
        "(?|\\]\\(<?([^)>\\n]+)|`([^`\\n]+\\.\\w+)`|([\\w\\x80-\\xff./-]*\\w))", G_REGEX_RAW, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(names, g_bytes_get_data(handout, NULL), (gssize)g_bytes_get_size(handout), 0,
                       0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        g_autofree char *name = g_uri_unescape_string(written, NULL);
        if (name && may_hand_out(lab, name))
            add_lab_file(files, lab, g_str_has_prefix(name, "./") ? name + 2 : name);
    }
}

static bool has_solutions(const Lab *lab)
{
    bool found = false;
    for (int i = 0; i < lab->exercise_count; i++)
        found |= has_solution(&lab->exercises[i]);
    return found;
}

GTree *files_for_students(const Lab *lab)
{
    g_autoptr(GTree) files = rubric_and_starters(lab);
    if (lab->is_students_copy && !has_solutions(lab)) {
        add_lab_file(files, lab, RECORDED_FILE);
    } else if (!is_built_in(lab)) {
        g_autoptr(GBytes) recorded = prove_lab(lab);
        if (!recorded)
            return NULL;
        file_set_add(RECORDED_FILE, recorded, files);
    }
    add_handout(files, lab);
    visit_portable_host(lab, file_set_add, files);
    return g_steal_pointer(&files);
}

GTree *files_for_grader(const Lab *lab)
{
    g_autoptr(GError) error = NULL;
    if (!check_instructors_copy(lab, &error)) {
        fail_for(error);
        return NULL;
    }
    g_autoptr(GBytes) recorded = prove_lab(lab);
    if (!recorded)
        return NULL;
    GTree *files = rubric_and_starters(lab);
    for (const Exercise *each = lab->exercises; each < lab->exercises + lab->exercise_count;
         each++) {
        g_autoptr(LabFile) solution =
            each->follows_solution ? lab_file_of_solution(each, NULL) : NULL;
        if (solution)
            add_source(files, solution, SOLUTION_FOLDER "/");
    }
    return files;
}
