/* hold FILE: keeps it open as an editor would, from the line "held" to the end of standard input.
 */
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv)
{
    if (argc != 2 || CreateFileA(argv[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0,
                                 NULL) == INVALID_HANDLE_VALUE)
        return 1;
    puts("held");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
    return 0;
}
