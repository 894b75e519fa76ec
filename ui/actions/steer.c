#include "ui/actions/steer.h"

#include "ui/phrase.h"

#include <math.h>

typedef struct {
    Errand errand;
    Board *board;
    Remote *crawl;
    Command *command;
    void (*then)(Board *board);
    char *reply;
} Order;

typedef struct {
    Errand errand;
    Prompt *prompt;
    GRegex *pattern;
    uint64_t count;
} Count;

static Command *copy_command(const Command *command) {
    Command *copy = g_memdup2(command, sizeof *command);
    for (int i = 0; i < COMMAND_MOST_WORDS; i++)
        copy->words[i] = g_strdup(command->words[i]);
    return copy;
}

static void free_command(void *copy) {
    Command *command = copy;
    for (int i = 0; i < COMMAND_MOST_WORDS; i++)
        g_free((char *)command->words[i]);
    g_free(command);
}

static void deliver(Errand *errand, G_GNUC_UNUSED StoreReader *reader) {
    Order *order = (Order *)errand;
    order->crawl->send(order->crawl, order->command, &order->reply, &errand->error);
}

static void show_reply(Errand *errand) {
    Order *order = (Order *)errand;
    order->board->orders--;
    if (errand->error)
        Board_say(order->board, ROLE_BAD, "%s", errand->error->message);
    else if (order->reply)
        Board_say(order->board, ROLE_TEXT, "%s", order->reply);
    if (!errand->error && order->then)
        order->then(order->board);
    Watch_expect_change(&order->board->watch);
}

static void release_order(Errand *errand) {
    Order *order = (Order *)errand;
    free_command(order->command);
    g_free(order->reply);
}

void Steer_send_then(Board *board, const Command *command, void (*then)(Board *board)) {
    Order *order = g_new0(Order, 1);
    *order = (Order){{deliver, show_reply, release_order, .awaited = true},
                     board,
                     board->target.crawl,
                     copy_command(command),
                     then,
                     NULL};
    board->orders++;
    Crew_post(board->crew, LANE_CRAWL, &order->errand);
}

void Steer_send(Board *board, const Command *command) {
    Steer_send_then(board, command, NULL);
}

void Steer_set(Board *board, const char *option, const char *value) {
    Steer_send(board, &(Command){COMMAND_SET, {option, value}});
}

static void send_confirmed(Board *board, Prompt *prompt) {
    Steer_send(board, prompt->context);
}

Prompt *Steer_confirm(Board *board, const Command *command, const char *question) {
    Prompt *prompt = Board_ask(board, Prompt_new(send_confirmed, "%s", question));
    prompt->yes_or_no = true;
    prompt->context = copy_command(command);
    prompt->free_context = free_command;
    return prompt;
}

bool Steer_is_paused(const Board *board) {
    return board->watch.latest->state == CRAWL_PAUSED;
}

void Steer_pause(Board *board) {
    Steer_send(board, &(Command){.kind = Steer_is_paused(board) ? COMMAND_RESUME : COMMAND_PAUSE});
}

void Steer_slots(Board *board, int step) {
    Steer_set(board, "concurrency", step > 0 ? "+1" : "-1");
}

static void set_slots(Board *board, Prompt *prompt) {
    if (*Prompt_answer(prompt))
        Steer_set(board, "concurrency", Prompt_answer(prompt));
}

void Steer_ask_slots(Board *board) {
    Prompt *prompt = Board_ask(board, Prompt_new(set_slots, "Slots"));
    prompt->hint = g_strdup_printf("%u", board->watch.latest->slots);
}

const char *Steer_next_rate(double rate, double measured, int step) {
    static const char *const RATES[] = {"0.1", "0.2", "0.5", "1",    "2",    "3",   "5",   "7",
                                        "10",  "15",  "20",  "30",   "50",   "70",  "100", "150",
                                        "200", "300", "500", "1000", "2000", "5000"};
    if (rate <= 0)
        rate = step > 0 || measured <= 0 ? HUGE_VAL : measured;
    const char *below = RATES[0];
    for (size_t i = 0; i < G_N_ELEMENTS(RATES); i++) {
        double rung = g_ascii_strtod(RATES[i], NULL);
        if (step > 0 && rung > rate)
            return RATES[i];
        if (rung < rate)
            below = RATES[i];
    }
    return step > 0 ? "0" : below;
}

void Steer_rate(Board *board, int step) {
    const Snapshot *crawl = board->watch.latest;
    Steer_set(board, "rate", Steer_next_rate(crawl->rate, crawl->pages_per_second, step));
}

static void add_url(Board *board, Prompt *prompt) {
    if (*Prompt_answer(prompt))
        Steer_send(board, &(Command){COMMAND_ADD, {Prompt_answer(prompt)}});
}

void Steer_ask_url(Board *board) {
    Board_ask(board, Prompt_new(add_url, "Add URL"));
}

void Steer_retry_all(Board *board) {
    Steer_send(board, &(Command){.kind = COMMAND_RETRY});
}

static void count_queued(Errand *errand, StoreReader *reader) {
    Count *count = (Count *)errand;
    StoreReader_count_queued(reader, count->pattern, &count->count, &errand->error);
}

static char *exclude_question(GRegex *pattern, const char *amount) {
    return g_strdup_printf("Drop %s and exclude %s?", amount, g_regex_get_pattern(pattern));
}

static void show_count(Errand *errand) {
    Count *count = (Count *)errand;
    count->prompt->errand = NULL;
    g_free(count->prompt->label);
    count->prompt->label = exclude_question(
        count->pattern,
        errand->error ? "its queued URLs" : Phrase_count(count->count, "queued URL").text);
}

static void release_count(Errand *errand) {
    g_regex_unref(((Count *)errand)->pattern);
}

static void confirm_exclude(Board *board, Prompt *asked) {
    const char *text = Prompt_answer(asked);
    g_autoptr(GError) error = NULL;
    GRegex *pattern = *text ? g_regex_new(text, G_REGEX_OPTIMIZE, 0, &error) : NULL;
    if (error)
        Board_say(board, ROLE_BAD, "%s", error->message);
    if (!pattern)
        return;
    g_autofree char *question = exclude_question(pattern, "(counting) queued URLs");
    Prompt *prompt = Steer_confirm(board, &(Command){COMMAND_EXCLUDE, {text}}, question);
    Count *count = g_new0(Count, 1);
    *count =
        (Count){{count_queued, show_count, release_count, .awaited = true}, prompt, pattern, 0};
    prompt->errand = &count->errand;
    Crew_post(board->crew, LANE_SEARCH, prompt->errand);
}

void Steer_ask_exclude(Board *board, const char *pattern) {
    Prompt *prompt = Board_ask(board, Prompt_new(confirm_exclude, "Exclude pattern"));
    Input_set(&prompt->input, pattern);
}
