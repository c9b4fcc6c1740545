/* Completion scripts for bash, zsh and fish. */
#include "cli/help.h"

#include <string.h>

static void print_choices(const sr_option *option)
{
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        printf("%s%s", choice == option->choices ? "" : " ", *choice);
}

static void print_command_names(const char *separator, unsigned commands)
{
    const char *before = "";
    for (const sr_command *command = sr_command_table; command->name; command++) {
        if (command->id & commands) {
            printf("%s%s", before, command->name);
            before = separator;
        }
    }
}

/* Prints the first clause of a help text for use between single quotes. */
static void print_brief(const char *help)
{
    for (; *help && !strchr(":;([", *help) && strncmp(help, " (", 2) != 0; help++) {
        if (*help == '\'')
            fputs("'\\'", stdout); /* closes the quotes, adds one, and opens them again below */
        putchar(*help);
    }
}

static void print_bash(void)
{
    fputs("_superres() {\n"
          "    local word command=merge words='' current=$2 previous=$3\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
          "        case $word in ",
          stdout);
    print_command_names("|", SR_EVERY_COMMAND);
    puts(") command=$word; break ;; esac\n    done\n    case $previous in");
    for (const sr_option *option = sr_option_table; option->name; option++) {
        if (!option->argument || sr_takes_path(option))
            continue;
        printf("    --%s) compopt +o default 2>/dev/null; words='", option->name);
        print_choices(option);
        puts("' ;;");
    }
    puts("    esac\n    if [[ -z $words && $current == -* ]]; then\n        case $command in");
    for (const sr_command *command = sr_command_table; command->name; command++) {
        printf("        %s) words='", command->name);
        for (const sr_option *option = sr_option_table; option->name; option++)
            if (option->commands & command->id)
                printf(" --%s", option->name);
        puts("' ;;");
    }
    fputs("        esac\n    fi\n"
          "    mapfile -t COMPREPLY < <(\n"
          "        compgen -W \"$words\" -- \"$current\"\n"
          "        if [[ $COMP_CWORD == 1 && -z $words ]]; then\n"
          "            compgen -W '",
          stdout);
    print_command_names(" ", SR_EVERY_COMMAND);
    puts("' -- \"$current\"\n"
         "            compgen -f -- \"$current\"\n"
         "        fi\n"
         "    )\n"
         "}\n"
         "complete -o default -o filenames -F _superres superres");
}

static void print_zsh_option(const sr_option *option)
{
    if (option->letter)
        printf("        {-%c,--%s}'[", option->letter, option->name);
    else
        printf("        '--%s%s[", option->name, option->argument ? "=" : "");
    print_brief(option->help);
    putchar(']');
    if (option->argument)
        printf(":%s:%s", option->argument, sr_takes_path(option) ? "_files" : "");
    if (option->choices) {
        putchar('(');
        print_choices(option);
        putchar(')');
    }
    puts("' \\");
}

static void print_zsh(void)
{
    fputs("#compdef superres\nlocal command=${words[(r)(", stdout);
    print_command_names("|", SR_EVERY_COMMAND);
    fputs(")]:-merge}\nif ((CURRENT == 2)); then\n    compadd ", stdout);
    print_command_names(" ", SR_EVERY_COMMAND);
    puts("\nfi\ncase $command in");
    for (const sr_command *command = sr_command_table; command->name; command++) {
        printf("%s)\n    _arguments -s -S \\\n", command->name);
        for (const sr_option *option = sr_option_table; option->name; option++)
            if (option->commands & command->id)
                print_zsh_option(option);
        puts("        '*:file:_files' ;;");
    }
    puts("esac");
}

static void print_fish_option(const sr_option *option)
{
    printf("complete -c superres -l %s", option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->commands != SR_EVERY_COMMAND) {
        const bool by_default = option->commands & SR_MERGE;
        printf(" -n '%s__fish_seen_subcommand_from ", by_default ? "not " : "");
        print_command_names(" ", by_default ? ~option->commands : option->commands);
        putchar('\'');
    }
    if (option->argument)
        fputs(sr_takes_path(option) ? " -r" : " -x", stdout);
    if (option->choices) {
        fputs(" -a '", stdout);
        print_choices(option);
        putchar('\'');
    }
    fputs(" -d '", stdout);
    print_brief(option->help);
    puts("'");
}

static void print_fish(void)
{
    for (const sr_command *command = sr_command_table; command->name; command++) {
        printf("complete -c superres -n __fish_use_subcommand -a %s -d '", command->name);
        print_brief(command->summary);
        puts("'");
    }
    for (const sr_option *option = sr_option_table; option->name; option++)
        print_fish_option(option);
}

void sr_print_completions(const char *shell)
{
    if (strcmp(shell, "bash") == 0)
        print_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh();
    else
        print_fish();
}
