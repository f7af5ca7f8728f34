# The partial link for ELF. prelink.cmake runs this script once Cargo has built the archive, with
# LINKER, OBJCOPY, ARCHIVE, HELPER (the object of prelink.c), NAMES (a file) and OUTPUT.

file(STRINGS "${NAMES}" options)
list(TRANSFORM options PREPEND "--undefined=")

execute_process(COMMAND "${LINKER}" --version OUTPUT_VARIABLE linker ERROR_QUIET)
# `--unique` keeps sections of one name apart, or a program that needs one would get them all. gold
# has neither option for a partial link, and with either lld spoils the tables that unwind a panic.
if(linker MATCHES "^GNU ld")
  list(APPEND options --gc-sections --unique)
endif()
if(NOT linker MATCHES "^GNU gold")
  # The function that prints a panic's backtrace brings in a whole reader of debug information. Its
  # name has a hash of Rust's version. Should a later Rust rename it, the library only grows.
  file(STRINGS "${ARCHIVE}" printer LIMIT_COUNT 1
    REGEX "^_[RZ][^ ]*BacktraceLock[^ ]*DisplayBacktrace[^ ]*Display[^ ]*3fmt[^ ]*$")
  if(printer)
    list(APPEND options "--defsym=${printer}=boxbone_print_no_backtrace")
  endif()
endif()

# The object comes first, because lld learns the processor from it and not from an archive.
execute_process(COMMAND "${LINKER}" -r ${options} "${HELPER}" "${ARCHIVE}" -o "${OUTPUT}.whole"
  COMMAND_ERROR_IS_FATAL ANY)

# Other linkers have kept code that is never called, and meshoptimizer's refers to the C++ runtime.
# This also makes C++'s "unique" symbols weak, or the next step would leave them global.
if(NOT linker MATCHES "^GNU ld")
  set(weaken _Z* __gxx_personality_v0 __cxa_begin_catch __cxa_end_catch __cxa_rethrow __cxa_guard_*)
  list(TRANSFORM weaken PREPEND --weaken-symbol=)
  execute_process(COMMAND "${OBJCOPY}" --wildcard ${weaken} "${OUTPUT}.whole"
    COMMAND_ERROR_IS_FATAL ANY)
endif()

# A section group would let the final link swap our copy, now local, for another library's.
# The bitcode sections are dead weight that older tools fail to parse.
# Discarded code leaves undefined symbols behind, no longer weak, that an older libc lacks.
# Boxbone's own functions keep their names, as local symbols, for profilers and debuggers.
execute_process(COMMAND "${OBJCOPY}" "--keep-global-symbols=${NAMES}" --strip-unneeded
  --wildcard "--keep-symbol=_[RZ]*boxbone*"
  --remove-section=.group --remove-section=.llvmbc --remove-section=.llvmcmd
  "${OUTPUT}.whole" "${OUTPUT}" COMMAND_ERROR_IS_FATAL ANY)
