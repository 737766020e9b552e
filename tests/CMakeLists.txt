add_executable(primtune_on_fakes fakes/main.cpp fakes/compiler.cpp fakes/bench.cpp)
target_link_libraries(primtune_on_fakes PRIVATE primtune_core)
