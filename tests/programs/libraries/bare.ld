/* No segment has the file's headers or its build id, data comes first, and there are gaps between the segments. */
PHDRS {
  data PT_LOAD;
  code PT_LOAD;
  far PT_LOAD;
  dynamic PT_DYNAMIC;
  unwind PT_GNU_EH_FRAME;
  stack PT_GNU_STACK FLAGS(6);
}
SECTIONS {
  . = 0x30000;
  .dynamic : { *(.dynamic) } :data :dynamic
  .data : { *(.got*) *(.data*) *(.bss*) } :data
  . = 0x100000;
  .text : { *(.text*) *(.plt*) } :code
  .eh_frame_hdr : { *(.eh_frame_hdr) } :code :unwind
  .eh_frame : { *(.eh_frame) } :code
  .note.gnu.build-id : { *(.note.gnu.build-id) }
  .gnu.hash : { *(.gnu.hash) }
  .dynsym : { *(.dynsym) }
  .dynstr : { *(.dynstr) }
  . = 0x500000;
  far_code : { *(far_code) } :far
}
