#include "find_files.h"

#include <fts.h>
#include <zip.h>

#include "common/text.h"

enum { MAX_OF_A_KIND = 200, MAX_ENTRIES = 20000, MAX_REMARKS = 2000 };

typedef enum FileKind {
    FILE_IGNORED,
    FILE_CUDA,
    FILE_TEXT, // a lab file if it names an exercise: editors and upload forms change extensions
    FILE_ZIP,
    FILE_ARCHIVE, // of another format
    FILE_KIND_COUNT,
} FileKind;

static const struct {
    const char *extension;
    FileKind kind;
} extensions[] = {
    {".cu", FILE_CUDA},    {".txt", FILE_TEXT},    {".c", FILE_TEXT},     {".cc", FILE_TEXT},
    {".cpp", FILE_TEXT},   {".zip", FILE_ZIP},     {".7z", FILE_ARCHIVE}, {".rar", FILE_ARCHIVE},
    {".gz", FILE_ARCHIVE}, {".tgz", FILE_ARCHIVE}, {".xz", FILE_ARCHIVE}, {".tar", FILE_ARCHIVE},
};

typedef struct Search {
    GPtrArray *found;
    GString *remarks;
    int met[FILE_KIND_COUNT];
} Search;

void remark(GString *remarks, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = printable(text, strlen(text), 400);
    if (remarks->len < MAX_REMARKS)
        g_string_append_printf(remarks, "%s\n", safe);
}

static FileKind kind_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(extensions); i++) {
        if (!g_ascii_strcasecmp(dot, extensions[i].extension))
            return extensions[i].kind;
    }
    return FILE_IGNORED;
}

// What to make of a file in a folder or a zip. Hidden ones are editors' copies, and macOS's notes.
static FileKind meet(Search *search, const char *name)
{
    FileKind kind = name[0] == '.' || strstr(name, "/.") ? FILE_IGNORED : kind_of(name);
    if (kind == FILE_IGNORED || ++search->met[kind] <= MAX_OF_A_KIND)
        return kind;
    if (search->met[kind] == MAX_OF_A_KIND + 1)
        remark(search->remarks, "It has too many files like %s; the rest were passed over.", name);
    return FILE_IGNORED;
}

static void pass_over(Search *search, const char *name, FileKind kind, const char *reason)
{
    if (kind != FILE_IGNORED && kind != FILE_TEXT)
        remark(search->remarks, "%s was passed over: %s.", name, reason);
}

static void add(Search *search, const char *name, FileKind kind, LabFile *source)
{
    if (kind == FILE_TEXT && !source->exercise) {
        lab_file_free(source);
        return;
    }
    g_free(source->name); // which need not show where the instructor keeps it
    source->name = printable(name, strlen(name), PATH_MAX);
    g_ptr_array_add(search->found, source);
}

static void unpack(Search *search, zip_t *zip, int index, const char *name, FileKind kind)
{
    char *bytes = g_malloc(MAX_SOURCE_BYTES + 1);
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    zip_int64_t size = file ? zip_fread(file, bytes, MAX_SOURCE_BYTES + 1) : -1;
    if (file)
        zip_fclose(file);
    g_autoptr(GError) error = NULL;
    LabFile *source = size < 0 ? NULL : lab_file_new(name, bytes, size, &error);
    g_free(bytes);
    if (source)
        add(search, name, kind, source);
    else
        pass_over(search, name, kind, error ? error->message : "it cannot be unpacked");
}

// PowerShell writes backslashes, and zip keeps the ./ or ../ that it was given.
static char *name_in_zip(const char *zip_name, const char *entry)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(entry), "\\", '/');
    g_autofree char *plain = g_canonicalize_filename(slashed, "/");
    return g_build_filename(zip_name, plain, NULL);
}

static void search_zip(Search *search, const char *path, const char *zip_name)
{
    zip_t *zip = zip_open(path, ZIP_RDONLY, NULL);
    if (!zip) {
        pass_over(search, zip_name, FILE_ZIP, "it is not a zip that can be opened");
        return;
    }
    for (int i = 0; i < zip_get_num_entries(zip, 0); i++) {
        const char *entry = zip_get_name(zip, i, 0);
        if (!entry)
            continue;
        g_autofree char *name = name_in_zip(zip_name, entry);
        FileKind kind = meet(search, name);
        if (kind == FILE_CUDA || kind == FILE_TEXT)
            unpack(search, zip, i, name, kind);
        else
            pass_over(search, name, kind, "an archive within a zip is not unpacked");
    }
    zip_discard(zip);
}

static void search_file(Search *search, const char *path, const char *name, FileKind kind)
{
    if (kind == FILE_ZIP) {
        search_zip(search, path, name);
    } else if (kind == FILE_ARCHIVE) {
        pass_over(search, name, kind, "the only archives that are unpacked are zips");
    } else if (kind != FILE_IGNORED) {
        g_autoptr(GError) error = NULL;
        LabFile *source = lab_file_read(path, &error);
        if (source)
            add(search, name, kind, source);
        else
            pass_over(search, name, kind, error->message);
    }
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void search_folder(Search *search, const char *path)
{
    g_autofree char *root = g_strdup(path);
    FTS *walk =
        fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    FTSENT *entry;
    for (int seen = 0; walk && (entry = fts_read(walk)); seen++) {
        const char *name = entry->fts_path + MIN(strlen(root), entry->fts_pathlen);
        name += strspn(name, "/");
        if (seen == MAX_ENTRIES) {
            remark(search->remarks, "It has too many files; the rest were passed over.");
            break;
        }
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            search_file(search, entry->fts_path, name, meet(search, name));
        else if (entry->fts_info == FTS_DNR)
            remark(search->remarks, "The folder %s cannot be read.", entry->fts_name);
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            pass_over(search, name, meet(search, name), "it is not an ordinary file");
    }
    if (walk)
        fts_close(walk);
}

GPtrArray *find_lab_files(const char *path, GString *remarks)
{
    Search search = {g_ptr_array_new_with_free_func((GDestroyNotify)lab_file_free), remarks, {0}};
    g_autofree char *name = g_path_get_basename(path);
    FileKind kind = kind_of(name);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        search_folder(&search, path);
    else if (!g_file_test(path, G_FILE_TEST_EXISTS))
        remark(remarks, "There is no such file or folder.");
    else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        remark(remarks, "It is not an ordinary file or a folder.");
    else // one that the instructor named is read, whatever it is called
        search_file(&search, path, name,
                    kind == FILE_ZIP || kind == FILE_ARCHIVE ? kind : FILE_CUDA);
    return search.found;
}
