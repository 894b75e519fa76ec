#include "monitor/control.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool ControlAddress_find(ControlAddress *address, const char *crawl_path, GError **error) {
    *address = (ControlAddress){.socket.sun_family = AF_UNIX};
    struct stat file;
    if (stat(crawl_path, &file) != 0)
        return Error_set(error, ERROR_USAGE, "cannot open %s: %s", crawl_path, g_strerror(errno));
    int length = snprintf(address->socket.sun_path + 1, sizeof address->socket.sun_path - 1,
                          "crawltop/%jx/%jx", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    address->length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    address->owner = file.st_uid;
    return true;
}

uid_t Control_peer(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.uid
                                                                              : (uid_t)-1;
}

static bool dial(int connection, const ControlAddress *address) {
    struct timeval patience = {.tv_sec = CONTROL_PATIENCE_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return TEMP_FAILURE_RETRY(connect(connection, (const struct sockaddr *)&address->socket,
                                      address->length)) == 0;
}

static bool send_request(int connection, const char *request) {
    for (size_t left = strlen(request); left > 0;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(connection, request, left, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        request += sent;
        left -= (size_t)sent;
    }
    return shutdown(connection, SHUT_WR) == 0;
}

static bool receive_answer(int connection, GString *answer) {
    char buffer[1 << 16];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(connection, buffer, sizeof buffer))) > 0)
        g_string_append_len(answer, buffer, length);
    return length == 0;
}

// A crawler that ends during the exchange is as good as one that had ended before it.
static bool judge_fault(const char *crawl_path, GError **error) {
    if (errno == ECONNREFUSED || errno == ECONNRESET || errno == EPIPE)
        return true;
    if (errno == EAGAIN)
        return Error_set(error, ERROR_AWAY,
                         "the crawler of %s did not answer in %d s; is it suspended?", crawl_path,
                         CONTROL_PATIENCE_SECONDS);
    return Error_set(error, ERROR_FAILURE, "cannot reach the crawler of %s: %s", crawl_path,
                     g_strerror(errno));
}

static bool exchange(int connection, const char *crawl_path, const char *request, char **answer,
                     GError **error) {
    ControlAddress address;
    if (!ControlAddress_find(&address, crawl_path, error))
        return false;
    if (!dial(connection, &address))
        return judge_fault(crawl_path, error);
    // A command may hold a cookie, so it goes to no stranger who has taken the socket's name.
    uid_t crawler = Control_peer(connection);
    if (crawler != geteuid() && !(geteuid() == 0 && crawler == address.owner))
        return Error_set(error, ERROR_USAGE, "%s is being crawled by another user", crawl_path);

    g_autoptr(GString) received = g_string_new(NULL);
    if (!send_request(connection, request) || !receive_answer(connection, received))
        return judge_fault(crawl_path, error);
    if (received->len == 0)
        return true;
    if (received->str[0] != ANSWER_DONE)
        return Error_set(error, received->str[0] == ANSWER_REFUSED ? ERROR_USAGE : ERROR_FAILURE,
                         "%s", received->str + 1);
    *answer = g_strdup(received->str + 1);
    return true;
}

bool Control_ask(const char *crawl_path, char kind, const char *text, char **answer,
                 GError **error) {
    *answer = NULL;
    if (strlen(text) >= CONTROL_LONGEST_REQUEST)
        return Error_set(error, ERROR_USAGE, "a command may be at most %d MB long",
                         CONTROL_LONGEST_REQUEST >> 20);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return judge_fault(crawl_path, error);
    g_autofree char *request = g_strdup_printf("%c%s", kind, text);
    bool understood = exchange(connection, crawl_path, request, answer, error);
    close(connection);
    return understood;
}
