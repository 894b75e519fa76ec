#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SANITIZER_STATUS 99

const char CRAWLTOP_PROGRAM[] = CRAWLTOP_PATH;

static bool is_left_out(const char *variable) {
    return g_regex_match_simple("^(\\w*_proxy|XDG_\\w*|PG\\w*|NO_COLOR|LINES|COLUMNS|TMUX)=",
                                variable, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static char **put(char **environment, const char *variable) {
    g_autofree char *name = g_strndup(variable, strcspn(variable, "="));
    return g_environ_setenv(environment, name, variable + strlen(name) + 1, TRUE);
}

static char **make_environment(const char *const *further) {
    char **environment = NULL;
    for (char **variable = environ; *variable; variable++)
        if (strchr(*variable, '=') && !is_left_out(*variable))
            environment = put(environment, *variable);
    environment = put(environment, Lab_text("HOME=%s", Lab_folder()));
    environment = put(environment, "LC_ALL=C.UTF-8");
    for (const char *const *name = WORDS("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"); *name;
         name++) {
        const char *set = g_getenv(*name);
        environment = put(environment,
                          Lab_text("%s=%s:exitcode=%d", *name, set ? set : "", SANITIZER_STATUS));
    }
    for (; further && *further; further++)
        environment = put(environment, *further);
    return environment;
}

static void limit(int resource, size_t most) {
    if (most)
        setrlimit((unsigned)resource, &(struct rlimit){most, most});
}

static void prepare_child(void *pointer) {
    const ProcessOptions *options = pointer;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A shell's `&` and nohup leave some signals ignored.
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    limit(RLIMIT_NOFILE, options->most_descriptors);
    limit(RLIMIT_FSIZE, options->most_file_size);
    limit(RLIMIT_DATA, CRAWLTOP_SANITIZED ? 0 : options->most_memory);
    if (options->prepare)
        options->prepare(options->context);
}

void Process_close(int *pipe) {
    if (*pipe >= 0)
        close(*pipe);
    *pipe = -1;
}

static bool has_report(const char *err) {
    return strstr(err, "Sanitizer: ") || strstr(err, ": runtime error: ");
}

static void free_process(void *pointer) {
    Process *process = pointer;
    bool was_running = process->pid > 0 && !process->ended;
    if (was_running) {
        kill(process->pid, SIGKILL);
        waitpid(process->pid, NULL, 0);
    }
    const char *err = was_running ? Process_err(process) : "";
    Process_close(&process->input_pipe);
    Process_close(&process->output_pipe);
    close(process->out_file);
    close(process->err_file);
    g_free(process);
    if (has_report(err))
        Lab_fail(__FILE__, __LINE__, "%s", err);
}

// The end that the child reads.
static int open_input(Process *process, const ProcessOptions *options) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    process->input_pipe = ends[1];
    if (options->input && *options->input) {
        size_t length = strlen(options->input);
        assert_true(fcntl(ends[1], F_SETPIPE_SZ, (int)length) >= (int)length);
        assert_int_equal(write(ends[1], options->input, length), length);
    }
    if (!options->holds_input)
        Process_close(&process->input_pipe);
    return ends[0];
}

// The end that the child writes.
static int open_output(Process *process, const ProcessOptions *options) {
    int ends[2] = {-1, -1};
    if (options->pipes_output)
        assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    process->output_pipe = ends[0];
    return options->pipes_output ? ends[1] : fcntl(process->out_file, F_DUPFD_CLOEXEC, 0);
}

Process *Process_start(const ProcessOptions *options, const char *const *arguments) {
    ProcessOptions chosen = options ? *options : (ProcessOptions){0};
    Process *process = Lab_keep(g_new0(Process, 1), free_process);
    process->out_file = memfd_create("stdout", MFD_CLOEXEC);
    process->err_file = memfd_create("stderr", MFD_CLOEXEC);
    int input = open_input(process, &chosen), output = open_output(process, &chosen);

    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, (void *)(chosen.program ? chosen.program : CRAWLTOP_PROGRAM));
    do
        g_ptr_array_add(words, (void *)*arguments);
    while (*arguments++);
    g_auto(GStrv) environment = make_environment(chosen.environment);
    g_autoptr(GError) error = NULL;
    g_spawn_async_with_fds(NULL, (char **)words->pdata, environment,
                           G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, prepare_child, &chosen,
                           &process->pid, input, output, process->err_file, &error);
    close(input);
    close(output);
    if (error)
        Lab_fail(__FILE__, __LINE__, "%s", error->message);
    return process;
}

const char *Process_out(const Process *process) {
    return Lab_read(Lab_text("/proc/self/fd/%d", process->out_file), NULL);
}

const char *Process_err(const Process *process) {
    return Lab_read(Lab_text("/proc/self/fd/%d", process->err_file), NULL);
}

const char *Process_drain(Process *process) {
    GString *text = g_string_new(NULL);
    char buffer[1 << 16];
    struct pollfd pipe = {.fd = process->output_pipe, .events = POLLIN};
    ssize_t got = -1;
    while (poll(&pipe, 1, PATIENCE / MILLISECOND) > 0 &&
           (got = read(pipe.fd, buffer, sizeof buffer)) > 0)
        g_string_append_len(text, buffer, got);
    const char *all = Lab_keep(g_string_free(text, FALSE), g_free);
    assert_int_equal(got, 0);
    return all;
}

bool Process_has_ended(Process *process) {
    int status = 0;
    if (process->ended || waitpid(process->pid, &status, WNOHANG) != process->pid)
        return process->ended;
    process->ended = true;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    process->out = Process_out(process);
    process->err = Process_err(process);
    if (process->status == SANITIZER_STATUS || has_report(process->err))
        Lab_fail(__FILE__, __LINE__, "a sanitizer found a fault:\n%s", process->err);
    return true;
}

static void await_end(Process *process, const char *file, int line) {
    for (Micros began = g_get_monotonic_time(); !Process_has_ended(process);) {
        bool is_late = g_get_monotonic_time() - began > PATIENCE - SECOND;
        Lab_wait(began, is_late ? Lab_text("the end of:\n%s", Process_err(process)) : "the end",
                 file, line);
    }
}

int Process_wait(Process *process) {
    await_end(process, __FILE__, __LINE__);
    return process->status;
}

Process *Process_expect(Process *process, int status, const char *file, int line) {
    await_end(process, file, line);
    if (process->status != status)
        Lab_fail(file, line, "exit status %d, not %d, after:\n%s", process->status, status,
                 process->err);
    return process;
}

Process *Process_signal(Process *process, int signal) {
    if (!process->ended)
        kill(process->pid, signal);
    return process;
}
