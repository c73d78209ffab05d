#include "file_watch.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

// Looking twenty times a second works where inotify hears nothing: on a Windows drive under WSL2,
// on a network drive, and through a link. It is the same whether editors rewrite or rename.
enum { LOOK_MILLISECONDS = 50 };

typedef struct FileVersion {
    gint64 inode, size, seconds, nanoseconds; // all 0 while the file is missing, and for a pipe
} FileVersion;

struct FileWatch {
    const char *path;
    void (*on_saved)(void *data);
    void *data;
    FileVersion reported, last_seen;
};

static FileVersion version_of(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return (FileVersion){0};
    return (FileVersion){(gint64)about.st_ino, about.st_size, about.st_ctim.tv_sec,
                         about.st_ctim.tv_nsec};
}

static gboolean look(gpointer data)
{
    FileWatch *watch = data;
    FileVersion version = version_of(watch->path);
    bool settled = memcmp(&version, &watch->last_seen, sizeof version) == 0;
    watch->last_seen = version;
    if (settled && memcmp(&version, &watch->reported, sizeof version) != 0) {
        watch->reported = version;
        watch->on_saved(watch->data);
    }
    return G_SOURCE_CONTINUE;
}

FileWatch *file_watch_start(const char *path, void (*on_saved)(void *data), void *data)
{
    FileWatch *watch = g_new(FileWatch, 1);
    *watch = (FileWatch){path, on_saved, data, .reported = version_of(path)};
    g_timeout_add_full(G_PRIORITY_DEFAULT, LOOK_MILLISECONDS, look, watch, g_free);
    return watch;
}

void file_watch_stop(FileWatch *watch)
{
    g_source_remove_by_user_data(watch);
}
