#include "net/poller.h"
#include "support/lab.h"

#include <netinet/tcp.h>
#include <unistd.h>

static bool is_corked(int socket) {
    int corked = -1;
    assert_int_equal(
        getsockopt(socket, IPPROTO_TCP, TCP_CORK, &corked, &(socklen_t){sizeof corked}), 0);
    return corked;
}

static int adopt_socket(Poller *poller, uint16_t port) {
    int opened = socket(AF_INET, SOCK_STREAM, 0);
    Poller_adopt(poller, opened);
    Poller_note_port(poller, opened, port);
    return opened;
}

TEST(a_cork_holds_one_connection_and_does_not_outlive_it) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    Poller *poller = Poller_new(&loop, NULL);
    int first = adopt_socket(poller, 1), second = adopt_socket(poller, 2);
    Poller_cork(poller, 1);
    assert_true(is_corked(first) && !is_corked(second));
    Poller_cork(poller, 2);
    Poller_uncork(poller);
    assert_false(is_corked(first) || is_corked(second));

    Poller_cork(poller, 1);
    Poller_forget(poller, first);
    close(first);
    int heir = adopt_socket(poller, 3);
    Poller_cork(poller, 1);
    assert_false(is_corked(heir));
    Poller_uncork(poller);

    Poller_free(poller);
    close(second);
    close(heir);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
}
