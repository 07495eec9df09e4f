pmpp_add_room(inspect pmpp_emulator)
target_compile_options(pmpp_inspect PRIVATE -O2 -fno-strict-aliasing)
