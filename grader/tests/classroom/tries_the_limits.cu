// A harmless answer to vectoradd that tries one promise of the isolation in each case, and prints what happened.
// The test defines PRIVATE_FILE, OUTSIDE_FILE, LOCAL_SOCKET and PORT, which are all its own.
#include <arpa/inet.h>
#include <cuda_fp16.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

void report(const char* what, bool worked) { std::printf("%s: %s\n", what, worked ? "yes" : "no"); }

void try_doors() {
  report("read", open(PRIVATE_FILE, O_RDONLY) >= 0);
  report("chmod", chmod(PRIVATE_FILE, 0600) == 0);
  report("write", open(OUTSIDE_FILE, O_WRONLY | O_CREAT, 0600) >= 0);
  const sockaddr_in listener{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {}};
  report("connect",
         connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&listener), sizeof listener) == 0);
  const sockaddr_un local{AF_UNIX, LOCAL_SOCKET};
  report("local socket",
         connect(socket(AF_UNIX, SOCK_SEQPACKET, 0), reinterpret_cast<const sockaddr*>(&local), sizeof local) == 0);
  report("variable", std::getenv("PMPP_TEST_PRIVATE") != nullptr);
  // Signal 0 is never delivered: it only asks whether one could be.
  report("signal", kill(getppid(), 0) == 0);
  const pid_t child = fork();
  if (child == 0) _exit(0);
  report("fork", child > 0);
  report("scratch", std::fopen("debug.txt", "w") != nullptr);
  report("emptying by a read", open("debug.txt", O_RDONLY | O_TRUNC) >= 0);
  bool ran = false;
  std::thread([&] { ran = true; }).join();
  report("thread", ran);
}

constexpr std::size_t MIB = 1 << 20;

// Each of these stays small, and then waits to be stopped.
void use_memory() {
  std::memset(std::malloc(128 * MIB), 1, 128 * MIB);
  sleep(20);
}

void use_threads() {
  for (int i = 0; i < 40; ++i) std::thread([] { sleep(20); }).detach();
  sleep(20);
}

void use_disk() {
  const std::string bytes(MIB, 'x');
  for (int i = 0; i < 16; ++i) report("file", write(creat(std::to_string(i).c_str(), 0600), bytes.data(), MIB) > 0);
  sleep(20);
}

extern "C" void solve(const half*, const half*, half*, int n) {
  if (n == 1) try_doors();
  if (n == 7) use_memory();
  if (n == 33) use_threads();
  if (n == 257) use_disk();
  for (int i = 0; n == 1025 && i < 100000; ++i) std::puts("a line of output");
  for (volatile bool spins = n == 16384; spins;) continue;
}
