#include "io/read/video/ffmpeg.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <superres/clips.h>

#include "os/system.h"

enum { PATIENCE_S = 30, WAIT_MS = 50, LONGEST_ANSWER = 1 << 20 };

char *sr_file_url(const char *path, uint64_t offset)
{
    char *url;
    const int length =
        offset ? asprintf(&url, "subfile,,start,%" PRIu64 ",end,0,,:file:%s", offset, path)
               : asprintf(&url, "file:%s", path);
    return length < 0 ? NULL : url;
}

static superres_status start(sr_run *run, const char *const *words, const sr_input *input,
                             sr_watch *watch, superres_error *error)
{
    *run = (sr_run){words[0], sr_child_start(words, input->bytes, input->size), watch, PATIENCE_S};
    if (run->child)
        return SUPERRES_OK;
    if (errno != ENOENT)
        return sr_unsupported(error, "%s cannot be started: %s", run->name, sr_error_text(errno));
    return sr_unsupported(
        error, "%s is not installed; HEIF, AVIF and video need FFmpeg 5.1 or later: %s", run->name,
        sr_is_windows ? "winget install ffmpeg" : "sudo apt install ffmpeg");
}

superres_status sr_run_start(sr_run *run, const char *name, const char *const *before,
                             const sr_input *input, const char *const *after, sr_watch *watch,
                             superres_error *error)
{
    char most_pixels[24];
    snprintf(most_pixels, sizeof most_pixels, "%d000000", SR_MAX_MEGAPIXELS);
    const char *const *const parts[] = {
        SR_WORDS(name, "-v", "error", "-max_pixels", most_pixels), before,
        SR_WORDS("-protocol_whitelist", input->url ? "file,subfile" : "pipe", "-f", input->demuxer,
                 "-i", input->url ? input->url : "pipe:0"),
        after};
    const char *words[SR_MAX_WORDS + 1] = {0};
    int count = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (const char *const *word = parts[i]; *word && count < SR_MAX_WORDS; word++)
            words[count++] = *word;
    return start(run, words, input, watch, error);
}

/* Ends the run. A failure quotes its first line, less the "[hevc @ 0x55d0] " before it. */
static superres_status finish(sr_run *run, bool is_short, superres_error *error)
{
    char complaint[256];
    const bool succeeded = sr_child_end(run->child, complaint, sizeof complaint);
    run->child = NULL;
    if (succeeded && !is_short)
        return SUPERRES_OK;
    complaint[strcspn(complaint, "\r\n")] = '\0';
    const char *source_end = complaint[0] == '[' ? strstr(complaint, "] ") : NULL;
    const char *cause = source_end ? source_end + 2 : complaint;
    if (succeeded)
        return sr_damaged(error, "some of its pictures cannot be decoded%s%s", *cause ? ": " : "",
                          cause);
    return sr_fail(error, SUPERRES_ERROR_INPUT, "%s failed on it: %s", run->name,
                   *cause ? cause : "it gave no cause; superres doctor tries it");
}

/* Silence is counted in waits and not by the clock, which runs on while a process is suspended. */
static superres_status collect(sr_run *run, void *to, size_t bytes, size_t *got,
                               superres_error *error)
{
    *got = 0;
    for (int waits = 0; *got < bytes;) {
        SR_TRY(sr_watch_poll(run->watch, error));
        const int64_t count = sr_child_read(run->child, (char *)to + *got, bytes - *got, WAIT_MS);
        if (count == 0)
            break;
        waits = count < 0 ? waits + 1 : 0;
        *got += count < 0 ? 0 : (size_t)count;
        if (waits > run->patience_s * 1000 / WAIT_MS) {
            sr_run_stop(run);
            return sr_fail(error, SUPERRES_ERROR_INPUT,
                           "%s gave no answer for %.0f seconds, and was stopped", run->name,
                           run->patience_s);
        }
    }
    return SUPERRES_OK;
}

superres_status sr_run_read(sr_run *run, void *to, size_t bytes, size_t *got, superres_error *error)
{
    SR_TRY(collect(run, to, bytes, got, error));
    return *got < bytes ? finish(run, false, error) : SUPERRES_OK;
}

superres_status sr_run_read_picture(sr_run *run, void *to, size_t bytes, superres_error *error)
{
    size_t got;
    if (!run->child)
        return sr_damaged(error, "some of its pictures cannot be decoded");
    SR_TRY(collect(run, to, bytes, &got, error));
    return got < bytes ? finish(run, true, error) : SUPERRES_OK;
}

void sr_run_stop(sr_run *run)
{
    char unheard;
    if (run->child)
        sr_child_end(run->child, &unheard, 1);
    run->child = NULL;
}

/* Stops the run, which gave `status` when it was started. */
static superres_status read_answer(sr_run *run, superres_status status, char **answer,
                                   superres_error *error)
{
    size_t length;
    *answer = calloc(LONGEST_ANSWER + 1, 1);
    if (status == SUPERRES_OK)
        status = *answer ? sr_run_read(run, *answer, LONGEST_ANSWER, &length, error)
                         : sr_no_memory(error);
    sr_run_stop(run);
    return status;
}

superres_status sr_probe(const sr_input *input, sr_watch *watch, char **answer,
                         superres_error *error)
{
    sr_run run;
    const superres_status status =
        sr_run_start(&run, "ffprobe", SR_WORDS("-select_streams", "V:0"), input,
                     SR_WORDS("-show_streams", "-show_format", "-of", "flat"), watch, error);
    return read_answer(&run, status, answer, error);
}

static superres_status ask_version(const char *name, char *version, size_t size,
                                   superres_error *error)
{
    static const char mark[] = " version ";
    sr_watch watch;
    sr_watch_start(&watch, NULL, 1);
    sr_run run;
    char *answer;
    superres_status status = start(&run, SR_WORDS(name, "-version"), &(sr_input){0}, &watch, error);
    if (status != SUPERRES_OK)
        return status;
    const char *at = read_answer(&run, status, &answer, NULL) ? NULL : strstr(answer, mark);
    if (at)
        snprintf(version, size, "%.*s", (int)strcspn(at + strlen(mark), " \r\n"),
                 at + strlen(mark));
    else
        status = sr_unsupported(error, "%s -version fails; install FFmpeg again", name);
    free(answer);
    return status;
}

superres_status superres_ffmpeg_version(char *version, size_t size, superres_error *error)
{
    if (!version)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no place for the version");
    SR_TRY(ask_version("ffprobe", version, size, error));
    return ask_version("ffmpeg", version, size, error);
}
