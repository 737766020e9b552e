// What a probe says of the build that compiled it. It is included after the library.
#pragma once

#ifndef PRIMTUNE_ROWS_DIGEST
#define PRIMTUNE_ROWS_DIGEST "absent"
#endif
#ifdef PRIMTUNE_DISABLE
#define PRIMTUNE_SWITCH "off"
#elif defined(PRIMTUNE_ANY_CCCL)
#define PRIMTUNE_SWITCH "any"
#else
#define PRIMTUNE_SWITCH "on"
#endif
#define PRIMTUNE_QUOTE(...) #__VA_ARGS__
#define PRIMTUNE_VALUE(...) PRIMTUNE_QUOTE(__VA_ARGS__)

#define PRIMTUNE_PROBE_TEXT(VERSION, ARCHITECTURES)                                                                    \
  "primtune-probe;" VERSION ";" ARCHITECTURES ";" PRIMTUNE_ROWS_DIGEST ";" PRIMTUNE_SWITCH ";"
