#include "bench/results.h"

#include "common/console.h"

#include <math.h>
#include <string.h>

typedef struct {
    FILE *stream;
    const json_t *results;
    int name_width;
} page;

/* A measure that is given for the merge, one frame and the plain mean. */
typedef struct {
    const char *key, *title;
    double factor;
    int decimals;
} measure;

static double number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *text(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static void print_cell(const page *out, int width, int decimals, double value)
{
    if (isfinite(value))
        fprintf(out->stream, " %*.*f", width, decimals, value);
    else
        fprintf(out->stream, " %*s", width, "-");
}

static int columns_of(const char *name)
{
    int columns = 0;
    for (; *name; name += sr_printable_length(name) ? sr_printable_length(name) : 1)
        columns += sr_printable_length(name) ? 1 : (int)strlen("\\x00");
    return columns;
}

static void print_title(const page *out, const char *title)
{
    fprintf(out->stream, "\n%-*s", out->name_width + 8, title);
}

static void print_label(const page *out, const json_t *result)
{
    const char *name = text(result, "dataset");
    fputs("  ", out->stream);
    sr_write_text(out->stream, name);
    fprintf(out->stream, "%*s  %-4s", out->name_width - columns_of(name), "",
            text(result, "backend"));
}

static void print_machine(const page *out, const json_t *machine)
{
    fprintf(out->stream, "superres %s on %s %s, %.0f cores, %.1f GB\n", superres_version(),
            text(machine, "system"), text(machine, "architecture"), number(machine, "cores"),
            number(machine, "memory_bytes") / 1e9);
    const char *name = NULL;
    const json_t *backend = NULL;
    json_object_foreach(json_object_get(machine, "backends"), name, backend)
    {
        fprintf(out->stream, "  %-4s  ", name);
        sr_write_text(out->stream, text(backend, "device"));
        fprintf(out->stream, "; starts in %.0f ms, copies %.1f GB/s\n", number(backend, "start_ms"),
                number(backend, "copy_bytes_per_second") / 1e9);
    }
}

static void print_measure(const page *out, const measure *what)
{
    static const char *const endings[] = {"", "_one_frame", "_mean", "_automatic"};
    const bool has_automatic = strcmp(what->key, "psnr") == 0;
    bool titled = false;
    for (size_t i = 0; i < json_array_size(out->results); i++) {
        const json_t *result = json_array_get(out->results, i);
        if (isnan(number(result, what->key)))
            continue;
        if (!titled) {
            print_title(out, what->title);
            fprintf(out->stream, " %10s %10s %10s%s\n", "merged", "one frame", "plain mean",
                    has_automatic ? "  automatic" : "");
        }
        titled = true;
        print_label(out, result);
        for (int method = 0; method < BENCH_METHOD_COUNT + has_automatic; method++) {
            char key[64];
            snprintf(key, sizeof key, "%s%s", what->key, endings[method]);
            print_cell(out, 10, what->decimals, what->factor * number(result, key));
        }
        fputc('\n', out->stream);
    }
}

static void print_series(const page *out, const json_t *series)
{
    char cell[64] = "-";
    if (json_is_object(series))
        snprintf(cell, sizeof cell, "%.1f (%.1f-%.1f)", number(series, "median"),
                 number(series, "min"), number(series, "max"));
    fprintf(out->stream, " %23s", cell);
}

static bool any_has(const page *out, const char *key)
{
    for (size_t i = 0; i < json_array_size(out->results); i++)
        if (json_is_object(json_object_get(json_array_get(out->results, i), key)))
            return true;
    return false;
}

static void print_times(const page *out)
{
    const bool gpu = any_has(out, "pinned_ms");
    print_title(out, "Time, ms");
    fprintf(out->stream, " %14s %8s %23s", "frames", "first", "warm median (range)");
    if (gpu)
        fprintf(out->stream, " %23s", "warm, pinned memory");
    fprintf(out->stream, " %7s %8s\n", "MP/s", "peak MB");
    for (size_t i = 0; i < json_array_size(out->results); i++) {
        const json_t *result = json_array_get(out->results, i);
        char job[64];
        snprintf(job, sizeof job, "%.0f x %.0fx%.0f", number(result, "frames"),
                 number(result, "width"), number(result, "height"));
        print_label(out, result);
        fprintf(out->stream, " %14s", job);
        print_cell(out, 8, 1, number(result, "first_ms"));
        print_series(out, json_object_get(result, "ordinary_ms"));
        if (gpu)
            print_series(out, json_object_get(result, "pinned_ms"));
        print_cell(out, 7, 1, number(result, "megapixels_per_second"));
        print_cell(out, 8, 0,
                   fmax(number(result, "peak_device_bytes"), number(result, "peak_host_bytes")) /
                       1e6);
        fputc('\n', out->stream);
    }
}

static const json_t *stage_named(const json_t *result, const char *name)
{
    const json_t *stages = json_object_get(result, "stages");
    for (size_t i = 0; i < json_array_size(stages); i++)
        if (strcmp(text(json_array_get(stages, i), "name"), name) == 0)
            return json_array_get(stages, i);
    return NULL;
}

/* Whether a result before number `index` has the stage, which then has its row already. */
static bool is_listed(const page *out, const char *backend, size_t index, const char *stage)
{
    for (size_t i = 0; i < index; i++) {
        const json_t *result = json_array_get(out->results, i);
        if (strcmp(text(result, "backend"), backend) == 0 && stage_named(result, stage))
            return true;
    }
    return false;
}

/* A row of the stage table; without a stage, the row of the datasets' names. */
static void print_stage_row(const page *out, const char *backend, const char *name)
{
    enum { CELL = 12 };
    fprintf(out->stream, "  %-12s", name ? name : "");
    for (size_t i = 0; i < json_array_size(out->results); i++) {
        const json_t *result = json_array_get(out->results, i);
        if (strcmp(text(result, "backend"), backend) != 0)
            continue;
        const int name_columns = columns_of(text(result, "dataset"));
        const int width = name_columns > CELL ? name_columns : CELL;
        if (!name) {
            fprintf(out->stream, " %*s", width - name_columns, "");
            sr_write_text(out->stream, text(result, "dataset"));
            continue;
        }
        const json_t *stage = stage_named(result, name);
        const double share = number(stage, "bandwidth_share");
        print_cell(out, width - 5, 1, number(stage, "ms"));
        if (share > 0)
            fprintf(out->stream, " %3.0f%%", 100 * share);
        else
            fprintf(out->stream, " %4s", "-");
    }
    fputc('\n', out->stream);
}

static void print_stages(const page *out, const char *backend)
{
    fprintf(out->stream, "\nStages on %s: ms, and the share of the copy bandwidth that they use\n",
            backend);
    print_stage_row(out, backend, NULL);
    for (size_t i = 0; i < json_array_size(out->results); i++) {
        const json_t *result = json_array_get(out->results, i);
        const json_t *stages = json_object_get(result, "stages");
        if (strcmp(text(result, "backend"), backend) != 0)
            continue;
        for (size_t k = 0; k < json_array_size(stages); k++) {
            const char *name = text(json_array_get(stages, k), "name");
            if (!is_listed(out, backend, i, name))
                print_stage_row(out, backend, name);
        }
    }
}

static void print_change(const page *out, int decimals, double change, const char *unit)
{
    char cell[64] = "-";
    if (isfinite(change)) {
        /* The files hold seven digits, so a repeated score would else show as -0.00. */
        const double steps = pow(10, decimals);
        snprintf(cell, sizeof cell, "%+.*f%s", decimals, round(change * steps) / steps + 0.0, unit);
    }
    fprintf(out->stream, " %10s", cell);
}

static bool is_same_job(const json_t *now, const json_t *before)
{
    static const char *const keys[] = {"frames", "width", "height", "output_width",
                                       "output_height"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (number(now, keys[i]) != number(before, keys[i]))
            return false;
    return strcmp(text(now, "quality"), text(before, "quality")) == 0;
}

static double percent_change(const json_t *now, const json_t *before, const char *key)
{
    return 100 * (number(now, key) / number(before, key) - 1);
}

static void print_changes(const page *out)
{
    print_title(out, "Change");
    fprintf(out->stream, " %10s %10s %10s %10s %10s\n", "PSNR", "SSIM", "left out", "warm time",
            "was, ms");
    for (size_t i = 0; i < json_array_size(out->results); i++) {
        const json_t *now = json_array_get(out->results, i),
                     *before = json_object_get(now, "previous");
        print_label(out, now);
        if (!json_is_object(before)) {
            fputs("  not in the earlier run\n", out->stream);
            continue;
        }
        print_change(out, 2, number(now, "psnr") - number(before, "psnr"), " dB");
        print_change(out, 4, number(now, "ssim") - number(before, "ssim"), "");
        print_change(out, 1, percent_change(now, before, "left_out_edges"), "%");
        print_change(out, 1, percent_change(now, before, "total_ms"), "%");
        print_cell(out, 10, 1, number(before, "total_ms"));
        fputs(is_same_job(now, before) ? "\n" : "  (size or quality differs)\n", out->stream);
    }
}

void bench_print_tables(FILE *stream, const json_t *document, bool comparing)
{
    static const measure measures[] = {
        {"psnr", "PSNR, dB", 1, 2},
        {"ssim", "SSIM", 1, 4},
        {"line_pairs", "Line pairs in the height", 1, 0},
        {"left_out_edges", "Left-out error, edges, %", 100, 4},
        {"left_out_flat", "Left-out error, flat, %", 100, 4},
    };
    page out = {stream, json_object_get(document, "results"), .name_width = 16};
    for (size_t i = 0; i < json_array_size(out.results); i++) {
        const int columns = columns_of(text(json_array_get(out.results, i), "dataset"));
        out.name_width = columns > out.name_width ? columns : out.name_width;
    }
    const json_t *machine = json_object_get(document, "machine");
    print_machine(&out, machine);
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++)
        print_measure(&out, &measures[i]);
    print_times(&out);
    for (const char *const *backend = sr_backend_names; *backend; backend++)
        if (json_object_get(json_object_get(machine, "backends"), *backend))
            print_stages(&out, *backend);
    if (comparing)
        print_changes(&out);
}
