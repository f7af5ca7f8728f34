/* Takes the place of Rust's backtrace printer; see prelink-elf.cmake. Zero is Rust's `Ok(())`. */
int boxbone_print_no_backtrace(void);

int boxbone_print_no_backtrace(void) { return 0; }
