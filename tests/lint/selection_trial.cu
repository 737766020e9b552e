// For clang-tidy: the headers as a trial build has them, on each selection and segmented call.
#define PRIMTUNE_TRIAL "lint"
#define PRIMTUNE_NATIVE
#define EVERY_CALL

#include "../record/programs/selections_and_segments.cu" // NOLINT(bugprone-suspicious-include)
