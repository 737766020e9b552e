// For clang-tidy: the headers as a trial build of `primtune optimize` has them, on a call of each operation.
#define PRIMTUNE_TRIAL "lint"
#define PRIMTUNE_NATIVE
#define EVERY_OPERATION
#define BY_KEY

#include "../record/programs/hot_calls.cu" // NOLINT(bugprone-suspicious-include)
