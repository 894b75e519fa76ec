// Runs the real crawltop in the test's folder, which is also its HOME, with no controlling terminal
// and no proxy variables. A sanitizer's report in it fails the test, and it is killed if it
// outlives the test (see lab.h). For the test's own thread.
#pragma once

#include "support/lab.h"
#include "support/records.h"

#include <sys/types.h>

typedef struct {
    const char *input;              // all of stdin, which is a pipe: at most 1M
    bool holds_input;               // stdin stays open, as `input_pipe`
    bool pipes_output;              // stdout is `output_pipe`, for the test to read, stall or close
    const char *const *environment; // further NAME=VALUE, ending in NULL
    size_t most_descriptors, most_file_size;
    size_t most_memory; // has no effect under a sanitizer, which needs terabytes of addresses
    void (*prepare)(void *context); // last thing in the child, such as taking a terminal
    void *context;
    const char *program; // another than crawltop, found on PATH
} ProcessOptions;

typedef struct {
    pid_t pid;
    int input_pipe, output_pipe; // or -1; a test that closes one uses Process_close
    bool ended;
    int status;      // once ended: the exit status, or minus the signal that killed it
    const char *out; // once ended: all of stdout, unless it was piped
    const char *err;
    int out_file, err_file;
} Process;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// START("resume", "c.crawl"), START_WITH(&(ProcessOptions){.input = "..."}, "-i", "-")
#define START(...) Process_start(NULL, WORDS(__VA_ARGS__))
#define START_WITH(options, ...) Process_start(options, WORDS(__VA_ARGS__))
// Waits for the end and asserts the status, showing stderr if it is another. Gives the process.
#define assert_exits(process, status) Process_expect(process, status, __FILE__, __LINE__)
#define RUN(status, ...) assert_exits(START(__VA_ARGS__), status)
// The records, in file order, of a crawl without a rate limit that exits 0, or `status`.
#define CRAWL(...) CRAWL_EXITING(0, __VA_ARGS__)
#define CRAWL_EXITING(status, ...)                                                                 \
    (RUN(status, "--rate", "0", "-o", "out.json", __VA_ARGS__), Records_read("out.json"))

extern const char CRAWLTOP_PROGRAM[];

Process *Process_start(const ProcessOptions *options, const char *const *arguments);
bool Process_has_ended(Process *process);
int Process_wait(Process *process); // its status
Process *Process_expect(Process *process, int status, const char *file, int line);
Process *Process_signal(Process *process, int signal);
// What it has written so far.
const char *Process_out(const Process *process);
const char *Process_err(const Process *process);
// Reads `output_pipe` to its end.
const char *Process_drain(Process *process);
void Process_close(int *pipe);
