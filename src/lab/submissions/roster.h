// A gradebook as Canvas or Moodle exports it: where its students are, and the column for a lab.
#pragma once

#include "lab/catalogue/rubric.h"
#include "spreadsheet.h"

typedef enum RosterFormat {
    ROSTER_CANVAS,
    ROSTER_MOODLE_WORKSHEET, // of one assignment
    ROSTER_MOODLE_GRADES,    // of the whole course
} RosterFormat;

typedef struct RosterStudent {
    int row;
    char *name;
    char *id;        // the number in the names of the system's downloads, or ""
    GPtrArray *also; // all that a file may be named by: the name in either order, logins, numbers
    double out_of;   // 0 if the export does not say
    bool decimal_comma, locked;
} RosterStudent;

typedef struct Roster {
    Spreadsheet *sheet;
    RosterFormat format;
    int heading_row, mark_column;
    GArray *students;
} Roster;

// `column` is the heading that the user gave, or NULL. The result is NULL, with a message, if the
// file is no such export, or it is not clear which column is the lab's.
Roster *roster_read(const char *path, const Lab *lab, const char *column);

void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

// Its letters and digits alone, with no capitals or accents, for comparing names; g_free it.
char *plain_name(const char *text);
