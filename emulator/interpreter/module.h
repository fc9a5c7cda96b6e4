// A loaded PTX module, with its kernels and variables.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/core/region.h"
#include "emulator/ptx/syntax.h"

namespace emulator {

class Module;
struct Program;

struct ParameterLayout {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct Kernel {
  const ptx::Function* declaration = nullptr;
  std::string name;  // Demangled, without the return type and the parameters.
  std::vector<ParameterLayout> parameters;
  std::size_t parameter_bytes = 0;
  std::size_t static_shared_bytes = 0;
  std::shared_ptr<Program> program;
  std::uint64_t instruction_count = 0;  // Over all its launches.
};

class Module {
 public:
  // Throws ptx::SyntaxError if `text` is not PTX.
  explicit Module(std::string text);

  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  // Makes this module resolve its external symbols in `modules`, for relocatable device code.
  void set_linked_modules(std::vector<Module*> modules) { linked_modules_ = std::move(modules); }

  // Returns the kernel with the mangled `name`, or null. The first call decodes it, and may throw ptx::SyntaxError.
  Kernel* find_kernel(std::string_view name);

  // Returns the __device__, __constant__ or __managed__ variable with the mangled `name`, or null. The first call
  // allocates and initializes it.
  Region* find_variable(std::string_view name);

  // Restores the initial value of each variable.
  void reset_variables();

  [[nodiscard]] const ptx::Module& syntax() const { return syntax_; }

  template <class T>
  struct Definition {
    Module* module = nullptr;  // Null if there is no definition.
    const T* syntax = nullptr;
  };

  // Return the definition of `name` in this module or a linked one. An extern shared array is its own definition.
  Definition<ptx::Function> find_function_definition(std::string_view name);
  Definition<ptx::Variable> find_variable_definition(std::string_view name);

 private:
  template <class T>
  Definition<T> find_definition(std::map<std::string_view, const T*> Module::* table, std::string_view name);

  void initialize_variable(const ptx::Variable& variable, Region& region);

  std::string text_;
  ptx::Module syntax_;
  std::map<std::string_view, const ptx::Function*> functions_;
  std::map<std::string_view, const ptx::Variable*> variables_;
  std::vector<Module*> linked_modules_;
  std::map<std::string_view, Kernel> kernels_;
  std::map<const ptx::Variable*, Region*> regions_;
};

}  // namespace emulator
