// Executes every form on an sm_90 GPU, and prints the lines of recorded_results.txt.
//
//   recorder           prints "FORM; SUMMARY" for each form.
//   recorder --values  prints every result in place of the summary, to find the sample in which a digest differs.
//   recorder --ptx     prints the kernels, and needs no GPU.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <span>
#include <sstream>
#include <string>

#include "emulator/arithmetic/conformance/forms.h"
#include "emulator/arithmetic/conformance/samples.h"

namespace emulator::conformance {
namespace {

constexpr std::size_t kMaxOperandCount = 8;
constexpr std::size_t kOperandBytes = kSampleCount * sizeof(std::uint64_t);
constexpr unsigned kBlockSize = 256;

void check_status(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "recorder: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

// Writes a kernel whose parameter points to the Samples of the sources, followed by those of the destinations.
void write_kernel(std::ostream& ptx, const InstructionForm& form, std::size_t index) {
  ptx << ".visible .entry form" << index << "(.param .u64 samples) {\n"
      << ".reg .b32 %word, %block, %thread;\n.reg .b64 %address;\n"
      << "ld.param.u64 %address, [samples];\nmov.u32 %block, %ctaid.x;\nmov.u32 %thread, %tid.x;\n"
      << "mad.lo.u32 %thread, %block, " << kBlockSize << ", %thread;\nmad.wide.u32 %address, %thread, 8, %address;\n";
  std::ostringstream loads;
  std::ostringstream stores;
  for (std::size_t i = 0; i < form.sources.size() + form.destinations.size(); ++i) {
    const bool is_source = i < form.sources.size();
    const auto& [name, type] = is_source ? form.sources[i] : form.destinations[i - form.sources.size()];
    const std::string address = "[%address+" + std::to_string(i * kOperandBytes) + "]";
    const std::string storage = type == "pred" ? "pred" : "b" + std::to_string(count_type_bits(type));
    if (name != kCarryName) ptx << ".reg ." << storage << ' ' << name << ";\n";
    if (type != "pred") {
      if (is_source) loads << "ld.global." << storage << ' ' << name << ", " << address << ";\n";
      if (!is_source) stores << "st.global." << storage << ' ' << address << ", " << name << ";\n";
    } else if (is_source) {
      loads << "ld.global.b32 %word, " << address << ";\n"
            << (name == kCarryName ? "add.cc.u32 %word, %word, -1" : "setp.ne.u32 " + name + ", %word, 0") << ";\n";
    } else {
      stores << (name == kCarryName ? "addc.u32 %word, 0, 0" : "selp.u32 %word, 1, 0, " + name) << ";\n"
             << "st.global.b32 " << address << ", %word;\n";
    }
  }
  ptx << loads.str() << form.text << ";\n" << stores.str() << "ret;\n}\n";
}

std::string make_module(std::span<const InstructionForm> forms) {
  std::ostringstream ptx;
  ptx << ".version 9.0\n.target sm_90\n.address_size 64\n";
  for (std::size_t i = 0; i < forms.size(); ++i) write_kernel(ptx, forms[i], i);
  return ptx.str();
}

Samples run_kernel(cudaKernel_t kernel, const InstructionForm& form, const Samples& sources,
                   std::uint64_t* device_samples) {
  Samples results(form.destinations.size() * kSampleCount);
  check_status(cudaMemset(device_samples, 0, kMaxOperandCount * kOperandBytes));
  check_status(cudaMemcpy(device_samples, sources.data(), form.sources.size() * kOperandBytes, cudaMemcpyDefault));
  void* arguments[] = {static_cast<void*>(&device_samples)};
  check_status(cudaLaunchKernel(kernel, dim3(kSampleCount / kBlockSize), dim3(kBlockSize), arguments, 0, nullptr));
  check_status(cudaMemcpy(results.data(), device_samples + sources.size(), form.destinations.size() * kOperandBytes,
                          cudaMemcpyDefault));
  return results;
}

// Prints the results of `forms`, and returns how many of them do not compile. It finds those by bisection.
std::size_t record_forms(std::span<const InstructionForm> forms, bool prints_values, std::uint64_t* device_samples) {
  const std::string ptx = make_module(forms);
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  cudaFuncAttributes attributes{};
  // With lazy loading, only the first use of a kernel compiles the module.
  if (cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0) != cudaSuccess ||
      cudaLibraryGetKernel(&kernel, library, "form0") != cudaSuccess ||
      cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess) {
    const cudaError_t status = cudaGetLastError();
    if (forms.size() == 1) {
      std::fprintf(stderr, "recorder: skipped %s: %s\n", forms[0].text.c_str(), cudaGetErrorString(status));
      return 1;
    }
    const std::size_t failure_count = record_forms(forms.first(forms.size() / 2), prints_values, device_samples);
    return failure_count + record_forms(forms.subspan(forms.size() / 2), prints_values, device_samples);
  }
  for (std::size_t i = 0; i < forms.size(); ++i) {
    check_status(cudaLibraryGetKernel(&kernel, library, ("form" + std::to_string(i)).c_str()));
    const Samples sources = make_samples(forms[i]);
    const Samples results = run_kernel(kernel, forms[i], sources, device_samples);
    const std::string summary =
        prints_values ? format_values(results, results.size()) : summarize_results(forms[i], sources, results);
    std::printf("%s; %s\n", forms[i].text.c_str(), summary.c_str());
  }
  check_status(cudaLibraryUnload(library));
  return 0;
}

int run_recorder(std::string_view option) {
  const std::vector<InstructionForm> forms = list_forms();
  if (option == "--ptx") {
    std::fputs(make_module(forms).c_str(), stdout);
    return EXIT_SUCCESS;
  }
  cudaDeviceProp properties{};
  check_status(cudaGetDeviceProperties(&properties, 0));
  std::printf("# Recorded by recorder.cc on %s, sm_%d%d.\n", properties.name, properties.major, properties.minor);
  void* device_samples = nullptr;
  check_status(cudaMalloc(&device_samples, kMaxOperandCount * kOperandBytes));
  return record_forms(forms, option == "--values", static_cast<std::uint64_t*>(device_samples)) == 0 ? EXIT_SUCCESS
                                                                                                     : EXIT_FAILURE;
}

}  // namespace
}  // namespace emulator::conformance

int main(int argc, char** argv) {
  const std::string_view option = argc > 1 ? argv[1] : "";
  if (argc > 2 || (!option.empty() && option != "--values" && option != "--ptx")) {
    std::fputs("usage: recorder [--values | --ptx]\n", stderr);
    return EXIT_FAILURE;
  }
  return emulator::conformance::run_recorder(option);
}
