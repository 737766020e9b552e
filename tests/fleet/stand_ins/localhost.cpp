// Slurm's daemons listen either on every address or on that of the machine's name. With this, the latter is loopback.
#include <cstdio>

extern "C" int gethostname(char* name, std::size_t size) noexcept {
  std::snprintf(name, size, "localhost");
  return 0;
}
