#include "monitor/command.h"

#include "base/error.h"

#include <cJSON.h>

static const struct {
    const char *name;
    size_t least, most;
    const char *usage;
} COMMANDS[COMMAND_COUNT] = {
    [COMMAND_PAUSE] = {"pause", 0, 0, "pause"},
    [COMMAND_RESUME] = {"resume", 0, 0, "resume"},
    [COMMAND_STOP] = {"stop", 0, 0, "stop"},
    [COMMAND_SET] = {"set", 2, 2, "set OPTION VALUE"},
    [COMMAND_RETRY] = {"retry", 0, 3, "retry [URL | REASON [STATUS [CAUSE]]]"},
    [COMMAND_ADD] = {"add", 1, 1, "add URL"},
    [COMMAND_CANCEL] = {"cancel", 1, 1, "cancel URL"},
    [COMMAND_EXCLUDE] = {"exclude", 1, 1, "exclude RE"},
    [COMMAND_HOST] = {"host", 2, 3, "host NAME hold | release | drop | cap N | rate N"},
};

static bool refuse_name(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new("status");
    for (CommandKind kind = 0; kind < COMMAND_COUNT; kind++)
        g_string_append_printf(known, ", %s", COMMANDS[kind].name);
    if (!name)
        return Error_set(error, ERROR_USAGE, "ctl needs a command: %s", known->str);
    return Error_set(error, ERROR_USAGE, "unknown command \"%s\"; use %s", name, known->str);
}

bool Command_parse(Command *command, const char *const *words, size_t count, GError **error) {
    if (count == 0)
        return refuse_name(NULL, error);
    for (CommandKind kind = 0; kind < COMMAND_COUNT; kind++) {
        if (!g_str_equal(words[0], COMMANDS[kind].name))
            continue;
        if (count - 1 < COMMANDS[kind].least || count - 1 > COMMANDS[kind].most)
            return Error_set(error, ERROR_USAGE, "usage: ctl CRAWL %s", COMMANDS[kind].usage);
        *command = (Command){.kind = kind};
        for (size_t i = 1; i < count; i++)
            command->words[i - 1] = words[i];
        return true;
    }
    return refuse_name(words[0], error);
}

char *Command_to_json(const Command *command) {
    cJSON *words = cJSON_CreateStringArray(&COMMANDS[command->kind].name, 1);
    for (size_t i = 0; i < COMMAND_MOST_WORDS && command->words[i]; i++)
        cJSON_AddItemToArray(words, cJSON_CreateString(command->words[i]));
    char *json = cJSON_PrintUnformatted(words);
    cJSON_Delete(words);
    return json;
}

bool Command_from_json(Command *command, const char *json, GStringChunk *strings, GError **error) {
    cJSON *array = cJSON_Parse(json);
    const char *words[1 + COMMAND_MOST_WORDS];
    size_t count = 0;
    const cJSON *word = cJSON_IsArray(array) ? array->child : NULL;
    for (; word && cJSON_IsString(word) && count < G_N_ELEMENTS(words); word = word->next)
        words[count++] = g_string_chunk_insert(strings, word->valuestring);
    bool well_formed = count > 0 && !word;
    cJSON_Delete(array);
    if (!well_formed)
        return Error_set(error, ERROR_USAGE, "a command must be a short JSON array of strings");
    return Command_parse(command, words, count, error);
}
