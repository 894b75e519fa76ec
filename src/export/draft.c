#include "export/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *invent_temporary_name(Draft *draft) {
    g_autofree char *parent = g_path_get_dirname(draft->path);
    draft->temporary =
        g_strdup_printf("%s/.crawltop-%08x%08x", parent, g_random_int(), g_random_int());
    return draft->temporary;
}

// An unnamed file can only be given a name through /proc.
static int open_unnamed(const Draft *draft) {
    g_autofree char *parent = g_path_get_dirname(draft->path);
    if (access("/proc/self/fd", F_OK) != 0)
        return -1;
    return openat(draft->folder, parent, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

static bool link_as(const Draft *draft, const char *path) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", draft->descriptor);
    return linkat(AT_FDCWD, self, draft->folder, path, AT_SYMLINK_FOLLOW) == 0;
}

static void inherit_access(const Draft *draft) {
    struct stat old;
    if (fstatat(draft->folder, draft->path, &old, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(old.st_mode))
        return;
    // If the group cannot be kept, its rights must not pass to ours.
    bool same_group = fchown(draft->descriptor, old.st_uid, old.st_gid) == 0 ||
                      fchown(draft->descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(draft->descriptor, old.st_mode & (same_group ? 0777 : 0707));
}

bool Draft_begin(Draft *draft, int folder, const char *path) {
    *draft = (Draft){.folder = folder, .path = path};
    draft->descriptor = open_unnamed(draft);
    if (draft->descriptor < 0)
        draft->descriptor = openat(folder, invent_temporary_name(draft),
                                   O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (draft->descriptor < 0) {
        g_clear_pointer(&draft->temporary, g_free);
        return false;
    }
    inherit_access(draft);
    return true;
}

// The old file goes only once the new one would survive a power cut.
static bool replace(Draft *draft) {
    if (fsync(draft->descriptor) != 0 ||
        (!draft->temporary && !link_as(draft, invent_temporary_name(draft))) ||
        renameat(draft->folder, draft->temporary, draft->folder, draft->path) != 0)
        return false;
    g_clear_pointer(&draft->temporary, g_free);
    return true;
}

bool Draft_publish(Draft *draft) {
    bool published = (!draft->temporary && link_as(draft, draft->path)) || replace(draft);
    Draft_discard(draft);
    return published;
}

void Draft_discard(Draft *draft) {
    int fault = errno;
    close(draft->descriptor);
    if (draft->temporary)
        unlinkat(draft->folder, draft->temporary, 0);
    g_free(draft->temporary);
    errno = fault;
}

bool Draft_is_possible(const char *path) {
    Draft trial;
    if (!Draft_begin(&trial, AT_FDCWD, path))
        return false;
    Draft_discard(&trial);
    return true;
}
