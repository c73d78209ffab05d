#include "lab_file.h"

#include <errno.h>
#include <stdio.h>

#include "common/files/output_guard.h"
#include "common/text.h"
#include "lib/base/decode_text.h"

static void *refuse(GError **error, const char *reason)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, reason);
    return NULL;
}

static char *find_exercise_id(const char *text)
{
    g_autoptr(GRegex) comment = g_regex_new("swell\\s+exercise\\s*:\\s*([\\w-]{1,64}/[\\w-]{1,64})",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(comment, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

LabFile *lab_file_new(const char *name, const char *bytes, size_t size, GError **error)
{
    if (size > MAX_SOURCE_BYTES)
        return refuse(error, "it is over the 256 KiB that a lab file may have");
    char *text = decode_text(bytes, size);
    if (!text)
        return refuse(error, "it is not plain text; save it from a code editor, as UTF-8");
    LabFile *source = g_new0(LabFile, 1);
    source->name = printable(name, strlen(name), PATH_MAX);
    source->text = text;
    source->exercise_id = find_exercise_id(text);
    source->exercise = source->exercise_id ? find_exercise(source->exercise_id) : NULL;
    return source;
}

LabFile *lab_file_read(const char *path, GError **error)
{
    protect_input(path);
    FILE *file = fopen(path, "re");
    if (!file)
        return refuse(error, g_strerror(errno));
    g_autofree char *bytes = g_malloc(MAX_SOURCE_BYTES + 1);
    size_t size = fread(bytes, 1, MAX_SOURCE_BYTES + 1, file);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    return failure ? refuse(error, g_strerror(failure)) : lab_file_new(path, bytes, size, error);
}

LabFile *lab_file_of_starter(const Exercise *exercise)
{
    LabFile *source =
        lab_file_new(exercise->name, exercise->starter, strlen(exercise->starter), NULL);
    source->exercise = exercise;
    return source;
}

void lab_file_free(LabFile *source)
{
    if (!source)
        return;
    g_free(source->name);
    g_free(source->text);
    g_free(source->exercise_id);
    g_free(source);
}

char *lab_file_line(const LabFile *source, int line)
{
    const char *start = line > 0 ? source->text : NULL;
    while (start && --line > 0)
        start = (start = strchr(start, '\n')) ? start + 1 : NULL;
    if (!start)
        return NULL;
    start += strspn(start, " \t");
    return g_strchomp(printable(start, strcspn(start, "\n"), 160));
}
