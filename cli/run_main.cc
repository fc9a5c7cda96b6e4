#include "cli/program.h"

int main(int argc, char** argv) { return cli::run_program(argc, argv, {cli::add_new_command, cli::add_run_command}); }
