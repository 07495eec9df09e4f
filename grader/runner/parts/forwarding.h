// `pmpp nvcc` has this read before each file, with the PMPP_ macros defined. Every object then holds the table through
// which NVIDIA's functions reach the stand-in, and the linker keeps one of them.
#if defined(__cplusplus) && !defined(__CUDA_ARCH__)
#pragma GCC system_header

#include PMPP_VERSIONED

// An entry is where the function goes, and its name. The function passes its entry on in a spare register.
__asm__(
    ".macro pmpp_forward name\n"
    ".section .rodata.pmpp,\"aG\",%progbits,pmpp_table,comdat\n"
    "1: .asciz \"\\name\"\n"
    ".section .data.pmpp,\"awG\",%progbits,pmpp_table,comdat\n"
    "2: .quad 0, 1b\n"
    ".section .text.pmpp,\"axG\",%progbits,pmpp_table,comdat\n"
    ".weak \\name\n.hidden \\name\n.type \\name,%function\n"
#ifdef __aarch64__
    "\\name: adrp x16, 2b\nadd x16, x16, :lo12:2b\nldr x17, [x16]\nbr x17\n"
#else
    "\\name: lea 2b(%rip), %r11\njmp *(%r11)\n"
#endif
    ".endm\n"
    ".pushsection .data.pmpp,\"awG\",%progbits,pmpp_table,comdat\n"
    ".balign 8\n.weak pmpp_table\n.hidden pmpp_table\npmpp_table:\n" PMPP_FUNCTIONS
    ".section .data.pmpp,\"awG\",%progbits,pmpp_table,comdat\n"
    ".quad 0, 0\n"
    ".popsection\n");

// These have names of their own, so that no header of the system's comes before the file's own macros.
namespace pmpp_forwarding {

extern char table[] __asm__("pmpp_table") __attribute__((visibility("hidden")));
void* find_symbol(void* library, const char* name) __asm__("dlsym");
char* find_real_path(const char* path, char* result) __asm__("realpath");
int become(const char* program, const char* const* arguments) __asm__("execv");
void complain(const char* what) __asm__("perror");
void leave(int code) __asm__("_exit");

// Unless pmpp has started this program, and has loaded the stand-in into it, it has pmpp do so.
__attribute__((constructor(101))) static void start(int count, char** arguments) {
  if (void* bind = find_symbol(0, "pmpp_bind")) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    return reinterpret_cast<void (*)(void*, bool)>(bind)(table, true);
#else
    return reinterpret_cast<void (*)(void*, bool)>(bind)(table, false);
#endif
  }
  const char** line = new const char*[count + 4]();
  line[0] = PMPP_PROGRAM;
  line[1] = "run";
  line[2] = find_real_path("/proc/self/exe", 0);
  line[3] = "--";
  for (int i = 1; i < count; ++i) line[3 + i] = arguments[i];
  become(line[0], line);
  complain("this program runs on pmpp's emulator, and cannot start " PMPP_PROGRAM);
  leave(2);
}

}  // namespace pmpp_forwarding
#endif
