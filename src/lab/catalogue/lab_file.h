// A student's file: its text, the exercise that it names, and what it uses.
#pragma once

#include "catalogue.h"

enum { MAX_SOURCE_BYTES = 256 << 10 };

typedef struct LabFile {
    char *name;               // as reports call it
    char *text;               // with no byte-order mark, and \n for every line end
    char *exercise_id;        // from its comment, or NULL
    const Exercise *exercise; // NULL if that names none
    GArray *tokens;
} LabFile;

// The first two fail for what is too large, or not text. The error does not repeat the name.
LabFile *lab_file_new(const char *name, const char *bytes, size_t size, GError **error);
LabFile *lab_file_read(const char *path, GError **error);
LabFile *lab_file_of_starter(const Exercise *exercise);
void lab_file_free(LabFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LabFile, lab_file_free)

// A line, from 1, trimmed and safe to print; g_free it. NULL if there is none.
char *lab_file_line(const LabFile *source, int line);

// The line of a place in its text.
int lab_file_line_of(const LabFile *source, const char *place);

// The first name in its code that matches one of the patterns, in which * is any text; g_free it.
char *lab_file_uses(const LabFile *source, const char *const *patterns, int *line);
