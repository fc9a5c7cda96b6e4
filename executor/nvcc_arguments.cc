#include "executor/nvcc_arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/nvcc.h"
#include "support/errors.h"

namespace executor {
namespace {

// Returns whether the option `word` takes the next word as its value. The names are those of `nvcc --help`.
bool takes_separate_value(const std::string& word) {
  constexpr std::string_view kNames =
      " -D -I -L -MF -MT -O -Ofc -U -Werror -Xarchive -Xcicc -Xcompiler -Xcudafe -Xfatbin -Xlinker -Xnvlink -Xptxas"
      " -arbin -arch -brief-diag -ccbin -code -compress-mode -cudadevrt -cudart -ddp -default-stream"
      " -device-entity-has-hidden-visibility -device-stack-protector -diag-error -diag-suppress -diag-warn -dopt -dp -e"
      " -fdevice-time-trace -fmad -frandom-seed -ftemplate-backtrace-limit -ftemplate-depth -ftz -gencode -hls -idp"
      " -include -isystem -jtd -keep-dir -l -ldir -m -maxrregcount -o -odir -opt-info -optf -prec-div -prec-sqrt -rdc"
      " -run-args -sanitize -split-compile -split-compile-extended -static-global-template-stub -std -t -target-dir"
      " -time -x --Ofast-compile --Werror --archive-options --archiver-binary --brief-diagnostics --compiler-bindir"
      " --compiler-options --compress-mode --cudadevrt --cudart --default-stream --define-macro"
      " --dependency-drive-prefix --dependency-output --dependency-target-name --device-entity-has-hidden-visibility"
      " --device-stack-protector --diag-error --diag-suppress --diag-warn --dopt --drive-prefix --entries"
      " --fdevice-time-trace --fmad --frandom-seed --ftemplate-backtrace-limit --ftemplate-depth --ftz --generate-code"
      " --gpu-architecture --gpu-code --host-linker-script --include-path --input-drive-prefix --jump-table-density"
      " --keep-dir --libdevice-directory --library --library-path --linker-options --machine --maxrregcount"
      " --nvlink-options --optimization-info --optimize --options-file --output-directory --output-file --pre-include"
      " --prec-div --prec-sqrt --ptxas-options --relocatable-device-code --run-args --sanitize --split-compile"
      " --split-compile-extended --static-global-template-stub --std --system-include --target-directory --threads"
      " --time --undefine-macro --x ";
  // nvcc also accepts -O without a level.
  return word != "-O" && !word.contains(' ') && kNames.contains(' ' + word + ' ');
}

}  // namespace

bool NvccArgument::has_name(std::initializer_list<std::string_view> names) const {
  std::string_view name = words.front();
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  return !is_input() && std::ranges::contains(names, name.substr(0, name.find('=')));
}

std::vector<NvccArgument> parse_nvcc_arguments(std::span<const std::string> words) {
  std::vector<NvccArgument> arguments;
  for (std::size_t index = 0; index < words.size(); ++index) {
    arguments.push_back({{words[index]}});
    if (!takes_separate_value(words[index])) continue;
    if (index + 1 == words.size()) throw support::UsageError(fmt::format("the option {} needs a value", words[index]));
    arguments.back().words.push_back(words[++index]);
  }
  return arguments;
}

std::vector<std::string> retarget_to_emulator(std::span<const std::string> words, bool keeps_host_compiler) {
  std::vector<std::string> result = checker::list_emulator_device_flags();
  result.emplace_back("-Xcompiler=-fno-optimize-sibling-calls");  // A tail call of a CUDA function would lose its line.
  bool has_host_debug_information = false;
  for (const NvccArgument& argument : parse_nvcc_arguments(words)) {
    // Link-time optimization would embed NVVM IR instead of PTX.
    if (argument.has_name({"arch", "gpu-architecture", "code", "gpu-code", "gencode", "generate-code", "dlto",
                           "dlink-time-opt", "lto", "lineinfo", "generate-line-info"}) ||
        (!keeps_host_compiler && argument.has_name({"ccbin", "compiler-bindir"}))) {
      continue;
    }
    // -G includes line information, and nvcc warns if both are given.
    if (argument.has_name({"G", "device-debug"})) std::erase(result, "--generate-line-info");
    has_host_debug_information = has_host_debug_information || argument.has_name({"g", "debug"});
    result.append_range(argument.words);
  }
  if (!has_host_debug_information) result.insert(result.begin(), "-Xcompiler=-g1");
  return result;
}

}  // namespace executor
