#include "cli/doctor.h"

#include "common/console.h"

#include <stdlib.h>
#include <string.h>

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void print_label(const char *label)
{
    printf("  %-16s", label);
}

/* Each line under the first; nothing for NULL. */
static void print_text(const char *label, const char *text)
{
    for (size_t length; text && *text; text += length + (text[length] == '\n'), label = "") {
        length = strcspn(text, "\n");
        char *line = strndup(text, length);
        print_label(label);
        sr_write_text(stdout, line ? line : "");
        putchar('\n');
        free(line);
    }
}

static void print_list(const char *label, const json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        print_text(i ? "" : label, json_string_value(json_array_get(texts, i)));
}

static void print_memory(const json_t *backend, const char *key, const char *meaning)
{
    print_label("memory");
    printf("%.0f MB %s", number_in(backend, key) / 1e6, meaning);
    if (json_object_get(backend, "budget_bytes"))
        printf("; a merge takes at most %.0f MB", number_in(backend, "budget_bytes") / 1e6);
    putchar('\n');
}

static void print_untiled(const json_t *sizes)
{
    if (!sizes)
        return;
    print_label("fits untiled");
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const json_t *size = json_array_get(sizes, i);
        printf(i ? ", %.0f of %.0f MP" : "%.0f frames of %.0f MP", number_in(size, "frames"),
               number_in(size, "width") * number_in(size, "height") / 1e6);
    }
    puts("; more is merged in regions");
}

static void print_trial(const json_t *trial)
{
    if (!trial)
        return;
    print_label("trial merge");
    printf("%.0f ms; %.1f dB against the true scene", number_in(trial, "ms"),
           number_in(trial, "psnr_scene"));
    if (json_is_number(json_object_get(trial, "psnr_cpu")))
        printf(", %.1f dB against the CPU's picture", number_in(trial, "psnr_cpu"));
    putchar('\n');
}

static void print_outcome(const json_t *backend)
{
    print_untiled(json_object_get(backend, "untiled"));
    print_trial(json_object_get(backend, "trial"));
    print_list("warning", json_object_get(backend, "warnings"));
    print_text("problem", text_in(backend, "problem"));
}

static void print_cpu(const json_t *cpu)
{
    puts("\nCPU");
    print_label("level");
    printf("%s, on %.0f threads\n", text_in(cpu, "level"), number_in(cpu, "threads"));
    print_memory(cpu, "free_bytes", "free");
    print_outcome(cpu);
}

static void print_driver(const json_t *driver, const json_t *ptx)
{
    puts("\nNVIDIA driver");
    print_text("library", text_in(driver, "path"));
    print_text("runs CUDA", text_in(driver, "cuda"));
    print_label("our kernels");
    printf("PTX %s for %s and later\n", text_in(ptx, "version"), text_in(ptx, "target"));
    print_text("problem", text_in(driver, "problem"));
}

static void print_gpu(const json_t *gpu)
{
    printf("\nGPU %.0f\n", number_in(gpu, "index"));
    if (text_in(gpu, "name")) {
        print_text("name", text_in(gpu, "name"));
        print_label("capability");
        printf("%s, with %.0f multiprocessors\n", text_in(gpu, "capability"),
               number_in(gpu, "multiprocessors"));
        if (json_is_true(json_object_get(gpu, "watchdog")))
            print_text("display", "attached, so launches are kept short");
        print_memory(gpu, "total_bytes", "in all");
    }
    const json_t *cufft = json_object_get(gpu, "cufft");
    print_text("cuFFT", text_in(cufft, text_in(cufft, "version") ? "version" : "problem"));
    print_text("cuFFT library", text_in(cufft, "path"));
    print_list("cuFFT sought", json_object_get(cufft, "sought"));
    print_outcome(gpu);
}

static void print_opencl_device(const json_t *device)
{
    printf("\nOpenCL device %.0f\n", number_in(device, "index"));
    print_text("name", text_in(device, "name"));
    print_text("platform", text_in(device, "platform"));
    print_text("driver", text_in(device, "driver"));
    print_memory(device, "total_bytes", "in all");
    if (json_is_null(json_object_get(device, "usable")))
        print_text("not tried", "merges take it only with --backend opencl");
    print_outcome(device);
}

/* Gives whether any of them is a usable GPU. */
static bool print_each(const json_t *devices, void (*print)(const json_t *device))
{
    bool any_usable = false;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        print(device);
        any_usable |= json_is_true(json_object_get(device, "usable")) &&
                      !json_is_false(json_object_get(device, "gpu"));
    }
    return any_usable;
}

void sr_print_findings(const json_t *findings)
{
    puts(text_in(findings, "generator"));
    print_cpu(json_object_get(findings, "cpu"));
    puts("\nFFmpeg, for HEIF, AVIF and video");
    print_text("version", text_in(json_object_get(findings, "ffmpeg"), "version"));
    print_text("problem", text_in(json_object_get(findings, "ffmpeg"), "problem"));
    print_driver(json_object_get(findings, "driver"), json_object_get(findings, "ptx"));
    bool any_usable = print_each(json_object_get(findings, "gpus"), print_gpu);
    const json_t *opencl = json_object_get(findings, "opencl");
    if (text_in(opencl, "problem"))
        puts("\nOpenCL, for AMD's and Intel's GPUs");
    print_text("problem", text_in(opencl, "problem"));
    any_usable |= print_each(json_object_get(opencl, "devices"), print_opencl_device);
    if (json_is_true(json_object_get(findings, "healthy")))
        printf("\nReady to merge on the %s.\n", any_usable ? "GPU" : "CPU");
    else
        puts("\nNot ready: see the problems above.");
}
