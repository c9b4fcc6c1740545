#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void use_machine(const char *variables)
{
    static const char *const NAMES[] = {
        "FAKE_CUDA_GPUS",     "FAKE_CUDA_VERSION", "FAKE_CUDA_FAIL",
        "FAKE_CUDA_EAGER",    "FAKE_CUDA_QUIRK",   "CUDA_VISIBLE_DEVICES",
        "CUDA_CACHE_DISABLE", "SUPERRES_NO_CUFFT", "FAKE_CUFFT_VERSION"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        unsetenv(NAMES[i]);
    setenv("CUDA_CACHE_PATH", "cache", true);
    char words[256], *rest = NULL;
    snprintf(words, sizeof words, "%s", variables);
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *equals = strchr(word, '=');
        *equals = '\0';
        setenv(word, equals + 1, true);
    }
    fake_restart();
}

static void listen(void *user, superres_severity severity, const char *text)
{
    start_attempt *attempt = user;
    const size_t used = strlen(attempt->heard);
    snprintf(attempt->heard + used, sizeof attempt->heard - used, "%s: %s\n",
             severity == SUPERRES_WARNING ? "warning" : "note", text);
}

start_attempt start_with(superres_context_options options)
{
    start_attempt attempt = {.info.size = sizeof attempt.info};
    options.size = sizeof options;
    options.listener = (superres_listener){.user = &attempt, .message = listen};
    attempt.status = superres_context_create(&options, &attempt.context, &attempt.error);
    assert_int_equal(attempt.status == SUPERRES_OK, attempt.context != NULL);
    if (attempt.context)
        superres_context_describe(attempt.context, &attempt.info);
    else
        assert_int_equal(attempt.error.status, attempt.status);
    return attempt;
}

start_attempt start_cuda(const char *variables)
{
    use_machine(variables);
    return start_with((superres_context_options){.backend = SUPERRES_BACKEND_CUDA});
}

void assert_mentions(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is missing from:\n%s", part, text);
}

static const char *manual(void)
{
    static char text[1 << 16];
    FILE *file = text[0] ? NULL : fopen(SOURCE_DIR "/docs/troubleshooting.md", "r");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    return text;
}

void assert_diagnosis(const superres_error *error, const char *cause, const char *remedy)
{
    const char *later_lines = error->message + strcspn(error->message, "\n");
    assert_mentions(error->message, cause);
    assert_true(strstr(error->message, cause) < later_lines);
    assert_mentions(later_lines, remedy);
    if (!strstr(manual(), cause))
        fail_msg("docs/troubleshooting.md cannot be searched for \"%s\"", cause);
}
