/* What the layer for the operating system promises on every system. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "os/clock.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "os/parallel.h"
#include "os/system.h"
#include "os/text_stream.h"
#include "os/thread.h"

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static void assert_owned_text(char *text, const char *expected)
{
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

static void paths_come_apart_and_together(void **state)
{
    (void)state;
    /* The path, its folder and its name, then the two on Windows where they differ. */
    static const char *const CASES[][5] = {
        {"a.dng", ".", "a.dng"},
        {"/a", "/", "a"},
        {"a/b//c", "a/b", "c"},
        {"a/", "a", ""},
        {"a\\b", ".", "a\\b", "a", "b"},
        {"C:\\b", ".", "C:\\b", "C:\\", "b"},
        {"C:b", ".", "C:b", "C:", "b"},
        {"//nas/photos/b", "//nas/photos", "b", "//nas/photos/", "b"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *const *parts = CASES[i] + (sr_is_windows && CASES[i][3] ? 3 : 1);
        assert_owned_text(sr_path_folder(CASES[i][0]), parts[0]);
        assert_string_equal(sr_path_name(CASES[i][0]), parts[1]);
    }
    assert_owned_text(sr_path_join("", "b"), "b");
    assert_owned_text(sr_path_join("a/", "b"), "a/b");
    assert_owned_text(sr_path_join("C:", "b"), sr_is_windows ? "C:b" : "C:/b");
    assert_owned_text(sr_path_join("//nas/a", "b"), sr_is_windows ? "//nas/a\\b" : "//nas/a/b");
}

static sr_output *draft_of(const char *path, const char *text)
{
    sr_output *file;
    assert_int_equal(sr_output_open(path, &file, NULL), SUPERRES_OK);
    assert_true(sr_output_append(file, text, strlen(text)));
    return file;
}

static sr_origin examine(const sr_file *file, uint64_t *digest)
{
    *digest = file->identity.size;
    return SR_ORIGIN_OTHER;
}

static superres_status finish(sr_output *file, bool force)
{
    const superres_status status =
        sr_output_publish(file, &(sr_permit){.examine = examine, .force = force}, NULL);
    sr_output_close(file);
    return status;
}

static void assert_holds(const char *path, const char *text)
{
    char line[16];
    sr_read_first_line(path, line, sizeof line);
    assert_string_equal(line, text);
}

static void a_file_with_a_long_foreign_name_is_replaced_only_when_whole(void **state)
{
    (void)state;
    char folder[512];
    snprintf(folder, sizeof folder, "scratch/Ωμέγα 写真 📷/%0150d/%0150d", 1, 2);
    assert_true(sr_could_make_folder(folder));
    assert_int_equal(sr_make_folder(folder, NULL), SUPERRES_OK);
    char *path = sr_path_join(folder, "Снимок.txt");
    assert_int_equal(finish(draft_of(path, "old"), false), SUPERRES_OK);
    assert_int_equal(finish(draft_of(path, "late"), false), SUPERRES_ERROR_OUTPUT);
    sr_output_close(draft_of(path, "dropped"));
    sr_output *file = draft_of(path, "new");
    assert_holds(path, "old");
    assert_int_equal(finish(file, true), SUPERRES_OK);
    assert_holds(path, "new");

    sr_listing listing;
    assert_int_equal(sr_list_folder(folder, &listing, NULL), SUPERRES_OK);
    assert_int_equal(listing.count, 1);
    assert_string_equal(listing.paths[0], path);
    sr_listing_free(&listing);

    char *absolute = sr_path_resolve(path);
    sr_file_identity near_by, from_root, holder;
    assert_true(sr_file_identify(path, &near_by) && sr_file_identify(folder, &holder));
    assert_true(sr_path_root_length(absolute) > 0 && sr_file_identify(absolute, &from_root));
    assert_true(sr_is_same_file(&near_by, &from_root) && !sr_is_same_file(&near_by, &holder));
    assert_in_range(near_by.modified_ns / 1000000000, time(NULL) - 3600, time(NULL) + 3600);

    char *slashed = sr_path_join(folder, ""), *resolved = sr_path_resolve(slashed);
    assert_owned_text(sr_path_folder(absolute), resolved);
    free(resolved);
    free(slashed);

    assert_false(sr_could_make_folder(path));
    assert_int_equal(sr_make_folder(path, NULL), SUPERRES_ERROR_OUTPUT);
    assert_true(sr_file_remove(path) && !sr_path_exists(path));
    free(absolute);
    free(path);
}

static void names_have_one_natural_order(void **state)
{
    (void)state;
    static const char *const ORDER[] = {"a",   "a000", "a00", "a01", "a010", "a0100", "a09",  "a0",
                                        "a0b", "a1",   "a1b", "a9",  "a10",  "a19",   "a100", "ab"};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++)
        for (size_t j = 0; j < COUNT_OF(ORDER); j++)
            if ((strverscmp(ORDER[i], ORDER[j]) < 0) != (i < j))
                fail_msg("%s and %s", ORDER[i], ORDER[j]);
}

static void a_text_stream_keeps_every_byte(void **state)
{
    (void)state;
    sr_text_stream text;
    fprintf(sr_text_open(&text), "é\n%zu\r\n", (size_t)1 << 40);
    assert_owned_text(sr_text_close(&text), "é\n1099511627776\r\n");
}

static void pause_ms(double ms)
{
    sr_mutex lock = {0};
    sr_condition never = {0};
    const double deadline = sr_now_ms() + ms;
    sr_lock(&lock);
    while (sr_condition_wait_until(&never, &lock, deadline))
        continue;
    sr_unlock(&lock);
    assert_true(sr_now_ms() >= deadline - 1e-3);
}

typedef struct {
    sr_mutex lock;
    sr_condition arrival;
    int inside, most_inside, sum;
} crowd;

static void pass_through(void *user, int index)
{
    crowd *room = user;
    sr_lock(&room->lock);
    room->sum += index;
    if (++room->inside > room->most_inside)
        room->most_inside = room->inside;
    sr_unlock(&room->lock);
    pause_ms(2);
    sr_lock(&room->lock);
    room->inside--;
    sr_unlock(&room->lock);
}

static void a_range_keeps_to_its_threads(void **state)
{
    (void)state;
    crowd room = {0};
    sr_parallel_range(10, 30, 2, pass_through, &room);
    assert_int_equal(room.sum, 390);
    assert_in_range(room.most_inside, 1, 2);
}

enum { GUESTS = 9 };

static void wait_for_all(void *user, int index)
{
    (void)index;
    crowd *room = user;
    sr_lock(&room->lock);
    room->inside++;
    sr_condition_wake_all(&room->arrival);
    const double deadline = sr_now_ms() + 60000;
    while (room->inside < GUESTS && sr_condition_wait_until(&room->arrival, &room->lock, deadline))
        continue;
    room->sum += room->inside == GUESTS;
    sr_unlock(&room->lock);
}

static void tasks_side_by_side_may_wait_for_each_other(void **state)
{
    (void)state;
    crowd room = {0};
    sr_side_by_side(GUESTS, wait_for_all, &room);
    assert_int_equal(room.sum, GUESTS);
}

static void count_roomy(void *count, int index)
{
    (void)index;
    *(atomic_int *)count += sr_stack_room() > SR_STACK_BYTES / 2 - 65536;
}

static void ask_from_deep_down(void *count)
{
    volatile char ballast[SR_STACK_BYTES * 3 / 4];
    ballast[0] = 0;
    sr_parallel_for_deep(1, count_roomy, count);
    sr_parallel_for_deep(99, count_roomy, count);
    (void)ballast[0];
}

static void deep_tasks_have_room_though_their_caller_has_not(void **state)
{
    (void)state;
    atomic_int count = 0;
    sr_thread_join(sr_thread_start(ask_from_deep_down, &count));
    assert_int_equal(count, 100);
}

int main(void)
{
    setenv("SUPERRES_THREADS", "4", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_come_apart_and_together),
        cmocka_unit_test(a_file_with_a_long_foreign_name_is_replaced_only_when_whole),
        cmocka_unit_test(names_have_one_natural_order),
        cmocka_unit_test(a_text_stream_keeps_every_byte),
        cmocka_unit_test(a_range_keeps_to_its_threads),
        cmocka_unit_test(tasks_side_by_side_may_wait_for_each_other),
        cmocka_unit_test(deep_tasks_have_room_though_their_caller_has_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
