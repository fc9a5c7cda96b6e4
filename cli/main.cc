#include "cli/program.h"

int main(int argc, char** argv) {
  using namespace cli;
  return run_program(argc, argv,
                     {add_executor_commands, add_bench_commands, add_student_commands, add_course_commands});
}
