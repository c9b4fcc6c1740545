/* Whatever goes wrong, no file is lost and none is left half written. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <tiffio.h>
#include <unistd.h>

#include "support.h"

static const char *const OUTPUTS[] = {"out.tif", "out.png", "out.jpg", "out.dng"};
enum { OUTPUT_COUNT = sizeof OUTPUTS / sizeof *OUTPUTS, NOBODY = 65534 };

static const test_picture PLAIN = {0}, LARGER = {.width = 300, .height = 200};

/* The linker sends the library's calls through these, to play file systems that we do not have. */
static bool fails_to_sync, lacks_nameless_files;
int real_fsync(int descriptor) __asm__("__real_fsync");
int test_fsync(int descriptor) __asm__("__wrap_fsync");
int real_openat(int folder, const char *path, int flags, ...) __asm__("__real_openat");
int test_openat(int folder, const char *path, int flags, mode_t mode) __asm__("__wrap_openat");

int test_fsync(int descriptor)
{
    errno = EDQUOT;
    return fails_to_sync ? -1 : real_fsync(descriptor);
}

int test_openat(int folder, const char *path, int flags, mode_t mode)
{
    errno = EOPNOTSUPP;
    const bool is_refused = lacks_nameless_files && (flags & O_TMPFILE) == O_TMPFILE;
    return is_refused ? -1 : real_openat(folder, path, flags, mode);
}

static superres_status check(const superres_frames *frames, const char *path, bool force,
                             superres_error *error)
{
    const superres_save_options options = {.size = sizeof options, .force = force};
    return superres_save_check(frames, path, &options, error);
}

static void assert_refused(const char *path, bool force, const char *words)
{
    superres_error error;
    assert_failure(check(NULL, path, force, &error), &error, SUPERRES_ERROR_OUTPUT, words);
    assert_non_null(strstr(error.message, path));
}

static void assert_needs_force(const char *path)
{
    assert_refused(path, false, "--force");
    assert_int_equal(save_picture(path, (test_picture){.options.force = true}, NULL), SUPERRES_OK);
    assert_int_equal(remove(path), 0);
}

static void assert_earlier_file_survives(const char *path, test_picture test,
                                         superres_status expected, const char *words)
{
    const file_content earlier = read_file(path);
    const int files = count_files();
    superres_error error;
    assert_failure(save_picture(path, test, &error), &error, expected, words);
    assert_content(path, earlier);
    assert_int_equal(count_files(), files);
}

static void a_size_limit_at_any_byte_is_reported(void **state)
{
    (void)state;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (int variant = 0; variant < 2 * OUTPUT_COUNT; variant++) {
        const char *path = OUTPUTS[variant / 2];
        test_picture test = LARGER;
        test.options.compress = lacks_nameless_files = variant % 2;
        assert_int_equal(save_picture(path, test, NULL), SUPERRES_OK);
        const file_content earlier = read_file(path);
        const size_t limits[] = {0, 20, earlier.size / 2, earlier.size - 100, earlier.size - 1};
        for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
            superres_error error;
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){limits[i], usual.rlim_max});
            const superres_status status = save_picture(path, test, &error);
            setrlimit(RLIMIT_FSIZE, &usual);
            assert_failure(status, &error, SUPERRES_ERROR_OUTPUT, "File too large");
        }
        assert_content(path, earlier);
        assert_int_equal(count_files(), variant / 2 + 1);
    }
    lacks_nameless_files = false;
}

static void a_quota_that_shows_only_at_the_sync_is_reported(void **state)
{
    (void)state;
    assert_int_equal(save_picture("out.tif", PLAIN, NULL), SUPERRES_OK);
    fails_to_sync = true;
    assert_earlier_file_survives("out.tif", LARGER, SUPERRES_ERROR_OUTPUT, "free some space");
    fails_to_sync = false;
}

static superres_status cancel(superres_error *error)
{
    *error = (superres_error){SUPERRES_CANCELLED, "cancelled"};
    return error->status;
}

static void cancelling_leaves_nothing(void **state)
{
    (void)state;
    for (int variant = 0; variant < 2 * OUTPUT_COUNT; variant++) {
        lacks_nameless_files = variant % 2;
        assert_int_equal(save_picture(OUTPUTS[variant / 2], PLAIN, NULL), SUPERRES_OK);
        assert_earlier_file_survives(OUTPUTS[variant / 2], (test_picture){.after_band = cancel},
                                     SUPERRES_CANCELLED, "cancelled");
    }
    lacks_nameless_files = false;
}

static superres_status die(superres_error *error)
{
    (void)error;
    raise(SIGKILL);
    return SUPERRES_OK;
}

static void a_kill_leaves_no_half_picture(void **state)
{
    (void)state;
    const int nameless = open(".", O_TMPFILE | O_RDWR, 0600);
    const pid_t child = fork();
    if (child == 0)
        _exit((int)save_picture("out.tif", (test_picture){.after_band = die}, NULL));
    int status;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    assert_int_not_equal(access("out.tif", F_OK), 0);
    assert_int_equal(count_files(), nameless < 0);
    assert_int_equal(save_picture("out.tif", PLAIN, NULL), SUPERRES_OK);
    close(nameless);
}

static void an_input_is_refused_under_any_name(void **state)
{
    (void)state;
    assert_int_equal(save_picture("in.dng", (test_picture){.width = 64, .height = 64}, NULL),
                     SUPERRES_OK);
    assert_int_equal(symlink("in.dng", "soft.tif") || link("in.dng", "hard.png"), 0);
    superres_frames *frames;
    assert_int_equal(superres_frames_create(NULL, &frames, NULL), SUPERRES_OK);
    assert_int_equal(superres_frames_add_path(frames, "in.dng", false, NULL), SUPERRES_OK);
    const char *names[] = {"in.dng", "./in.dng", "soft.tif", "hard.png"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        superres_error error;
        assert_failure(check(frames, names[i], true, &error), &error, SUPERRES_ERROR_OUTPUT,
                       "it is the input in.dng");
    }
    assert_int_equal(check(frames, "other.dng", false, NULL), SUPERRES_OK);
    superres_frames_destroy(frames);
}

static void our_own_results_are_replaced_unasked(void **state)
{
    (void)state;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        for (int round = 0; round < 3; round++)
            assert_int_equal(
                save_picture(OUTPUTS[i], (test_picture){.options.strip = round == 1}, NULL),
                SUPERRES_OK);
}

/* Overwrites the first `old` in the file. */
static void edit(const char *path, const char *old, const char *new_bytes)
{
    const file_content content = read_file(path);
    uint8_t *at = memmem(content.bytes, content.size, old, strlen(old));
    assert_non_null(at);
    memcpy(at, new_bytes, strlen(old)); // NOLINT(bugprone-not-null-terminated-result)
    write_file(path, content.bytes, content.size);
    free(content.bytes);
}

static void a_retouched_result_needs_force(void **state)
{
    (void)state;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        assert_int_equal(save_picture(OUTPUTS[i], PLAIN, NULL), SUPERRES_OK);
        edit(OUTPUTS[i], "superres ", "An editor");
        assert_needs_force(OUTPUTS[i]);
    }
}

static void so_does_one_whose_editor_kept_our_name(void **state)
{
    (void)state;
    for (int i = 0; i < OUTPUT_COUNT; i++)
        assert_int_equal(save_picture(OUTPUTS[i], PLAIN, NULL), SUPERRES_OK);
    TIFF *tiff = TIFFOpen("out.tif", "r+");
    assert_true(TIFFSetField(tiff, TIFFTAG_XMLPACKET, 8, "<x:xmp/>") && TIFFRewriteDirectory(tiff));
    TIFFClose(tiff);
    assert_needs_force("out.tif");
    edit("out.png", "eXIf", "iTXt");
    assert_needs_force("out.png");
    edit("out.jpg", "\xff\xe2", "\xff\xed");
    assert_needs_force("out.jpg");
}

static void so_does_one_with_any_byte_changed_or_added(void **state)
{
    (void)state;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        assert_int_equal(save_picture(OUTPUTS[i], (test_picture){.width = 8, .height = 8}, NULL),
                         SUPERRES_OK);
        const file_content content = read_file(OUTPUTS[i]);
        for (size_t at = 0; at < content.size; at += 13) {
            content.bytes[at] ^= 4;
            write_file(OUTPUTS[i], content.bytes, content.size);
            content.bytes[at] ^= 4;
            assert_int_equal(check(NULL, OUTPUTS[i], false, NULL), SUPERRES_ERROR_OUTPUT);
        }
        write_file(OUTPUTS[i], content.bytes, content.size);
        assert_int_equal(check(NULL, OUTPUTS[i], false, NULL), SUPERRES_OK);
        assert_int_equal(truncate(OUTPUTS[i], (off_t)content.size + 1), 0);
        assert_needs_force(OUTPUTS[i]);
        free(content.bytes);
    }
}

static void any_other_file_needs_force(void **state)
{
    (void)state;
    const char *contents[] = {"", "superres notes", "II*", "\x89PNG\r\n\x1a\n", "\xff\xd8\xff\xe1"};
    for (size_t i = 0; i < sizeof contents / sizeof *contents; i++) {
        write_file("out.tif", contents[i], strlen(contents[i]));
        assert_needs_force("out.tif");
    }
    assert_int_equal(save_picture("out.tif", PLAIN, NULL), SUPERRES_OK);
    assert_int_equal(chmod("out.tif", 0444), 0);
    assert_needs_force("out.tif");
}

static void damage_to_an_existing_file_does_no_harm(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        assert_int_equal(save_picture(OUTPUTS[i], (test_picture){.width = 2, .height = 2}, NULL),
                         SUPERRES_OK);
        const file_content content = read_file(OUTPUTS[i]);
        for (int round = 0; round < 100; round++) {
            seed = seed * 1664525 + 1013904223;
            content.bytes[(seed >> 8) % content.size] = (uint8_t)(seed >> 24);
            write_file("damaged.tif", content.bytes, content.size - (size_t)round);
            const superres_status status = check(NULL, "damaged.tif", false, NULL);
            assert_true(status == SUPERRES_OK || status == SUPERRES_ERROR_OUTPUT);
        }
        free(content.bytes);
    }
}

static void a_raw_file_is_never_replaced(void **state)
{
    (void)state;
    assert_int_equal(save_mosaic("sample.dng", NULL), SUPERRES_OK);
    assert_refused("sample.dng", true, "raw file");
    assert_int_equal(save_mosaic("sample.dng", NULL), SUPERRES_OK);

    edit("sample.dng", "superres ", "Firmware ");
    assert_int_equal(rename("sample.dng", "camera.tif"), 0);
    assert_refused("camera.tif", true, "raw file");
    assert_int_equal(save_mosaic("camera.tif", NULL), SUPERRES_ERROR_OUTPUT);

    /* Without DNGVersion it is a mosaic in a TIFF, as some vendors write. */
    edit("camera.tif", "\x12\xc6\x01", "\x11\xc6\x01");
    assert_refused("camera.tif", true, "raw file");

    assert_int_equal(save_picture("merge.dng", PLAIN, NULL), SUPERRES_OK);
    assert_int_equal(save_mosaic("merge.dng", NULL), SUPERRES_ERROR_OUTPUT);
}

static void a_file_that_arrives_during_the_merge_is_kept(void **state)
{
    (void)state;
    superres_pending_file *file;
    assert_int_equal(write_picture("out.dng", PLAIN, &file, NULL), SUPERRES_OK);
    assert_int_equal(save_mosaic("out.dng", NULL), SUPERRES_OK);
    const file_content original = read_file("out.dng");
    assert_int_equal(superres_pending_file_commit(file, NULL), SUPERRES_ERROR_OUTPUT);
    assert_content("out.dng", original);
    assert_int_equal(count_files(), 1);
}

static void an_impossible_place_is_found_by_the_check(void **state)
{
    (void)state;
    assert_int_equal(mkdir("folder.tif", 0555) || mkfifo("pipe.tif", 0666), 0);
    write_file("file", "", 0);
    assert_refused("missing/out.tif", true, "create its folder");
    assert_refused("file/out.tif", true, "Not a directory");
    assert_refused("folder.tif", true, "a directory");
    assert_refused("pipe.tif", true, "a device, pipe or socket");

    /* Root may write anywhere. */
    const uid_t user = geteuid();
    assert_int_equal(chmod(".", 0755), 0);
    if (user == 0 && seteuid(NOBODY) != 0)
        skip();
    superres_error error;
    const superres_status status = check(NULL, "folder.tif/out.tif", true, &error);
    assert_int_equal(seteuid(user), 0);
    assert_failure(status, &error, SUPERRES_ERROR_OUTPUT, "Permission denied");
    assert_int_equal(count_files(), 3);
}

static void links_modes_and_long_names_are_kept(void **state)
{
    (void)state;
    char name[256];
    memset(name, 'n', sizeof name);
    memcpy(name + sizeof name - sizeof ".tif", ".tif", sizeof ".tif");
    umask(022);
    struct stat first, second;
    assert_int_equal(save_picture(name, PLAIN, NULL), SUPERRES_OK);
    assert_int_equal(stat(name, &first) || chmod(name, 0600) || symlink(name, "link.tif"), 0);
    assert_int_equal(save_picture("link.tif", LARGER, NULL), SUPERRES_OK);
    assert_int_equal(lstat(name, &second), 0);
    assert_int_equal(first.st_mode & ACCESSPERMS, 0644);
    assert_int_equal(second.st_mode & ACCESSPERMS, 0600);
    assert_true(second.st_size > first.st_size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_kill_leaves_no_half_picture), /* forks, so before any thread starts */
        folder_test(a_size_limit_at_any_byte_is_reported),
        folder_test(a_quota_that_shows_only_at_the_sync_is_reported),
        folder_test(cancelling_leaves_nothing),
        folder_test(an_input_is_refused_under_any_name),
        folder_test(our_own_results_are_replaced_unasked),
        folder_test(a_retouched_result_needs_force),
        folder_test(so_does_one_whose_editor_kept_our_name),
        folder_test(so_does_one_with_any_byte_changed_or_added),
        folder_test(any_other_file_needs_force),
        folder_test(damage_to_an_existing_file_does_no_harm),
        folder_test(a_raw_file_is_never_replaced),
        folder_test(a_file_that_arrives_during_the_merge_is_kept),
        folder_test(an_impossible_place_is_found_by_the_check),
        folder_test(links_modes_and_long_names_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
