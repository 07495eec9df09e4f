// Fills in the table of a program that `pmpp nvcc` has built. parts/forwarding.h has the other half.
#include <dlfcn.h>
#include <sys/auxv.h>

#include <cstdlib>

#include "protocol/symbols.h"
#include "runner/host.h"
#include "runner/stand_in/calls.h"

// For a function that the stand-in lacks: it takes the name from the entry.
__asm__(
    ".pushsection .text\n"
    "pmpp_lacks_it:\n"
#ifdef __aarch64__
    "ldr x0, [x16, 8]\nb pmpp_unsupported\n"
#else
    "mov 8(%r11), %rdi\njmp pmpp_unsupported@PLT\n"
#endif
    ".popsection\n");

namespace pmpp::stand_in {

struct TableEntry {
  void* function;
  const char* name;
};

extern "C" {

[[gnu::visibility("hidden")]] void pmpp_lacks_it();

void pmpp_bind(TableEntry* table, bool has_per_thread_streams) {
  if (has_per_thread_streams) pmpp_default_to_per_thread();
  if (table->function != nullptr) return;
  // The programs that this one starts are not on its connection.
  unsetenv("LD_PRELOAD");
  host::set_user_binary(pointer_to(getauxval(AT_PHDR)));
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(pmpp_lacks_it), &own);
  void* library = dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  for (TableEntry* entry = table; entry->name != nullptr; ++entry) {
    entry->function = dlsym(library, entry->name);
    if (entry->function == nullptr) entry->function = dlsym(library, std::string(plain_function(entry->name)).c_str());
    if (entry->function == nullptr) entry->function = reinterpret_cast<void*>(pmpp_lacks_it);
  }
}

}  // extern "C"
}  // namespace pmpp::stand_in
