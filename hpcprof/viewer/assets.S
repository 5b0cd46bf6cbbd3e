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
embed page_script, page.js

.section .note.GNU-stack, "", %progbits
