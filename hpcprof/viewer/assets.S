// The page's files, each with a closing zero.
.macro embed name, file
  .globl \name
  .hidden \name
\name:
  .incbin "\file"
  .byte 0
.endm

.section .rodata
embed page_markup, page.html
embed page_style, page.css
embed base_script, base.js
embed run_script, run.js
embed diff_script, diff.js
embed scaling_script, scaling.js

.section .note.GNU-stack, "", %progbits
