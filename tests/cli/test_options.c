#include "common/json.h"
#include "os/system.h"
#include "round_trip.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_WORDS = 64 };

static sr_invocation parsed;
static superres_error error;

/* Parts the line at spaces. The result lasts until the next call. */
static superres_status parse(const char *line)
{
    static char text[4096];
    static const char *words[MAX_WORDS], *paths[MAX_WORDS];
    snprintf(text, sizeof text, "%s", line);
    int count = 0;
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    return sr_parse_arguments(count, words, paths, &parsed, &error);
}

static void assert_refused(const char *line, const char *message)
{
    if (parse(line) != SUPERRES_ERROR_ARGUMENT)
        fail_msg("accepted: %s", line);
    if (!strstr(error.message, message))
        fail_msg("%s gave: %s", line, error.message);
}

static void assert_spelled(const sr_options *options, const char *expected)
{
    char *line = sr_command_line(options);
    assert_string_equal(line, expected);
    free(line);
}

static void values_reach_their_fields(void **state)
{
    (void)state;
    assert_int_equal(
        parse("a --scale=1.5 b --exposure -2 -qvoout.png --wb 5200K,-8 --device 1 "
              "--crop 1,2,30,40 --tone 0:0,0.5:0.75,1:1 --depth float --color ProPhoto"),
        SUPERRES_OK);
    const sr_options *options = &parsed.options;
    const superres_settings *settings = &options->settings;
    assert_int_equal(options->path_count, 2);
    assert_string_equal(options->output, "out.png");
    assert_true(options->quiet && options->verbose);
    assert_true(settings->scale == 1.5 && settings->exposure == -2 && !settings->auto_exposure);
    assert_true(settings->balance == SUPERRES_BALANCE_KELVIN && settings->kelvin == 5200 &&
                settings->tint == -8);
    assert_true(settings->crop.y == 2 && settings->crop.height == 40);
    assert_true(settings->curve_points == 3 && settings->curve[1].output == 0.75f);
    assert_int_equal(settings->color, SUPERRES_COLOR_PROPHOTO);
    assert_true(options->context.use_device && options->context.device == 1);
    assert_int_equal(options->save.depth, 32);
}

static void sizes_take_the_usual_units(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        uint64_t bytes;
    } cases[] = {{"a --memory 500M", 500000000},
                 {"a --memory 500mb", 500000000},
                 {"a --memory 1.5G", 1500000000},
                 {"a --memory 8GiB", 8ULL << 30},
                 {"a --memory 123456789", 123456789}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(parse(cases[i].line), SUPERRES_OK);
        assert_int_equal(parsed.options.context.memory_limit, cases[i].bytes);
    }
}

static void the_command_is_the_first_word_that_is_no_option(void **state)
{
    (void)state;
    assert_int_equal(parse("-v --backend cpu doctor"), SUPERRES_OK);
    assert_int_equal(parsed.command->id, SR_DOCTOR);
    assert_int_equal(parse("--reference view a doctor"), SUPERRES_OK);
    assert_true(parsed.command->id == SR_MERGE && parsed.options.path_count == 2);
    assert_int_equal(parse("-- view -x"), SUPERRES_OK);
    assert_int_equal(parsed.command->id, SR_MERGE);
    assert_string_equal(parsed.options.paths[1], "-x");
    assert_int_equal(parse("help batch"), SUPERRES_OK);
    assert_true(parsed.command->id == SR_BATCH && parsed.options.help);
}

static void bad_values_are_refused_with_what_would_do(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a --scale 5", "from 1 to 4"},
        {"a --scale nan", "from 1 to 4"},
        {"a --scale 1,5", "not '1,5'"},
        {"a --scale", "needs a number"},
        {"a --quality good", "fast, normal or best"},
        {"a --memory 0", "500M"},
        {"a --memory 5X", "500M"},
        {"a --memory 1e30", "500M"},
        {"a --crop 1,2,3", "X,Y,W,H"},
        {"a --crop 0,0,0,9", "X,Y,W,H"},
        {"a --crop 0,0,99999999999,9", "X,Y,W,H"},
        {"a --wb 5000,200", "TINT"},
        {"a --exposure auto2", "stops"},
        {"a --tone 0.5:0,0.2:1", "rise"},
        {"a --jpeg-quality 9.5", "whole"},
        {"a --force=yes", "no value"},
        {"a --output=", "path"},
        {"a --device 0 --backend cpu", "GPU"},
        {"batch a --shard 0/2", "from 1"},
        {"batch a --shard 3/2", "from 1"},
        {"batch a b", "too many"},
        {"a --dry-run", "merge takes no --dry-run"},
        {"sample -o a.png", "./sample"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void a_mistyped_option_suggests_the_nearest(void **state)
{
    (void)state;
    assert_refused("a --scael 2", "did you mean --scale?");
    assert_refused("a --colour camera", "did you mean --color?");
    assert_refused("a --ref=b", "did you mean --reference?");
    assert_refused("a -output b.png", "did you mean --output?");
    assert_refused("batch a --dryrun", "did you mean --dry-run?");
    assert_refused("a --zzzzzz", "write ./--zzzzzz");
    assert_string_equal(sr_suggest_command("docter"), "doctor");
    assert_null(sr_suggest_command("holiday"));
}

static void a_wildcard_after_a_calibration_is_no_part_of_the_burst(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"../sky --flat f/9.dng f/10.dng f/11.dng",
         "../sky --flat f/9.dng --flat f/10.dng --flat f/11.dng"},
        {"--dark d1.dng d2.dng l1.dng l2.dng", "l1.dng l2.dng --dark d1.dng --dark d2.dng"},
        {"--bias b/1.dng b/2.dng l/1.dng", "l/1.dng --bias b/1.dng --bias b/2.dng"},
        {"--dark IMG_9.dng IMG_1.dng IMG_2.dng", "IMG_1.dng IMG_2.dng --dark IMG_9.dng"},
        {"a.dng --dark dark.dng b.dng", "a.dng b.dng --dark dark.dng"},
        {"a.dng --dark 1.dng -- 2.dng", "a.dng 2.dng --dark 1.dng"}};
    for (size_t n = 0; n < sizeof lines / sizeof *lines; n++) {
        assert_int_equal(parse(lines[n][0]), SUPERRES_OK);
        char *line = sr_command_line(&parsed.options);
        assert_string_equal(line + strlen("superres "), lines[n][1]);
        free(line);
    }
    assert_refused("../sky --flat f/a.dng f/b.dng", "f/b.dng follows --flat f/a.dng");
}

static void a_command_line_leaves_out_defaults_and_quotes_the_rest(void **state)
{
    (void)state;
    assert_int_equal(
        parse("a.dng --scale 2 --sharpen auto --denoise 0.1 --exposure auto-1 --strip"),
        SUPERRES_OK);
    assert_spelled(&parsed.options, "superres a.dng --denoise 0.1 --exposure auto-1 --strip");
    assert_int_equal(parse("a.dng --flat f --dark=d --dark -e"), SUPERRES_OK);
    assert_spelled(&parsed.options, "superres a.dng --dark d --dark ./-e --flat f");
    sr_options options;
    sr_options_init(&options);
    options.paths = (const char *const[]){"view", "-1.dng", "it's $HOME", "a\nb", "é"};
    options.path_count = 5;
    options.output = "~*.png";
    if (sr_is_windows) {
        options.paths = (const char *const[]){"view", "-1.dng", "C:\\my burst\\", "a\\b", "é"};
        assert_spelled(
            &options, "superres ./view ./-1.dng \"C:\\my burst\\\\\" \"a\\b\" \"é\" -o \"~*.png\"");
        return;
    }
    assert_spelled(&options, "superres ./view ./-1.dng 'it'\\''s $HOME' 'a'$'\\x0a''b' 'é' "
                             "-o '~*.png'");
}

static float draw(unsigned short seed[3], double least, double most)
{
    return (float)(least + (most - least) * erand48(seed));
}

static void any_settings_come_back_bit_for_bit(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < 300; trial++) {
        sr_options options;
        sr_options_init(&options);
        options.paths = (const char *const[]){"a.dng"};
        options.path_count = 1;
        superres_settings *settings = &options.settings;
        settings->scale = 1 + 3 * erand48(seed);
        settings->denoise = draw(seed, 0, 16);
        settings->sharpen = draw(seed, 0, 4);
        settings->balance = SUPERRES_BALANCE_KELVIN;
        settings->kelvin = draw(seed, 2000, 50000);
        settings->tint = draw(seed, -150, 150);
        settings->auto_exposure = trial % 2;
        settings->exposure = draw(seed, -16, 16) * (trial % 3 ? 1 : 1e-9f);
        settings->tone = SUPERRES_TONE_CURVE;
        settings->curve_points = 2 + trial % (SUPERRES_MAX_CURVE_POINTS - 1);
        for (int i = 0; i < settings->curve_points; i++)
            settings->curve[i] =
                (superres_curve_point){draw(seed, i / 16.0, (i + 0.9) / 16), draw(seed, 0, 1)};
        assert_true(values_round_trip(&options));
        char *line = sr_command_line(&options);
        assert_int_equal(parse(line + strlen("superres")), SUPERRES_OK);
        free(line);
        assert_memory_equal(&parsed.options.settings, settings, sizeof *settings);
    }
}

static void any_bytes_become_json_text(void **state)
{
    (void)state;
    json_t *text = sr_json_text("é\"\n\xe9\xed\xa0\x80\xc0\xaf\xf0\x9f\x93\xb7\xf0\x9f");
    assert_string_equal(json_string_value(text),
                        "é\"\n\\xe9\\xed\\xa0\\x80\\xc0\\xaf\xf0\x9f\x93\xb7\\xf0\\x9f");
    json_decref(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_reach_their_fields),
        cmocka_unit_test(sizes_take_the_usual_units),
        cmocka_unit_test(the_command_is_the_first_word_that_is_no_option),
        cmocka_unit_test(bad_values_are_refused_with_what_would_do),
        cmocka_unit_test(a_mistyped_option_suggests_the_nearest),
        cmocka_unit_test(a_wildcard_after_a_calibration_is_no_part_of_the_burst),
        cmocka_unit_test(a_command_line_leaves_out_defaults_and_quotes_the_rest),
        cmocka_unit_test(any_settings_come_back_bit_for_bit),
        cmocka_unit_test(any_bytes_become_json_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
