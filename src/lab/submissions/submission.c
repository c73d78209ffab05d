#include "submission.h"

#include "find_files.h"

// How surely a file is meant for an exercise.
typedef enum Fit {
    FIT_NOT,
    FIT_ONLY_EXERCISE, // it names none, and the lab has but one
    FIT_UNTOUCHED,     // the starter, which often comes along with the answer
    FIT_NAME,
    FIT_COMMENT,
    FIT_NAME_AND_COMMENT,
} Fit;

static bool has_starters_name(const LabFile *source, const Exercise *exercise)
{
    g_autofree char *base = g_path_get_basename(source->name);
    g_autofree char *starter = g_strconcat(exercise->name, ".cu", NULL);
    return !g_ascii_strcasecmp(base, starter);
}

static Fit fit(const LabFile *source, const Lab *lab, const LabFile *starter)
{
    bool named = has_starters_name(source, starter->exercise);
    if (!source->exercise)
        return named ? FIT_NAME : lab->exercise_count == 1 ? FIT_ONLY_EXERCISE : FIT_NOT;
    if (source->exercise != starter->exercise)
        return FIT_NOT;
    if (g_str_equal(source->text, starter->text))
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
    submission->sources[exercise]->exercise = &submission->lab->exercises[exercise];
}

static void take_best_fit(Submission *submission, int exercise, GPtrArray *found)
{
    g_autoptr(LabFile) starter = lab_file_of_starter(&submission->lab->exercises[exercise]);
    guint best = 0;
    Fit best_fit = FIT_NOT;
    for (guint i = 0; i < found->len; i++) {
        Fit this_fit = fit(found->pdata[i], submission->lab, starter);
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
    return source->exercise && g_str_has_prefix(source->exercise->id, lab->name);
}

// A file that began as a copy of another in the lab still has that one's comment.
static void take_by_name(Submission *submission, int exercise, GPtrArray *found)
{
    const Exercise *wanted = &submission->lab->exercises[exercise];
    for (guint i = 0; i < found->len; i++) {
        const LabFile *source = found->pdata[i];
        if (is_for_lab(source, submission->lab) && has_starters_name(source, wanted)) {
            remark(submission->remarks, "%s was taken for %s, though its comment names %s.",
                   source->name, wanted->id, source->exercise->id);
            take(submission, exercise, found, i);
            return;
        }
    }
    remark(submission->remarks, "There is no file for the exercise %s.", wanted->id);
}

// The file that was taken in its place, if this one may be the real answer; otherwise NULL.
static const LabFile *rival_of(const Submission *submission, const LabFile *source)
{
    for (int i = 0; i < submission->lab->exercise_count; i++) {
        const LabFile *taken = submission->sources[i];
        if (!taken || g_str_equal(taken->text, source->text))
            continue;
        g_autoptr(LabFile) starter = lab_file_of_starter(taken->exercise);
        Fit its_fit = fit(source, submission->lab, starter);
        bool guessed = !taken->exercise_id || g_str_equal(taken->text, starter->text);
        if (its_fit > FIT_UNTOUCHED || (its_fit == FIT_ONLY_EXERCISE && guessed))
            return taken;
    }
    return NULL;
}

static void explain_leftover(Submission *submission, const LabFile *source)
{
    const LabFile *rival = rival_of(submission, source);
    submission->ambiguous |= rival != NULL;
    if (rival)
        remark(submission->remarks, "%s was passed over for %s, though the two differ.",
               source->name, rival->name);
    else
        remark(submission->remarks, "%s was passed over: %s.", source->name,
               is_for_lab(source, submission->lab) ? "it is the starter, or a copy of another file"
               : source->exercise                  ? "it is for another lab"
                                                   : "it names no exercise");
}

Submission *submission_read(const Lab *lab, const char *path)
{
    Submission *submission = g_new(Submission, 1);
    *submission = (Submission){lab, path, .remarks = g_string_new(NULL)};
    g_autoptr(GPtrArray) found = find_lab_files(path, submission->remarks);
    for (int i = 0; i < lab->exercise_count; i++)
        take_best_fit(submission, i, found);
    for (int i = 0; i < lab->exercise_count; i++) {
        if (!submission->sources[i])
            take_by_name(submission, i, found);
    }
    for (guint i = 0; i < found->len; i++)
        explain_leftover(submission, found->pdata[i]);
    return submission;
}

void submission_free(Submission *submission)
{
    for (int i = 0; i < MAX_EXERCISES; i++) {
        marking_free(submission->markings[i]);
        lab_file_free(submission->sources[i]);
    }
    g_string_free(submission->remarks, TRUE);
    g_free(submission);
}
