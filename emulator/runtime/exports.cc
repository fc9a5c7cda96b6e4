// Defines every function that the toolkit's runtime exports, so that any program links and loads. The definitions are
// in x86-64 assembly because they forward or ignore arguments of any signature.

// A weak definition, which reports the function as unsupported unless the emulator has another.
#define EXPORT_FUNCTION(name)              \
  asm(".pushsection .rodata\n"             \
      "1: .asciz \"" #name                 \
      "\"\n"                               \
      ".text\n"                            \
      ".weak " #name                       \
      "\n"                                 \
      ".type " #name ", @function\n" #name \
      ":\n"                                \
      "lea 1b(%rip), %rdi\n"               \
      "jmp primlab_call_unsupported\n"     \
      ".popsection");

// The form that `nvcc --default-stream per-thread` calls. It selects that stream and continues as the function `name`.
#define EXPORT_PER_THREAD_FUNCTION(name, suffix)           \
  asm(".pushsection .text\n"                               \
      ".globl " #name #suffix                              \
      "\n"                                                 \
      ".type " #name #suffix ", @function\n" #name #suffix \
      ":\n"                                                \
      ".irp register, rdi, rsi, rdx, rcx, r8, r9, rax\n"   \
      "push %\\register\n"                                 \
      ".endr\n"                                            \
      "call primlab_select_per_thread_stream\n"            \
      ".irp register, rax, r9, r8, rcx, rdx, rsi, rdi\n"   \
      "pop %\\register\n"                                  \
      ".endr\n"                                            \
      "jmp " #name                                         \
      "@PLT\n"                                             \
      ".popsection");

#include "emulator/runtime/exported_functions.inc"
