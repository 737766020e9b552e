// clang's CUDA wrapper includes this, and CUDA 13 no longer has it.
