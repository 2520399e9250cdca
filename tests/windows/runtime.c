// What Rust's MSVC target takes from Microsoft's C runtime, and MinGW's lacks. For scripts/test-windows.

// Marks a program that uses floating point. Nothing reads it.
int _fltused;

// A panic's type descriptor points at this table, which is never called through.
const void *type_info_table __asm__("\"??_7type_info@@6B@\"");

// MinGW has the same stack probe under another name.
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
