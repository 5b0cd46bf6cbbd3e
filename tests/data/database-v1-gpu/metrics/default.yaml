version: 0
inputs:
  - &m0-sum-execution
    metric: "CPUTIME (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m0-sum-lex_aware
    metric: "CPUTIME (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m0-sum-function
    metric: "CPUTIME (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m0-min-execution
    metric: "CPUTIME (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m0-min-lex_aware
    metric: "CPUTIME (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m0-min-function
    metric: "CPUTIME (sec)"
    scope: function
    formula: $$
    combine: min
  - &m0-max-execution
    metric: "CPUTIME (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m0-max-lex_aware
    metric: "CPUTIME (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m0-max-function
    metric: "CPUTIME (sec)"
    scope: function
    formula: $$
    combine: max
  - &m1-sum-execution
    metric: "System time (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m1-sum-lex_aware
    metric: "System time (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m1-sum-function
    metric: "System time (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m1-min-execution
    metric: "System time (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m1-min-lex_aware
    metric: "System time (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m1-min-function
    metric: "System time (sec)"
    scope: function
    formula: $$
    combine: min
  - &m1-max-execution
    metric: "System time (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m1-max-lex_aware
    metric: "System time (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m1-max-function
    metric: "System time (sec)"
    scope: function
    formula: $$
    combine: max
  - &m2-sum-execution
    metric: "GPUOP (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m2-sum-lex_aware
    metric: "GPUOP (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m2-sum-function
    metric: "GPUOP (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m2-min-execution
    metric: "GPUOP (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m2-min-lex_aware
    metric: "GPUOP (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m2-min-function
    metric: "GPUOP (sec)"
    scope: function
    formula: $$
    combine: min
  - &m2-max-execution
    metric: "GPUOP (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m2-max-lex_aware
    metric: "GPUOP (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m2-max-function
    metric: "GPUOP (sec)"
    scope: function
    formula: $$
    combine: max
  - &m3-sum-execution
    metric: "GKER (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m3-sum-lex_aware
    metric: "GKER (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m3-sum-function
    metric: "GKER (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m3-min-execution
    metric: "GKER (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m3-min-lex_aware
    metric: "GKER (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m3-min-function
    metric: "GKER (sec)"
    scope: function
    formula: $$
    combine: min
  - &m3-max-execution
    metric: "GKER (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m3-max-lex_aware
    metric: "GKER (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m3-max-function
    metric: "GKER (sec)"
    scope: function
    formula: $$
    combine: max
  - &m4-sum-execution
    metric: "GKER:COUNT"
    scope: execution
    formula: $$
    combine: sum
  - &m4-sum-lex_aware
    metric: "GKER:COUNT"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m4-sum-function
    metric: "GKER:COUNT"
    scope: function
    formula: $$
    combine: sum
  - &m4-min-execution
    metric: "GKER:COUNT"
    scope: execution
    formula: $$
    combine: min
  - &m4-min-lex_aware
    metric: "GKER:COUNT"
    scope: lex_aware
    formula: $$
    combine: min
  - &m4-min-function
    metric: "GKER:COUNT"
    scope: function
    formula: $$
    combine: min
  - &m4-max-execution
    metric: "GKER:COUNT"
    scope: execution
    formula: $$
    combine: max
  - &m4-max-lex_aware
    metric: "GKER:COUNT"
    scope: lex_aware
    formula: $$
    combine: max
  - &m4-max-function
    metric: "GKER:COUNT"
    scope: function
    formula: $$
    combine: max
  - &m5-sum-execution
    metric: "GXCOPY (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m5-sum-lex_aware
    metric: "GXCOPY (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m5-sum-function
    metric: "GXCOPY (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m5-min-execution
    metric: "GXCOPY (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m5-min-lex_aware
    metric: "GXCOPY (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m5-min-function
    metric: "GXCOPY (sec)"
    scope: function
    formula: $$
    combine: min
  - &m5-max-execution
    metric: "GXCOPY (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m5-max-lex_aware
    metric: "GXCOPY (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m5-max-function
    metric: "GXCOPY (sec)"
    scope: function
    formula: $$
    combine: max
  - &m6-sum-execution
    metric: "GXCOPY:COUNT"
    scope: execution
    formula: $$
    combine: sum
  - &m6-sum-lex_aware
    metric: "GXCOPY:COUNT"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m6-sum-function
    metric: "GXCOPY:COUNT"
    scope: function
    formula: $$
    combine: sum
  - &m6-min-execution
    metric: "GXCOPY:COUNT"
    scope: execution
    formula: $$
    combine: min
  - &m6-min-lex_aware
    metric: "GXCOPY:COUNT"
    scope: lex_aware
    formula: $$
    combine: min
  - &m6-min-function
    metric: "GXCOPY:COUNT"
    scope: function
    formula: $$
    combine: min
  - &m6-max-execution
    metric: "GXCOPY:COUNT"
    scope: execution
    formula: $$
    combine: max
  - &m6-max-lex_aware
    metric: "GXCOPY:COUNT"
    scope: lex_aware
    formula: $$
    combine: max
  - &m6-max-function
    metric: "GXCOPY:COUNT"
    scope: function
    formula: $$
    combine: max
  - &m7-sum-execution
    metric: "GXCOPY:H2D (B)"
    scope: execution
    formula: $$
    combine: sum
  - &m7-sum-lex_aware
    metric: "GXCOPY:H2D (B)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m7-sum-function
    metric: "GXCOPY:H2D (B)"
    scope: function
    formula: $$
    combine: sum
  - &m7-min-execution
    metric: "GXCOPY:H2D (B)"
    scope: execution
    formula: $$
    combine: min
  - &m7-min-lex_aware
    metric: "GXCOPY:H2D (B)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m7-min-function
    metric: "GXCOPY:H2D (B)"
    scope: function
    formula: $$
    combine: min
  - &m7-max-execution
    metric: "GXCOPY:H2D (B)"
    scope: execution
    formula: $$
    combine: max
  - &m7-max-lex_aware
    metric: "GXCOPY:H2D (B)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m7-max-function
    metric: "GXCOPY:H2D (B)"
    scope: function
    formula: $$
    combine: max
  - &m8-sum-execution
    metric: "GXCOPY:D2H (B)"
    scope: execution
    formula: $$
    combine: sum
  - &m8-sum-lex_aware
    metric: "GXCOPY:D2H (B)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m8-sum-function
    metric: "GXCOPY:D2H (B)"
    scope: function
    formula: $$
    combine: sum
  - &m8-min-execution
    metric: "GXCOPY:D2H (B)"
    scope: execution
    formula: $$
    combine: min
  - &m8-min-lex_aware
    metric: "GXCOPY:D2H (B)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m8-min-function
    metric: "GXCOPY:D2H (B)"
    scope: function
    formula: $$
    combine: min
  - &m8-max-execution
    metric: "GXCOPY:D2H (B)"
    scope: execution
    formula: $$
    combine: max
  - &m8-max-lex_aware
    metric: "GXCOPY:D2H (B)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m8-max-function
    metric: "GXCOPY:D2H (B)"
    scope: function
    formula: $$
    combine: max
  - &m9-sum-execution
    metric: "GXCOPY:D2D (B)"
    scope: execution
    formula: $$
    combine: sum
  - &m9-sum-lex_aware
    metric: "GXCOPY:D2D (B)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m9-sum-function
    metric: "GXCOPY:D2D (B)"
    scope: function
    formula: $$
    combine: sum
  - &m9-min-execution
    metric: "GXCOPY:D2D (B)"
    scope: execution
    formula: $$
    combine: min
  - &m9-min-lex_aware
    metric: "GXCOPY:D2D (B)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m9-min-function
    metric: "GXCOPY:D2D (B)"
    scope: function
    formula: $$
    combine: min
  - &m9-max-execution
    metric: "GXCOPY:D2D (B)"
    scope: execution
    formula: $$
    combine: max
  - &m9-max-lex_aware
    metric: "GXCOPY:D2D (B)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m9-max-function
    metric: "GXCOPY:D2D (B)"
    scope: function
    formula: $$
    combine: max
  - &m10-sum-execution
    metric: "GMSET (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m10-sum-lex_aware
    metric: "GMSET (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m10-sum-function
    metric: "GMSET (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m10-min-execution
    metric: "GMSET (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m10-min-lex_aware
    metric: "GMSET (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m10-min-function
    metric: "GMSET (sec)"
    scope: function
    formula: $$
    combine: min
  - &m10-max-execution
    metric: "GMSET (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m10-max-lex_aware
    metric: "GMSET (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m10-max-function
    metric: "GMSET (sec)"
    scope: function
    formula: $$
    combine: max
  - &m11-sum-execution
    metric: "GMSET:COUNT"
    scope: execution
    formula: $$
    combine: sum
  - &m11-sum-lex_aware
    metric: "GMSET:COUNT"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m11-sum-function
    metric: "GMSET:COUNT"
    scope: function
    formula: $$
    combine: sum
  - &m11-min-execution
    metric: "GMSET:COUNT"
    scope: execution
    formula: $$
    combine: min
  - &m11-min-lex_aware
    metric: "GMSET:COUNT"
    scope: lex_aware
    formula: $$
    combine: min
  - &m11-min-function
    metric: "GMSET:COUNT"
    scope: function
    formula: $$
    combine: min
  - &m11-max-execution
    metric: "GMSET:COUNT"
    scope: execution
    formula: $$
    combine: max
  - &m11-max-lex_aware
    metric: "GMSET:COUNT"
    scope: lex_aware
    formula: $$
    combine: max
  - &m11-max-function
    metric: "GMSET:COUNT"
    scope: function
    formula: $$
    combine: max
  - &m12-sum-execution
    metric: "GMSET:DEV (B)"
    scope: execution
    formula: $$
    combine: sum
  - &m12-sum-lex_aware
    metric: "GMSET:DEV (B)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m12-sum-function
    metric: "GMSET:DEV (B)"
    scope: function
    formula: $$
    combine: sum
  - &m12-min-execution
    metric: "GMSET:DEV (B)"
    scope: execution
    formula: $$
    combine: min
  - &m12-min-lex_aware
    metric: "GMSET:DEV (B)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m12-min-function
    metric: "GMSET:DEV (B)"
    scope: function
    formula: $$
    combine: min
  - &m12-max-execution
    metric: "GMSET:DEV (B)"
    scope: execution
    formula: $$
    combine: max
  - &m12-max-lex_aware
    metric: "GMSET:DEV (B)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m12-max-function
    metric: "GMSET:DEV (B)"
    scope: function
    formula: $$
    combine: max
  - &m13-sum-execution
    metric: "GSYNC (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m13-sum-lex_aware
    metric: "GSYNC (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m13-sum-function
    metric: "GSYNC (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m13-min-execution
    metric: "GSYNC (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m13-min-lex_aware
    metric: "GSYNC (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m13-min-function
    metric: "GSYNC (sec)"
    scope: function
    formula: $$
    combine: min
  - &m13-max-execution
    metric: "GSYNC (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m13-max-lex_aware
    metric: "GSYNC (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m13-max-function
    metric: "GSYNC (sec)"
    scope: function
    formula: $$
    combine: max
  - &m14-sum-execution
    metric: "GPU launch (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m14-sum-lex_aware
    metric: "GPU launch (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m14-sum-function
    metric: "GPU launch (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m14-min-execution
    metric: "GPU launch (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m14-min-lex_aware
    metric: "GPU launch (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m14-min-function
    metric: "GPU launch (sec)"
    scope: function
    formula: $$
    combine: min
  - &m14-max-execution
    metric: "GPU launch (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m14-max-lex_aware
    metric: "GPU launch (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m14-max-function
    metric: "GPU launch (sec)"
    scope: function
    formula: $$
    combine: max
  - &m15-sum-execution
    metric: "GPU awaited (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m15-sum-lex_aware
    metric: "GPU awaited (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m15-sum-function
    metric: "GPU awaited (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m15-min-execution
    metric: "GPU awaited (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m15-min-lex_aware
    metric: "GPU awaited (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m15-min-function
    metric: "GPU awaited (sec)"
    scope: function
    formula: $$
    combine: min
  - &m15-max-execution
    metric: "GPU awaited (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m15-max-lex_aware
    metric: "GPU awaited (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m15-max-function
    metric: "GPU awaited (sec)"
    scope: function
    formula: $$
    combine: max
  - &m16-sum-execution
    metric: "GPU idle (sec)"
    scope: execution
    formula: $$
    combine: sum
  - &m16-sum-lex_aware
    metric: "GPU idle (sec)"
    scope: lex_aware
    formula: $$
    combine: sum
  - &m16-sum-function
    metric: "GPU idle (sec)"
    scope: function
    formula: $$
    combine: sum
  - &m16-min-execution
    metric: "GPU idle (sec)"
    scope: execution
    formula: $$
    combine: min
  - &m16-min-lex_aware
    metric: "GPU idle (sec)"
    scope: lex_aware
    formula: $$
    combine: min
  - &m16-min-function
    metric: "GPU idle (sec)"
    scope: function
    formula: $$
    combine: min
  - &m16-max-execution
    metric: "GPU idle (sec)"
    scope: execution
    formula: $$
    combine: max
  - &m16-max-lex_aware
    metric: "GPU idle (sec)"
    scope: lex_aware
    formula: $$
    combine: max
  - &m16-max-function
    metric: "GPU idle (sec)"
    scope: function
    formula: $$
    combine: max
roots:
  - name: "CPUTIME (sec)"
    description: "CPUTIME (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m0-sum-execution
          exclusive:
            custom: *m0-sum-lex_aware
            standard: *m0-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m0-min-execution
          exclusive:
            custom: *m0-min-lex_aware
            standard: *m0-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m0-max-execution
          exclusive:
            custom: *m0-max-lex_aware
            standard: *m0-max-function
  - name: "System time (sec)"
    description: "System time (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m1-sum-execution
          exclusive:
            custom: *m1-sum-lex_aware
            standard: *m1-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m1-min-execution
          exclusive:
            custom: *m1-min-lex_aware
            standard: *m1-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m1-max-execution
          exclusive:
            custom: *m1-max-lex_aware
            standard: *m1-max-function
  - name: "GPUOP (sec)"
    description: "GPUOP (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m2-sum-execution
          exclusive:
            custom: *m2-sum-lex_aware
            standard: *m2-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m2-min-execution
          exclusive:
            custom: *m2-min-lex_aware
            standard: *m2-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m2-max-execution
          exclusive:
            custom: *m2-max-lex_aware
            standard: *m2-max-function
  - name: "GKER (sec)"
    description: "GKER (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m3-sum-execution
          exclusive:
            custom: *m3-sum-lex_aware
            standard: *m3-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m3-min-execution
          exclusive:
            custom: *m3-min-lex_aware
            standard: *m3-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m3-max-execution
          exclusive:
            custom: *m3-max-lex_aware
            standard: *m3-max-function
  - name: "GKER:COUNT"
    description: "GKER:COUNT"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m4-sum-execution
          exclusive:
            custom: *m4-sum-lex_aware
            standard: *m4-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m4-min-execution
          exclusive:
            custom: *m4-min-lex_aware
            standard: *m4-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m4-max-execution
          exclusive:
            custom: *m4-max-lex_aware
            standard: *m4-max-function
  - name: "GXCOPY (sec)"
    description: "GXCOPY (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m5-sum-execution
          exclusive:
            custom: *m5-sum-lex_aware
            standard: *m5-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m5-min-execution
          exclusive:
            custom: *m5-min-lex_aware
            standard: *m5-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m5-max-execution
          exclusive:
            custom: *m5-max-lex_aware
            standard: *m5-max-function
  - name: "GXCOPY:COUNT"
    description: "GXCOPY:COUNT"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m6-sum-execution
          exclusive:
            custom: *m6-sum-lex_aware
            standard: *m6-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m6-min-execution
          exclusive:
            custom: *m6-min-lex_aware
            standard: *m6-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m6-max-execution
          exclusive:
            custom: *m6-max-lex_aware
            standard: *m6-max-function
  - name: "GXCOPY:H2D (B)"
    description: "GXCOPY:H2D (B)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m7-sum-execution
          exclusive:
            custom: *m7-sum-lex_aware
            standard: *m7-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m7-min-execution
          exclusive:
            custom: *m7-min-lex_aware
            standard: *m7-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m7-max-execution
          exclusive:
            custom: *m7-max-lex_aware
            standard: *m7-max-function
  - name: "GXCOPY:D2H (B)"
    description: "GXCOPY:D2H (B)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m8-sum-execution
          exclusive:
            custom: *m8-sum-lex_aware
            standard: *m8-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m8-min-execution
          exclusive:
            custom: *m8-min-lex_aware
            standard: *m8-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m8-max-execution
          exclusive:
            custom: *m8-max-lex_aware
            standard: *m8-max-function
  - name: "GXCOPY:D2D (B)"
    description: "GXCOPY:D2D (B)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m9-sum-execution
          exclusive:
            custom: *m9-sum-lex_aware
            standard: *m9-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m9-min-execution
          exclusive:
            custom: *m9-min-lex_aware
            standard: *m9-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m9-max-execution
          exclusive:
            custom: *m9-max-lex_aware
            standard: *m9-max-function
  - name: "GMSET (sec)"
    description: "GMSET (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m10-sum-execution
          exclusive:
            custom: *m10-sum-lex_aware
            standard: *m10-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m10-min-execution
          exclusive:
            custom: *m10-min-lex_aware
            standard: *m10-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m10-max-execution
          exclusive:
            custom: *m10-max-lex_aware
            standard: *m10-max-function
  - name: "GMSET:COUNT"
    description: "GMSET:COUNT"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m11-sum-execution
          exclusive:
            custom: *m11-sum-lex_aware
            standard: *m11-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m11-min-execution
          exclusive:
            custom: *m11-min-lex_aware
            standard: *m11-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m11-max-execution
          exclusive:
            custom: *m11-max-lex_aware
            standard: *m11-max-function
  - name: "GMSET:DEV (B)"
    description: "GMSET:DEV (B)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m12-sum-execution
          exclusive:
            custom: *m12-sum-lex_aware
            standard: *m12-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m12-min-execution
          exclusive:
            custom: *m12-min-lex_aware
            standard: *m12-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m12-max-execution
          exclusive:
            custom: *m12-max-lex_aware
            standard: *m12-max-function
  - name: "GSYNC (sec)"
    description: "GSYNC (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m13-sum-execution
          exclusive:
            custom: *m13-sum-lex_aware
            standard: *m13-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m13-min-execution
          exclusive:
            custom: *m13-min-lex_aware
            standard: *m13-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m13-max-execution
          exclusive:
            custom: *m13-max-lex_aware
            standard: *m13-max-function
  - name: "GPU launch (sec)"
    description: "GPU launch (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m14-sum-execution
          exclusive:
            custom: *m14-sum-lex_aware
            standard: *m14-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m14-min-execution
          exclusive:
            custom: *m14-min-lex_aware
            standard: *m14-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m14-max-execution
          exclusive:
            custom: *m14-max-lex_aware
            standard: *m14-max-function
  - name: "GPU awaited (sec)"
    description: "GPU awaited (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m15-sum-execution
          exclusive:
            custom: *m15-sum-lex_aware
            standard: *m15-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m15-min-execution
          exclusive:
            custom: *m15-min-lex_aware
            standard: *m15-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m15-max-execution
          exclusive:
            custom: *m15-max-lex_aware
            standard: *m15-max-function
  - name: "GPU idle (sec)"
    description: "GPU idle (sec)"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m16-sum-execution
          exclusive:
            custom: *m16-sum-lex_aware
            standard: *m16-sum-function
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m16-min-execution
          exclusive:
            custom: *m16-min-lex_aware
            standard: *m16-min-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m16-max-execution
          exclusive:
            custom: *m16-max-lex_aware
            standard: *m16-max-function
