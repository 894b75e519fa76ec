#include "net/net.h"

#include "net/cookies.h"
#include "net/descriptors.h"
#include "net/transfer.h"

// libcurl walks a multi handle's connections and cached names for each request, so requests are
// spread over several, called lanes. A host keeps to its home lane, where its connections are,
// and spills into the next ones when that is full.
enum {
    HOME_LANES = 8,
    MOST_LANES = 256,
    LANE_WIDTH = 64,
    MOST_IDLE_PER_LANE = 512,
    DESCRIPTORS_FOR_OTHERS = 40, // the store, outputs, terminal and event loops
};

typedef struct Lane {
    Net *net;
    CURLM *multi;
    uint32_t active;
    Micros due; // when libcurl wants to be called
    bool has_news;
} Lane;

struct Net {
    uv_timer_t timer;
    Poller *poller;
    Budget *budget;
    ResponseDone done;
    void *context;
    CURLSH *share;
    Profile *profile;
    CookieText cookies;
    GPtrArray *spare; // Transfer
    GQueue stillborn; // transfers that ended before they began
    GQueue impatient; // transfers that end with their headers
    Lane lanes[MOST_LANES];
    uint32_t lane_count, home_lanes;
    uint32_t active, most_requests, idle_per_lane;
    Micros timer_due;
};

// Half for requests, and half for idle connections and name lookups.
static void share_out_descriptors(Net *net) {
    uint32_t limit = Descriptors_limit();
    uint32_t usable = limit > DESCRIPTORS_FOR_OTHERS ? limit - DESCRIPTORS_FOR_OTHERS : 0;
    net->most_requests = MAX(usable / 2, 1);
    net->home_lanes = CLAMP(net->most_requests / (2 * LANE_WIDTH), 1, HOME_LANES);
    net->idle_per_lane = CLAMP(usable / 3 / net->home_lanes, 1, MOST_IDLE_PER_LANE);
}

static void on_socket_ready(void *owner, curl_socket_t socket, int events) {
    Lane *lane = owner;
    int running;
    curl_multi_socket_action(lane->multi, socket, events, &running);
    Poller_uncork(lane->net->poller);
    lane->has_news = true;
}

static int on_socket_wanted(CURL *easy, curl_socket_t socket, int what, void *data, void *mark) {
    (void)easy, (void)mark;
    Lane *lane = data;
    Poller_want(lane->net->poller, socket, what, lane);
    return 0;
}

static int on_timer_wanted(CURLM *multi, long milliseconds, void *data) {
    (void)multi;
    Lane *lane = data;
    lane->due = milliseconds < 0 ? NEVER : g_get_monotonic_time() + milliseconds * MILLISECOND;
    return 0;
}

// Waking the loop is enough: its owner then calls Net_drive.
static void on_timer(uv_timer_t *timer) {
    ((Net *)timer->data)->timer_due = NEVER;
}

Net *Net_new(uv_loop_t *loop, Budget *budget, ResponseDone done, void *context) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Net *net = g_new0(Net, 1);
    uv_timer_init(loop, &net->timer);
    net->timer.data = net;
    net->timer_due = NEVER;
    net->poller = Poller_new(loop, on_socket_ready);
    net->budget = budget;
    net->done = done;
    net->context = context;
    net->spare = g_ptr_array_new();
    net->share = curl_share_init();
    curl_share_setopt(net->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    curl_share_setopt(net->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
    CookieText_init(&net->cookies, NULL);
    share_out_descriptors(net);
    return net;
}

static void free_spares(Net *net) {
    while (net->spare->len > 0)
        Transfer_free(g_ptr_array_steal_index(net->spare, net->spare->len - 1));
}

static void close_lane(Lane *lane) {
    g_clear_pointer(&lane->multi, curl_multi_cleanup);
    lane->due = NEVER;
    lane->has_news = false;
}

static void free_closed(uv_handle_t *timer) {
    g_free(timer->data);
}

void Net_free(Net *net) {
    free_spares(net);
    for (uint32_t i = 0; i < net->lane_count; i++)
        close_lane(&net->lanes[i]);
    curl_share_cleanup(net->share);
    Poller_free(net->poller);
    CookieText_clear(&net->cookies);
    g_clear_pointer(&net->profile, Profile_unref);
    g_ptr_array_unref(net->spare);
    uv_close((uv_handle_t *)&net->timer, free_closed);
}

void Net_set_cookies(Net *net, const char *cookie) {
    bool is_text = cookie && strchr(cookie, '=');
    CookieText_clear(&net->cookies);
    CookieText_init(&net->cookies, is_text ? cookie : NULL);
    CURL *easy = curl_easy_init();
    curl_easy_setopt(easy, CURLOPT_SHARE, net->share);
    curl_easy_setopt(easy, CURLOPT_COOKIELIST, "ALL");
    if (cookie && !is_text) {
        curl_easy_setopt(easy, CURLOPT_COOKIEFILE, cookie);
        curl_easy_setopt(easy, CURLOPT_COOKIELIST, "RELOAD");
    }
    curl_easy_cleanup(easy);
}

void Net_configure(Net *net, const NetOptions *options) {
    free_spares(net);
    g_clear_pointer(&net->profile, Profile_unref);
    net->profile = Profile_new(options);
}

uint32_t Net_most_requests(const Net *net) {
    return net->most_requests;
}

static Lane *open_lane(Net *net, uint32_t index) {
    for (; net->lane_count <= index; net->lane_count++)
        net->lanes[net->lane_count] = (Lane){.net = net, .due = NEVER};
    Lane *lane = &net->lanes[index];
    if (lane->multi)
        return lane;
    lane->multi = curl_multi_init();
    curl_multi_setopt(lane->multi, CURLMOPT_SOCKETFUNCTION, on_socket_wanted);
    curl_multi_setopt(lane->multi, CURLMOPT_SOCKETDATA, lane);
    curl_multi_setopt(lane->multi, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(lane->multi, CURLMOPT_TIMERDATA, lane);
    curl_multi_setopt(lane->multi, CURLMOPT_MAXCONNECTS,
                      (long)(index < net->home_lanes ? net->idle_per_lane : LANE_WIDTH));
    return lane;
}

static Lane *pick_lane(Net *net, const char *host) {
    uint32_t home = g_str_hash(host) % net->home_lanes;
    uint32_t index = home;
    if (net->lanes[home].active >= LANE_WIDTH) {
        index = net->home_lanes;
        while (index < MOST_LANES && net->lanes[index].active >= LANE_WIDTH)
            index++;
    }
    return open_lane(net, index < MOST_LANES ? index : home);
}

Transfer *Net_start(Net *net, const Request *request, Response *response, void *owner) {
    *response = (Response){.started = g_get_monotonic_time(),
                           .phase = PHASE_CONNECT,
                           .declared = -1,
                           .budget = net->budget};
    Transfer *transfer = net->spare->len > 0
                             ? g_ptr_array_steal_index_fast(net->spare, net->spare->len - 1)
                             : Transfer_new(net->profile, net->share, net->poller);
    transfer->owner = owner;
    transfer->lane = NULL;
    net->active++;
    Lane *lane = pick_lane(net, request->host);
    const char *cookie_text =
        request->with_secrets ? CookieText_for(&net->cookies, request->host) : NULL;
    if (!Transfer_begin(transfer, request, cookie_text, response) ||
        curl_multi_add_handle(lane->multi, transfer->easy) != CURLM_OK) {
        g_queue_push_tail_link(&net->stillborn, &transfer->link);
        return transfer;
    }
    transfer->lane = lane;
    lane->active++;
    if (transfer->wish == KEEP_HEADERS)
        g_queue_push_tail_link(&net->impatient, &transfer->link);
    return transfer;
}

static void retire(Net *net, Transfer *transfer, CURLcode code) {
    if (!transfer->lane) {
        g_queue_unlink(&net->stillborn, &transfer->link);
    } else {
        curl_multi_remove_handle(transfer->lane->multi, transfer->easy);
        transfer->lane->active--;
        if (transfer->wish == KEEP_HEADERS)
            g_queue_unlink(&net->impatient, &transfer->link);
    }
    Transfer_end(transfer, code);
    net->active--;
    if (transfer->profile == net->profile)
        g_ptr_array_add(net->spare, transfer);
    else
        Transfer_free(transfer);
}

void Net_abort(Net *net, Transfer *transfer) {
    transfer->satisfied = true;
    transfer->response->body_kept = false;
    retire(net, transfer, CURLE_ABORTED_BY_CALLBACK);
}

void Net_close_surplus(Net *net, uint64_t urls_left) {
    uint64_t room = 0;
    for (uint32_t i = net->home_lanes; i < net->lane_count; i++)
        room += net->lanes[i].multi ? LANE_WIDTH : 0;
    for (uint32_t i = net->home_lanes; i < net->lane_count && room >= urls_left + LANE_WIDTH; i++) {
        if (net->lanes[i].multi && net->lanes[i].active == 0) {
            close_lane(&net->lanes[i]);
            room -= LANE_WIDTH;
        }
    }
}

// libcurl closes idle connections beyond the new limit as requests end.
static void use_fewer_descriptors(Net *net) {
    net->most_requests = CLAMP(net->active, 1, net->most_requests);
    net->idle_per_lane = MAX(net->idle_per_lane / 2, 1);
    for (uint32_t i = 0; i < net->lane_count; i++) {
        Lane *lane = &net->lanes[i];
        if (lane->active > 0)
            curl_multi_setopt(lane->multi, CURLMOPT_MAXCONNECTS, (long)net->idle_per_lane);
        else
            close_lane(lane);
    }
}

static void finish(Net *net, Transfer *transfer, CURLcode code) {
    void *owner = transfer->owner;
    const Response *response = transfer->response;
    if (transfer->has_cookie_text)
        CookieText_hear(&net->cookies, transfer->url, transfer->host, response);
    retire(net, transfer, code);
    if (response->setback == SETBACK_DESCRIPTORS)
        use_fewer_descriptors(net);
    net->done(owner, net->context);
}

static void drive_lane(Lane *lane, Micros now) {
    if (lane->due <= now) {
        lane->due = NEVER;
        on_socket_ready(lane, CURL_SOCKET_TIMEOUT, 0);
    }
    while (lane->has_news) {
        int left;
        const CURLMsg *message = curl_multi_info_read(lane->multi, &left);
        lane->has_news = message != NULL;
        void *transfer;
        if (message &&
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer) == CURLE_OK)
            finish(lane->net, transfer, message->data.result);
    }
}

void Net_drive(Net *net) {
    Micros now = g_get_monotonic_time();
    for (uint32_t i = 0; i < net->lane_count; i++)
        drive_lane(&net->lanes[i], now);
    while (net->stillborn.head)
        finish(net, net->stillborn.head->data, CURLE_FAILED_INIT);
    // A body that came along with its headers has ended above, and kept its connection.
    for (GList *link = net->impatient.head, *next; link; link = next) {
        next = link->next;
        if (((Transfer *)link->data)->headers_done)
            finish(net, link->data, CURLE_ABORTED_BY_CALLBACK);
    }
}

static Micros earliest_due(const Net *net) {
    Micros due = net->stillborn.head ? 0 : NEVER;
    for (uint32_t i = 0; i < net->lane_count; i++)
        due = MIN(due, net->lanes[i].due);
    return due;
}

bool Net_has_work(const Net *net) {
    return earliest_due(net) <= g_get_monotonic_time();
}

void Net_rest(Net *net) {
    Poller_apply(net->poller);
    Micros due = earliest_due(net);
    if (due >= net->timer_due)
        return;
    net->timer_due = due;
    Micros wait = MAX(due - g_get_monotonic_time(), 0);
    uv_update_time(net->timer.loop);
    uv_timer_start(&net->timer, on_timer, (uint64_t)((wait + MILLISECOND - 1) / MILLISECOND), 0);
}
