// Tests `revision` on a repository whose mock launcher builds by copying a file.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/process.h"

namespace {

constexpr const char* kCreateRepositoryScript = R"sh(
  set -e
  HOME=$(mktemp -d -p "$TEST_TMPDIR")
  export HOME PRIMLAB_CACHE=$HOME/cache
  mkdir -p "$HOME/my checkout/tools"
  cp -RL tools/launcher "$HOME/my checkout/tools"
  cd "$HOME/my checkout"
  rm -f tools/launcher/modules
  echo '[ "$1" = list ] || exit 0
    cd "$(dirname "$0")" && echo built >>"$HOME/builds" && mkdir -p bazel-bin/primlab.runfiles && cp source bazel-bin/primlab' >primlab
  chmod +x primlab
  git init --quiet
  commit() { git add . && git -c user.name=test -c user.email= commit --quiet --message=test; }
  commit
  echo first >source && commit
  echo second >source && commit
  echo uncommitted >source
)sh";

process::Result run_shell(const std::string& script) {
  return process::run({"bash", "-c", script}, {.cpu_seconds = 30, .memory_bytes = 1 << 30, .output_bytes = 1 << 20});
}

TEST(Revision, BuildsEachCommitOnceOutsideCheckout) {
  if (!run_shell("git --version").succeeded()) GTEST_SKIP() << "this machine has no git";
  const process::Result result = run_shell(kCreateRepositoryScript + std::string(R"sh(
    for name in HEAD^ HEAD HEAD^; do cat "$(tools/launcher/revision build $name)"; done
    cat source "$HOME/builds"
    tools/launcher/revision build HEAD~2 || echo "status $?"
    tools/launcher/revision find --all || echo "status $?"
  )sh"));
  EXPECT_THAT(result.output,
              ::testing::MatchesRegex("first\nsecond\nfirst\nuncommitted\nbuilt\nbuilt\n"
                                      "primlab: HEAD~2 does not build:\n.*source.*\nstatus 2\n"
                                      "primlab: '--all' is neither a bundle nor a git revision.*\nstatus 2\n"));
}

TEST(Revision, AddsOnlyMissingModulesOfTheRequestedCommit) {
  if (!run_shell("git --version").succeeded()) GTEST_SKIP() << "this machine has no git";
  const process::Result result = run_shell(kCreateRepositoryScript + std::string(R"sh(
    echo 'cd "$(dirname "$0")/../.." && echo "$*" >>"$HOME/builds" && shift
      for module; do install -D source "bazel-bin/$module"; done' >tools/launcher/modules
    chmod +x tools/launcher/modules
    echo third >source && commit
    echo fourth >source && commit
    print_module() { cat "$(tools/launcher/revision build "$@").runfiles/primlab/${!#}"; }
    print_module HEAD^ a/cpu.so
    print_module HEAD a/cpu.so
    print_module HEAD^ a/cpu.so b/cpu.so
    print_module HEAD^ b/cpu.so
    cat "$(tools/launcher/revision build HEAD~2 a/cpu.so)" "$HOME/builds"
  )sh"));
  EXPECT_EQ(
      result.output,
      "third\nfourth\nthird\nthird\nsecond\nbuilt\nbuild a/cpu.so\nbuilt\nbuild a/cpu.so\nbuild b/cpu.so\nbuilt\n");
}

}  // namespace
